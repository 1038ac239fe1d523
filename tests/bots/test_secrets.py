"""Changing what a bot cannot know never changes its move."""

import copy

import pytest

from interpreter import load
from interpreter.bots import Seat, make_bot, make_bots
from rulelang.files.catalogue import games


@pytest.mark.parametrize(("name", "decisions"), [("greedy", 40), ("search=3", 8)])
@pytest.mark.parametrize("rules", [entry.name for entry in games()])
def test_the_hidden_cards_are_dealt_anew_before_every_move(rules, name, decisions):
    loaded = load(rules)
    game = loaded.new_game(min(max(3, loaded.player_counts[0]), loaded.player_counts[-1]), 6)
    bots, changed = make_bots([name], game.players, 1), 0
    for number in range(decisions):
        player = game.to_act[0]
        other = game.imagine(player, number)
        assert other.view(player) == game.view(player)
        changed += other.zones() != game.zones()
        twin = copy.deepcopy(bots[player])
        move = bots[player].choose(Seat(game, player))
        assert twin.choose(Seat(other, player)) == move
        game.apply(player, move)
        if game.over:
            break
    assert changed > number / 2


def choices(game, player, name):
    return [make_bot(name, seed).choose(Seat(game, player)) for seed in range(4)]


@pytest.mark.parametrize("name", ["greedy", "search=10"])
class TestSecretsThatWouldHelp:
    """These positions are laid out by hand, so that they do not rest on `imagine` as the test above does."""

    def test_whether_the_victim_can_say_no(self, name):
        given = {
            "P1.hand": ["deal_breaker", "sly_deal", "money_5"],
            "P2.group[dark_blue]": ["park_place", "boardwalk"],
        }
        rules = load("deal")
        armed, bare = (
            rules.new_game(2, seed, given | {"P2.hand": [card] * 2})
            for seed, card in enumerate(["just_say_no", "money_1"])
        )
        assert choices(armed, "P1", name) == choices(bare, "P1", name)

    def test_what_the_other_player_has_bid(self, name):
        given = {
            "P1.hand": ["money_1", "money_3", "money_5"],
            "P2.hand": ["money_4"],
            "properties": ["baltic"],
        }
        low, high = (load("bid").new_game(2, 0, given) for _ in range(2))
        for game, picks in ((low, ["done"]), (high, ["bid money_4", "done"])):
            game.apply("P1", "end")
            for pick in picks:
                game.apply("P2", pick)
        assert choices(low, "P1", name) == choices(high, "P1", name)

    def test_a_score_that_reads_the_deck(self, name, write):
        rules = load(
            write("""
            game "Guess" "Name the top card."
            players 2
            zone deck is face down
            trait value = 0
            cards are thing:
                name | value
                one  | 1
                two  | 2
            kind thing
            counter guess of each player
            turn:
                step act:
                    if turn_number > 4: the game is drawn
                    ask current to call
            move call(n from numbers(1, 2)): me.guess = n
            hint score(p: player) = 1 if p.guess is top(deck).value else 0
            """)
        )
        first, second = (rules.new_game(given={"deck": deck}) for deck in (["one", "two"], ["two", "one"]))
        assert choices(first, "P1", name) == choices(second, "P1", name)
