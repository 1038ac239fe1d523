"""A study's plots. Every dot has its 95% interval, and no series is told by its colour alone."""

from __future__ import annotations

import contextlib
import io
import textwrap
import warnings
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from interpreter.studies.figures import EFFECT_MEASURES, Summary
from interpreter.studies.running import Study
from interpreter.studies.sheets import card_label, headline
from interpreter.studies.tally import Metric
from rulelang.diagnostics import printable

MAKER = "rulelang study"
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#6b6b6b", "#e69f00", "#56b4e9")
_MARKERS = "osD^vPX"
_MOST_CARDS = 60
_MOST_BARS = 40
_RANKINGS = {
    "dealt": ("What each card is worth", "change in the chance to win from starting with it"),
    "gained": ("What goes with winning", "how much more often those win who use it or end with it"),
}
_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": MAKER,  # The same study gives the same file.
    "text.parse_math": False,  # A `$` in a card's title stays a `$`.
    "text.usetex": False,
}


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # The browser has glyphs that Matplotlib lacks.
        yield


def _label(text: str, most: int = 34) -> str:
    text = "".join(each for each in printable(" ".join(text.split())) if each not in "\ufffe\uffff")
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _dots(
    axes: Axes,
    series: int,
    points: Sequence[tuple[float, Summary, Metric]],
    across: bool = False,
    line: str = "",
) -> Any:
    known = [
        (at, found)
        for at, summary, key in points
        if key in summary.figures and (found := summary.figures[key].estimate)
    ]
    places, values = [at for at, _ in known], [found.value for _, found in known]
    errors = [
        [0 if found.low is None else max(found.value - found.low, 0) for _, found in known],
        [0 if found.high is None else max(found.high - found.value, 0) for _, found in known],
    ]
    at = series % len(_COLOURS)
    style: Any = {"fmt": _MARKERS[at] + line, "color": _COLOURS[at], "markersize": 5, "capsize": 2, "lw": 1.2}
    if across:
        return axes.errorbar(values, places, xerr=errors, **style)
    return axes.errorbar(places, values, yerr=errors, **style)


def _aside(series: int, count: int) -> float:
    return (series - (count - 1) / 2) * min(0.22, 0.6 / count)


def _even(summary: Summary) -> float:
    """The share of games that the average seat wins."""
    return sum(figure.sums.x for figure in summary.of("seat")) / summary.tally.games / summary.arm.players


def _percent(share: float, _: float) -> str:
    return f"{round(share * 100, 3) + 0.0:g}%"


def _shares(axes: Axes, title: str) -> None:
    axes.set_title(title)
    axes.set_ylabel("share of games")
    axes.yaxis.set_major_formatter(_percent)
    axes.grid(axis="y")


def _wins(axes: Axes, summaries: Sequence[Summary], measure: str) -> list[Any]:
    keys = [figure.key for figure in summaries[0].of(measure)]
    handles = []
    for series, each in enumerate(summaries):
        shift = _aside(series, len(summaries))
        handles.append(_dots(axes, series, [(at + shift, each, key) for at, key in enumerate(keys)]))
        axes.axhline(_even(each), color=_COLOURS[series], lw=0.8, ls=":")
    axes.set_xticks(range(len(keys)), [_label(key.subject, 14) for key in keys])
    axes.set_xlim(-0.6, len(keys) - 0.4)
    axes.set_xlabel(f"{measure} (dotted: an even share)")
    axes.margins(y=0.25)
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, -0.02), min(high, 1.02))
    _shares(axes, f"Wins by {measure}")
    return handles


