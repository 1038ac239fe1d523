"""Runs the stages of a review, and shares the time out among them.

Only the clock decides how many games a stage plays, never its figures, so the intervals keep their meaning.
"""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import evolve

from interpreter import chance
from interpreter.bots.learning import Lesson, in_pool, in_this_process, learn
from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.reading import Weights
from interpreter.bots.learning.rounds import starting_weights
from interpreter.bots.learning.selfplay import Samples, TrainingGames
from interpreter.bots.learning.timing import without_cards
from interpreter.fuzz import fuzz
from interpreter.game import Rules
from interpreter.processes import Pool, WorkerDied, cores
from interpreter.studies import effects, figures, running
from interpreter.studies.engines import with_engine
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.studies.review import permits, pilot, soundness
from interpreter.studies.review.evidence import Evidence, Work
from interpreter.studies.review.pacing import Pace, TooSlow, largest_lesson
from interpreter.studies.review.remarks import UNDECIDED, Remark
from interpreter.studies.review.strength import worth_planting
from interpreter.studies.review.verdict import Review
from interpreter.studies.running import Study, run_study
from rulelang.diagnostics import misuse
from rulelang.novelties import novelties_between, variant_base

SECONDS = 60
Progress = Callable[
    [str, float], object
]  # Takes what is being done, and the share of the review that is over.

_BOT = "learned"
_USABLE = 0.94  # Of the time. The rest is for stopping the workers and for the verdict.
# Each stage's share of the time that is left when it begins. Planting has all that remains.
_FUZZING, _TIMING, _LEARNING, _SKILL, _COMPARING, _PERMITTING = 0.12, 0.03, 0.36, 0.04, 0.55, 0.4
_TIMING_WITH_START = 0.2  # Workers can take longer to start than the timing itself lasts.
_BUILDING = 0.5  # The C engine is built if that should take less than this share.
_SLOW_START = 0.25  # After this share, the search does not wait for a build of its own.
_LEAST_SECONDS = 1.5  # For the main study, even if the checks have used up a very short limit.
_LEARNING_OVERRUN = 0.7  # At this share, learning is given up.
_RELEARNING = 0.4  # A lesson that replaces a slow one is sized for this share of the time until then.
_MOST_TIMED, _MOST_SKILL, _MOST_PERMITTED, _MOST_SEEDS = 3000, 1000, 20_000, 100_000
_STAGES = (
    "building the engine",
    "running the scenarios",
    "searching for faults",
    "learning the rules",
    "playing",
    "weighing the moves",
    "weighing the cards",
)


class _OutOfTime(Exception):
    pass


def _carried_over(lesson: Lesson, source: Rules, target: Rules) -> Lesson:
    """The same bot for other rules. Two that learnt apart would differ by luck, and so would their games."""
    known = dict(zip((each.text for each in features_of(source.ruleset)), lesson.weights, strict=True))
    weights = tuple(known.get(each.text, 0) for each in features_of(target.ruleset))
    return evolve(lesson, weights=weights if any(weights) else starting_weights(target))


def _here(check: Callable[[], object], rules: Rules, batches: Sequence[TrainingGames]) -> Iterator[Samples]:
    for samples in in_this_process(rules, batches):
        check()
        yield samples


