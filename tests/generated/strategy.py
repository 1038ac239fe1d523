"""Well-typed rules files, as text. `rules_text(seed)` gives one, and `rules_texts` is the strategy."""

import random

from attrs import evolve
from hypothesis import strategies as st

from generated import forms
from generated.writer import STATE, Name, NoFit, Scope, Signature, Writer, indented

DISCREET = "No list of moves and no prompt depends on what its player cannot see."
FULL_SIZE = 4

_FIXED_PARTS = """
setting gift = 2 from 1 to 6
setting ladder = [3, 1, 2]
table suit:
    name  | points | title   | beats
    red   | 1      | "Red"   | green
    green | 0      | "Green" | blue
    blue  | -2     | "Blue"  | nothing
trait value = 0
trait wild = no
trait hue: suit
trait hues: list of suit
kind coin:
    hues red, blue
kind action:
    copies 3
cards are coin:
    name  | copies | value | hue
    penny | 5      | 1     | red
    dime  | 3      | 10    | green
"""
_STATE_PARTS = """
zone deck is face down
zone pile is face up
zone market[suit] is face up
zone hand of each player is seen by its owner
zone vault of each player is face down
zone shelf of each player is face up
zone board[suit] of each player is face up
setting quota of each player = 3
counter total
counter other = 1
counter fuel = 2
counter score of each player
counter latch of each player
counter secret of each player is seen by its owner
counter buried is face down = 4
counter flag: truth
counter note: text
counter boss: player
counter rival of each player: player
counter prize: card
counter trump: suit
counter wish: name
counter tally: list of number = [1, 2]
counter marked: list of card
counter friends: list of player
counter favourites: list of suit
counter wishes: list of name
event hostile(actor: player, target: player)
against is hostile
define large(e: ev0) = during ev0 and e.amount > 1
move end
"""
_ME, _THIS = Name("me", "player"), Name("this", "card")
_SIDES = (Name("actor", "player"), Name("target", "player", True))
_PARAMETERS = ("number", "player", "player", "card", "suit", "cards", "numbers", "card?", "player?", "truth")


def declared(type):
    return f"list of {type[:-1]}" if type in forms.LISTS else type.removesuffix("?")


def _bracketed(items):
    return f"({', '.join(items)})" if items else ""


