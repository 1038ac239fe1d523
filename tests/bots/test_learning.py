"""`learned`, on games small enough to learn in a second."""

import json
import pickle

import pytest

from interpreter import load
from interpreter.bots import Seat, base, lessons_for, make_bots, play_out
from interpreter.bots.learning import as_hint, learn, pace, store
from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.reading import reader_of, weighted_score
from interpreter.server import plans
from interpreter.server.messages import Message

RACE = """
    game "Race" "The first to 14 wins."
    players 2 to 4
    zone deck is face down
    card token: title "Token"
    counter points of each player
    counter steps_left
    turn:
        step act:
            if turn_number > 60: the game is drawn
            steps_left = 1
            ask current to walk or idle until end
    move walk:
        needs a_step "no": steps_left > 0
        steps_left -= 1
        me.points += random(numbers(1, 3))
        if me.points >= 14: me wins
    move idle:
        needs a_step "no": steps_left > 0
        steps_left -= 1
    move end
    """
SCORE = "hint score(p: player) = p.points\n"
# The score does not see that a horse, which costs a step, gives two more points in every later turn.
HORSE = """
    extends "race.rules"
    counter horse of each player = no
    change move idle:
        steps_left -= 1
        me.horse = yes
    step ride before act:
        if current.horse: current.points += 2
    """


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(store, "_in_memory", {})
    return tmp_path / "cache"


@pytest.fixture
def horse(write):
    write(RACE + SCORE, "race.rules")
    return write(HORSE)


def wins(rules, names, games=40):
    lessons, won = lessons_for(names, rules, 2), 0
    for seed in range(games):
        game = rules.new_game(2, seed)
        list(play_out(game, make_bots(names[::-1] if seed % 2 else names, game.players, seed, lessons)))
        won += game.winners == (game.players[seed % 2],)
    return won / games


def test_it_finds_what_the_score_did_not_foresee(horse):
    assert wins(load(horse), ["learned=240", "greedy"]) >= 0.8


def test_it_needs_no_score(write):
    assert wins(load(write(RACE)), ["learned=240", "random"]) >= 0.9


def test_weights_that_do_no_better_are_not_kept(write):
    lesson = learn(load(write(RACE + SCORE)), 2, 120)
    assert not lesson.improved
    assert lesson.weights[0] == 1
    assert not any(lesson.weights[1:])


def test_a_part_of_a_match_is_won_though_the_score_falls(write):
    match = """
    counter rounds of each player
    rule match:
        instead of win when actor.rounds is 0:
            actor.rounds += 1
            for p in players: p.points = 0
    """
    rules = load(write((RACE + SCORE).replace(">= 14", ">= 6") + match))
    game = rules.new_game(given={"P1.points": 5})
    bots = {name: make_bots([name], game.players, 0)["P1"] for name in ("greedy", "learned=240")}
    assert [bot.choose(Seat(game, "P1")) for bot in bots.values()] == ["end", "walk"]


def test_a_lesson_follows_from_the_seed_and_is_kept(horse, cache, monkeypatch):
    rules, told = load(horse), []
    lesson = learn(rules, 2, 120, 3, progress=told.append)
    assert sum(told) == 120
    (file,) = cache.iterdir()
    for damage in (b"", b"[[1], []]", b"{}", file.read_bytes().replace(b"[[", b"[[0.5, ", 1)):
        file.write_bytes(damage)
        store._in_memory.clear()
        assert learn(rules, 2, 120, 3) == lesson
    store._in_memory.clear()
    monkeypatch.setattr(store, "train", lambda *_: 1 / 0)
    assert learn(load(horse), 2, 120, 3) == lesson == pickle.loads(pickle.dumps(lesson))
    for other in ((rules, 3, 120, 3), (rules, 2, 120, 4), (load("race.rules"), 2, 120, 3)):
        with pytest.raises(ZeroDivisionError):
            learn(*other)


def test_it_learns_without_a_cache_and_from_rules_that_break(write, cache):
    cache.write_text("a file is in the way", encoding="utf-8")
    rules = load(write(RACE.replace("me.points >= 14", "14 / (me.points - 5) is 1") + SCORE))
    assert len(learn(rules, 3, 48).weights) == len(features_of(rules.ruleset))


