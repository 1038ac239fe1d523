"""Write the rules as players read them, and the cards to print and cut out.

The rulebook goes to standard output as Markdown. `--out FILE.html` writes one page with the rulebook and
the cards, to print from a browser. A variant's rulebook begins with what differs from its base game.

examples: rulelang rulebook deal --out deal.html
          rulelang rulebook my.rules --changed --paper letter --out new_cards.html
          rulelang rulebook my.rules --pictures art --backs --out deck.html
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from interpreter.cli._common import add_language, add_rules, in_language, load_rules, report, tell
from rulelang.diagnostics import Diagnostic, misuse, plural
from rulelang.files import writing

_ENDINGS = {".html": True, ".htm": True, ".md": False, ".markdown": False, ".txt": False}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_language(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="FILE.html for a page, FILE.md for Markdown")
    parser.add_argument("--html", action="store_true", help="write the page, even to standard output")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--cards", action="store_true", help="only the cards, at 63 × 88 mm")
    only.add_argument("--no-cards", action="store_true", help="only the rulebook")
    parser.add_argument(
        "--changed", action="store_true", help="only the cards that a variant adds or changes"
    )
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="pictures, each named after its card")
    parser.add_argument(
        "--backs", action="store_true", help="only the cards, with backs, to print on both sides"
    )
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="default: a4")
    parser.add_argument("--force", action="store_true", help="replace a file that this command did not write")


def _wants_html(args: argparse.Namespace) -> bool:
    for_cards = [option for option in ("changed", "pictures", "backs") if getattr(args, option)]
    if for_cards and args.no_cards:
        raise misuse(f"`--{for_cards[0]}` writes cards, so it cannot go with `--no-cards`")
    needed = bool(args.html or args.cards or for_cards)
    if args.out is None:
        return needed
    html = _ENDINGS.get(args.out.suffix.lower())
    if html is None or (needed and not html):
        endings = ".html" if needed else ".html or .md"
        advice = ". For a PDF, open the page in a browser and print it" * (args.out.suffix.lower() == ".pdf")
        raise misuse(f"`--out {args.out}` must end in {endings}{advice}")
    return html


def _write(path: Path, text: str, signature: str | None) -> None:
    """All or nothing. With a signature, a file that is in the way must carry it."""
    if signature and path.is_file() and (old := path.read_bytes()) and signature.encode() not in old:
        raise misuse(
            f"`{path}` exists, and this command did not write it: choose another name, or add --force"
        )
    writing.replace(path, text.encode("utf-8"))


def run(args: argparse.Namespace) -> int:
    from interpreter.looks import looks
    from interpreter.rulebook import cards_html, rulebook_html, rulebook_markdown
    from interpreter.rulebook.cards import design
    from interpreter.rulebook.markdown import SIGNATURE
    from interpreter.rulebook.pages import PER_SHEET, cards_to_print
    from interpreter.rulebook.pictures import left_out, read_pictures

    html, rules = _wants_html(args), in_language(load_rules(args, warn=False), args)
    names = cards_to_print(rules, args.changed) if html and not args.no_cards else []
    contents = ["the rulebook"]
    pictures = read_pictures(rules, args.pictures) if args.pictures else None
    # A rulebook with an odd number of pages would put each back behind the wrong sheet.
    if args.cards or args.changed or args.backs:
        text, contents = cards_html(rules, args.paper, args.changed, None, pictures, args.backs), []
    elif html:
        text = rulebook_html(rules, cards=not args.no_cards, paper=args.paper, pictures=pictures)
    else:
        text = rulebook_markdown(rules)
    if names:
        contents.append(f"{plural(len(names), 'card')} on {plural(-(-len(names) // PER_SHEET), 'sheet')}")
    report([*rules.warnings, *looks(rules).problems])
    report(
        Diagnostic(card.pos, f"card {card.name} has more words than fit, so it is cut short", "warning")
        for card in rules.ruleset.cards
        if card.name in names and not design(looks(rules).faces[card.name], looks(rules).language).whole
    )
    report(left_out(rules, pictures, names, args.backs) if pictures else ())
    if args.out:
        _write(args.out, text, None if args.force else SIGNATURE)
        done = f"Wrote {' and '.join(contents)} to {args.out}." if contents else f"Wrote {args.out}."
        tell(done)
    else:
        sys.stdout.write(text)
    if args.backs and names:
        print("Print on both sides, flipping on the long edge.", file=sys.stderr)
    if not contents:
        print(f"There are no {'new or changed ' * args.changed}cards to print.", file=sys.stderr)
    return 0
