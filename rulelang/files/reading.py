"""Reads a rules file from disk, however an editor saved it."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from rulelang import limits
from rulelang.diagnostics import RulesError, error, misuse
from rulelang.source import LINE_END, SAVE_MARK, Pos, Source, tidy

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_DOCUMENTS = [
    (b"PK\x03\x04", "a word-processor document (such as .docx, .odt or .pages)"),
    (b"\xd0\xcf\x11\xe0", "a word-processor document (.doc)"),
    (b"{\\rtf", "a word-processor document (rich text, RTF)"),
    (b"%PDF", "a PDF document"),
    (b"bplist", "a web archive or another saved document"),
]
_PAGE = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)
# A small accented letter, a dash or a curly quote in UTF-8. Nobody types these pairs in Windows-1252.
_SURELY_UTF8 = re.compile(rb"\xc3[\xa1-\xba\xbc-\xbf]|\xe2\x80[\x80-\xbf]")
_ADVICE = "save it as plain text (UTF-8)"
_TOO_LARGE = f"this file is too large: the limit is {limits.FILE_BYTES // 1_000_000} MB a file"


def _most_bytes(data: bytes) -> int:
    return limits.SAVE_BYTES if data.startswith(SAVE_MARK.encode()) else limits.FILE_BYTES


def decode(data: bytes, name: str) -> Source:
    start = Pos(Source(name, ""))
    if len(data) > _most_bytes(data):
        raise error(start, _TOO_LARGE)
    for signature, what in _DOCUMENTS:
        if data.startswith(signature):
            raise error(start, f"this is {what}, not plain text: {_ADVICE}")
    text, guessed = _text(data, name)
    if text is None or "\0" in text:
        raise error(start, f"this is not text in an encoding that can be recognised: {_ADVICE}")
    if _PAGE.match(text):
        raise error(start, f"this is a web page or an XML document, not plain text: {_ADVICE}")
    return Source(name, text.removesuffix("\x1a"), guessed)


def _text(data: bytes, name: str) -> tuple[str | None, bool]:
    """The text, and whether its encoding is only a guess."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:2].count(0) == 1:  # UTF-16 with no mark, starting with a plain letter.
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8"), False
    except UnicodeDecodeError as failure:
        if encoding == "utf-8-sig" or (_SURELY_UTF8.search(data) and 0 not in data):
            raise _mixed(failure, name) from None
    try:
        return None if encoding else data.decode("cp1252"), True
    except UnicodeDecodeError:
        return None, True


def _mixed(failure: UnicodeDecodeError, name: str) -> RulesError:
    """Read as Windows-1252, the rest of such a file would be garbled without a word."""
    before = LINE_END.split(tidy(failure.object[: failure.start].decode("utf-8")))
    pos = Pos(Source(name, failure.object.decode("utf-8", "replace")), len(before), len(before[-1]) + 1)
    return error(pos, f"this file is in UTF-8, but this character is not: type it again and {_ADVICE}")


def read(path: Path, name: str | None = None) -> Source:
    name = name or str(path)
    try:
        if path.is_dir():
            raise misuse(f"`{name}` is a folder: name a rules file in it")
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
            if limits.FILE_BYTES < len(data) <= _most_bytes(data):
                data += file.read(_most_bytes(data))
            return decode(data, name)
    except OSError as failure:
        raise misuse(f"`{name}` cannot be read: {failure.strerror or failure}") from None


def check_size(source: Source) -> None:
    if len(source.text) > limits.FILE_BYTES and not source.is_save:
        raise error(Pos(Source(source.name, "")), _TOO_LARGE)
