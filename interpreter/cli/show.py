"""Print the merged rules as one file that loads by itself.

Comments say which file each part comes from, and what changed it. If the name after --out ends in .csv or
.tsv, it writes the game's cards as a list for a spreadsheet.

examples: rulelang show deal my.rules --out whole.rules
          rulelang show deal --out cards.csv
"""

from __future__ import annotations

import argparse
from pathlib import Path

from interpreter.cli._common import add_rules, load_rules, say
from rulelang.diagnostics import misuse

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("--plain", action="store_true", help="leave out the comments")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write to this file, in UTF-8")
    parser.add_argument("--force", action="store_true", help="replace a file that may hold work of your own")


def run(args: argparse.Namespace) -> int:
    from rulelang.files import writing
    from rulelang.printing import rules_text
    from rulelang.printing.card_list import card_list
    from rulelang.variants.provenance import FILE_HEADING, Provenance

    loaded = load_rules(args).loaded
    if args.out and (separator := _SEPARATORS.get(args.out.suffix.lower())):
        text = "\ufeff" + card_list(loaded, separator)  # Without the mark, Excel does not read UTF-8.
    else:
        text = rules_text(loaded) if args.plain else rules_text(loaded, Provenance(loaded).comments)
    if args.out is None:
        say(text.removesuffix("\n"))
        return 0
    data = text.encode("utf-8")
    if args.out.is_file() and not args.force and (old := args.out.read_bytes()) not in (b"", data):
        files = (Path(layer.file.source.name) for layer in loaded.merged.layers)
        if f"\n{FILE_HEADING}".encode() not in old or any(map(args.out.samefile, files)):
            raise misuse(
                f"`{args.out}` exists, and may hold work of yours: choose another name, or add --force"
            )
    writing.replace(args.out, data)
    say(f"Wrote {args.out}")
    return 0
