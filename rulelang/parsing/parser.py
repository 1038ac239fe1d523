"""An LALR parser over the tables of tables.py. It takes a top-level block at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any, cast

from attrs import evolve

from rulelang import limits
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, error, listing, nearest
from rulelang.parsing import indentation, lists, rows, tables
from rulelang.parsing.advice import CERTAIN, LIKELY, slip
from rulelang.parsing.builder import Builder
from rulelang.parsing.tokens import Token, scan
from rulelang.source import Pos, Sheet, Source

ListReader = Callable[[s.Link], Sheet]
_DESCRIBED = {
    "WORD": "a name",
    "NUMBER": "a number",
    "QUOTED": "a text in quotes",
    "FILE": "the name of a rules file",
    "PLAIN": "words",
    "_NL": "the end of the line",
    "_INDENT": "an indented line",
    "_DEDENT": "the end of the block",
    "$END": "the end of the block",
}
_TALLEST_STACK = 15 * limits.NESTING  # No level of nesting takes 15 states.
_OPERATORS = frozenset("+ - * / mod among . [ ( = != < <= > >= is in not and or if of".split())  # noqa: SIM905

# Keywords that came after the first release. A line that was valid then must keep its meaning.
_LATER = frozenset({"against", "choose", "end", "highest", "lowest", "ranked", "shown", "start"})


class _Parser:
    def __init__(self) -> None:
        self._actions, self._rules, self._starts, self.terminals = tables.load()
        self._spelled = {name: word for word, name in self.terminals.items()}
        self._builder = Builder(self.hole)

    def parse(self, tokens: list[Token], start: str) -> Any:
        stack = [self._starts[start]]
        values: list[Any] = []
        before: list[int] = []
        end = Token("$END", "", tokens[-1].pos, "")
        for number, (token, following) in enumerate(pairwise([*tokens, end])):
            terminal = self._terminal(stack, token, following)
            if token.key in _LATER and terminal != token.type and self._reads_as_name(stack, tokens, number):
                terminal = token.type
            if terminal is None:
                raise slip(CERTAIN, tokens, number) or self._unexpected(stack, before, tokens, number)
            if len(stack) > _TALLEST_STACK:
                raise error(token.pos, limits.TOO_DEEP)
            before = stack[:]
            token.type = terminal
            while (action := self._actions[stack[-1]][terminal]) < 0:
                self._reduce(stack, values, self._rules[~action])
            stack.append(action)
            values.append(token)
        while self._reduce(stack, values, self._rules[~self._actions[stack[-1]]["$END"]]) != start:
            pass
        return values[0]

    def _reduce(self, stack: list[int], values: list[Any], rule: tables.Rule) -> str:
        """Replace the rule's right side, on top of both stacks, with its symbol. Returns that symbol."""
        symbol, length, name, inlined, collapses = rule
        del stack[len(stack) - length :]
        stack.append(self._actions[stack[-1]][symbol])
        if collapses and length == 1:
            return symbol
        first = len(values) - length
        children = values[first:]
        for at in reversed(inlined):
            if at:
                children[at : at + 1] = children[at]
            else:  # Repetition is left-recursive, so copying this list would take quadratic time.
                children[0] += children[1:]
                children = children[0]
        values[first:] = [children if name[0] == "_" else self._builder.build(name, children)]
        return symbol

    def hole(self, pos: Pos) -> s.Expr:
        """The expression between the first and last characters of `pos`."""
        last = pos.column + pos.width - 1
        tokens = scan(pos.source, pos.line, pos.column, last - 1)
        indentation.check_brackets(tokens)
        tokens.append(Token("_NL", "", Pos(pos.source, pos.line, last), ""))
        return cast(s.Expr, self.parse(tokens, "hole"))

    def expected(self, tokens: list[Token]) -> set[str]:
        stack = [self._starts["start"]]
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            terminal = self._terminal(stack, token, following or Token("WORD", "", token.pos, ""))
            if terminal is None:
                return set()
            stack = self._shift(stack, terminal) or []
        return self._accepts(stack)

    def _readings(self, token: Token) -> list[str]:
        return [self.terminals[token.key], token.type] if token.key in self.terminals else [token.type]

    def _terminal(self, stack: list[int], token: Token, following: Token) -> str | None:
        """How to read a token here. A word that fits both ways is a keyword if the next token agrees."""
        actions, keyword = self._actions[stack[-1]], self.terminals.get(token.key, "")
        if keyword not in actions:
            return token.type if self._shift(stack, token.type) else None
        if token.type not in actions:
            return keyword if self._shift(stack, keyword) else None
        fits = [
            (reading, after) for reading in self._readings(token) if (after := self._shift(stack, reading))
        ]
        if len(fits) > 1:
            for reading, after in fits:
                if any(self._shift(after, then) for then in self._readings(following)):
                    return reading
        return fits[0][0] if fits else None

    def _reads_as_name(self, stack: list[int], tokens: list[Token], at: int) -> bool:
        """Whether the line parses up to its end or its colon, with names for the later keywords."""
        for number in range(at, len(tokens)):
            token, following = tokens[number], tokens[min(number + 1, len(tokens) - 1)]
            as_name = token.key in _LATER and (number == at or self._shift(stack, token.type))
            terminal = token.type if as_name else self._terminal(stack, token, following)
            if not terminal or not (after := self._shift(stack, terminal)) or len(after) > _TALLEST_STACK:
                return False
            if token.type == "_NL" or token.key == ":":
                break
            stack = after
        return True

    def _shift(self, stack: list[int], terminal: str) -> list[int] | None:
        """The parser's states once it has taken `terminal`, or None if it cannot."""
        actions, stack = self._actions, stack[:]
        while (action := actions[stack[-1]].get(terminal)) is not None:
            if action >= 0:
                stack.append(action)
                return stack
            symbol, length, _, _, _ = self._rules[~action]
            del stack[len(stack) - length :]
            if terminal == "$END" and len(stack) == 1 and symbol in self._starts:
                return stack
            stack.append(actions[stack[-1]][symbol])
        return None

    def _accepts(self, stack: list[int]) -> set[str]:
        """The keywords, signs and types of token that could come next."""
        terminals = [name for name in self._actions[stack[-1]] if name.isupper() and self._shift(stack, name)]
        return {self._spelled.get(name, name) for name in terminals} - {"PLAIN"}

    def _unexpected(self, stack: list[int], before: list[int], tokens: list[Token], at: int) -> RulesError:
        accepts, token, previous = self._accepts(stack), tokens[at], tokens[at - 1]
        if previous.type == "WORD" and before:
            # A misspelt keyword passes for a name, so the parser stumbles one token late.
            meant = nearest(previous.key, filter(str.islower, self._accepts(before)), cutoff=0.75)
            if meant and meant != previous.key:
                return error(previous.pos, f"`{previous.text}` is not a word of the language", meant)
        if previous.key == "." and token.type == "NUMBER":
            return error(token.pos, "only whole numbers can be used")
        found = f"`{token.text[:40]}`" if token.text else _DESCRIBED[token.type]
        meant = nearest(token.key, filter(str.islower, accepts)) if token.type == "WORD" else None
        if not meant and (likely := slip(LIKELY, tokens, at)):
            return likely
        if "scenario" in accepts:
            message = f"a line cannot start with {found} here: if it belongs to the block above, indent it"
            return error(token.pos, f"a line cannot start with {found} here" if meant else message, meant)
        if not meant and token.type != "SIGN" and "wins" in accepts and "announce" in self._accepts(before):
            advice = "An event is written `announce NAME(…)`. `rulelang explain RULES WORD` shows examples."
            message = f"expected {_describe({'announce'})}, but found `{previous.text[:40]}`"
            return RulesError([Diagnostic(previous.pos, message, advice=advice)])
        if meant:
            return error(token.pos, f"{found} cannot stand here", meant)
        return error(token.pos, f"expected {_describe(accepts)}, but found {found}")