EVERY_TYPE = """
    extends deal
    counter x
    counter flag of each player = no
    counter crown: player = nobody
    counter guild: list of player = nothing
    counter rival of each player: player = nobody
    counter last_card: card = nothing
    counter seen of each player: list of card = nothing
    define failing(who: player) = 1 / count(who.hand - who.hand)
    rule marks:
        after draw:
            x += 1
            actor.flag = not actor.flag
            crown = actor
            guild = opponents(actor)
            actor.rival = left(actor)
            last_card = first(drawn)
            actor.seen += drawn
    """


@pytest.mark.parametrize("more", ["", "remove hint score", "change hint score = usual + 1"])
def test_the_printed_score_is_the_learnt_one(more, write):
    text = EVERY_TYPE + more
    rules = load(write(text), "padlock")
    features = features_of(rules.ruleset)
    weights = tuple(0 if "failing" in each.text else at % 7 - 3 or 5 for at, each in enumerate(features))
    printed = load(
        "my.rules", "padlock", write('extends "my.rules", padlock\n' + as_hint(rules, weights), "b.rules")
    )
    game, twin, seen = rules.new_game(3, 2), printed.new_game(3, 2), set()
    for player, move, _ in play_out(game, make_bots(["random"], game.players, 0)):
        twin.apply(player, move)
        row = reader_of(rules).read(game, game.players.index(player))
        score = sum(weight * value for weight, value in zip(weights, row, strict=True))
        assert score == weighted_score(rules, weights)(game, player) == twin.hint("score", player)
        seen |= {each.source for each, value in zip(features, row, strict=True) if value}
    assert seen == {each.source for each in features}


def test_the_command_prints_lines_that_teach_greedy(horse, write, cli):
    code, out, _ = cli("learn", horse, "--games", 240, "--jobs", 1)
    assert code == 0
    assert "horse" in out
    game = load(write(f'extends "{horse}"\n{out}', "taught.rules")).new_game()
    assert make_bots(["greedy"], game.players, 0)["P1"].choose(Seat(game, "P1")) == "idle"


def test_a_study_learns_once_and_hands_the_lesson_to_its_workers(horse, cli, cache):
    words = ["simulate", horse, "--bots", "learned=120,greedy", "--games", 20, "--json", "--jobs"]
    one, two = (json.loads(cli(*words, jobs)[1]) for jobs in (1, 2))
    assert one == two
    assert len([*cache.iterdir()]) == 1


def test_people_meet_it_in_a_variant_that_is_quick_to_learn(horse, monkeypatch):
    monkeypatch.setattr(base, "learns_quickly", store.learns_quickly)
    monkeypatch.setattr(pace, "_QUICK", 1e9)
    assert [base.default_for(load(name), 2) for name in (horse, "race.rules")] == ["learned", "greedy"]
    plan = plans.plan_from(Message({"seats": [{"name": "Ann"}, {"name": "Bob", "bot": plans.BOTS[0]}]}))
    plans.choose_bots(plan, load(horse))
    assert plan.bots == {"Bob": "learned"}
    monkeypatch.setattr(pace, "_QUICK", 0)
    assert base.default_for(load(horse), 2) == "greedy"


@pytest.mark.parametrize(
    ("lines", "valued"),
    [
        ("step clear before act: current.mark = 0", True),
        ("step use before act:\n    current.points += current.mark\n    current.mark = 2", True),
        ("step grant before act: current.mark = 2", False),
        ("step clear before act:\n    for p in players: p.mark = 0", False),
    ],
)
def test_a_counter_is_valued_unless_each_turn_grants_it_afresh(write, lines, valued):
    write(RACE + SCORE, "race.rules")
    rules = load(write(f'extends "race.rules"\ncounter mark of each player\n{lines}\n'))
    texts = {each.text for each in features_of(rules.ruleset)}
    assert ("{p}.mark" in texts) is valued
    assert not any("steps_left" in text for text in texts)


def test_a_card_that_is_wasted_early_is_saved_for_its_moment(write):
    """The score is for playing it at once. After three rounds it costs the rival far more."""
    base = RACE.replace("walk or idle", "walk, idle or play").replace(">= 14", ">= 12")
    base += (
        "zone hand of each player is seen by its owner\n    move play(card from me.hand): perform card\n    "
        + SCORE
    )
    write(base, "race.rules")
    rules = load(
        write("""
        extends "race.rules"
        card trip:
            copies 2
            play:
                put this in deck
                left(me).points = 0
        setup:
            step hand_out:
                for p in players: put first(trip among deck) in p.hand
        """)
    )
    lesson = learn(rules, 2, 240)
    assert lesson.timed
    assert wins(rules, ["learned=240", "greedy"]) >= 0.8
