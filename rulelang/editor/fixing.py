"""The quick fix for a problem that suggests a word."""

from __future__ import annotations

import re

from rulelang.diagnostics import Diagnostic, printable
from rulelang.editor import links
from rulelang.editor.highlighting import QUOTES
from rulelang.parsing.tokens import quote


def quick_fix(problem: Diagnostic) -> tuple[str, str] | None:
    """What to call the fix, and the text to put at the problem's place."""
    pos, name = problem.pos, problem.suggestion
    if not (pos and name):
        return None
    is_link = any(link.pos.line == pos.line for link in links.links_in(pos.source))
    is_text = pos.text[:1] in dict(QUOTES) and not name.isidentifier()  # An `always`'s name.
    text = file_name(name) if is_link else quote(name) if is_text else name
    return printable(f"Change `{pos.text}` to `{text}`"), text


def file_name(name: str) -> str:
    """As it is written after `extends`."""
    return name if re.fullmatch(r"[\w./-]+", name) else f'"{name}"'