def _describe(accepts: set[str]) -> str:
    if "announce" in accepts:
        return "something to do, such as `put`, `ask`, `announce` or `if`"
    if {"WORD", "NUMBER", "("} <= accepts:
        return "a value"
    if "*" in accepts:
        accepts = accepts - (_OPERATORS - {"in"} if "under" in accepts else _OPERATORS) or accepts
    return listing(dict.fromkeys(_DESCRIBED.get(each, f"`{each}`") for each in sorted(accepts)), "or")


@cache
def _parser() -> _Parser:
    return _Parser()


def keywords() -> frozenset[str]:
    return frozenset(word for word in _parser().terminals if word.isalpha())


def expected(tokens: list[Token]) -> set[str]:
    """The keywords, signs and types of token that could follow the start of a block; none after a mistake."""
    return _parser().expected(tokens)


def _check_depth(root: s.Node) -> None:
    """Everything after the parser recurses, so the depth of a tree is settled here without recursion."""
    level = [root]
    for _ in range(limits.NESTING + 3):
        level = [child for node in level for child in s.children(node)]
        if not level:
            return
    raise error(level[0].pos, limits.TOO_DEEP)


def parse_value(source: Source) -> s.Expr:
    """The value in a one-line source of the form `NAME=VALUE`."""
    line = source.lines[0]
    value = _parser().hole(Pos(source, 1, line.index("=") + 1, len(line) - line.index("=") + 1))
    _check_depth(value)
    return value


