"""What scenarios cannot see: texts, sentences, who is shown what, and hints."""

import pytest

from interpreter import IllegalMove, load

HANDS = {"Ann.hand": ["dime"], "Bob.hand": ["penny", "nickel"]}


def said(game, listener=None):
    return [each.text for each in game.story.told_to(listener) if each.kind == "say"]


def card(rules, name):
    return next(each for each in rules.ruleset.cards if each.name == name)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('"{gift} and {gift + 1}"', "2 and 3"),
        (r'"{{gift}} \"so\""', '{gift} "so"'),
        ('"One." "Two."', "One. Two."),
        ('"{me}; {opponents(me)}; {players}"', "Ann; Bob and Cy; Ann, Bob and Cy"),
        ('"{fruit}"', "Apple and Pear"),
        ('"{top(pile)}, {top(deck).owner}, {pile}, {yes}"', "nothing, nobody, nothing, yes"),
        ("“Curly {gift}”", "Curly 2"),
    ],
)
def test_values_in_a_sentence(doing, text, told):
    assert said(doing(f"say {text}")) == [told]


@pytest.mark.parametrize("hole", ["top(me.hand)", "top(me.hand).title"])
def test_a_listener_who_cannot_see_a_card_hears_a_card(doing, hole):
    game = doing(f'say "{{{hole}}}"', given=HANDS)
    assert [said(game, who) for who in ("Ann", "Bob", None)] == [["Dime"], ["a card"], ["a card"]]


def test_a_card_is_told_as_it_lay_at_that_moment(doing):
    game = doing("let c = top(deck)", "put c in pile", 'say "{c}"', "put c under deck", 'say "{c}"')
    assert said(game) == ["Penny", "a card"]


def test_a_failed_condition_names_no_hidden_card(sandbox):
    rules = sandbox('move go along with spend:\n    needs x "{top(deck)}, {top(deck).title}": no')
    with pytest.raises(IllegalMove, match="a card, a card"):
        rules.new_game(2).apply("P1", "go")


def test_shown_cards_are_seen_by_those_players_alone_and_imagine_keeps_them(doing):
    game = doing("show left(me).hand to me", 'say "{left(me).hand}"', given=HANDS)
    assert (said(game, "Ann"), said(game, "Cy")) == (["Penny and Nickel"], ["2 cards"])
    assert game.view("Ann")["zones"]["Bob.hand"] == ["penny", "nickel"]
    assert game.view("Cy")["zones"]["Bob.hand"] == [None, None]
    assert all(game.imagine("Ann", seed).zones()["Bob.hand"] == ["penny", "nickel"] for seed in range(5))


def test_a_card_shown_to_everyone_is_told_to_a_spectator(doing):
    assert said(doing("show top(deck) to players", 'say "{top(deck)}"')) == ["Penny"]


@pytest.mark.parametrize(
    ("then", "seen"),
    [("put me.hand under deck", True), ("put last(deck) in pile", False), ("shuffle deck", False)],
)
def test_cards_are_shown_until_their_zone_loses_a_card_or_is_shuffled(doing, then, seen):
    game = doing("show top(deck) to me", then, given=HANDS)
    assert any(game.view("Ann")["zones"]["deck"]) == seen


def test_everyone_sees_the_stack_and_the_counters_but_no_hidden_card_in_them(doing):
    parts = "counter kept: card\nevent peek(actor: player, card: card): ask actor to end"
    game = doing("kept = top(me.hand)", "announce peek(me, kept)", parts=parts, given=HANDS)
    for viewer, seen in (("Ann", "dime"), ("Bob", None)):
        view = game.view(viewer)
        assert view["stack"][-1] == {
            "event": "peek",
            "fields": {"actor": "Ann", "card": seen},
            "text": f"Ann's peek, with {'Dime' if seen else 'a card'}.",
            "cancelled": False,
        }
        assert view["counters"]["kept"] == seen


def test_imagine_draws_anew_a_hidden_card_that_a_frame_refers_to(doing):
    game = doing("let c = top(deck)", "ask me to end", "put c in pile")
    outcomes = set()
    for seed in range(8):
        imagined = game.imagine("Ann", seed)
        top = imagined.zones()["deck"][0]
        imagined.apply("Ann", "end")
        assert imagined.zones()["pile"] == [top]
        outcomes.add(top)
    assert len(outcomes) > 1


def test_a_changed_number_reaches_the_texts(sandbox):
    rules = sandbox('set gift = 5\nchange card dime:\n    value 20\n    text "{usual} Rare."')
    assert (card(rules, "tip").text, card(rules, "dime").text) == ("Score 5.", "Worth 20. Rare.")


def test_a_ruling_follows_a_part_or_stands_in_a_block_and_a_change_replaces_it(write, sandbox):
    base = 'setting a = 1 ruling "A is {a}."\nstep s after act:\n    if a = 1: ruling "Deep."'

    def rulings(text):
        return {ruling for note in sandbox(text).ruleset.notes for ruling in note.rulings}

    assert rulings(base) == {"A is 1.", "Deep."}
    write(base, "base.rules")
    assert rulings('extends base\nchange setting a = 2 ruling "Other."') == {"Other.", "Deep."}


def test_names_keep_the_spelling_that_they_were_declared_with(sandbox):
    rules = sandbox(
        "zone Attic is face up\ncard McCoy\nmove Stow(c from me.hand) along with spend: put c in ATTIC"
    )
    game = rules.new_game(["Ann"], given={"ann.HAND": ["mccoy"]})
    assert "Stow McCoy" in game.legal_moves("Ann")
    game.apply("ann", "stow MCCOY")
    assert game.zones()["Attic"] == ["McCoy"]


def test_copies_in_one_place_make_one_move_and_a_face_up_card_carries_its_place(sandbox):
    rules = sandbox("move lift(card from me.hand + me.stall + pile) along with spend")
    zones = {"Ann.hand": ["tip"] * 2, "Ann.stall[pear]": ["penny"] * 2, "pile": ["penny"]}
    moves = [move for move in rules.new_game(["Ann"], given=zones).legal_moves("Ann") if move.verb == "lift"]
    assert sorted(moves) == ["lift penny@pear", "lift penny@pile", "lift tip"]


def test_hints_give_values_and_never_change_play(sandbox):
    hints = """
hint score(p: player) = count(p.hand) * 10
hint worth(card: card) = card.value
hint unit = "c"
hint families(card: card) = apple
hint ladder(f: fruit) = [f.price, 9]
hint progress(z: zone) = count(z)
"""
    game, plain = (sandbox(text).new_game(["Ann", "Bob"], given=HANDS) for text in (hints, ""))
    asked = [("score", "Bob"), ("worth", "dime"), ("unit",), ("families", "tip"), ("ladder", "pear")]
    assert [game.hint(*each) for each in asked] == [20, 10, "c", ["apple"], [4, 9]]
    assert (game.hint("progress", "Ann.hand"), game.hint("goal", "Ann.hand")) == (1, None)
    assert (game.view("Ann"), game.legal_moves("Ann")) == (plain.view("Ann"), plain.legal_moves("Ann"))


def test_a_card_that_says_nothing_is_told_once_with_its_title_and_arguments(write):
    text = (
        "extends deal\ncard yoink is action:\n    play with v from opponents(me): announce charge(me, v, 1)"
    )
    game = load(write(text)).new_game(["Ann", "Bob"], given={"Ann.hand": ["yoink"]})
    game.apply("Ann", "play yoink Bob")
    assert [line for line in said(game, "Bob") if "Yoink" in line] == ["Ann plays Yoink on Bob."]
