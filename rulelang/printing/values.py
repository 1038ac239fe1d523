"""Writes expressions and texts, with no more brackets than they need."""

from __future__ import annotations

from attrs import evolve

from rulelang import syntax as s
from rulelang.parsing.tokens import quote
from rulelang.printing.lines import Break, Pieces, flat, joined

# How tightly each form binds, as in grammar.lark.
ANY, EITHER, BOTH, TEST, SUM, PRODUCT, FACTOR, POSTFIX = range(8)
_BINARY = {"or": EITHER, "and": BOTH, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "mod": PRODUCT}
_UNARY = {"not": (TEST, TEST), "any": (TEST, SUM), "during": (TEST, POSTFIX), "-": (FACTOR, FACTOR)}
_CONTINUING = ("or", "and", "+", "-", "*", "/", "is", "is not", "=")
_BRACKETED = 10  # What a bracket adds to the rank of the breaks inside it.
_IN_TEXT = 100


def value(node: s.Expr, level: int = ANY) -> Pieces:
    """`node`, for a place that takes forms that bind at least as tightly as `level`."""
    return _ValueWriter().value(node, level, level == ANY)


def cell(node: s.Expr) -> Pieces:
    """A card's line or a table's cell, where a list needs no brackets."""
    if isinstance(node, s.Operation) and node.op == "list" and len(node.args) > 1:
        return joined(map(value, node.args), SUM)
    return value(node)


def text(node: s.Text) -> Pieces:
    """A text in a place where it may be cut into several."""
    words: Pieces = ['"']
    for number, piece in enumerate(between_quotes(node)):
        first, *rest = [piece] if number % 2 else piece.split(" ")
        words.append(first)
        for word in rest:
            words += [Break(_IN_TEXT, '"'), word]
    return [*words, '"']


def between_quotes(node: s.Text) -> list[str]:
    """What stands between a text's quotes: words and `{values}` in turn."""
    return _ValueWriter().pieces(node)


def flattened(node: s.Text) -> s.Text:
    """The text with any text that `usual` put between braces written out."""
    pieces, holes = [node.pieces[0]], list[s.Expr]()
    for hole, after in zip(node.holes, node.pieces[1:], strict=True):
        inner = flattened(hole) if isinstance(hole, s.Text) else s.Text(hole.pos, ("", ""), (hole,))
        pieces[-1] += inner.pieces[0]
        pieces += inner.pieces[1:]
        pieces[-1] += after
        holes += inner.holes
    return evolve(node, pieces=tuple(pieces), holes=tuple(holes))


def lifted(node: s.Expr) -> s.Expr:
    """Braces cannot nest, so a choice between texts that `usual` put in a text moves outside it."""
    if isinstance(node, s.Text):
        node = flattened(node)
        for at, hole in enumerate(node.holes):
            if isinstance(hole, s.Operation) and hole.op == "if" and _has_braces(hole):
                one, other = (
                    evolve(node, holes=(*node.holes[:at], arm, *node.holes[at + 1 :]))
                    for arm in hole.args[::2]
                )
                return evolve(hole, args=(one, hole.args[1], other))
    return node


def _has_braces(node: s.Expr) -> bool:
    texts = (each for each in s.walk(node) if isinstance(each, s.Text))
    return any(each.holes or {"{", "}"} & set(each.pieces[0]) for each in texts)


class _ValueWriter:
    def __init__(self, rank: int = 0, in_text: bool = False) -> None:
        self._rank, self._in_text = rank, in_text

    def pieces(self, node: s.Text) -> list[str]:
        """What stands between the quotes: words and `{values}` in turn."""
        node = flattened(node)
        found = [quote(node.pieces[0])[1:-1]]
        for hole, piece in zip(node.holes, node.pieces[1:], strict=True):
            found += [f"{{{flat(_ValueWriter(in_text=True).value(hole, ANY, True))}}}", quote(piece)[1:-1]]
        return found

    def value(self, node: s.Expr, level: int, last: bool = False) -> Pieces:
        """`last` says that nothing follows, so that `each`, `some` and `every` need no brackets."""
        node = lifted(node)
        if isinstance(node, s.Name):
            return [node.text]
        if isinstance(node, s.Number):
            return [str(node.value)]
        if isinstance(node, s.Text):
            inner = "".join(self.pieces(node))
            return ["“" + inner.replace("”", "\\”") + "”" if self._in_text else f'"{inner}"']
        if isinstance(node, s.Loop):
            bare = last and node.form != "for"
            return self._loop(node) if bare else ["(", *self._inside()._loop(node), ")"]
        if _level(node) < level:
            return ["(", *self._inside()._operation(node, True), ")"]
        return self._operation(node, last)

    def _inside(self) -> _ValueWriter:
        return _ValueWriter(self._rank + _BRACKETED, self._in_text)

    def _break(self, level: int) -> Break:
        return Break(self._rank + level + 1)

    def _loop(self, node: s.Loop) -> Pieces:
        words: Pieces = [f"{node.form} {node.variable} in ", *self.value(node.source, SUM)]
        if node.result:
            words = [*self.value(node.result, ANY, True), self._break(ANY), *words]
        if node.condition:
            word = {"some": "has ", "every": "has ", "each": "where ", "for": "where "}.get(node.form, "by ")
            words += [
                " " if word == "by " else self._break(ANY),
                word,
                *self.value(node.condition, ANY, True),
            ]
        return words

    def _items(self, items: tuple[s.Expr, ...]) -> Pieces:
        inside = self._inside()
        return joined((inside.value(item, ANY, True) for item in items), inside._rank)

    def _operation(self, node: s.Operation, last: bool) -> Pieces:
        op, (first, *rest), level = node.op, node.args, _level(node)
        if op == "list":
            return ["[", *self._items(node.args), "]"]
        if op == "call":
            if len(rest) == 1 and isinstance(rest[0], s.Loop) and rest[0].form == "for":
                return [str(first), *self.value(rest[0], ANY)]
            return [f"{first}(", *self._items(node.args[1:]), ")"]
        if op == ".":
            return [*self.value(first, POSTFIX), f".{rest[0]}"]
        if op == "[":
            return [*self.value(first, POSTFIX), "[", *self._items(node.args[1:]), "]"]
        if op == "of":
            return [*self.value(first, POSTFIX), f" of {rest[0]}"]
        if op == "if":
            test: Pieces = [self._break(EITHER), "if ", *self.value(rest[0], EITHER)]
            other = self.value(rest[1], ANY, True)
            return [*self.value(first, EITHER), *test, self._break(ANY), "else ", *other]
        if not rest:
            return [op if op == "-" else f"{op} ", *self.value(first, _UNARY[op][1], last and op == "not")]
        left, right = {TEST: (SUM, SUM), FACTOR: (POSTFIX, FACTOR)}.get(level, (level, level + 1))
        if level in (SUM, PRODUCT):  # `a - (b among c)` needs no brackets, but is misread without them.
            left, right = (
                POSTFIX if _is_among(side) else at for side, at in ((first, left), (rest[0], right))
            )
        space = self._break(level) if op in _CONTINUING else " "
        return [*self.value(first, left), space, f"{op} ", *self.value(rest[0], right, last and level < TEST)]


def _level(node: s.Operation) -> int:
    if node.op in ("list", "call", ".", "[", "of"):
        return POSTFIX
    if len(node.args) == 1:
        return _UNARY[node.op][0]
    return {"if": ANY, "among": FACTOR, **_BINARY}.get(node.op, TEST)


def _is_among(node: s.Expr) -> bool:
    return isinstance(node, s.Operation) and node.op == "among"
