"""Pauses, drafts and saving, step by step and without a clock."""

import errno
import os
import random

import pytest
from server.serving import scenario

from interpreter import load
from interpreter.play import saves
from interpreter.server.match import Match, Stale, Unsaved
from interpreter.server.messages import Refused
from interpreter.server.plans import Chair, TablePlan
from interpreter.server.store import Store
from rulelang.source import Source


@pytest.fixture
def seat(tmp_path):
    store = Store(tmp_path)

    def seat(game, players, *lines, rules="", pause=3, bots=()):
        loaded = load(Source("my.rules", scenario(game, players, *lines, rules=rules))).with_options(
            windows=True
        )
        record = saves.from_scenario(loaded, loaded.loaded.scenarios()[0])
        chairs = [Chair(name, "random" if name in bots else None, name) for name in players.split()]
        return Match(TablePlan(chairs, pause), record, saves.SaveFile(tmp_path / "game.rules"), store)

    yield seat
    store.close()


def move(match, player, *moves):
    match.move(player, match.ticket(player), moves)


def draft(match, player, *moves):
    found = match.draft(player, match.ticket(player), moves)
    return list(found.picks), list(found.options)


def told(match, player="Ann"):
    return [line["text"] for line in match.lines[player]]


def nopes(seat, **options):
    match = seat("bid", "Ann Bob Cy", "Ann.hand = draw_2", "Bob.hand = nope", "Cy.hand = nope", **options)
    move(match, "Ann", "play draw_2")
    return match


def test_all_who_hold_an_answer_are_offered_it_at_once(seat):
    match = nopes(seat)
    assert [list(match.moves(name)) for name in ("Ann", "Bob", "Cy")] == [[], ["play nope"], ["play nope"]]


@pytest.mark.parametrize(("answering", "spent"), [("Cy Bob", "Bob"), ("Cy", "Cy"), ("Bob", "Bob")])
def test_the_first_answer_in_the_order_of_the_rules_counts_and_no_other_is_spent(seat, answering, spent):
    match = nopes(seat)
    for name in answering.split():
        move(match, name, "play nope")
    assert told(match) == ["Ann plays Draw 2."]
    match.end_pause()
    assert told(match)[-1] == f"{spent} plays Nope."
    assert [name for name in ("Bob", "Cy") if not match.game.zones()[f"{name}.hand"]] == [spent]


def test_an_answer_can_be_taken_back_until_the_pause_ends(seat):
    match = nopes(seat)
    move(match, "Bob", "play nope")
    move(match, "Bob", "pass")
    match.end_pause()
    assert match.pause is None and told(match)[-1].startswith("Ann draws")


def test_asking_for_time_leaves_a_chosen_answer_standing(seat):
    match = nopes(seat)
    move(match, "Bob", "play nope")
    match.ask_for_time("Bob", match.ticket("Bob"))
    match.end_pause()
    assert told(match)[-1] == "Bob plays Nope."


def why_not(match, player, card, zone="hand"):
    return match.why_not(player, match.ticket(player), card, f"{player}.{zone}")


def test_a_closed_move_has_the_reason_that_the_rules_give(seat):
    hand = "Ann.hand = sly_deal, deal_breaker, just_say_no, baltic, money_1, pass_go"
    match = seat("deal", "Ann Bob", "set plays_per_turn = 1", hand, "Bob.hand = sly_deal")
    assert why_not(match, "Ann", "sly_deal") == {"play": "Bob has no property to take."}
    assert why_not(match, "Ann", "deal_breaker") == {"play": "There is nothing to use it on."}
    assert why_not(match, "Ann", "just_say_no") == {"play": "It can be played only as an answer."}
    assert why_not(match, "Ann", "baltic") == {"bank": "Baltic Avenue cannot be banked."}
    assert why_not(match, "Ann", "money_1") == why_not(match, "Bob", "sly_deal") == {}
    move(match, "Ann", "bank money_1")
    assert why_not(match, "Ann", "pass_go") == dict.fromkeys(
        ("bank", "play"), "There is no play left in this turn."
    )


def test_in_a_pause_a_player_who_is_not_asked_is_told_why_not(seat):
    match = seat(
        "deal", "Ann Bob", "Ann.hand = rent_any, double_rent, just_say_no", "Ann.group[red] = indiana"
    )
    move(match, "Ann", "play rent_any red")
    assert why_not(match, "Ann", "double_rent") == {"play": "A multicolour rent cannot be doubled."}


