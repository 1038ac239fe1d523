"""Finds, reads and checks gettext `.po` files."""

from __future__ import annotations

import gettext
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from attrs import evolve
from babel import Locale, UnknownLocaleError
from babel.lists import format_list
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import format_decimal

from interpreter.translation.language import ENGLISH, PLACEHOLDER, Key, Language, capitalised
from rulelang.diagnostics import Diagnostic, RulesError, error, listing, misuse, nearest
from rulelang.files import lookup, reading
from rulelang.loader import Loaded
from rulelang.source import LINE_END, Pos, Source

Messages = dict[Key, tuple[Sequence[str], Callable[[int], int]]]

# The product's own sentences, and the texts of the shipped rules.
SHIPPED = (Path(__file__).parent, lookup.SHIPPED / "translations")
_ALIASES = {"no": "nb"}


def shipped_codes() -> list[str]:
    return sorted(path.stem for path in SHIPPED[0].glob("*.po"))


def base_code(tag: str) -> str:
    """`fr` for `fr-CA`."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return _ALIASES.get(code, code)


def own_name(code: str) -> str:
    """What a language calls itself."""
    locale = locale_of(code)
    return capitalised((locale and locale.display_name) or code)


def locale_of(code: str) -> Locale | None:
    """It takes `fr`, `fr-CA` and `fr_CA.UTF-8` alike."""
    try:
        return Locale.parse("_".join([base_code(code), *re.split("[-_]", code.strip())[1:]]))
    except (ValueError, UnknownLocaleError):
        return None


@cache
def plural_examples(code: str) -> dict[str, int]:
    """A whole number for each of a language's plural categories, such as `one` and `other`."""
    category = (locale_of(code) or Locale("en")).plural_form
    return {"other": 2} | {category(count): count for count in (0, *range(200, 0, -1))}


def forms_of(text: str | Sequence[str] | None) -> tuple[str, ...]:
    return (text or "",) if isinstance(text, str | None) else tuple(text)


def key_of(message: Message) -> Key:
    return message.context, forms_of(message.id)[0]


def is_translated(message: Message) -> bool:
    return bool(message.id) and not message.fuzzy and all(map(str.strip, forms_of(message.string)))


def read(path: Path) -> tuple[Source, Catalog]:
    source = reading.read(path)
    # The text is already decoded, whatever its header says.
    text = re.sub(r'(?m)^("Content-Type:.*charset=)[\w-]+', r"\1utf-8", LINE_END.sub("\n", source.text))
    try:
        return source, read_po(io.StringIO(text), abort_invalid=True)
    except PoFileError as failure:
        problem = 'this is not a line of a `.po` file, such as `msgstr "…"`'
        raise error(Pos(source, (failure.lineno or 0) + 1), problem) from None
    except (ValueError, LookupError) as failure:
        raise error(Pos(source), f"this cannot be read as a `.po` file: {failure}") from None


def _line(source: Source, text: str, start: int = 1) -> Pos:
    """Where something is next written, from a line on."""
    for number, line in enumerate(source.lines[start - 1 :], start):
        if text in line:
            return Pos(source, number, line.index(text) + 1, len(text))
    return Pos(source, start)


def _wrong_placeholders(source: Source, message: Message) -> Iterator[Diagnostic]:
    known = {found[0]: None for id in forms_of(message.id) for found in PLACEHOLDER.finditer(id) if found[1]}
    has = f"which has {listing(f'`{each}`' for each in known) or 'none'}"
    for form in dict.fromkeys(forms_of(message.string)):
        wrong = [found[0] for found in PLACEHOLDER.finditer(form) if found[1] is not None]
        wrong = [each for each in wrong if each not in known] + re.findall("[{}]", PLACEHOLDER.sub("", form))
        for each in wrong[:1]:
            pos = _line(source, each, _line(source, "msgstr", message.lineno or 1).line)
            if len(each) == 1:
                yield Diagnostic(pos, f"this `{each}` has no partner: write `{each * 2}` for a brace")
            else:
                problem = f"`{each}` is not a placeholder of the English text, {has}"
                yield Diagnostic(pos, problem, suggestion=nearest(each, known))


