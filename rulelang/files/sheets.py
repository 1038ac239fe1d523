"""Reads the card lists that rules files name: CSV or TSV, as a spreadsheet saves it in any locale."""

from __future__ import annotations

import csv
import io
import os
import re
from pathlib import Path

from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, error, nearest
from rulelang.files import reading
from rulelang.source import Pos, Sheet, Source, fold, tidy

SUFFIXES = (".csv", ".tsv")
# A spreadsheet would run a cell that starts so as a formula. An apostrophe before it prevents that.
FORMULA = re.compile(r"'*[\s\"]*[-=+@－＝＋＠]")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".fods", ".numbers", ".gsheet")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = ",;\t|"


def locate(folder: Path, link: s.Link) -> Path:
    """Where a list is or would be. Links are followed first, so that none leads out of the folder."""
    target = link.target.replace("\\", "/")
    if target.lower().endswith(_WORKBOOKS):
        raise _workbook(link)
    if not target.lower().endswith(SUFFIXES):
        raise error(link.pos, "a list is a file whose name ends in `.csv` or `.tsv`")
    outside = error(link.pos, "a list must be in the folder of its rules file, or in a folder below it")
    if re.match(r"/|\w:", target) or "\0" in target or ".." in os.path.normpath(target).split(os.sep):
        raise outside
    path, home = folder / target, os.path.realpath(folder)
    if Path(os.path.realpath(path.parent)).is_relative_to(home) and not os.path.lexists(path):
        path = _lists_in(path.parent).get(fold(path.name), path)
    if not all(Path(os.path.realpath(each)).is_relative_to(home) for each in (path, path.parent)):
        raise outside
    return path


def _lists_in(folder: Path) -> dict[str, Path]:
    try:
        return {fold(path.name): path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES}
    except (OSError, ValueError):
        return {}


def _workbook(link: s.Link) -> RulesError:
    message = f"`{link.target}` is a workbook, not a list: save its sheet as CSV, and name that file here"
    advice = "In Excel: Save As, CSV UTF-8. In Numbers: Export To, CSV. In Google Sheets: Download, CSV."
    return RulesError([Diagnostic(link.pos, message, advice=advice)])


def read(folder: Path, link: s.Link) -> Sheet:
    path = locate(folder, link)
    if not os.path.isfile(path):
        if any(os.path.isfile(path.with_suffix(suffix)) for suffix in _WORKBOOKS):
            raise error(link.pos, f"there is no `{link.target}`, only a workbook: save its sheet as CSV")
        meant = nearest(path.name, (each.name for each in _lists_in(path.parent).values()))
        meant = meant and link.target.removesuffix(path.name) + meant
        raise error(link.pos, f"there is no list called `{link.target}` beside this file", meant)
    try:
        with path.open("rb") as file:
            if file.read(4) in _WORKBOOK_SIGNATURES:
                raise _workbook(link)
    except OSError as failure:
        raise error(link.pos, f"`{link.target}` cannot be read: {failure.strerror}") from None
    return split(reading.read(path))


def split(source: Source) -> Sheet:
    """The cells, by the separator that gives the most headings."""
    text = re.sub(r'\A"?sep=."?[ \t]*(?:\r\n?|\n)', "", tidy(source.text))  # A line that Excel does not show.
    readings = [_records(text, separator) for separator in _SEPARATORS]
    records, fault = max(readings, key=lambda reading: _headings(reading[0]))
    if fault:
        stub = Sheet.of(source, [*records, []], len(records) + 1)
        raise error(Pos(stub, len(records) + 1), f"this row {fault}")
    first = next((at for at, record in enumerate(records, 1) if _headings([record])), None)
    if first is None:
        raise error(Pos(source), "a list starts with a row of headings, one of them `name`")
    return Sheet.of(source, records, first)


def _headings(records: list[list[str]]) -> int:
    """How many there are in the first row that has `name`. Any rows above it are titles."""
    return next((sum(map(bool, row)) for row in records if "name" in map(fold, row)), 0)


def _records(text: str, separator: str) -> tuple[list[list[str]], str]:
    """The rows as far as they can be read, and what is wrong with the next."""
    records, fault = _read(text, separator)
    if fault and separator == "\t":  # Google Sheets leaves the quotes in a cell as they are.
        return _read(text, separator, quoted=False)
    if fault:  # Typed lists have spaces after their closing quotes.
        return _read(re.sub(rf'(?m)(?<=") +(?={re.escape(separator)}|\r?$)', "", text), separator)
    return records, fault


def _read(text: str, separator: str, quoted: bool = True) -> tuple[list[list[str]], str]:
    records: list[list[str]] = []
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    try:
        for record in reader:
            records.append([_cell(each) for each in record])
    except csv.Error as failure:
        if "limit" in str(failure):
            return records, "has a cell that is far too long: is a closing quote missing?"
        return records, "has a quote that is not closed, or text after a closing quote"
    return records, ""


def _cell(text: str) -> str:
    text = text.strip()
    text = text[1:] if text.startswith("'") and FORMULA.match(text) else text
    return re.sub(r"\r\n?|\n", r"\\n", text)
