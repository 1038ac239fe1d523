"""A study in words and tables, as both the terminal and the report show it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import frozen

from interpreter.studies.effects import Effect
from interpreter.studies.figures import (
    CARD_MEASURES,
    EFFECT_MEASURES,
    FEEL_MEASURES,
    CardUse,
    Figure,
    Summary,
)
from interpreter.studies.intervals import FEWEST_GAMES, Estimate
from interpreter.studies.running import Study
from interpreter.studies.tally import Metric
from rulelang.diagnostics import listing, plural

INTERVALS = "In brackets are 95% intervals."
WORTH = (
    "A card's worth is the change in the chance to win, in percentage points, that comes of starting with it "
    "instead of an average card. The shuffle makes that a true experiment."
)
GAINED = (
    "* No shuffle deals this card. The figure is how much more often those win who use it or end with it, "
    "which shows what goes with winning, not what causes it."
)
_LABELS = {
    "seat": "Seat {} wins",
    "result": "Seat {}: result",
    "bot": "{} wins",
    "drawn": "Drawn",
    "turns": "Turns",
    "moves": "Moves",
    "lead_changes": "Lead changes",
    "comebacks": "Comebacks",
    "no_choice": "Turns with no choice",
    "forced": "Forced moves",
    "wiped_out": "Players left with nothing",
    "own": "{}",
    "made": "Move {}: times a game",
    "played": "{}: times a game",
    "cancelled": "{}: cancelled",
    "won": "{}: its player wins",
    "effect": "{}: worth",
    "association": "{}: goes with winning",
}
_FARES = (
    "“Its player wins” counts whoever played the card at least once in a game. It shows what goes with "
    "winning, not what causes it: a player who is ahead can play more."
)


@frozen
class Cell:
    text: str
    aside: str = ""  # Its interval.
    strong: bool = False


@frozen
class Sheet:
    """A table whose first column names its rows, and sentences about it. It may have only one of the two."""

    title: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    notes: Sequence[str] = ()
    points: Sequence[str] = ()  # A list, shown first.
    code: str = ""  # Lines of a rules file, shown before the notes.


def number(key: Metric, value: float, sign: str = "") -> str:
    """A figure without its unit. A share is in per cent."""
    scaled, places = (
        (value, 1 if key.measure in ("turns", "moves") else 2) if key.is_mean else (value * 100, 1)
    )
    return f"{round(scaled, places) + 0.0:{sign},.{places}f}"


def signed_cell(key: Metric, found: Estimate | None, strong: bool = False) -> Cell:
    """A difference. That of shares is in percentage points."""
    if not found:
        return Cell("–")
    if found.low is None or found.high is None:
        return Cell(number(key, found.value, "+"))
    aside = f"({number(key, found.low, '+')} to {number(key, found.high, '+')})"
    return Cell(number(key, found.value, "+"), aside, strong)


def effect_cell(effect: Effect | None) -> Cell:
    found = signed_cell(Metric("effect"), effect.estimate if effect else None)
    return Cell(f"*{found.text}", found.aside) if effect and effect.basis == "gained" else found


def cell(figure: Figure | None, interval: bool = True) -> Cell:
    if not (figure and figure.estimate):
        return Cell("–")
    key, found = figure.key, figure.estimate
    if key.measure in EFFECT_MEASURES.values():
        return signed_cell(key, found if interval else Estimate(found.value))
    text = number(key, found.value) + ("" if key.is_mean else "%")
    if not interval or found.low is None or found.high is None:
        return Cell(text)
    return Cell(
        text, f"({number(key, found.low)}{' to ' if found.low < 0 else '–'}{number(key, found.high)})"
    )


def label(key: Metric, titles: Mapping[str, str]) -> str:
    """The name of a figure. `titles` are those of the cards."""
    subject = key.subject
    if key.measure == "own":
        subject = subject.replace("_", " ").capitalize()
    elif key.measure in CARD_MEASURES and key.measure != "made":
        subject = titles[subject] + (f" ({key.verb})" if key.verb else "")
    return _LABELS[key.measure].format(subject)


def uncapitalised(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def card_label(card: CardUse) -> str:
    return f"{card.title} ({card.verb})" if card.verb else card.title


def headline(study: Study) -> str:
    """How many games were played, and by whom."""
    plan = study.plan
    games = sorted({tally.games for tally in study.tally.arms})
    count = plural(games[0], "game") if len(games) == 1 else f"{games[0]:,} to {games[-1]:,} games"
    each = " of each" if plan.paired else " for each value" if plan.swept else ""
    seats = {arm.players for arm in plan.arms}
    table = f", {plural(min(seats), 'player')}" if len(seats) == 1 else ""
    bots = f"all {plan.bots[0]}" if len(set(plan.bots)) == 1 else listing(plan.bots)
    moved = " moved round the seats" if plan.rotate and len(set(plan.bots)) > 1 else ""
    return f"{count}{each}{table}, {bots}{moved}, seed {plan.seed}."


def caveats(study: Study) -> list[str]:
    """Whatever keeps the figures from being those that were asked for."""
    found, failed = [], study.tally.failed
    reasons = {
        "interrupted": "was interrupted",
        "failure": "met a game that failed",
        "workers": "lost its workers",
    }
    if study.stopped:
        found.append(
            f"The study {reasons[study.stopped]}, so these are the figures of the games that were finished, "
            f"not of all {study.plan.games:,}."
        )
    if failed and study.stopped != "failure":
        found.append(f"Failed, and left out: {plural(failed, 'game')}. That may bias the figures.")
    return found


def seat_verdict(study: Study, summary: Summary) -> str:
    if summary.arm.players == 1:
        return "There is only one seat."
    if not study.plan.seats_alike:
        return "The seats have different bots: `--rotate` tells the seat's part from the bot's."
    edges = summary.edges()
    if edges is None:
        return "Too few games were won to say whether any seat has an edge."
    sure, edges = bool(edges), edges or summary.edges(singly=True)
    if not edges:
        return "No seat has an edge beyond noise."
    parts = []
    for edge, word in ((1, "more"), (-1, "less")):
        if seats := [seat for seat in edges if edges[seat] == edge]:
            many = len(seats) > 1
            parts.append(f"seat{'s' * many} {listing(seats)} win{'s' * (not many)} {word}")
    found = f"{' and '.join(parts)} than an even share"
    return (
        f"Beyond noise, {found}." if sure else f"Here {found}, but among this many figures that may be noise."
    )


def _seats(study: Study, summary: Summary) -> Sheet:
    bots = study.plan.bots
    rows = []
    for seat, figure in enumerate(summary.of("seat")):
        name = f"Seat {seat + 1}" + ("" if study.plan.seats_alike else f" ({bots[seat]})")
        rows.append([Cell(name), Cell(f"{figure.sums.x:,}"), cell(figure)])
    (drawn,) = summary.of("drawn")
    rows.append([Cell("Drawn"), Cell(f"{drawn.sums.x:,}"), cell(drawn)])
    notes = [seat_verdict(study, summary)]
    if sum(figure.sums.x for figure in summary.of("seat", "drawn")) > summary.tally.games:
        notes.append("A shared win counts for each of its winners.")
    return Sheet("Wins by seat", ("", "Games", "Share of games"), rows, notes)


def _bots(summary: Summary) -> Sheet:
    rows = [
        [Cell(figure.key.subject), Cell(f"{figure.sums.n:,}"), Cell(f"{figure.sums.x:,}"), cell(figure)]
        for figure in summary.of("bot")
    ]
    return Sheet("Wins by bot", ("", "Seats taken", "Wins", "Share won"), rows)


def _length(summary: Summary) -> Sheet:
    rows = [[Cell(figure.key.measure.capitalize()), cell(figure)] for figure in summary.of("turns", "moves")]
    shortest, low, middle, high, longest = (f"{summary.turns_at(at):,}" for at in (0, 10, 50, 90, 100))
    note = (
        f"In turns, the median game takes {middle}, and the middle 80% take {low} to {high}. "
        f"The shortest took {shortest} and the longest {longest}."
    )
    return Sheet("Length", ("", "Mean"), rows, [note])


def _feel(summary: Summary) -> list[Sheet]:
    figures = summary.of(*FEEL_MEASURES, "result", "own")
    rows = [[Cell(label(figure.key, {})), cell(figure)] for figure in figures]
    made = [[Cell(figure.key.subject), cell(figure)] for figure in summary.of("made")]
    note = "The lead goes by `hint score`, once a round. A comeback is a game that the halfway leader loses."
    return [
        Sheet("How it feels", ("", "Mean or share"), rows, [note] * bool(summary.of("lead_changes"))),
        Sheet("Moves", ("", "Times a game"), made),
    ]


def worth_sheets(summary: Summary, most: int | None = None) -> list[Sheet]:
    """The cards ranked by their effects. With `most`, only so many from each end of the ranking."""
    titles = summary.titles
    ranked = [pair for pair in summary.effects.items() if pair[1].holders >= FEWEST_GAMES]
    dealt = [pair for pair in ranked if pair[1].basis == "dealt"]
    rows = [
        [Cell(f"{rank}. " * (rank <= len(dealt)) + titles[name]), effect_cell(effect)]
        for rank, (name, effect) in enumerate(ranked, 1)
    ]
    notes, count = [WORTH] * bool(dealt), len(dealt) or len(ranked)
    if most and len(rows) > 2 * most:
        rows = rows[:count] if count <= 2 * most else [*rows[:most], *rows[count - most : count]]
        notes.append("`--report` and `--json` have the whole ranking.")
    if any(row[1].text.startswith("*") for row in rows):
        notes.append(GAINED)
    if rare := len(summary.effects) - len(ranked):
        notes.append(f"Held too seldom in these games to be ranked: {plural(rare, 'card')}.")
    return [Sheet("What each card is worth", ("", "Worth in points"), rows, notes)] if summary.effects else []


def use_sheets(summary: Summary) -> list[Sheet]:
    played, used = (
        [
            [Cell(card_label(card)), *(cell(summary.figures[key]) for key in card.keys)]
            for card in summary.cards
            if bool(card.verb) == plain
        ]
        for plain in (False, True)
    )
    even = sum(figure.sums.x for figure in summary.of("seat")) / summary.tally.games / summary.arm.players
    fares = f"{_FARES} The average player wins {even:.1%}."
    by_move = "These cards are counted in the move that most often names them from a hand."
    sheets = []
    if played:
        sheets.append(
            Sheet("Cards played", ("", "Times a game", "Cancelled", "Its player wins"), played, [fares])
        )
    if used:
        title, notes = ("Other cards", [by_move]) if played else ("Cards", [by_move, fares])
        sheets.append(Sheet(title, ("", "Times a game", "Its player wins"), used, notes))
    return sheets


def game_sheets(study: Study, summary: Summary) -> list[Sheet]:
    bots = [_bots(summary)] if len(summary.of("bot")) > 1 else []
    return [_seats(study, summary), *bots, _length(summary), *_feel(summary)]


def of_arm(study: Study, summary: Summary, most_ranked: int | None = None) -> list[Sheet]:
    """The figures of one ruleset, the game's before the cards'."""
    if not summary.tally.games:
        return []
    return [*game_sheets(study, summary), *worth_sheets(summary, most_ranked), *use_sheets(summary)]


def of_sweep(study: Study, summaries: Sequence[Summary]) -> list[Sheet]:
    """A row for each value."""

    def sheet(title: str, columns: dict[str, Metric], notes: Sequence[str] = ()) -> Sheet:
        rows = [
            [Cell(str(each.arm.value)), *(cell(each.figures.get(key)) for key in columns.values())]
            for each in summaries
        ]
        return Sheet(title, (str(study.plan.swept), *columns), rows, notes)

    seats = range(1, max(each.arm.players for each in summaries) + 1)
    verdicts: dict[str, list[str]] = {}
    for each in summaries:
        verdicts.setdefault(seat_verdict(study, each), []).append(str(each.arm.value))
    notes = [
        f"{study.plan.swept} = {', '.join(values)}: {uncapitalised(verdict)}"
        for verdict, values in verdicts.items()
    ]
    bots = {bot: Metric("bot", bot) for bot in study.plan.bots}
    return [
        sheet("Wins by seat", {f"Seat {seat}": Metric("seat", str(seat)) for seat in seats}, notes),
        *([sheet("Wins by bot", bots)] if len(bots) > 1 else []),
        sheet(
            "Length and draws", {"Turns": Metric("turns"), "Moves": Metric("moves"), "Drawn": Metric("drawn")}
        ),
    ]