def checked(source: Source, catalog: Catalog) -> Messages:
    """The finished translations of a file."""
    try:
        select = gettext.c2py(catalog.plural_expr)
        if any(select(count) < 0 for count in range(200)):
            raise ValueError
    except (ValueError, ArithmeticError):
        raise error(_line(source, "Plural-Forms"), "this formula does not select a plural form") from None
    done = [message for message in catalog if is_translated(message)]
    if problems := [problem for message in done for problem in _wrong_placeholders(source, message)]:
        raise RulesError(problems)
    return {key_of(message): (forms_of(message.string), select) for message in done}


@cache
def shipped(code: str) -> Messages:
    paths = (folder / f"{code}.po" for folder in SHIPPED)
    return {key: each for path in paths if path.is_file() for key, each in checked(*read(path)).items()}


def beside(rules: Path, code: str) -> Path:
    """`my.fr.po` goes with `my.rules`."""
    return rules.with_name(f"{lookup.stem(rules) or rules.stem}.{code}.po")


def own_files(*rules: Loaded) -> list[Path]:
    paths = (Path(x.file.source.name) for each in rules for x in each.merged.layers if not x.shipped)
    return [path for path in paths if path.name]


def codes_beside(*rules: Loaded) -> list[str]:
    """The languages for which the user's rules bring files."""
    codes = {each.suffixes[-2][1:] for path in own_files(*rules) for each in path.parent.glob("?*.?*.po")}
    return sorted(code for code in codes if (locale := locale_of(code)) and found_for(locale, *rules))


def found_for(locale: Locale, *rules: Loaded) -> list[Path]:
    """The files that the user's rules bring. A later one wins."""
    return _found_beside(own_files(*rules), locale)


def _found_beside(rules: Sequence[Path], locale: Locale) -> list[Path]:
    paths = (beside(path, code) for path in rules for code in (locale.language, str(locale)))
    return [path for path in dict.fromkeys(paths) if path.is_file()]


def language_of(source: Source, catalog: Catalog) -> Locale:
    if locale := locale_of(catalog.locale_identifier or ""):
        return locale
    raise error(
        _line(source, '"Language:'), 'the header must name a known language, as in `"Language: fr\\n"`'
    )


def _join(locale: Locale, items: Sequence[str], word: str) -> str:
    return format_list(items, "or" if word == "or" else "standard", locale)


def extended(language: Language, rules: Sequence[Path]) -> Language:
    """With what the translations beside some more rules files add to it."""
    locale, brought = locale_of(language.code), Messages()
    for path in _found_beside(rules, locale) if locale else ():
        brought |= checked(*read(path))
    return evolve(language, messages={**brought, **language.messages})


def load(wanted: str, *rules: Loaded) -> Language:
    """The language of a code or of a `.po` file, with the files that the rules bring."""
    named: Messages = {}
    if is_file := wanted.lower().endswith(".po"):
        file = read(Path(wanted))
        locale: Locale | None = language_of(*file)
        named = checked(*file)
    else:
        locale = locale_of(wanted)
    codes = listing(["en", *shipped_codes()], "or")
    if locale is None:
        raise misuse(f"`{wanted}` is not a language's code: give {codes}, or a `.po` file")
    paths, messages = found_for(locale, *rules), dict(shipped(locale.language))
    if not (is_file or paths or messages or locale.language == "en"):
        raise misuse(
            f"there is no translation into {locale.english_name}: give {codes}, or a `.po` file."
            f" `rulelang translate RULES --lang {locale}` starts one"
        )
    for path in paths:
        messages |= checked(*read(path))
    if not messages and not named:
        return ENGLISH
    code = str(locale).replace("_", "-")
    if locale.language == "en":
        return Language(code, messages | named)
    return Language(code, messages | named, partial(_join, locale), partial(format_decimal, locale=locale))
