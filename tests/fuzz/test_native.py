"""The search on the C engine. A build takes seconds, so most tests share one ruleset with several faults."""

import json
import re
import subprocess
from pathlib import Path
from unittest import mock

import psutil
import pytest
from generated import modes, strategy
from native.comparing import SANITIZERS

from interpreter import Game, load
from interpreter.bots.native.twins import bots_library
from interpreter.fuzz import fuzz, planning
from interpreter.fuzz.native import jobs
from interpreter.fuzz.native.handovers import empty_totals
from interpreter.fuzz.native.searching import NativeSearch, Unfit
from interpreter.fuzz.steering import Targets
from interpreter.fuzz.variations import Changes, Variation, VariationLoader
from interpreter.native import Unavailable, building, choosing
from interpreter.native.library import c_files
from interpreter.scenarios import Runner
from rulelang.source import Source

try:
    building.compiler()
except Unavailable as problem:
    pytest.skip(str(problem), allow_module_level=True)

GAME = """
game "Ladder" "Climb."
players 2 to 3
zone deck is face down
zone hand of each player is seen by its owner
zone pile is face up
counter height
counter wealth of each player
card rung:
    copies 20
card snake:
    copies 20
setup:
    step deal:
        shuffle deck
        for p in players: put top(deck, 4) in p.hand
turn:
    step go:
        if deck is empty: current wins
        put top(deck) in current.hand
        ask current to drop
move drop(card from me.hand):
    put card in pile
    if card is rung: height += 1
    else: height = 0
"""
FAULTY = (
    GAME
    + """
always "nobody climbs so high": height < 14
rule boasting:
    after turn when count(pile) is 2: current.wealth = count(rung among left(current).hand)
"""
)
# One listing has more moves than the C engine has room for, and one of those divides by zero.
OUTGROWING = (
    GAME
    + """
move guess(n from numbers(1, 3000)): say "{100 / (n / 1500)}"
rule riddle:
    after turn when height is 6: ask current to guess
"""
)


def rules(text):
    return load(Source("my.rules", text))


def search(text=FAULTY, seconds=None, **options):
    return fuzz(rules(text), seconds, **{"engine": "native", "games": 120} | options)


def outline(report):
    return [each.scenario for each in report.findings], report.games, report.moves, report.coverage.as_data()


@pytest.fixture(scope="module")
def report():
    return search()


def test_python_shrinks_what_c_finds_and_checks_the_views_of_a_sample(report):
    assert (report.engine, report.games, report.warnings) == ("native", 120, ())
    assert sorted(each.kind for each in report.findings) == ["always", "secrets"]
    for finding in report.findings:
        written = load(Source("my.rules", FAULTY + finding.scenario))
        assert not Runner(written).run(written.loaded.scenarios()[0]).passed


def test_coverage_is_that_of_the_c_engine(report):
    coverage = report.coverage
    assert not coverage.never_reached and not coverage.never_played
    assert coverage.won > 100 and coverage.drawn == 0
    assert report.moves > 50_000


def test_a_seed_finds_the_same_with_any_jobs(monkeypatch):
    monkeypatch.setattr(planning, "_NATIVE_LANE", 5)
    one, two, other = (search(games=10, seed=seed, jobs=count) for seed, count in [(3, 1), (3, 2), (4, 1)])
    assert outline(one) == outline(two) != outline(other)


def test_with_games_the_cache_does_not_decide_the_engine(report, monkeypatch):
    monkeypatch.setattr(planning, "_FIRST_LANES", 2)
    assert search(engine="auto", games=2).engine == "python"
    both = search(engine="auto", games=5)
    assert (both.engine, both.games) == ("native", 5)


def test_python_searches_while_the_library_is_built(tmp_path, monkeypatch):
    def watch(so_far):
        engines.add((so_far.engine, so_far.moves > 0))
        if so_far.engine == "native":
            raise KeyboardInterrupt

    engines = set()
    monkeypatch.setattr("interpreter.native.building.folder", lambda: tmp_path)
    assert search(GAME, 600, engine="auto", games=None, progress=watch).interrupted
    assert engines >= {("python", True), ("native", True)}


def test_a_search_that_ends_at_its_first_finding_counts_the_games_so_far():
    def stop(so_far):
        if so_far.findings:
            raise KeyboardInterrupt

    report = search(progress=stop)
    assert report.engine == "native" and report.games and report.moves


