import pytest

from rulelang import loader
from rulelang.files.catalogue import catalogue, game_of, games, house_rules


def test_the_games():
    assert [game.name for game in games()] == [
        "bid",
        "cheat",
        "crazy_eights",
        "deal",
        "deal_official",
        "hearts",
        "leduc",
        "spades",
    ]


def test_an_edition_has_the_house_rules_of_its_game():
    assert house_rules("Deal_Official") == house_rules("deal") != ()
    assert not set(house_rules("bid")) & set(house_rules("deal"))
    assert house_rules("hearts") == house_rules("no such game") == ()


@pytest.mark.parametrize(
    ("stack", "game"),
    [(["spy"], "deal"), (["spy", "deal_official"], "deal_official"), (["bid", "no_trades"], "bid")],
)
def test_the_game_under_a_stack(stack, game):
    assert game_of(loader.load(stack).merged.layers) == game


def test_a_game_of_ones_own_is_no_shipped_game(write):
    mine = write('game "Mine"\nplayers 2\nuses drawing\nturn:\n    step stop: the game is drawn\n')
    assert game_of(loader.load([mine]).merged.layers) is None


def test_list_gives_each_a_line_under_its_heading(cli):
    code, out, _ = cli("list")
    lines = {line.split()[0]: line for line in out.splitlines() if line.startswith("  ")}
    assert code == 0 and list(lines) == [entry.name for entry in catalogue()]
    assert "French" in lines["deal"] and "rules of the boxed game" in lines["deal_official"]
    assert out.index("for bid") < out.index("safe_sets") < out.index("for deal and") < out.index("costly_no")


def test_list_of_one_game_ends_with_a_command_that_works(cli):
    code, out, _ = cli("list", "deal_official")
    assert code == 0 and "padlock" in out and "safe_sets" not in out
    words = out.splitlines()[-1].partition("rulelang ")[2].split()
    assert words[:2] == ["run", "deal_official"] and cli("check", *words[1:])[0] == 0


def test_list_of_an_unknown_game(cli):
    code, out, err = cli("list", "dael")
    assert (code, out) == (2, "") and "Did you mean `deal`?" in err
