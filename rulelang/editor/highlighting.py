"""What gets which colour. The Pygments lexer and the TextMate grammar are both made from this.

No word of the language is reserved, so a keyword is coloured only in a context that makes it one. The
patterns mean the same to Python and to Oniguruma, match in any letter case, and stay within a line.
"""

from __future__ import annotations

from rulelang.parsing.tokens import WORD

_END = r"(?![\w\u0300-\u036f])"
_START = r"(?<![\w.@\u0300-\u036f])"
_MARGIN = "[ \\t\ufeff]*"


def _either(words: str) -> str:
    """Words or phrases, between bars."""
    return "(?:" + "|".join(word.strip().replace(" ", r"[ \t]+") for word in words.split("|")) + ")" + _END


_PARTS = _either(
    "card | counter | define | event | every | hint | kind | move | row | rule | setting | step | table |"
    "trait | zone"
)
_VERBS = _either("change | remove | replace")
_HEADS = _either(
    "always | cards are | edition | game | language | players | scenario | set | setup | turn | variant"
)
_LEADS = _either(
    "announce | answer | as usual | ask | attach | cancel | check | expect a drawn game |"
    "expect waiting for | expect winners | expect winner | expect | forbid | given | instead of | let |"
    "needs | perform | put | repeat | say | seed | show | shuffle | text | the game is drawn | waive |"
    "whenever | while | against | end the turn | shown as | start again keeping | start again |"
    "the game is lost | the game is over"
)
_ANYWHERE = _either(
    "after | again | along with | also to answer | at any time | at | before | cannot | else | for | from |"
    "if able | if | in secret | is face down | is face up | is seen by its owner | list of | of each player |"
    "of | ruling | starts in | starts with | times | to | under | until | when | where | wins | with |"
    "by | in answer to | is never skipped | is out"
)
_OPERATORS = _either("among | and | any | during | each | every | has | in | is | mod | not | or | some")
_NOT_A_NAME = r"(?![ \t]*(?:[-+*]?=|[.|]))"
_LINKS = _either("extends | uses")
_CONSTANTS = _either("yes | no | true | false | nothing | nobody | empty")
_GIVEN = _either("me | this | usual | current | next_player | turn_number | players | answers_open")
_PLAY = _either("play")
_TEAMS, _RESULT = _either("teams"), _either("result")
_BEST, _TO_CHOOSE, _AS = _either("highest | lowest | ranked"), _either("to choose"), _either("as")
_THEN_IN, _THEN_FROM = (rf"[ \t]+{WORD}[ \t]+{_either(word)}" for word in ("in", "from"))

# Each is a pattern, and the role of each of its groups. The first that fits wins.
Rule = tuple[str, tuple[str, ...]]
LINE: list[Rule] = [
    (r"(#.*)", ("comment",)),
    (rf"^({_MARGIN})({_LINKS}){_NOT_A_NAME}([^#\r\n]*)", ("", "keyword", "file")),
    (
        rf"^({_MARGIN})((?:{_VERBS}[ \t]+)?{_PARTS})([ \t]+)(?!{_OPERATORS}|{_ANYWHERE})({WORD})",
        ("", "keyword", "", "declared"),
    ),
    (rf"^((?:{_VERBS}[ \t]+)?(?:{_TEAMS}(?=[ \t]+[0-9])|{_RESULT}(?=[ \t]*[(=])))", ("keyword",)),
    (rf"^({_MARGIN})({_VERBS}(?:[ \t]+(?:{_HEADS}|{_PARTS}))?|{_HEADS}){_NOT_A_NAME}", ("", "keyword")),
    (rf"^({_MARGIN})({_LEADS}{_NOT_A_NAME}|{_PLAY}(?=[ \t]*(?::|with{_END})))", ("", "keyword")),
    (rf"(:)([ \t]*)({_LEADS})(?![ \t]*(?:[-+*]?=|[.,)]))", ("sign", "", "keyword")),
]
VALUE: list[Rule] = [
    (rf"{_START}({_BEST}(?={_THEN_IN})|{_AS}(?={_THEN_FROM}))", ("keyword",)),
    (rf"{_START}({_TO_CHOOSE})(?=[^#\"\n]*?{_THEN_FROM})", ("keyword",)),
    (rf"{_START}({_ANYWHERE})", ("keyword",)),
    (rf"{_START}({_OPERATORS})", ("word_operator",)),
    (rf"{_START}({_CONSTANTS})", ("constant",)),
    (rf"{_START}({_GIVEN})", ("given",)),
    (rf"({WORD})(?=\()", ("function",)),
    (rf"({WORD})", ("name",)),
    (r"([0-9]+)", ("number",)),
    (r"([-+*<>!]=|[-+*/<>=])", ("operator",)),
    (r"([:,.|@()\[\]])", ("sign",)),
]
# What opens a text, and what may close it.
QUOTES = [('"', '"'), ("“", '”"“'), ("«", "»"), ("„", "“”"), ("”", "”"), ("»", "«"), ("‘", "’")]
ESCAPE = r"\\.|\{\{|\}\}"


def hole(closing: str) -> str:
    """The brace that starts a `{value}`, in a text that ends with one of these quotes."""
    return rf"\{{(?=[^{{}}{closing}\n]*\}})"
