"""Turns `cards are money from "cards.csv"` and the rows of that list into the lines of a table."""

from __future__ import annotations

import re

from attrs import evolve

from rulelang import syntax as s
from rulelang.diagnostics import RulesError, error
from rulelang.parsing import rows
from rulelang.parsing.indentation import Line
from rulelang.parsing.tokens import WORD, Token, check_length, inside_quotes, scan
from rulelang.source import Pos, Sheet, fold

# As spreadsheets write a ticked and an empty box, by their language.
_TRUTHS = dict.fromkeys(("VRAI", "WAHR", "SANN", "SAND", "SANT", "WAAR", "VERO", "VERDADERO"), "yes")
_TRUTHS |= dict.fromkeys(("FAUX", "FALSCH", "USANN", "FALSK", "FALSKT", "ONWAAR", "FALSO"), "no")
_WHOLE_DECIMAL = re.compile(r"(-?[0-9]+)(?:\.00?|,00)")


def link_in(block: list[Line]) -> s.Link | None:
    """The list that a block names, if it is such a line."""
    if len(block) > 1 or len(block[0].tokens) < 3:
        return None
    *head, word, name = block[0].tokens
    if (word.key, name.type) != ("from", "QUOTED"):
        return None
    if not rows.opens_table([*head, evolve(word, key=":")]):
        return None
    return s.Link(name.pos, "from", inside_quotes(name)[0].strip())


def as_table(head: Line, sheet: Sheet) -> list[Line]:
    colon = Token("SIGN", ":", head.tokens[-1].pos, ":")
    block = [Line(head.indent, [*head.tokens[:-2], colon])]
    headings = sheet.cells(sheet.heading_row)
    name_at = [fold(each.text) for each in headings].index("name")
    # A heading that starts with `#` marks a column of notes.
    used = [at for at, each in enumerate(headings) if at != name_at and each.text[:1] not in ("", "#")]
    for number in range(sheet.heading_row, len(sheet.lines) + 1):
        check_length(sheet, number)
        cells = sheet.cells(number)
        written = [at for at, cell in enumerate(cells) if cell.width]
        if not written or (number > sheet.heading_row and cells[written[0]].text.startswith("# ")):
            continue
        if stray := [at for at in written if at >= len(headings) or not headings[at].width]:
            raise error(cells[stray[0]], "this cell has no heading above it")
        cells += [Pos(sheet, number, len(sheet.lines[number - 1]) + 1, 0)] * (len(headings) - len(cells))
        tokens = [_name(cells[name_at]), *(token for at in used for token in _cell(cells[at]))]
        block.append(Line(f"{head.indent} ", tokens, dialect=rows.Dialect("|")))
    return block


def _name(cell: Pos) -> Token:
    if not cell.width:
        raise error(cell, "this row has no name")
    if not re.fullmatch(WORD, cell.text):
        meant = "_".join(re.findall(r"\w+", fold(cell.text)))
        message = "a name is one word that starts with a letter; what a card shows goes under `title`"
        raise error(cell, message, meant if re.fullmatch(WORD, meant) else None)
    return Token("WORD", cell.text, cell, fold(cell.text))


def _cell(cell: Pos) -> list[Token]:
    bar = rows.Bar("SIGN", "|", cell, "|", cell if cell.width else None)
    if cell.text in _TRUTHS:
        return [bar, Token("WORD", cell.text, cell, _TRUTHS[cell.text])]
    whole = _WHOLE_DECIMAL.fullmatch(cell.text)
    try:
        end = cell.column - 1 + (len(whole[1]) if whole else cell.width)
        tokens = scan(cell.source, cell.line, cell.column - 1, end)
        if stray := next((each for each in tokens if each.type == "COMMENT" or each.key == "|"), None):
            raise error(stray.pos, f"`{stray.text[0]}` has no meaning here")
    except RulesError as failure:
        tokens = [rows.plain(cell, failure.problems[0])]
    return [bar, *tokens]