SNOOP = """
card snoop is action:
    copies 1
    play with victim from opponents(me):
        needs poor "{victim} holds {sum(card.value for card in victim.hand)}M": victim.hand is empty
        say "Nothing."
"""


def test_a_reason_that_rests_on_hidden_cards_is_withheld(seat):
    def asked(held):
        match = seat("deal", "Ann Bob", "Ann.hand = snoop", f"Bob.hand = {held}", rules=SNOOP)
        probes = [
            match.why_not("Ann", match.ticket("Ann"), card, "Bob.hand") for card in ("money_5", "hotel")
        ]
        return why_not(match, "Ann", "snoop"), probes

    assert asked("money_5, money_10") == asked("hotel, baltic")
    assert asked("money_5, money_10") == ({"play": "The rules do not allow it now."}, [{}, {}])


def scenes_of(match, player):
    return [scene for _, scene in match.draw()[player]["scenes"]]


def test_a_revealed_bid_is_a_scene_that_is_held_with_its_sentences(seat):
    match = seat("bid", "Ann Bob", "Ann.hand = money_2", "Bob.hand = money_1")
    move(match, "Ann", "end")
    move(match, "Ann", "bid money_2", "done")
    move(match, "Bob", "bid money_1", "done")
    (held,) = [scene for scene in scenes_of(match, "Bob") if scene.seconds > 2]
    assert (held.zones["Ann.stake"], held.gauges["Bob.stake"]["total"]) == (["money_2"], 1)
    assert told(match, "Bob")[held.told - 1].startswith("Ann wins")
    assert not any(card for scene in scenes_of(match, "Bob") for card in scene.zones.get("Ann.hand", ()))
    assert scenes_of(match, "Bob")[-1].zones == match.draw()["Bob"]["view"]["zones"]


def test_cards_that_are_turned_over_and_taken_in_one_move_are_held(seat):
    hands = ("Ann.hand = two_of_clubs, ten_of_clubs", "Bob.hand = six_of_clubs", "Cy.hand = ace_of_clubs")
    match = seat("cheat", "Ann Bob Cy", *hands)
    move(match, "Ann", "choose two_of_clubs", "done")
    move(match, "Bob", "doubt")
    match.end_pause()
    assert [scene.zones["laid"] for scene in scenes_of(match, "Cy") if scene.seconds > 2] == [
        ["two_of_clubs"]
    ]


def test_scenes_are_the_same_whoever_holds_an_answer(seat):
    def watched(held):
        match = seat("bid", "Ann Bob Cy", "Ann.hand = draw_2", f"Bob.hand = {held}", "deck = 2 of money_5")
        move(match, "Ann", "play draw_2")
        in_pause = scenes_of(match, "Cy")
        match.end_pause()
        return in_pause, scenes_of(match, "Cy")

    in_pause, after = watched("nope")
    assert (in_pause, after) == watched("money_1")
    assert [len(scene.zones.get("Ann.hand", ())) for scene in after] == [0, 2] and in_pause == after[:1]


def test_a_pause_holds_back_the_outcome_even_the_end_of_the_game(seat):
    given = ("set sets_to_win = 1", "Ann.hand = wild", "Ann.group[brown] = baltic")
    match = seat("bid", "Ann Bob", *given)
    move(match, "Ann", "play wild brown")
    assert match.game.over and not match.plan.over and not match.draw()["Bob"]["view"]["over"]
    match.end_pause()
    assert match.plan.over and told(match)[-1] == "Ann wins."


def test_no_other_move_can_be_made_in_a_pause(seat):
    match = seat("bid", "Ann Bob", "Ann.hand = draw_2")
    move(match, "Ann", "play draw_2")
    assert "end" in match.game.legal_moves("Ann")
    with pytest.raises(Refused, match="not one of your moves"):
        move(match, "Ann", "end")


@pytest.mark.parametrize("options", [{"pause": 0}, {"bots": ("Ann", "Cy")}])
def test_there_is_no_pause_if_it_is_off_or_one_person_plays(seat, options):
    match = nopes(seat, **options)
    assert match.pause is None and list(match.moves("Bob")) == ["play nope", "pass"]


def test_turning_pauses_off_in_one_costs_nobody_their_answer(seat):
    match = nopes(seat)
    match.plan.pause = 0
    match.end_pause()
    assert "play nope" in match.moves("Bob")


