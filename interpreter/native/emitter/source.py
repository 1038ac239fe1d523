"""Puts the generated files together: sizes.h, and rules.c with the tables and dispatchers of the runtime."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from attrs import frozen

from interpreter.native.emitter.code import Code, bits, initialiser, is_list, shape
from interpreter.native.emitter.expressions import Expressions
from interpreter.native.emitter.functions import write_functions
from interpreter.native.emitter.procedures import ListerWriter, ProcedureWriter, call, pauses, zero
from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.layout import ATTACHMENTS_CHANGED, MEMOS, SEAT_BITS
from rulelang.ir.lowered import Do, Function, statements
from rulelang.ir.lowering import Lowering

MOST_SEATS, MOST_ZONES = 63, 2**16 - 2  # What the runtime's types hold.
_MOST_ATTACHED = 64
_UNUSED = (
    "variable",
    "parameter",
    "label",
    "function",
    "but-set-variable",
    "but-set-parameter",
    "const-variable",
)
_PREAMBLE = [
    '#include "runtime.h"',
    '#pragma GCC diagnostic ignored "-Wpragmas"',
    *(f'#pragma GCC diagnostic ignored "-Wunused-{each}"' for each in _UNUSED),
    # A rule may compare a value with itself, or a truth with a number that it cannot be.
    '#pragma GCC diagnostic ignored "-Wtautological-compare"',
    '#pragma GCC diagnostic ignored "-Wtype-limits"',
    "#ifdef __clang__",
    '#pragma GCC diagnostic ignored "-Wparentheses-equality"',
    '#pragma GCC diagnostic ignored "-Wself-assign"',
    "#endif",
]


@frozen
class Source:
    sizes: str
    rules: str
    extras: str  # A file of its own, so that jobs with different extras share the object of rules.c.
    hints: Mapping[str, int]  # The positions among `game_value`'s expressions, which then has the extra ones.


def source(rules: m.Ruleset, extras: Sequence[m.Expr] = ()) -> Source:
    """`extras` are more expressions for `game_value`, whose argument is in slot 0."""
    lowering = Lowering(rules)
    program = lowering.program
    hints = {name: at for name, at in program.hints.items() if _is_figure(program.functions[at])}
    writer = _Writer(lowering, [*hints.values()])
    positions = {name: at for at, name in enumerate(hints)}
    sizes, text = writer.sizes(positions.get("score", -1)), writer.text()
    return Source(sizes, text, writer.extras([*map(lowering.expression, extras)]), positions)


def _is_figure(hint: Function) -> bool:
    return hint.value.type == m.NUMBER and all(type == m.PLAYER for _, type in hint.parameters)


class _Writer:
    def __init__(self, lowering: Lowering, expressions: Sequence[int]) -> None:
        self.program = program = lowering.program
        self.rules, self.layout, self.code = program.rules, program.layout, Code(program)
        self.values = values = Expressions(self.code, lowering.functions)
        self.lines = [line for each in program.procedures for line in statements(each.body)]
        self.given = {
            line.value: self.code.layout_of(arg.type for arg in line.args[2:])
            for line in self.lines
            if line.op in (Do.ASK, Do.ASK_SEALED)
        }
        choosers = {each.moves[0]: at for at, each in enumerate(self.rules.questions) if each.chooses}
        for number, procedure in enumerate(program.procedures):
            ProcedureWriter(values, procedure).write(number)
        for number, lister in enumerate(program.move_listers):
            values.given_layout = self.given.get(choosers.get(number), 0)
            ListerWriter(values, lister, False).write(number)
        for number, lister in enumerate(program.way_listers):
            ListerWriter(values, lister, True).write(number)
        self._procedures()
        self._listers()
        self._card_tests()
        self._functions(expressions)
        write_functions(values)

    def _switch(
        self, header: str, on: str, cases: Iterable[tuple[int, str]], last: str = "", first: str = ""
    ) -> None:
        with self.code.function(header):
            self.code.emit(
                first,
                f"switch ({on}) {{",
                *(f"case {at}: {{ {body} }} break;" for at, body in cases),
                "}",
                last,
            )

    def _call(self, procedure: int, arguments: Sequence[str] = ()) -> str:
        return f"return {call(self.program.procedures, procedure, arguments)};"

    # What the runtime calls

    def _procedures(self) -> None:
        program, rules = self.program, self.rules
        deferred = {line.value for line in self.lines if line.op in (Do.DEFER, Do.JUMP)}
        deferred |= {
            program.main,
            *(program.repeaters if any(line.op is Do.CALL_AGAIN for line in self.lines) else ()),
        }

        def resumed(number: int) -> str:
            procedure = program.procedures[number]
            types = procedure.slots[: procedure.arity]
            later = f"if (position) return p{number}({', '.join(['g, frame, position', *map(zero, types)])});"
            read = "".join(
                f"List a{at} = read_list(&frame);" if is_list(t) else f"Value a{at} = *frame++;"
                for at, t in enumerate(types)
            )
            start = read + self._call(number, [f"a{at}" for at in range(len(types))])
            return later * pauses(procedure) + start * (number in deferred)

        def started(move: m.Move) -> str:
            count, arguments = (
                len(move.choices),
                [f"move->arguments[{at}]" for at in range(len(move.choices))],
            )
            if move.performs is None:
                return self._call(move.procedure, ["move->seat", *arguments])
            return self._call(move.procedure, ["move->seat", *arguments, f"way_of(move, {count})"])

        def played(way: m.Way) -> str:
            chosen = [f"way[{at}]" for at in range(1, program.procedures[way.procedure].arity - 1)]
            return self._call(way.procedure, ["fields[0]", "fields[1]", *chosen])

        numbers = [n for n, each in enumerate(program.procedures) if n in deferred or pauses(each)]
        header = "bool rules_resume(Game *g, Value procedure, int position, const Value *frame)"
        self._switch(header, "procedure", ((n, resumed(n)) for n in numbers), "give_up();")
        header = "bool rules_start_move(Game *g, const Move *move)"
        self._switch(header, "move->move", enumerate(map(started, rules.moves)), "give_up();")
        top = "const Value *fields = g->events[g->depth - 1].fields, *way = stored_list(g, fields[2]).at;"
        self._switch(
            "static bool call_way(Game *g)", "way[0]", enumerate(map(played, rules.ways)), "give_up();", top
        )
        whenevers = enumerate(self._call(each.procedure) for each in program.whenevers)
        self._switch("bool rules_whenever(Game *g, int rule)", "rule", whenevers, "give_up();")

    def _listers(self) -> None:
        code, rules = self.code, self.rules

        def listed(moves: Iterable[int]) -> str:
            return "".join(f"m{move}(g, seat);" for move in moves)

        def offered(card: m.Card) -> str:
            def way(number: int) -> str:
                return f"w{number}(g, move->seat, card, event, move, used)"

            answers = (
                f"if ({code.members(rules.events[rules.ways[each].answers or 0].family, len(rules.events))}"
                f"[g->events[event].header[KIND] + 1] && {way(each)}) return;"
                for each in card.answers
            )
            return (
                f"if (event == NOTHING) {{ {'' if card.play is None else way(card.play)}; return; }}"
                + "".join(answers)
            )

        events = range(len(rules.events))
        self._switch(
            "void rules_list_question(Game *g, Value question, Value seat)", "question",
            enumerate(listed(each.moves) for each in rules.questions),
        )  # fmt: skip
        with code.function("void rules_list_anytime(Game *g, Value seat)"):
            code.emit(listed(at for at, move in enumerate(rules.moves) if move.anytime))
        header = "void rules_list_answers(Game *g, Value event, Value seat)"
        self._switch(header, "event", ((event, listed(rules.answering_moves(event))) for event in events))
        cards = [
            (kind, card) for kind, card in enumerate(rules.cards) if card.play is not None or card.answers
        ]
        header, first = (
            "static void offer_ways(Game *g, const Move *move, int used, Value card)",
            "Value event = engine.answered;",
        )
        self._switch(header, "KINDS[card]", ((kind, offered(card)) for kind, card in cards), first=first)

    def _card_tests(self) -> None:
        code, rules, events = self.code, self.rules, range(len(self.rules.events))
        # By kind of card, and then by the answered event's kind plus one.
        table = [
            int(bool(rules.answers_of(card, event)) if event >= 0 else card.play is not None)
            for card in rules.cards
            for event in (-1, *events)
        ]
        with code.function("static inline bool has_way(const Game *g, Value card)"):
            code.emit(
                "Value event = engine.answered == NOTHING ? -1 : g->events[engine.answered].header[KIND];"
            )
            code.emit(f"return {code.array(table, 'uint8_t')}[KINDS[card] * {len(events) + 1} + event + 1];")
        starts = [0]
        for name in rules.names:
            starts.append(starts[-1] + len(name.cards))
        kinds = code.array([kind for name in rules.names for kind in name.cards], "Value")
        with code.function("static bool is_named(List names, Value card)"):
            first, end = (f"{code.array(starts)}[names.at[at]{more}]" for more in ("", " + 1"))
            code.emit("for (Value at = 0; at < names.count; at++)")
            code.emit(
                f"if (contains((List){{{kinds} + {first}, {end} - {first}}}, KINDS[card])) return true;"
            )
            code.emit("return false;")

    def _value(self, number: int, argument: str) -> str:
        self.values.called[number] = None
        function = self.values.functions[number]
        called = f"f{number}({', '.join(['g', *[argument] * len(function.parameters)])})"
        return called + ".count" * function.value.type.many

    def _values(self, name: str, expressions: Sequence[int], otherwise: str) -> None:
        cases = enumerate(f"return {self._value(number, 'argument')};" for number in expressions)
        self._switch(f"Value {name}(Game *g, int expression, Value argument)", "expression", cases, otherwise)

    def _functions(self, expressions: Sequence[int]) -> None:
        code, program, value = self.code, self.program, self._value
        with code.function("void rules_check_invariants(Game *g, uint64_t changed)"):
            code.emit(
                *(
                    f"if (changed & {bits(each.triggers)} && !{value(each.function, '')}) fault();"
                    for each in program.invariants
                )
            )
        with code.function("Value rules_result(Game *g, Value seat, Value otherwise)"):
            code.emit(f"return {'otherwise' if program.result is None else value(program.result, 'seat')};")
        extra = f"return extra_value(g, expression - {len(expressions)}, argument);"
        self._values("rules_value", expressions, extra)

    def extras(self, expressions: Sequence[int]) -> str:
        """After `text`. It has its own copy of each function that it calls."""
        code = self.code
        code.begin_file()
        self.values.called.clear()
        self._card_tests()
        self._values("extra_value", expressions, "give_up();")
        write_functions(self.values)
        return "\n".join([*_PREAMBLE, *code.tables, *code.prototypes, *code.functions, ""])

    # Tables

    def _families(self) -> list[int]:
        """For each zone, the stamp of its owner's set of rows. Those come after the zones' own."""
        stamps: dict[tuple[int, int | None], int] = {}
        places = self.layout.places
        return [
            stamps.setdefault((place.zone, place.owner), len(places) + len(stamps))
            if place and place.row is not None
            else at
            for at, place in enumerate(places)
        ]

    def _tables(self) -> dict[str, Iterable[object]]:
        code, rules, layout, program = self.code, self.rules, self.layout, self.program
        verbs, declared = (
            [move.verb for move in rules.moves],
            {id(each): at for at, each in enumerate(rules.counters)},
        )

        def record(*fields: object) -> str:
            return initialiser(int(each) if isinstance(each, bool) else each for each in fields)

        def seats(mask: int) -> str:
            return f"(Seats){bits(mask)}"

        def zone(at: int, family: int) -> str:
            place = layout.places[at]
            owner = -1 if place is None or place.owner is None else place.owner
            dirty = program.change(layout.zone_bit(place.zone)) if place else 0
            return record(
                owner,
                family,
                seats(layout.seen_by[at]),
                layout.piles[at],
                bits(dirty | (layout.seat_bit(owner) if owner >= 0 else 0)),
            )

        def move(each: m.Move) -> str:
            chosen = code.layout_of(choice.source.type.item for choice in each.choices)
            return record(
                verbs.index(each.verb),
                len(each.choices),
                chosen,
                each.anytime,
                each.answers,
                each.answered is not None,
            )

        def way(each: m.Way) -> str:
            procedure = program.procedures[each.procedure]
            return record(
                procedure.arity - 2,
                code.layout_of(procedure.slots[2 : procedure.arity]),
                each.answers is not None,
            )

        def event(each: m.Event) -> str:
            actor = next((at for at, field in enumerate(each.fields) if field.name == "actor"), -1)
            return record(code.layout_of(field.type for field in each.fields), actor)

        def counter(owner: int | None, each: m.Variable) -> str:
            first = code.list_of(each.value if each.type.many else (each.value,))
            return record(
                declared[id(each)],
                shape(each.type),
                seats(layout.counter_seen_by(owner, each)),
                each.type == m.TEXT,
                first,
            )

        runners = {*program.runners, *program.repeaters}
        return {
            "Card KINDS": layout.kinds,
            "Card HOMES": layout.homes,
            "ZoneInfo ZONES": [zone(*pair) for pair in enumerate(self._families())],
            "MoveInfo MOVES": [*map(move, rules.moves)] or ["{0}"],
            "WayInfo WAYS": [*map(way, rules.ways)] or ["{0}"],
            "QuestionInfo QUESTIONS": [
                record(self.given.get(at, 0), each.optional, any(rules.moves[n].is_free for n in each.moves))
                for at, each in enumerate(rules.questions)
            ]
            or ["{0}"],
            "EventInfo EVENTS": [*map(event, rules.events)],
            "CounterInfo COUNTERS": [counter(*pair) for pair in layout.counter_places(rules.players[1])]
            or ["{0}"],
            "uint8_t QUESTION_MOVES": [
                (n in each.moves) + 2 * (n in each.finals)
                for each in rules.questions
                for n in range(len(verbs))
            ],
            "uint64_t TRIGGERS": [bits(each.triggers) for each in program.whenevers],
            "uint8_t RUNS_AN_EVENT": [int(n in runners) for n in range(len(program.procedures))],
            "uint8_t LAYOUTS": code.layouts,  # Last, since the others add to it.
        }

    def text(self) -> str:
        code = self.code
        tables = [f"const {name}[] = {initialiser(items)};" for name, items in self._tables().items()]
        return "\n".join([*_PREAMBLE, *code.tables, *tables, *code.prototypes, *code.functions, ""])

    def sizes(self, score: int) -> str:
        rules, layout, program = self.rules, self.layout, self.program
        seats, cards, used = rules.players[1], len(layout.kinds), {line.op for line in self.lines}
        counters = layout.counter_places(seats)
        arguments = max((program.procedures[way.procedure].arity - 2 for way in rules.ways), default=0)
        watched = 0
        for triggers in [each.triggers for each in program.whenevers] + [
            each.triggers for each in program.invariants
        ]:
            watched |= triggers
        sizes = {
            "SEATS_TYPE": f"uint{next(width for width in (16, 32, 64) if seats < width)}_t",
            "MOST_SEATS": seats,
            "TEAMS": rules.teams,
            "REAL_CARDS": cards,
            "CARD_COUNT": max(cards, 1),
            "KIND_COUNT": len(rules.cards),
            "ZONE_COUNT": len(layout.places),
            "SHARED_ZONES": layout.shared_zones,
            "SEAT_ZONES": layout.zone_stride,
            "STAMP_COUNT": max(self._families()) + 1,
            "REAL_COUNTERS": len(counters),
            "COUNTER_COUNT": max(len(counters), 1),
            "SHARED_COUNTERS": len(layout.counter_places(0)),
            "SEAT_COUNTERS": layout.counter_stride,
            "COUNTER_ITEMS": min(
                sum(len(each.value) for _, each in counters if each.type.many), limits.LIST_LENGTH
            ),
            "MEMO_COUNT": max(len(program.memos), 1),
            "MOVE_COUNT": len(rules.moves),
            "MOST_ARGUMENTS": max(
                [1, *(len(e.choices) + arguments * (e.performs is not None) for e in rules.moves)]
            ),
            "MOST_FIELDS": max(len(event.fields) for event in rules.events),
            "MOST_ATTACHED": _MOST_ATTACHED if Do.ATTACH in used else 1,
            "SHOWS": int(Do.SHOW in used),
            "SHOWN_COUNT": max(cards, 1) if Do.SHOW in used else 1,
            "SITE_COUNT": max(len(program.sites), 1),
            "WHENEVER_COUNT": len(program.whenevers),
            "SETTLING_PRICE": min(program.settling_price, 2 * limits.WORK),
            "MAIN_PROCEDURE": program.main,
            "STEPS_PROCEDURE": len(program.procedures) if program.steps is None else program.steps,
            "SCORE_HINT": f"({score})",
            "STEPS": limits.STEPS,
            "WORK": limits.WORK,
            "WATCHED": bits(watched),
            "MEMO_BITS": bits(layout.memo_bit(MEMOS) - layout.memo_bit(0)),
            "ATTACHMENTS_DIRTY": bits(program.change(ATTACHMENTS_CHANGED)),
            "SEAT_DIRTY(seat)": f"({bits(layout.seat_bit(0))} << (seat) % {SEAT_BITS})",
        }
        return "".join(f"#define {name} {value}\n" for name, value in sizes.items())
