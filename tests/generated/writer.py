"""Fills the templates of `forms` at random, with only what fits the place."""

import re
import textwrap
from typing import NamedTuple

from attrs import evolve, frozen

from generated import forms

STATE = frozenset("zZcCtspavhq")
_HOLE = re.compile(r"<(\w+\??)(?: (\$?)(\w+\??))?>")
_PLAIN = ("player", "suit", "zone", "card", "name")  # These are mostly written simply.
_HUGE = (2**63 - 1, 2**63 - 2, 2**62, 2**32, 3037000500, 2**31, 100_000, 100_001)


class Name(NamedTuple):
    text: str
    type: str
    changeable: bool = False


class Signature(NamedTuple):
    """A definition or an event. `tags` are those that its value may use."""

    name: str
    parameters: tuple[str, ...]
    type: str = ""
    tags: frozenset[str] = frozenset()


@frozen
class Scope:
    tags: frozenset[str] = STATE
    names: tuple[Name, ...] = ()
    rank: int = 0  # Only events below this are announced freely, so that most chains of them end.
    depth: int = 2  # Of the blocks that may still open.

    def having(self, *names):
        return evolve(self, names=(*self.names, *names))

    def allowing(self, tags):
        return evolve(self, tags=self.tags | set(tags))

    def without(self, tags):
        return evolve(self, tags=self.tags - set(tags))


class NoFit(Exception):
    """Nothing of that type can be written here."""