def _with_plain_cells(row: list[Token]) -> list[Token]:
    """A row in which each unquoted cell that is no value has become one token."""
    bars = [at for at, token in enumerate(row) if token.key == "|"]
    tokens = row[: bars[0]] if bars else row
    for start, end in pairwise([*bars, len(row)]):
        bar, *cell = row[start:end]
        words = bar.words if isinstance(bar, rows.Bar) else None
        if words and (not cell or cell[-1].pos.line != words.line):
            bar = evolve(bar, words=None)  # type: ignore[call-arg]
        elif words and (len(cell) > 1 or cell[0].type == "SIGN"):
            try:
                indentation.check_brackets(cell)
                copies = [evolve(token) for token in cell]  # Parsing changes their types.
                _parser().parse([*copies, Token("_NL", "", cell[-1].pos, "")], "lone_cell")
            except RulesError as failure:
                cell = [rows.plain(words, failure.problems[0])]
        tokens += [bar, *cell]
    return tokens


def parse_block(block: list[indentation.Line]) -> tuple[s.Node, ...]:
    """What one top-level block declares. Afterwards, each of its tokens has its terminal as its type."""
    for line in block:
        if line.dialect:
            line.tokens = _with_plain_cells(line.tokens)
    tokens = indentation.nested(block)
    if tokens[0].key in ("extends", "uses"):
        for token in tokens:
            token.type = "FILE" if token.type == "QUOTED" else token.type
    nodes: tuple[s.Node, ...] = _parser().parse(tokens, "start")
    if len(tokens) > limits.NESTING or any(
        token.type == "QUOTED" and len(token.text) > 100 for token in tokens
    ):
        for node in nodes:
            _check_depth(node)
    return nodes


def parse(source: Source, problems: list[Diagnostic], read_list: ListReader | None = None) -> s.File:
    """The file without the blocks that have a syntax error; those errors are added to `problems`.

    Without `read_list`, the rows of the lists that it names are left out.
    """
    named: list[tuple[s.Link, Sheet | None]] = []
    nodes: list[s.Node] = []
    lost: set[str] = set()
    for block in indentation.blocks(source, problems):
        try:
            if not any(line.broken for line in block):
                if link := lists.link_in(block):
                    named.append((link, sheet := read_list(link) if read_list else None))
                    block = lists.as_table(block[0], sheet) if sheet else block
                nodes += parse_block(block)
                continue
        except RulesError as failure:
            problems += failure.problems
        lost.update(token.key for line in block for token in line.tokens[:2] if token.key.isidentifier())
    headings = [node for node in nodes if isinstance(node, s.Heading)]
    problems += [Diagnostic(extra.pos, "this file already has a heading") for extra in headings[1:]]
    return s.File(
        source,
        headings[0] if headings else None,
        tuple(node for node in nodes if isinstance(node, s.Link)),
        tuple(node for node in nodes if isinstance(node, s.Part)),
        tuple(node for node in nodes if isinstance(node, s.Scenario)),
        frozenset(lost),
        tuple(named),
    )