class _GameWriter(Writer):
    def __init__(self, chance, size):
        super().__init__(chance, chance.choice([0, 0.01, 0.03, 0.1, 0.2]), chance.random() < 0.6)
        self.size, self.parts = size, []
        self.fields = {"hostile": _SIDES, "turn": _SIDES[:1], "win": (_SIDES[0], Name("winners", "players"))}
        self.fields["play"] = (_SIDES[0], Name("card", "card"))
        self.restricted = []  # Each move or card that a rule may forbid, with its scope and its `needs`.

    def several(self, least=0):
        return range(self.chance.randint(least, max(least, self.size)))

    def add(self, template, scope=None, depth=2):
        self.parts.append(self.fill(template, scope or Scope(), depth))

    def text(self):
        self.has_result = self.maybe(0.4)
        self.parts.append(
            f'game "Generated" "{DISCREET if self.discreet else "Anything goes."}"\nplayers 2 to 4'
        )
        self.parts += ["teams 2"] * self.maybe(0.25) + [_FIXED_PARTS.strip(), _STATE_PARTS.strip()]
        home = self.chance.choice(["deck", "deck", "pile"])
        self.parts.append(f"card gem:\n    copies 2\n    wild yes\n    starts in {home}")
        self.verbs = ["play", *(f"mv{number}" for number in self.several(2))]
        headings = [self._event_heading(number) for number in self.several(2)]
        for number in range(2 * len(self.several(1))):
            self._definition(f"def{number}")
        for rank, heading in enumerate(headings):
            if self.maybe(0.6):
                self._procedure(f"do{rank}", rank)
            scope = self._event_scope(f"ev{rank}")
            self.parts.append(f"{heading}:{self.sentence(scope)}{self.block(scope)}")
        for number in self.several(2):
            self._card(f"act{number}")
        self._moves()
        self._phases()
        for number in range(2 * len(self.several())):
            self.parts.append(f"rule rule{number}:{indented(self._clause())}")
        self._observers()
        return "\n".join(self.parts) + "\n"

    def _parameters(self, most):
        return [
            Name(self.fresh(), self.chance.choice(_PARAMETERS)) for _ in range(self.chance.randint(0, most))
        ]

    def _definition(self, name):
        names, type = self._parameters(2), self.chance.choice([*forms.STORED, *["number", "truth"] * 5])
        scope = self.narrowed(Scope().having(*names))
        try:
            value = self.expression(type, scope, 3)
        except NoFit:
            return
        self.parts.append(
            f"define {name}{_bracketed([f'{n.text}: {declared(n.type)}' for n in names])} = {value}"
        )
        self.definitions.append(Signature(name, tuple(each.type for each in names), type, scope.tags))

    def _procedure(self, name, rank):
        names = self._parameters(2)
        heading = name + _bracketed([f"{each.text}: {declared(each.type)}" for each in names])
        self.parts.append(f"define {heading}:{self.block(Scope(rank=rank).having(*names))}")
        self.procedures.append((Signature(name, tuple(each.type for each in names)), rank))

    def _event_heading(self, number):
        name, hostile = f"ev{number}", self.maybe(0.6)
        fields = [*_SIDES, *(each._replace(changeable=True) for each in self._parameters(1))]
        self.chance.shuffle(fields)
        written = [f"{each.text}: {declared(each.type)}" for each in fields]
        if self.maybe(0.4):
            fields.append(Name("loot", "card?"))
            written.append(f"loot from {self.chance.choice(['target.shelf', 'pile', 'target.board'])}")
        self.events.append(
            Signature(name, tuple(each.type for each in fields) + ("number",) * self.maybe(0.6))
        )
        self.fields[name] = (*fields, Name("amount", "number", True))
        return f"event {name}({', '.join(written)}, amount: number = 1){' is hostile' * hostile}"

    def _event_scope(self, event):
        if event == "hostile":  # Whatever announced it again would never end.
            return Scope(names=self.fields[event])
        rank = int(event[2:]) if event.startswith("ev") else len(self.events)
        return Scope(STATE | {"g"}, self.fields[event], rank)

    def _offer(self, scope, most):
        """The arguments and the `needs` of a move or a card, their scope, and that of its block."""
        lister = scope.without("h" * self.discreet)
        lister, choices = self.narrowed(lister) if self.maybe(0.3) else lister, []
        for _ in range(self.chance.randint(0, most)):
            choice = Name(self.fresh(), self.chance.choice([*forms.COMMON, "card", "player"]))
            try:
                if choice.type == "card" and not choices and self.maybe(0.5):
                    source = self.chance.choice(["me.hand", "me.hand", "pile", "me.board"])
                else:
                    source = self.offer(choice, lister)
            except NoFit:
                continue
            choices.append(f"{choice.text} from {source}")
            lister, scope = lister.having(choice), scope.having(choice)
        needs = ""
        if self.maybe(0.4):
            test = self.chance.choice(["<truth>", "<truth> or <truth>", "flag or <truth> or total > 3"])
            needs = indented(self.fill(f'needs fit "not with <told>": {test}', lister, 1))
        return choices, needs, lister, evolve(scope.allowing("g"), rank=len(self.events))

    def _card(self, name):
        scope = Scope(STATE | {"m"}, (_ME, _THIS))
        lines = [f"value {self.chance.randint(0, 4)}"]
        if self.maybe(0.85):
            choices, needs, _, inner = self._offer(scope, 2)
            lines.append(f"play{' with ' * bool(choices)}{', '.join(choices)}:{needs}{self.block(inner)}")
            self.restricted.append((name, scope.without("h" * self.discreet), needs))
        for event in self.chance.sample(["hostile", "ev0", "ev1", "play"], self.chance.choice([0, 1, 1, 2])):
            known = [Name(f"it.{each.text}", each.type, each.changeable) for each in self.fields[event]]
            known = [each for each in known if not (self.discreet and "card" in each.type)]
            choices, needs, lister, inner = self._offer(scope.having(*known), 1)
            when = self.fill(" when <truth>", lister, 1) if self.maybe(0.4) else ""
            effects = ["cancel it", 'say "{me} answers with {this}."']
            if event != "play":
                effects += [
                    "it.target = me",
                    "cancel it\nannounce it again with actor = me, target = it.actor",
                ]
            effect = indented(self.chance.choice(effects))
            body = effect + self.block(inner, 2) if self.maybe(0.5) else self.block(inner, 1) + effect
            lines.append(
                f"answer it: {event}{' with ' * bool(choices)}{', '.join(choices)}{when}:{needs}{body}"
            )
        self.parts.append(f"card {name} is action:" + indented("\n".join(lines)))

    def _moves(self):
        self.parts.append("move play(card from me.hand) also to answer:\n    perform card")
        self.parts.append("rule spent:\n    before play: put card in pile")
        if self.maybe(0.3):  # What follows the card depends on it alone, so the engine keeps those moves.
            where = self.fill("<truth>", Scope(frozenset("p"), (Name("c", "card"), Name("s", "suit"))), 1)
            self.parts.append(
                f"move lay(c from me.hand + me.board, s from suit where {where}) along with play:"
                "\n    put c in me.board[s]"
            )
        timings = [
            "at any time",
            "in answer to ev0",
            "in answer to hostile",
            "along with mv0",
            "along with end",
        ]
        extra = [(f"extra{n}", f" {each}") for n, each in enumerate(timings) if self.maybe(self.size / 14)]
        for verb, timing in [(verb, "") for verb in self.verbs[1:]] + extra:
            choices, needs, lister, inner = self._offer(Scope(STATE | {"m"}, (_ME,)), 2)
            self.parts.append(f"move {verb}{_bracketed(choices)}{timing}:{needs}{self.block(inner)}")
            self.restricted.append((verb, lister, needs))

    def _phases(self):
        scope = Scope(rank=len(self.events))
        deal = "shuffle deck\nfor p in players:\n    put top(deck, 3) in p.hand\n    put top(deck) in p.shelf"
        steps = [f"step deal:{indented(deal)}"] + [f"step prepare:{self.block(scope, 2)}"] * self.maybe(0.3)
        self.parts.append("setup:" + indented("\n".join(steps)))
        refill = "if deck is empty:\n    put pile in deck\n    shuffle deck"
        draw = f"fuel = 2\n{refill}\nput top(deck) in current.hand"
        end = self.chance.choice(["until end", "until end", "or end 2 times", "or end"])
        steps = [f"step draw:{indented(draw)}", f"step act: ask current to {' or '.join(self.verbs)} {end}"]
        for number in range(self.chance.randint(0, self.size // 2)):
            step = f"step step{number}{' is never skipped' * self.maybe(0.3)}:{self.block(scope)}"
            steps.insert(self.chance.randint(1, len(steps)), step)
        self.parts.append("turn:" + indented("\n".join(steps)))

    def _clause(self):
        kind = self.chance.choice(
            ["before", "after", "after", "instead of", "whenever", "whenever", "forbid"]
        )
        if kind == "whenever":
            return self._whenever()
        if kind == "forbid":
            name, scope, needs = self.chance.choice(self.restricted)
            return self.fill(f"{'waive fit of' if needs else 'forbid'} {name} when <truth>", scope)
        events = [*(each.name for each in self.events * 2), "hostile", "play", "turn", "win"]
        event = self.chance.choice(events)
        scope = self._event_scope(event)
        tests = ["", " when <truth>", " when <truth> and <truth>"] + [" when happened"] * (kind == "after")
        heading = f"{kind} {event}{self.fill(self.chance.choice(tests), scope, 1)}:"
        if kind != "instead of":
            return heading + self.block(scope, 2)
        return (
            heading
            + self.block(scope.allowing("u"), 2)
            + "\n    as usual" * (event == "turn" or self.maybe(0.4))
        )

    def _whenever(self):
        scope, each = Scope(rank=len(self.events), depth=1), Name("p", "player")
        if self.maybe(0.4):
            counter = f"latch{self.fresh()}"
            self.parts.append(f"counter {counter}")
            test = self.expression("truth", self.narrowed(scope))
            return f"whenever {counter} < 5 and {test}:\n    {counter} += 1{self.block(scope, 2)}"
        if self.maybe(0.3):  # It changes nothing the second time.
            test = self.expression("truth", self.narrowed(scope))
            return f"whenever {test}: " + self.chance.choice(
                ['say "Still so."', "flag = yes", "put prize in pile"]
            )
        test = self.expression("truth", self.narrowed(scope.having(each)))
        players = self.chance.choice(["players", "players", "seats_from(current)", "opponents(current)"])
        latch = "" if self.maybe(self.risk * 3) else "\n    p.latch += 1"
        body = latch + self.block(scope.having(each), 2)
        return f"whenever some p in {players} has p.latch < 4 and {test}:{body}"

    def _observers(self):
        """The parts that only read the game."""
        player = Scope().having(Name("p", "player"))
        if self.has_result:
            self.add("result(p: player) = <number>", player)
        if self.maybe(0.6):
            self.add("hint score(p: player) = <number>", player, 3)
        if self.maybe(0.3):
            self.add("hint figure_sample = <number>", depth=3)
        if self.maybe(0.3):
            self.add('always "in all": total < 15 or <truth> or <truth>', self.narrowed(Scope()))
        if self.maybe(0.3):
            self.add('always "each": every p in players has p.score < 6 or <truth>', self.narrowed(player))


def rules_text(seed, size=FULL_SIZE):
    """`size` is about the most parts of each kind."""
    return _GameWriter(random.Random(seed), size).text()


def constant_texts(seed):
    """Two games that put one expression in the counter `got`. The first works it out at load."""
    chance = random.Random(seed)
    writer, parts = Writer(chance, chance.choice([0, 0.1, 0.3])), []
    fixed = Scope(frozenset("q"))
    for number in range(3):
        type, names = (
            chance.choice(["number", "truth", "numbers"]),
            [Name("n", "number")] * chance.randint(0, 1),
        )
        value = writer.expression(type, fixed.having(*names))
        parts.append(f"define def{number}{'(n: number)' * len(names)} = {value}")
        writer.definitions.append(Signature(f"def{number}", ("number",) * len(names), type))
    type = chance.choice(
        ["number", "number", "number", "truth", "truth", "text", "suit?", "numbers", "suits"]
    )
    value = writer.expression(type, fixed.having(_THIS), 4)
    game = "\n".join([
        'game "Constant" "One value."\nplayers 2\nzone deck is face up', _FIXED_PARTS, *parts,
        f"counter got: {declared(type)}\ntrait worked_out: {declared(type)}",
        "card gem\ncard act1 is action\nmove play(card from deck): perform card",
        "turn:\n    step act: ask current to play\ncard act0 is action:\n    value 3\n    hue blue\n",
    ])  # fmt: skip
    return (
        f"{game}    worked_out {value}\n    play: got = this.worked_out\n",
        f"{game}    play: got = {value}\n",
    )


seeds = st.integers(0, 2**32)
# Hypothesis shrinks the size. `shrinking.shrunk` then works on the text itself.
rules_texts = st.builds(rules_text, seeds, st.integers(1, 3 * FULL_SIZE).map(lambda n: min(n, FULL_SIZE)))