class _Reviewer:
    def __init__(
        self,
        evidence: Evidence,
        deadline: float,
        work: Work | None,
        jobs: int,
        engine: str,
        progress: Progress,
        stop: Callable[[], bool],
        tell: Callable[[str], None],
    ) -> None:
        self._engine, self._tell = engine, tell
        self._evidence, self._asked, self._jobs = evidence, work, jobs
        self._progress, self._stop, self._stage = progress, stop, 0
        self._began, self._deadline = time.monotonic(), deadline
        self._pool = Pool(jobs)  # It starts no process until it is given a task.

    def run(self) -> None:
        stages = (
            self._build,
            self._test,
            self._search,
            self._learn,
            self._compare,
            self._permit,
            self._plant,
        )
        try:
            for number, stage in enumerate(stages):
                self._stage = number
                self._tick()
                stage()
        except KeyboardInterrupt:
            self._evidence.stopped = self._evidence.stopped or "interrupted"
        except WorkerDied as death:
            self._evidence.stopped = "workers"
            self._evidence.soundness.append(Remark(UNDECIDED, "workers", f"It was cut short, as {death}."))
        finally:
            self._pool.close()

    def _tick(self, *_: object) -> None:
        """Every stage calls this often. Stopping is told as Ctrl-C is, which they all know how to meet."""
        if self._stop():
            raise KeyboardInterrupt
        by_time = (time.monotonic() - self._began) / max(self._deadline - self._began, 1e-3)
        self._progress(_STAGES[self._stage], self._stage / len(_STAGES) if self._asked else min(by_time, 1.0))

    def _share(self, share: float) -> float:
        """The moment at which that share of the remaining time will be over."""
        now = time.monotonic()
        return math.inf if self._asked else now + share * (self._deadline - now)

    def _did(self, **games: int) -> None:
        self._evidence.work = self._evidence.work._replace(**games)

    def _play(self, plan: StudyPlan, progress: running.Progress, until: float) -> Study:
        plan = evolve(plan, keep_going=True, engine=self._engine)
        return run_study(plan, self._jobs, progress=progress, pool=self._pool, until=until)

    def _study(self, stage: str, plan: StudyPlan, share: float, least: float = 0) -> Study | None:
        """A stage's games: as many as were asked for, or as fit in its share or in `least` seconds."""
        plan = evolve(plan, games=getattr(self._asked, stage) if self._asked else plan.games)
        if not plan.games:
            return None
        until = max(self._share(share), time.monotonic() + least)
        study = self._play(plan, self._tick, until)
        self._did(**{stage: study.tally.tried})
        self._evidence.stopped = study.stopped
        return study

    def _pilot_study(self, plan: StudyPlan, progress: running.Progress) -> Study:
        """It is played to its end, since `Work` has no number for it."""
        study = self._play(plan, progress, math.inf)
        self._evidence.stopped = study.stopped
        self._go_on()
        return study

    def _go_on(self) -> None:
        if self._evidence.stopped:
            raise KeyboardInterrupt

    def _build(self) -> None:
        evidence, asked = self._evidence, self._asked
        games = asked.learned + asked.compared + asked.permitted + asked.planted if asked else _MOST_SEEDS
        plan, worth_waiting = (
            StudyPlan(evidence.arms, games, ("greedy",)),
            self._share(_BUILDING) - self._began,
        )
        self._engine = with_engine(plan, self._engine, self._tell, worth_waiting).engine
        evidence.engine = "python" if self._engine == "python" else "native"

    def _test(self) -> None:
        arms = self._evidence.arms
        self._evidence.soundness += soundness.of_scenarios(arms[-1].rules, len(arms) > 1)

    def _search(self) -> None:
        evidence, asked = self._evidence, self._asked
        if asked and not asked.fuzzed:
            evidence.soundness.append(Remark(UNDECIDED, "search", "There was no search for faults."))
            return
        seconds = None if asked else max(self._share(_FUZZING) - time.monotonic(), 0.2)
        jobs = self._jobs if seconds is None or seconds > 4 else 1  # Processes take a second to start.
        games = asked.fuzzed if asked else None
        late = not asked and time.monotonic() > self._began + _SLOW_START * (self._deadline - self._began)
        rules, engine = evidence.arms[-1].rules, "python" if late else evidence.engine
        report = fuzz(
            rules, seconds, evidence.seed, games=games, jobs=jobs, progress=self._tick, engine=engine
        )
        evidence.soundness += soundness.of_search(report, evidence.novelties)
        self._did(fuzzed=report.games)
        evidence.stopped = "interrupted" if report.interrupted else None
        self._go_on()

    def _games_a_second(self) -> float:
        """Between `greedy` bots, once the workers have started."""
        marks: list[tuple[float, int]] = []

        def mark(played: int, _: bool) -> None:
            self._tick()
            if played and (not marks or played > marks[-1][1]):
                marks.append((time.monotonic(), played))
            if len(marks) > self._jobs and time.monotonic() > marks[0][0] + seconds:
                raise _OutOfTime

        seconds = self._share(_TIMING) - time.monotonic()
        plan = StudyPlan(self._evidence.arms[-1:], _MOST_TIMED, ("greedy",))
        with contextlib.suppress(_OutOfTime):
            study = self._play(plan, mark, self._share(_TIMING_WITH_START))
            self._evidence.stopped = study.stopped
        self._go_on()
        if len(marks) < 2:
            return 0.0
        # The first batches are small, and so slow for their size.
        (began, before), (ended, after) = marks[len(marks) // 4], marks[-1]
        return (after - before) / max(ended - began, 1e-3)

    def _learn(self) -> None:
        evidence, arm = self._evidence, self._evidence.arms[-1]
        lesson = self._timely_lesson() or Lesson(starting_weights(arm.rules), ())
        # A changed card is another in the base game, and is not valued or timed alike there.
        common = evolve(lesson, weights=without_cards(arm.rules, lesson.weights, self._new_cards))
        bases = [
            evolve(each, lessons={_BOT: _carried_over(common, arm.rules, each.rules)})
            for each in evidence.arms[:-1]
        ]
        evidence.arms = (*bases, evolve(arm, lessons={_BOT: lesson}))

    def _timely_lesson(self) -> Lesson | None:
        rules = self._evidence.arms[-1].rules
        if self._asked:
            games = self._asked.learned
        else:
            speed = self._games_a_second()
            games = largest_lesson(rules, speed * (self._share(_LEARNING) - time.monotonic()))
        last_moment = self._share(_LEARNING_OVERRUN)
        with contextlib.suppress(_OutOfTime):
            while games:
                try:
                    return self._lesson(games, last_moment)
                except TooSlow as slow:
                    seconds = _RELEARNING * (last_moment - time.monotonic())
                    games = largest_lesson(rules, slow.games_a_second * seconds)
        return None

    def _lesson(self, games: int, last_moment: float) -> Lesson:
        """Learnt from so many games, and then timed by the pilot studies."""
        evidence, arm = self._evidence, self._evidence.arms[-1]
        pace, seeds = Pace(arm.rules, games, last_moment), pilot.seeds_after(arm.rules, games)
        pilots: list[Study] = []

        def check(*_: object) -> None:
            self._tick()
            if time.monotonic() > last_moment:
                raise _OutOfTime

        def worth(weights: Weights, card: str) -> effects.Effect | None:
            arms = (evolve(arm, lessons={_BOT: evolve(lesson, weights=weights)}),)
            plan = StudyPlan(arms, seeds, (_BOT,), chance.derive(evidence.seed, 4), planted=(card,))
            study = self._pilot_study(plan, check)
            pilots.append(study)
            pace.add_pilot(seeds * len(plan.games_of_a_seed))
            return effects.with_plantings({}, plan.planted, study.tally.planted).get(card)

        native = evidence.engine == "native"
        run = in_pool(self._pool, check) if self._jobs > 1 or native else partial(_here, check)
        lesson = learn(arm.rules, arm.players, games, evidence.seed, run, pace.add, evidence.engine)
        if seeds:
            base = next((each.rules for each in evidence.arms[:-1]), None)
            lesson = evolve(lesson, weights=pilot.most_telling(arm.rules, base, lesson.weights, worth))
        evidence.pilots = pilots
        self._did(learned=games)
        return lesson

    def _compare(self) -> None:
        evidence = self._evidence
        arms, seats = evidence.arms, evidence.arms[0].players
        plan = StudyPlan(arms, _MOST_SEEDS, (_BOT,), evidence.seed, paired=len(arms) > 1)
        skill = evolve(plan, games=_MOST_SKILL, bots=(_BOT, *["random"] * (seats - 1)), rotate=True)
        evidence.skill = self._study("skill", skill, _SKILL) if seats > 1 else None
        self._go_on()
        weighing = self._new_cards or self._new_moves()
        evidence.compared = self._study("compared", plan, _COMPARING if weighing else 1, _LEAST_SECONDS)
        if evidence.compared and evidence.compared.tally.arms[0].games:
            evidence.sides = figures.summaries(evidence.compared)
        self._go_on()

    @property
    def _new_cards(self) -> list[str]:
        return [each.name for each in self._evidence.novelties if each.kind == "card"]

    def _new_moves(self) -> list[str]:
        arms = self._evidence.arms
        declared = {each.name for each in self._evidence.novelties if each.kind == "move"}  # Not `choose`.
        optional = permits.optional_moves(arms[0].rules.ruleset, arms[-1].rules.ruleset)
        return [verb for verb in optional if verb in declared]

    def _permit(self) -> None:
        evidence, arm, verbs = self._evidence, self._evidence.arms[-1], self._new_moves()
        if self._asked and not self._asked.permitted:
            return
        if not (
            verbs and evidence.sides and arm.lessons and (rules := permits.with_permits(arm.rules, verbs))
        ):
            return
        lesson, seeds = arm.lessons[_BOT], pilot.seeds_for_moves(evidence.work.compared)

        def planned(weights: Weights, games: int, stream: int) -> StudyPlan:
            lessons = {_BOT: _carried_over(evolve(lesson, weights=weights), arm.rules, rules)}
            seed = chance.derive(evidence.seed, stream)
            return StudyPlan((evolve(arm, rules=rules, lessons=lessons),), games, (_BOT,), seed)

        def worth(weights: Weights) -> dict[str, effects.Effect]:
            return permits.move_effects(self._pilot_study(planned(weights, seeds, 5), self._tick), verbs)

        weights = lesson.weights
        if evidence.engine == "native":  # Once, and not in every worker.
            with_engine(planned(weights, _MOST_PERMITTED, 3), self._engine, self._tell)
        if seeds:
            weights = pilot.most_telling_for_moves(arm.rules, evidence.arms[0].rules, weights, worth)
        plan = planned(weights, _MOST_PERMITTED, 3)
        if study := self._study("permitted", plan, _PERMITTING if self._new_cards else 1):
            evidence.moves = permits.move_effects(study, verbs)
        self._go_on()

    def _plant(self) -> None:
        evidence = self._evidence
        if len(evidence.sides) < 2:
            return
        base, variant = evidence.sides
        if cards := worth_planting(base, variant, evidence.novelties):
            seed = chance.derive(evidence.seed, 2)  # Other deals than those that chose the cards.
            plan = StudyPlan(evidence.arms[-1:], _MOST_SEEDS, (_BOT,), seed, planted=cards)
            evidence.planted = self._study("planted", plan, 1)
        if evidence.planted:
            sharper = effects.with_plantings(variant.effects, cards, evidence.planted.tally.planted)
            evidence.sides = [base, figures.with_effects(variant, sharper)]


def _name(rules: Rules) -> str:
    """Of the last file of the rules."""
    layer = rules.loaded.merged.layers[-1]
    return layer.shipped or layer.file.source.name


def review(
    rules: Rules,
    players: int | None = None,
    seconds: float = SECONDS,
    seed: int = 0,
    *,
    label: str = "",
    jobs: int | None = None,
    work: Work | None = None,
    engine: str = "auto",
    tell: Callable[[str], None] = lambda text: None,
    progress: Progress = lambda doing, done: None,
    stop: Callable[[], bool] = lambda: False,
) -> Review:
    """Judge a variant beside the game that it builds on, or a game by itself, in about `seconds`.

    `progress` and `stop` are called a few times a second. Once `stop` is true, or at Ctrl-C, the review
    ends with what it has. `work`, from an earlier review, takes the place of the time limit and gives the
    same figures. `jobs` is the number of processes, by default one for each core; with 1, only the C engine
    starts one. `tell` is told if the C engine cannot be had.
    """
    if not seconds > 0 or (jobs is not None and jobs < 1):
        raise misuse("the seconds and the jobs must each be more than 0")
    deadline, below = time.monotonic() + seconds * _USABLE, variant_base(rules.loaded)
    base, remarks = Rules(below) if below else None, []
    shared = [count for count in rules.player_counts if base and count in base.player_counts]
    players = [*shared, *rules.player_counts][0] if players is None else players
    rules.roster(players)  # It refuses a wrong number.
    arms = [Arm(label or _name(rules), rules, players, (_name(rules),))]
    if base and players in shared:
        arms.insert(0, Arm(_name(base), base, players))
    elif base:
        message = f"{_name(base)} is not for {players} players, so there is nothing to compare with."
        remarks.append(Remark(UNDECIDED, "base", message))
    novelties = novelties_between(below, rules.loaded) if below else []
    evidence = Evidence(tuple(arms), seed, novelties, soundness=remarks)
    _Reviewer(evidence, deadline, work, jobs or cores(), engine, progress, stop, tell).run()
    return Review(evidence)
