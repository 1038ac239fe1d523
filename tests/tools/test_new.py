import re
from pathlib import Path

import pytest

from interpreter import load


@pytest.mark.parametrize("game", ["deal", "bid", "hearts", "toy.rules"])
def test_the_file_loads_as_it_is_and_with_every_example_switched_on(toy, write, cli, game):
    assert cli("new", "my", "--from", game)[0] == 0
    assert cli("check", "my.rules") == (0, "my.rules: no problems found\n", "")
    text = re.sub(r"(?m)^#(?!#)", "", Path("my.rules").read_text(encoding="utf-8"))
    assert {"set", "change", "rule", "scenario"} <= set(re.findall(r"(?m)^ (\w+)", text))
    assert cli("test", write(text)) == (0, "1 passed, 0 failed\n", "")


def test_it_builds_on_a_stack_from_another_folder(toy, write, cli):
    write("change card ruby: copies 9", "more gems.rules")
    write("", "house/keep")
    assert cli("new", "house/big_game", "--from", toy, "more gems.rules", "--set", "goal=3")[0] == 0
    lines = Path("house/big_game.rules").read_text(encoding="utf-8").splitlines()
    assert lines[0] == 'extends "../toy.rules", "../more gems.rules"'
    assert (lines[1].split('"')[1], lines[2]) == ("Big game", "set goal = 3")
    assert len(load("house/big_game.rules").new_game().zones()["deck"]) == 11


@pytest.mark.parametrize("existing", ["my.rules", "MY.rules", "my.rules.txt"])
def test_it_never_overwrites_or_hides_a_file(toy, write, cli, existing):
    write("mine", existing)
    code, _, err = cli("new", "my", "--from", toy)
    assert code == 2
    assert "exists already" in err
    assert {path.name for path in Path().iterdir()} == {toy, existing}
    assert Path(existing).read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    ("name", "base", "message"),
    [
        ("my", "dael", "Did you mean `deal`?"),
        ("nowhere/my", "toy", "there is no folder called `nowhere`"),
        ("", "toy", "give the variant a name"),
        ("my", "bid", "`extends bid` would mean other rules"),
    ],
)
def test_nothing_is_written_after_a_wrong_call(toy, write, cli, name, base, message):
    write("extends toy", "bid.rules")
    code, _, err = cli("new", name, "--from", base)
    assert code == 2
    assert message in err
    assert {path.name for path in Path().iterdir()} == {toy, "bid.rules"}
