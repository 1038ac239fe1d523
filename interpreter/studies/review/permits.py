"""What a new move is worth: the change in the chance to win from being the only player who may make it.

The rules get one more layer, in which a random player holds a permit for each such move. A permit is a card,
so its effect is measured as any card's is, and either engine can play the games.
"""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.game import Rules
from interpreter.studies import effects
from interpreter.studies.effects import Effect
from interpreter.studies.running import Study
from rulelang import loader
from rulelang.diagnostics import RulesError
from rulelang.files.lookup import Layer, parse_file
from rulelang.ir import model as m
from rulelang.source import Source

_PERMIT = "rulelang_permit"
_ZONES = f"zone {_PERMIT}_pile is face up\nzone {_PERMIT}s of each player is face up\n"
_FOR_A_MOVE = """
card {permit}_{verb}:
    starts in {permit}_pile
rule {permit}_for_{verb}:
    before turn when {permit}_{verb} in {permit}_pile:
        let {permit}_holder = random(players)
        put {permit}_{verb} among {permit}_pile in {permit}_holder.{permit}s
    forbid {verb} when {permit}_{verb} not in me.{permit}s
"""


def _questions(rules: m.Ruleset) -> list[tuple[set[str], bool]]:
    """The verbs of each, and whether it is skipped when none of them is legal."""
    return [({rules.moves[move].verb for move in each.moves}, each.optional) for each in rules.questions]


def optional_moves(base: m.Ruleset, variant: m.Ruleset) -> list[str]:
    """The new moves that a player could do without. None are, if the variant takes old choices away."""
    old, asked = {move.verb for move in base.moves}, _questions(variant)
    if not all(any(verbs <= now for now, _ in asked) for verbs, _ in _questions(base)):
        return []
    new = [move.verb for move in variant.moves if move.verb not in old]
    return [verb for verb in new if all(skipped or verbs & old for verbs, skipped in asked if verb in verbs)]


def with_permits(rules: Rules, verbs: Sequence[str]) -> Rules | None:
    """None if the rules leave no room for them, as when they have the most cards allowed."""
    layers = rules.loaded.merged.layers
    text = _ZONES + "".join(_FOR_A_MOVE.format(permit=_PERMIT, verb=verb) for verb in verbs)
    below = frozenset(layer.number for layer in layers)
    try:
        layer = Layer(parse_file(Source("permits", text)), max(below) + 1, below, False, None)
        return Rules(loader.build([*layers, layer], rules.loaded.overrides, []))
    except RulesError:
        return None


def move_effects(study: Study, verbs: Sequence[str]) -> dict[str, Effect]:
    """From a study of the rules `with_permits`. If a game failed, the moves were not optional after all."""
    (arm,), (tally,) = study.plan.arms, study.tally.arms
    if study.tally.failed or not tally.games:
        return {}
    cards = [card.name for card in arm.rules.ruleset.cards]
    grams = {verb: tally.gained[cards.index(f"{_PERMIT}_{verb}")] for verb in verbs}
    found = {verb: effects.from_holdings(gram, arm.players, "permitted") for verb, gram in grams.items()}
    return {verb: effect for verb, effect in found.items() if effect}
