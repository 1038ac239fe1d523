"""Starts the `rulelang` command, unless another package has taken the name `interpreter`."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from pathlib import Path


def _impostor() -> str | None:
    """Where `import interpreter` would lead, if not to our package. Importing that could run anything."""
    spec = find_spec("interpreter")
    if spec is None or spec.origin is None:  # Removing the other package also removes our file.
        return "a missing file"
    return None if b"from rulelang." in Path(spec.origin).read_bytes() else f"`{spec.origin}`"


def main() -> int:
    if impostor := _impostor():
        print(
            f"rulelang: error: the Python package `interpreter` leads to {impostor}, not to rulelang's own.\n"
            "  open-interpreter has a package of the same name, and each breaks the other.\n"
            "  Install rulelang in a virtual environment of its own.",
            file=sys.stderr,
        )
        return 2
    from interpreter import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
