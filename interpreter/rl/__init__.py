"""Any ruleset as a PettingZoo environment. docs/bots.md describes it."""

try:
    from interpreter.rl.environment import Environment, env
except ModuleNotFoundError as missing:
    if missing.name not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        'interpreter.rl needs PettingZoo: install rulelang with its extra, as in `pip install ".[rl]"`',
        name=missing.name,
    ) from None

__all__ = ["Environment", "env"]