class Writer:
    """`risk` is how often a form that may well fail is considered.

    If it is `discreet`, no list of moves and no prompt depends on anything that its player cannot see.
    """

    def __init__(self, chance, risk, discreet=False):
        self.chance, self.risk, self.discreet = chance, risk, discreet
        self.definitions, self.procedures, self.events, self.verbs = [], [], [], []
        self.has_result = False
        self._names = 0
        self._kept = []

    def maybe(self, probability):
        return self.chance.random() < probability

    def fresh(self):
        self._names += 1
        return f"x{self._names}"

    def fill(self, template, scope, depth=2):
        name, filled = self.fresh() if "$" in template else "", []

        def hole(match):
            kind, bound, type = match.groups()
            inner = scope.having(Name(name, type)) if bound else scope
            if kind.isdigit():
                text = filled[int(kind) - 1]
            elif kind in ("let", "keep"):
                text = ""
                self._kept.append(Name(name, type, kind == "let"))
            elif special := getattr(self, f"_{kind}_hole", None):
                text = special(inner, Name(name, type)) if type and not bound else special(inner)
            else:
                text = self.expression(kind, inner, depth)
            filled.append(text)
            return text

        return _HOLE.sub(hole, re.sub(r"\$(?!\w)", name, template))

    def one_of(self, choices, scope, depth):
        tags = scope.tags | {"!"} if self.maybe(self.risk) else scope.tags
        fitting = [each for each in choices if each.tags <= tags]
        while fitting:
            (form,) = self.chance.choices(
                fitting, [each.weight * (1 + 3 * ("!" in each.tags)) for each in fitting]
            )
            try:
                return self.fill(form.template, scope, depth)
            except NoFit:
                fitting.remove(form)
        raise NoFit

    # Expressions

    def expression(self, type, scope, depth=2):
        if depth < -4:
            raise NoFit
        if type in forms.OPTIONAL and depth >= 0 and self.maybe(self.risk / 3):
            type += "?"
        names = [each.text for each in scope.names if each.type in (type, type.removesuffix("?"))]
        if names and self.maybe(0.75 if type in forms.OPTIONAL else 0.3):
            return names[-1] if self.maybe(0.4) else self.chance.choice(names)
        choices = forms.BRANCHES[type] if depth > 0 and self.maybe(0.25 if type in _PLAIN else 0.65) else []
        calls = [each for each in self.definitions if each.type == type and each.tags <= scope.tags]
        if calls and depth >= 0 and self.maybe(0.25):
            choices = [forms.Form(1, frozenset(), call_of(each)) for each in calls]
        for each in (choices, forms.LEAVES[type]):
            try:
                return self.one_of(each, scope, depth - 1)
            except NoFit:
                continue
        if names:
            return self.chance.choice(names)
        raise NoFit

    def narrowed(self, scope):
        """A scope that reads little, since that is what the engine caches and skips."""
        kept = self.chance.choice(
            ["zh", "zZh", "zZhs", "zZhp", "zch", "cC", "zZhCpa", "p", "zZhcCts", STATE, STATE]
        )
        return evolve(scope, tags=scope.tags & {*kept, "m"})

    def public(self, scope):
        """For a prompt, or for the choices and conditions of a move."""
        scope = scope.without("r")
        if not self.discreet:
            return scope
        return evolve(scope.without("hm"), names=tuple(n for n in scope.names if "card" not in n.type))

    def offer(self, choice, scope):
        """A short list to choose from, and perhaps its `where`."""
        items = self.expression(f"{choice.type}s", scope, self.chance.choice([0, 0, 1, 2]))
        items = items if choice.type != "number" and self.maybe(0.7) else f"first({items}, 4)"
        return items + self.fill(" where <truth>", scope.having(choice), 1) if self.maybe(0.25) else items

    def _digit_hole(self, scope):
        return str(self.chance.choice([0, 1, 1, 2, 2, 3, 4, 5]))

    def _huge_hole(self, scope):
        number = self.chance.choice(_HUGE)
        return self.chance.choice([f"{number}", f"{number}", f"(-{number} - 1)"])

    def _event_hole(self, scope):
        if not self.events:
            raise NoFit
        return self.chance.choice(self.events).name

    def _rarely_hole(self, scope):
        return self.fill(f"turn_number > {self.chance.randint(2, 12)} and <truth>", scope, 1)

    def _told_hole(self, scope):
        type = self.chance.choice([*forms.STORED, "card?", "card?", "player", "zone"])
        try:
            return self.fill(f"{{<{type}>}}", scope.without("qr"), 1)
        except NoFit:
            return "{gift}"

    def _prompt_hole(self, scope):
        return self.fill(' "Now <told>"', self.public(scope)) if self.maybe(0.3) else ""

    # Statements

    def block(self, scope, most=3):
        lines, scope = [], scope.allowing("r")
        for _ in range(self.chance.randint(1, most)):
            compound = scope.depth > 0 and self.maybe(0.25)
            outer, self._kept = self._kept, []
            choices = forms.COMPOUND_STATEMENTS if compound else forms.SIMPLE_STATEMENTS
            lines.append(self.one_of(choices, scope, self.chance.choice([1, 1, 2, 2, 3])))
            scope, self._kept = scope.having(*self._kept), outer
        return indented("\n".join(lines))

    def _block_hole(self, scope):
        return self.block(evolve(scope, depth=scope.depth - 1), 2)

    def _attack_hole(self, scope):
        copies = tuple(each._replace(changeable=False) for each in scope.names)
        inner = evolve(scope.without("ug"), names=copies)
        return self.sentence(inner) + self._block_hole(inner)

    def sentence(self, scope):
        return indented(self.fill('shown as "It is <told>."', self.public(scope))) if self.maybe(0.3) else ""

    def _assignment_hole(self, scope):
        if not (names := [each for each in scope.names if each.changeable]):
            raise NoFit
        name = self.chance.choice(names)
        if name.type in forms.LISTS:
            return self.fill(f"{name.text} = first(<{name.type}>, 5)", scope)
        sign = self.chance.choice(["=", "+=", "-="]) if name.type == "number" else "="
        return self.fill(f"{name.text} {sign} <{name.type}>", scope)

    def _call(self, signatures, scope):
        if not signatures:
            raise NoFit
        return self.fill(call_of(self.chance.choice(signatures)), scope, 1)

    def _announcement_hole(self, scope):
        return self._call(self.events[: scope.rank], scope)

    def _any_announcement_hole(self, scope):
        return self._call(self.events, scope)

    def _procedure_hole(self, scope):
        return self._call([each for each, rank in self.procedures if rank <= scope.rank], scope)

    def _owner_hole(self, scope):
        """What `+=` changes cannot be picked at random."""
        return self.expression("player", scope.without("r"), 1)

    def _verbs_hole(self, scope):
        return " or ".join(self.chance.sample(self.verbs, self.chance.randint(1, 2)))

    def _offered_hole(self, scope, choice):
        return self.offer(choice, self.public(scope))

    def _ending_hole(self, scope):
        return "the game is over" if self.has_result else "current wins"


def call_of(signature):
    holes = ", ".join(f"<{type}>" for type in signature.parameters)
    return f"{signature.name}({holes})" if holes else signature.name


def indented(text):
    return "\n" + textwrap.indent(text, "    ")
