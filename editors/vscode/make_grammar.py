"""Writes the TextMate grammar from rulelang/editor/highlighting.py. Run it after changing that file."""

from __future__ import annotations

import json
from pathlib import Path

from rulelang.editor import highlighting

PATH = Path(__file__).with_name("syntaxes") / "rulelang.tmLanguage.json"
_SCOPES = {
    "comment": "comment.line.number-sign",
    "constant": "constant.language",
    "declared": "entity.name.type",
    "file": "entity.name.namespace",
    "function": "entity.name.function",
    "given": "variable.language",
    "keyword": "keyword.control",
    "name": "variable.other",
    "number": "constant.numeric",
    "operator": "keyword.operator",
    "sign": "punctuation.separator",
    "word_operator": "keyword.operator.expression",
}


def _scope(name: str) -> dict[str, str]:
    return {"name": f"{name}.rulelang"}


def _patterns(rules: list[highlighting.Rule]) -> list[dict[str, object]]:
    return [
        {
            "match": f"(?i){pattern}",
            "captures": {str(group): _scope(_SCOPES[role]) for group, role in enumerate(roles, 1) if role},
        }
        for pattern, roles in rules
    ]


def _text(opening: str, closing: str) -> dict[str, object]:
    brace = {"0": _scope("punctuation.definition.template-expression")}
    hole = {"begin": highlighting.hole(closing), "end": r"\}|$", "captures": brace}
    return _scope("string.quoted.double") | {
        "begin": opening,
        "end": f"[{closing}]|$",
        "patterns": [
            _scope("constant.character.escape") | {"match": highlighting.ESCAPE},
            _scope("meta.embedded.line") | hole | {"patterns": [{"include": "#value"}]},
        ],
    }


def grammar() -> str:
    texts = [_text(*pair) for pair in highlighting.QUOTES]
    made = {
        "information_for_contributors": ["Made by make_grammar.py: do not edit it here."],
        "name": "rulelang",
        "scopeName": "source.rulelang",
        "patterns": [*_patterns(highlighting.LINE), {"include": "#value"}, *texts],
        "repository": {"value": {"patterns": _patterns(highlighting.VALUE)}},
    }
    return json.dumps(made, indent=2) + "\n"


if __name__ == "__main__":
    PATH.write_text(grammar(), encoding="utf-8", newline="\n")
