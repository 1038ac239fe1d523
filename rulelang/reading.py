"""Reads a rules file from disk, however an editor saved it."""

from __future__ import annotations

import codecs
from pathlib import Path

from rulelang import limits
from rulelang.diagnostics import error, misuse
from rulelang.source import Pos, Source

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
]
_TOO_LARGE = f"this file is too large: the limit is {limits.FILE_BYTES // 1_000_000} MB a file"


def decode(data: bytes, name: str) -> Source:
    start = Pos(Source(name, ""))
    if len(data) > limits.FILE_BYTES:
        raise error(start, _TOO_LARGE)
    for signature, what in _DOCUMENTS:
        if data.startswith(signature):
            raise error(start, f"this is {what}, not plain text: save it as plain text (UTF-8)")
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return Source(name, text.removesuffix("\x1a"))
    message = "this is not text in an encoding that can be recognised: save it as plain text (UTF-8)"
    raise error(start, message)


def read(path: Path, name: str | None = None) -> Source:
    name = name or str(path)
    try:
        if path.is_dir():
            raise misuse(f"`{name}` is a folder: name a rules file in it")
        with path.open("rb") as file:
            return decode(file.read(limits.FILE_BYTES + 1), name)
    except OSError as failure:
        raise misuse(f"`{name}` cannot be read: {failure.strerror or failure}") from None


def check_size(source: Source) -> None:
    if len(source.text) > limits.FILE_BYTES:
        raise error(Pos(Source(source.name, "")), _TOO_LARGE)
