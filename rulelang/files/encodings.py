"""Tells Western text in Windows-1252 from another code page that was read as Windows-1252.

Nothing in such a file names its encoding, and it holds too few words for a statistical detector.
"""

from __future__ import annotations

import re

from rulelang.source import Pos, Source

DOUBT = "this file is not in UTF-8, and does not read as Western European (Windows-1252) either"
ADVICE = "Open it in the editor that made it, and save it as UTF-8."

# French, the Nordic languages, German and Dutch; Spanish, Portuguese, Catalan and Italian.
_ALPHABETS = ("àâäåæçéèêëîïôöøœùûüÿß", "àáâãçèéêìíïñòóôõùúü")
_SMALL, _CAPITAL = "ß-öø-ÿœšž", "À-ÖØ-ÞŒŠŽŸ"
_ACCENTED = f"[{_SMALL}{_CAPITAL}ƒ]"
_LETTER = f"[A-Za-z{_SMALL}{_CAPITAL}]"
_SIGN = "[¡-©¬¯±³µ¶¸¹¼-¿×÷‚†‡ˆ‰˜]"
_GARBLED = (
    rf"{_ACCENTED}{{3}}"  # Cyrillic, Greek, Hebrew, Arabic, and the scripts of East Asia.
    rf"|(?<!{_LETTER})(?![çÇ]à){_ACCENTED}{{2}}(?!{_LETTER})"
    rf"|[a-z{_SMALL}][{_CAPITAL}]"  # Mac Roman and DOS.
    rf"|{_LETTER}{_SIGN}{_LETTER}|{_ACCENTED}[¡-¨¬¯±³µ¶¸¹¼-¿]|{_LETTER}[¹³¿¾]"  # Polish, too.
    rf"|(?<![a-z])ˆ|{_LETTER}[„”‹›]{_LETTER}|[¤-©¬®¯±¶¸]{{2}}"
)


def garbled(source: Source) -> Pos | None:
    """The first place that shows that the file's encoding was guessed wrongly."""
    if not source.guessed:
        return None
    fitting = list(_ALPHABETS)
    for number, line in enumerate(source.lines, 1):
        if line.isascii():
            continue
        if found := re.search(_GARBLED, line):
            return Pos(source, number, found.start() + 1, len(found[0]))
        for letter in re.finditer(_ACCENTED, line):
            fitting = [alphabet for alphabet in fitting if letter[0].lower() in alphabet]
            if not fitting:
                return Pos(source, number, letter.start() + 1)
    return None