def test_a_game_that_gives_up_is_played_on_in_python():
    (finding,) = search(OUTGROWING, games=10).findings
    assert finding.kind == "value" and "guess" in finding.problem.pos.source_line


def test_a_crash_is_reported_with_its_seed_and_python_goes_on(monkeypatch):
    def damaged(*arguments):
        job = jobs.search_job(*arguments)
        job.facts[7] = 2**44  # FIELD_FLAGS then lies far out of bounds.
        return job

    def stop_once_python_plays(so_far):
        if so_far.moves:
            raise KeyboardInterrupt

    monkeypatch.setattr(planning, "search_job", damaged)
    report = search(seconds=600, games=None, progress=stop_once_python_plays)
    (warning,) = [each for each in report.warnings if "crashed" in each]
    assert report.engine == "python" and re.search(r"in a game for [23] with seed \d+", warning)


def test_a_disagreement_is_blamed_on_rulelang(monkeypatch):
    listed = Game.legal_moves
    monkeypatch.setattr(Game, "legal_moves", lambda game, player: listed(game, player)[:1])
    assert any("disagree after" in each and "with seed" in each for each in search(games=2).warnings)


def test_python_plays_the_games_that_the_c_engine_leaves_unplayed(monkeypatch):
    def one_game(self, games):
        yield from batches(self, 1)
        raise Unfit

    batches = NativeSearch.batches
    monkeypatch.setattr(NativeSearch, "batches", one_game)
    assert search(games=3).games == 3


def test_the_time_limit_ends_the_search_and_its_process():
    before = set(psutil.Process().children())
    assert not search(seconds=0.5, games=None).interrupted
    assert set(psutil.Process().children()) <= before


def test_the_time_limit_cuts_off_a_move_that_uses_up_the_budget_of_work(cli, write):
    loops = "every a in numbers(1, 100000) has every b in numbers(1, 100000) has a + b + height > 0"
    with mock.patch("rulelang.limits.WORK", 10**15):  # Otherwise a quick machine might get to the limit.
        code, out, _ = cli("fuzz", write(f'{GAME}always "slow": {loops}\n'), "--seconds", 0.1)
    assert code == 0 and "Inconclusive: no move was made" in out


def test_the_search_and_the_bots_share_the_object_of_the_rules():
    loaded = rules(FAULTY)
    ours = jobs.search_job(VariationLoader(loaded), Variation(), Changes()).library._build._objects
    theirs = bots_library(loaded)._build._objects
    assert [ours[name] == theirs[name] for name in ("rules.c", "runtime.c", "extras.c")] == [
        True,
        True,
        False,
    ]


def sanitized_search(loaded, games, folder):
    job, margins = jobs.search_job(VariationLoader(loaded), Variation(), Changes()), Targets(loaded).margins
    files, _ = c_files(
        loaded.ruleset, [*jobs.FILES, Path(__file__).with_name("search_main.c")], [*margins.values()]
    )
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    sources = [name for name in files if name.endswith(".c")]
    subprocess.run([*building.compiler(), *SANITIZERS, *sources, "-o", "search"], cwd=folder, check=True)
    words = [folder / "search", *map(str, (len(job.facts), len(empty_totals(loaded)), games))]
    return int(subprocess.check_output(words, input="\n".join(map(str, job.facts)), text=True, timeout=300))


def test_the_search_of_generated_rules_stays_within_its_memory(tmp_path):
    with modes.small_budgets():
        assert sanitized_search(modes.loaded(strategy.rules_text(1)), 2, tmp_path) == 2


def test_without_a_compiler(cli, write, monkeypatch):
    monkeypatch.setenv("RULELANG_CC", "no-such-compiler")
    monkeypatch.setattr(choosing, "_told", set())
    monkeypatch.setattr(planning, "_FIRST_LANES", 1)
    name = write(GAME + "counter unbuilt\n")
    code, out, err = cli("fuzz", name, "--games", 2, "--json")
    assert (code, json.loads(out)["engine"], err.count("no such C compiler")) == (0, "python", 1)
    code, _, err = cli("fuzz", name, "--engine", "native")
    assert code == 2 and "the C engine cannot be used" in err
