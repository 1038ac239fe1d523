"""Write or update the file that translates some rules, and say what is missing.

The file is a gettext `.po` file, for Poedit, Weblate or any editor. It goes beside the last of the rules,
where `--lang CODE` finds it. What is already translated elsewhere is left out of it.

example: rulelang translate my.rules --lang fr
"""

from __future__ import annotations

import argparse
from pathlib import Path

from interpreter.cli._common import add_rules, load_rules, say
from rulelang.diagnostics import misuse, plural
from rulelang.files import writing

_MOST_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("--lang", required=True, metavar="CODE", help="a code such as de, or FILE.po")
    parser.add_argument("--out", type=Path, metavar="FILE.po", help="write this file instead")
    parser.add_argument("--all", action="store_true", help="also hold what is shipped, to reword it")
    parser.add_argument("--check", action="store_true", help="write nothing; exit with 1 if any is missing")


def _list(heading: str, ids: list[str]) -> None:
    if ids:
        say(heading)
        for id in ids[:_MOST_SHOWN]:
            say(f"  {' '.join(id.split())}")
        if ids[_MOST_SHOWN:]:
            say(f"  … and {len(ids) - _MOST_SHOWN} more")


def run(args: argparse.Namespace) -> int:
    from interpreter import messages
    from interpreter.translation import files, updating

    rules, is_file = load_rules(args), args.lang.lower().endswith(".po")
    locale = files.language_of(*files.read(Path(args.lang))) if is_file else files.locale_of(args.lang)
    if locale is None:
        raise misuse(f"`{args.lang}` is not a language's code, such as de or pt_BR")
    last = [layer for layer in rules.loaded.merged.layers if layer.named][-1]
    origin = Path(last.shipped or last.file.source.name)
    path = args.out or (Path(args.lang) if is_file else files.beside(origin, str(locale)))
    if path.suffix.lower() != ".po":
        raise misuse(f"`--out {path}` must end in .po")
    catalog = updating.new_catalog(locale, " ".join(rules.title.split()))
    if path.exists():
        source, catalog = files.read(path)
        if (other := files.language_of(source, catalog)).language != locale.language:
            raise misuse(f"`{path}` is in {other.english_name}, not {locale.english_name}")
        files.checked(source, catalog)
    brought = files.found_for(locale, rules.loaded)
    elsewhere = dict(files.shipped(locale.language))
    for each in (each for each in brought if each.resolve() != path.resolve()):
        elsewhere |= files.checked(*files.read(each))
    own = {files.key_of(each) for each in (*catalog, *catalog.obsolete.values()) if any(each.string or "")}
    template = messages.without(messages.template(rules.loaded), set() if args.all else set(elsewhere) - own)
    stale = updating.update(catalog, template)
    missing = []
    for message in (each for each in catalog if each.id and not files.is_translated(each)):
        key = files.key_of(message)
        if key not in elsewhere:
            missing.append(key[1])
        elif key not in own:
            forms = tuple(elsewhere[key][0])
            message.string = (
                (forms * catalog.num_plurals)[: catalog.num_plurals] if message.pluralizable else forms[-1]
            )
    if not (len(catalog) or path.exists()):
        say(f"Everything is already in {locale.english_name}. To reword it, add --all.")
        return 0
    if not args.check:
        writing.replace(path, updating.as_bytes(catalog))
    counts = f"{plural(len(catalog), 'text')}, {len(missing)} missing, {len(stale)} stale"
    say(f"{path}: {counts}." if args.check else f"Wrote {path}: {counts}.")
    _list("Missing or marked as needing work, and so shown in English:", missing)
    _list(
        "Stale, as the rules no longer say this. The file keeps them at its end:",
        [files.key_of(each)[1] for each in stale],
    )
    if not args.check:
        found = path.resolve() in (each.resolve() for each in files.found_for(locale, rules.loaded))
        say(f"To use it, add `--lang {locale if found else path}`.")
    return int(args.check and bool(missing))
