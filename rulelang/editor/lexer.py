"""The Pygments lexer, which Pygments finds by the name `rulelang` or the ending `.rules`."""

from __future__ import annotations

import re
from itertools import groupby
from typing import Any, ClassVar

from pygments import token
from pygments.lexer import RegexLexer, bygroups

from rulelang.editor import highlighting

_TOKENS = {
    "": token.Whitespace,
    "comment": token.Comment.Single,
    "constant": token.Keyword.Constant,
    "declared": token.Name.Class,
    "file": token.Name.Namespace,
    "function": token.Name.Function,
    "given": token.Name.Builtin,
    "keyword": token.Keyword,
    "name": token.Name,
    "number": token.Number.Integer,
    "operator": token.Operator,
    "sign": token.Punctuation,
    "word_operator": token.Operator.Word,
}


def _rules(rules: list[highlighting.Rule]) -> list[Any]:
    return [(pattern, bygroups(*(_TOKENS[role] for role in roles))) for pattern, roles in rules]  # type: ignore[no-untyped-call]


def _text(closing: str) -> list[Any]:
    return [
        (highlighting.ESCAPE, token.String.Escape),
        (highlighting.hole(closing), token.String.Interpol, "hole"),
        (f"[{closing}]", token.String, "#pop"),
        (r"\n", token.Whitespace, "#pop"),
        (rf"[^\\{{}}{closing}\n]+|.", token.String),
    ]


class RulesLexer(RegexLexer):
    name = "rulelang"
    aliases: ClassVar[list[str]] = ["rulelang", "rules"]
    filenames: ClassVar[list[str]] = ["*.rules", "*.rules.txt"]
    mimetypes: ClassVar[list[str]] = ["text/x-rulelang"]
    flags = re.IGNORECASE | re.MULTILINE

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            *_rules(highlighting.LINE + highlighting.VALUE),
            *((opening, token.String, f"text {opening}") for opening, _ in highlighting.QUOTES),
            (r"\n|[^\S\n]+", token.Whitespace),
            (r".", token.Text),
        ],
        "hole": [(r"\}", token.String.Interpol, "#pop"), *_rules(highlighting.VALUE), (r".", token.Text)],
        **{f"text {opening}": _text(closing) for opening, closing in highlighting.QUOTES},
    }


def coloured(text: str) -> list[tuple[str, str]]:
    """The text in pieces, each after its role: one of `highlighting`'s, `text`, or empty."""
    roles = {kind: role for role, kind in _TOKENS.items() if role not in ("name", "sign", "operator")}
    roles |= dict.fromkeys((token.String, token.String.Escape, token.String.Interpol), "text")
    pieces = RulesLexer().get_tokens_unprocessed(text)
    runs = groupby(pieces, lambda piece: roles.get(piece[1], ""))
    return [(role, "".join(piece[2] for piece in run)) for role, run in runs]