def _lengths(axes: Axes, summaries: Sequence[Summary]) -> None:
    """A few very long games would squeeze the rest, so the axis stops short of them."""
    first = min(each.turns_at(0) or 0 for each in summaries)
    last = max(each.turns_at(99) or 0 for each in summaries)
    width = (last - first) // _MOST_BARS + 1
    edges = [start - 0.5 for start in range(first, last + width + 1, width)]
    for each, colour, dashes in zip(summaries, _COLOURS, cycle(("-", "--")), strict=False):
        heights = [0.0] * (len(edges) - 1)
        for turns, games in each.tally.lengths.items():
            if turns < edges[-1]:
                heights[(turns - first) // width] += games / each.tally.games
        axes.stairs(heights, edges, fill=True, color=colour, alpha=0.15)
        axes.stairs(heights, edges, color=colour, ls=dashes, lw=1.4)
    cut = any(max(each.tally.lengths) > edges[-1] for each in summaries)
    axes.set_xlabel("turns" + (" (up to 1% of games are longer)" if cut else ""))
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    _shares(axes, "Length")


def _swept(axes: Axes, study: Study, summaries: Sequence[Summary], series: dict[str, Metric]) -> None:
    handles = []
    for number, key in enumerate(series.values()):
        shift = _aside(number, len(series)) / 3
        points = [(at + shift, each, key) for at, each in enumerate(summaries)]
        handles.append(_dots(axes, number, points, line="-"))
    step = len(summaries) // 12 + 1
    axes.set_xticks(
        range(0, len(summaries), step), [_label(str(each.arm.value), 10) for each in summaries[::step]]
    )
    axes.set_xlabel(_label(str(study.plan.swept)))
    if len(series) > 1:
        axes.legend(handles, [_label(name, 20) for name in series], fontsize=8)


def _sweep(panels: Sequence[Axes], study: Study, summaries: Sequence[Summary]) -> None:
    seats = range(1, max(each.arm.players for each in summaries) + 1)
    _swept(panels[0], study, summaries, {f"seat {seat}": Metric("seat", str(seat)) for seat in seats})
    _shares(panels[0], "Wins by seat")
    if len(panels) > 2:
        _swept(panels[1], study, summaries, {bot: Metric("bot", bot) for bot in study.plan.bots})
        _shares(panels[1], "Wins by bot")
    _swept(panels[-1], study, summaries, {"turns": Metric("turns")})
    panels[-1].set(title="Length", ylabel="mean turns")
    panels[-1].grid(axis="y")


def _legend(canvas: Canvas, handles: list[Any], summaries: Sequence[Summary]) -> None:
    if len(summaries) > 1:
        canvas.legend(
            handles, [_label(each.arm.label, 50) for each in summaries], loc="outside upper left", ncols=2
        )


def _saved(canvas: Canvas, kind: str) -> bytes:
    out = io.BytesIO()
    metadata = {"Creator": MAKER, "Date": None} if kind == "svg" else {"Software": MAKER}
    canvas.savefig(out, format=kind, dpi=150, metadata=metadata, facecolor="white")
    return out.getvalue()


def overview(study: Study, summaries: Sequence[Summary], kind: str = "svg", caption: bool = False) -> bytes:
    """Who wins, and how long it takes. `kind` is `svg` or `png`."""
    with _styled():
        canvas = Canvas(figsize=(9.6, 3.9), layout="constrained")
        panels = list(canvas.subplots(1, 3 if len(set(study.plan.bots)) > 1 else 2))
        if study.plan.swept:
            _sweep(panels, study, summaries)
        else:
            _legend(canvas, _wins(panels[0], summaries, "seat"), summaries)
            if len(panels) > 2:
                _wins(panels[1], summaries, "bot")
            _lengths(panels[-1], summaries)
        if caption:
            text = f"{summaries[0].arm.rules.title}: {headline(study)} Bars are 95% intervals."
            canvas.supxlabel(textwrap.fill(_label(text, 250), 130), fontsize=9, color="#555555")
        return _saved(canvas, kind)


def ranking(summaries: Sequence[Summary], marked: Collection[str] = ()) -> bytes | None:
    """What the cards are worth, ranked by the last summary. The `marked` are always shown, in bold."""
    last = summaries[-1]
    basis = next((effect.basis for effect in last.effects.values()), None)
    if basis is None:
        return None
    names = [name for name, effect in last.effects.items() if effect.basis == basis]
    names = [name for rank, name in enumerate(names) if rank < _MOST_CARDS or name in marked]
    with _styled():
        canvas = Canvas(figsize=(9.6, 1.3 + len(names) * (0.1 + 0.1 * len(summaries))), layout="constrained")
        axes, handles = canvas.subplots(), []
        for series, each in enumerate(summaries):
            shift = _aside(series, len(summaries)) * 1.5
            points = [
                (at + shift, each, Metric(EFFECT_MEASURES[basis], name)) for at, name in enumerate(names)
            ]
            handles.append(_dots(axes, series, points, across=True))
        axes.axvline(0, color="#6b6b6b", lw=0.8, ls=":")
        titles = last.titles
        axes.set_yticks(range(len(names)), [_label(titles[name]) for name in names])
        for name, text in zip(names, axes.get_yticklabels(), strict=True):
            text.set_fontweight("bold" if name in marked else "normal")
        axes.set_ylim(len(names) - 0.4, -0.6)
        axes.xaxis.set_major_formatter(lambda value, _: f"{round(value * 100, 3) + 0.0:+g}")
        title, meaning = _RANKINGS[basis]
        axes.set(title=title, xlabel=f"{meaning}, in percentage points")
        axes.grid()
        _legend(canvas, handles, summaries)
        return _saved(canvas, "svg")


def cards(summaries: Sequence[Summary]) -> bytes | None:
    """The cards that are played or, in a game with none, those that are used; the commonest first."""
    uses = {card.keys[0]: card for each in summaries for card in each.cards}
    chosen = [key for key in uses if not key.verb] or list(uses)
    chosen = sorted(chosen, key=lambda key: -max(each.tally[key].x for each in summaries))[:_MOST_CARDS]
    if not chosen:
        return None
    titles = {"played": "Times a game", "cancelled": "Cancelled", "won": "Its player wins"}
    measures = [key.measure for key in uses[chosen[0]].keys]
    with _styled():
        canvas = Canvas(
            figsize=(9.6, 1.1 + len(chosen) * (0.12 + 0.12 * len(summaries))), layout="constrained"
        )
        panels = canvas.subplots(1, len(measures), sharey=True)
        for axes, measure in zip(panels, measures, strict=True):
            handles = []
            for series, each in enumerate(summaries):
                shift = _aside(series, len(summaries)) * 1.5
                points = [(at + shift, each, key._replace(measure=measure)) for at, key in enumerate(chosen)]
                handles.append(_dots(axes, series, points, across=True))
                if measure == "won":
                    axes.axvline(_even(each), color=_COLOURS[series], lw=0.8, ls=":")
                    axes.set_xlabel("dotted: the average player")
            axes.set_title(titles[measure])
            axes.grid()
            if measure != "played":
                axes.xaxis.set_major_formatter(_percent)
                axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        panels[0].set_yticks(range(len(chosen)), [_label(card_label(uses[key])) for key in chosen])
        panels[0].set_ylim(len(chosen) - 0.4, -0.6)
        _legend(canvas, handles, summaries)
        return _saved(canvas, "svg")
