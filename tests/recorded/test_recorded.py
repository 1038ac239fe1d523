"""Games recorded by a separate implementation of the rules.

Each step of a record lists whom the game waits for, every legal move of every player, the move made and the
zones that it changed. A record ends with the game, or before its first reshuffle.
"""

import gzip
import json
from pathlib import Path

import pytest

from interpreter import load

ORDERED = ("deck", "properties")


def comparable(zones):
    return {name: cards if name in ORDERED else sorted(cards) for name, cards in zones.items() if cards}


def replay(rules, record, title):
    game, zones = rules.new_game(record["players"], given=record["given"]), dict(record["given"])
    for number, step in enumerate(record["steps"]):
        where = f"{title}, step {number} ({step['player']}: {step['move']})"
        assert sorted(game.to_act) == sorted(step["waiting"]), where
        for player in game.players:
            listed = game.legal_moves(player)
            texts = step["legal"].get(player, [])
            meant = [text if text in listed else game.resolve(player, text) for text in texts]
            assert sorted(listed) == sorted(meant), where
        game.apply(step["player"], step["move"])
        zones |= step["changed"]
        assert comparable(game.zones()) == comparable(zones), where
    if "winners" in record:
        assert game.over and list(game.winners) == record["winners"], title


@pytest.mark.parametrize("name", ["deal", "deal_official", "bid"])
def test_the_recorded_games_replay_without_a_difference(name):
    rules = load(name)
    with gzip.open(Path(__file__).with_name(f"{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    assert len(records) == 40
    for number, record in enumerate(records):
        replay(rules, record, f"game {number}")