def test_a_doubled_click_is_refused(seat):
    match = seat("deal", "Ann Bob", "Ann.hand = 2 of money_1")
    ticket = match.ticket("Ann")
    match.move("Ann", ticket, ["bank money_1"])
    with pytest.raises(Stale):
        match.move("Ann", ticket, ["bank money_1"])
    assert match.game.zones()["Ann.bank"] == ["money_1"]


def debt(seat):
    match = seat("deal", "Ann Bob", "Ann.hand = birthday", "Bob.bank = 2 of money_1, money_5", pause=0)
    move(match, "Ann", "play birthday")
    return match


def test_a_payment_is_a_draft_until_it_is_confirmed(seat):
    match = debt(seat)
    one, five = "pay money_1@bank", "pay money_5@bank"
    assert match.draw()["Bob"]["owed"] == 2 and match.draw()["Ann"]["owed"] is None
    assert draft(match, "Bob", one) == ([one], [one, five])
    assert draft(match, "Bob", one, one) == ([one, one], [])
    assert draft(match, "Bob", five, one) == ([five], [])
    with pytest.raises(Refused, match="do not go together"):
        move(match, "Bob", five, one)
    assert match.game.zones()["Ann.bank"] == []
    move(match, "Bob", one, one)
    assert match.game.zones()["Ann.bank"] == ["money_1", "money_1"]


def test_a_whole_offer_is_one_draft_and_loses_what_rested_on_a_pick_taken_back(seat):
    match = seat("bid", "Ann Bob", "Ann.group[brown] = baltic", "Bob.group[red] = indiana")
    move(match, "Bob", "trade Ann")
    offer = ["give indiana@red", "done", "take baltic@brown", "done"]
    assert draft(match, "Bob", *offer) == (offer, [])
    assert draft(match, "Bob", *offer[1:3]) == ([], ["give indiana@red", "withdraw"])


def test_only_the_sentences_of_an_opened_sealed_question_are_a_reveal(seat):
    match = seat("bid", "Ann Bob", "Ann.hand = money_2", "Bob.hand = money_1")
    move(match, "Ann", "end")
    move(match, "Ann", "bid money_2", "done")
    move(match, "Bob", "bid money_1", "done")
    revealed = [line["text"] for line in match.lines["Bob"] if line["kind"] == "reveal"]
    assert revealed[:2] == ["Ann bids 2M.", "Bob bids 1M."] and revealed[2].startswith("Ann wins")
    assert len(revealed) == 3


def test_a_move_that_cannot_be_saved_is_not_made(seat, monkeypatch, tmp_path):
    match = debt(seat)
    before = (tmp_path / "game.rules").read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(Unsaved, match="No space left"):
        patch.setattr(os, "fsync", full)
        move(match, "Bob", "pay money_1@bank", "pay money_1@bank")
    assert match.game.zones()["Ann.bank"] == [] and (tmp_path / "game.rules").read_bytes() == before
    assert "cannot be saved" in match.draw()["Ann"]["trouble"]
    move(match, "Bob", "pay money_5@bank")
    assert match.trouble is None


def test_a_rule_that_breaks_down_refuses_the_move_and_says_where(seat):
    match = seat("deal", "Ann Bob", "Ann.hand = money_1", rules='always "no savings": current.bank is empty')
    with pytest.raises(Refused, match=r"at my\.rules:2: .*no savings"):
        move(match, "Ann", "bank money_1")
    move(match, "Ann", "end")
    assert match.game.turn == 2


@pytest.mark.parametrize(
    "game", ["deal, characters, padlock, spy, boomerang", "deal_official", "bid", "hearts", "crazy_eights"]
)
def test_pauses_and_drafts_lose_no_sentence_and_the_save_is_the_game(seat, tmp_path, game):
    match, rng = seat(game, "Ann Bob Cy Dee", "seed 5"), random.Random(5)
    for _ in range(120):
        if match.pause:
            for name in list(match.pause.holders):
                move(match, name, rng.choice(["pass", *match.moves(name)]))
            match.end_pause()
        elif not match.game.over:
            name = match.game.to_act[0]
            picks, options = (
                draft(match, name) if match.draw()[name]["picking"] else ([rng.choice(match.moves(name))], [])
            )
            while options:
                picks, options = draft(match, name, *picks, rng.choice(options))
            move(match, name, *picks)
    while match.pause:
        match.end_pause()
    record, _ = saves.open_save(tmp_path / "game.rules")
    story = [each for position in record.positions for each in position.story.told_to("Bob")]
    assert told(match, "Bob") == [each.text for each in story if each.kind not in ("move", "window")]
    assert record.game.zones() == match.game.zones() and match.trouble is None
