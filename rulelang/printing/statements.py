"""Writes statements and blocks."""

from __future__ import annotations

from collections.abc import Sequence

from rulelang import syntax as s
from rulelang.printing.lines import INDENT, WIDTH, Break, Pieces, flat, joined, wrapped
from rulelang.printing.values import ANY, EITHER, POSTFIX, SUM, text, value

# Each statement's template, with the precedence level of each value in it.
_FORMS: dict[str, tuple[str | int, ...]] = {
    "let": ("let ", POSTFIX, " = ", ANY),
    **{sign: (POSTFIX, f" {sign} ", ANY) for sign in ("=", "+=", "-=", "*=")},
    **{word: (f"{word} ", ANY) for word in ("if", "while")},
    "for": ("for ", POSTFIX, " in ", ANY, " where ", ANY),
    "repeat": ("repeat ", SUM, " times"),
    "put": ("put ", SUM, " in ", ANY, " at ", SUM),
    "under": ("put ", SUM, " under ", ANY),
    **{word: (f"{word} ", SUM, " to ", SUM) for word in ("show", "attach")},
    **{word: (f"{word} ", POSTFIX) for word in ("announce", "shuffle", "cancel", "perform")},
    "wins": (POSTFIX, " wins"),
    "out": (POSTFIX, " is out"),
    **{word: (f"the game is {word}",) for word in ("drawn", "lost", "over")},
    "end_turn": ("end the turn",),
    "against": ("against each ", POSTFIX, " in ", ANY, " where ", ANY),
    "usual": ("as usual",),
    "do": (POSTFIX,),
}
_COMPOUND = ("if", "for", "while", "repeat", "against")
# A filler, since a block needs a line and `as usual` may expand to none.
_IDLE = "let nothing_to_do = yes"


def block(head: Pieces, body: s.Block, depth: int, needs: Sequence[s.Need] = ()) -> list[str]:
    """`head` with a colon and its block. The conditions stand after any rulings that the block opens with."""
    opening = next((at for at, line in enumerate(body) if not _is_ruling(line)), len(body))
    lines = [*body[:opening], *needs, *body[opening:]]
    inner = [each for line in lines for each in _statement(line, depth + 1)] or [INDENT * (depth + 1) + _IDLE]
    return [*wrapped([*head, ":"], depth), *inner]


def names(items: Sequence[s.Name], last: str = ",") -> str:
    """`a, b, c`, or `a, b or c`."""
    *most, final = map(str, items)
    return f"{', '.join(most)}{last} {final}" if most else final


def _is_ruling(line: s.Node) -> bool:
    return isinstance(line, s.Statement) and line.op == "ruling"


def _statement(line: s.Statement | s.Ask | s.Need, depth: int, lead: str = "") -> list[str]:
    if isinstance(line, s.Need):
        message: Pieces = [Break(0), *text(line.text)] if line.text else []
        return wrapped([f"needs {line.name}", *message, ": ", *value(line.condition)], depth)
    if isinstance(line, s.Ask):
        return wrapped(_ask(line), depth)
    words: Pieces = [lead, *_words(line)]
    if line.op not in _COMPOUND:
        return wrapped(words, depth)
    lines = _short_block(words, line.body, depth)
    match line.otherwise:
        case ():
            return lines
        case (s.Statement(op="if") as branch,):
            return lines + _statement(branch, depth, "else ")
    return lines + _short_block(["else"], line.otherwise, depth)


def _short_block(head: Pieces, body: s.Block, depth: int) -> list[str]:
    """A block of one simple line follows its colon, if it fits."""
    lines = block(head, body, depth)
    one = f"{lines[0]} {lines[1].lstrip()}"
    simple = len(lines) == 2 and not any(
        isinstance(line, s.Statement) and line.op in _COMPOUND for line in body
    )
    return [one] if simple and len(one) <= WIDTH - 20 else lines


def _words(line: s.Statement) -> Pieces:
    if line.op in ("say", "ruling") and isinstance(line.args[0], s.Text):
        return [f"{line.op} ", *text(line.args[0])]
    if line.op == "shown" and isinstance(line.args[0], s.Text):
        return ["shown as ", *text(line.args[0])]
    if line.op == "against" and len(line.args) == 1:
        return ["against ", *value(line.args[0], SUM)]
    if line.op == "restart":
        return ["start again" + f" keeping {', '.join(map(str, line.args))}" * bool(line.args)]
    if line.op == "again":
        event, *rest = line.args
        fields = [[f"{name} = ", *value(new)] for name, new in zip(rest[::2], rest[1::2], strict=True)]
        changes: Pieces = [Break(0), "with ", *joined(fields, 1)] if fields else []
        return [f"announce {flat(value(event, POSTFIX))} again", *changes]
    words: Pieces = []
    args = list(line.args)
    for piece in _FORMS[line.op]:
        if isinstance(piece, str):
            words += [Break(0), "where "] if piece == " where " and args else [piece]
        elif args:
            words += value(args.pop(0), piece)
        else:  # The last value is optional, and the word before it goes with it.
            words.pop()
    return words


def _ask(line: s.Ask) -> Pieces:
    words: Pieces = ["ask ", *value(line.who, SUM), " in secret" * line.sealed]
    prompt: Pieces = [Break(0), *text(line.prompt)] if line.prompt else []
    if (choice := line.choice) and choice.source:
        several = " to ".join(flat(value(end, SUM)) for end in line.bounds)
        words += [
            f" to choose {several and several + ' as '}{choice.name}",
            Break(1),
            "from ",
            *value(choice.source, EITHER if choice.condition else ANY),
        ]
        return [
            *words,
            *([Break(0), "where ", *value(choice.condition)] if choice.condition else []),
            *prompt,
        ]
    words.append(f" to {names(line.verbs, ' or')}")
    if line.until:
        words += [Break(0), f"until {names(line.until, ' or')}"]
    if line.times:
        words += [" ", *value(line.times, SUM), " times"]
    return [*words, " if able" * line.optional, *prompt]
