"""The workshop's requests: drafts, remedies, forms and trials."""

import pytest
from server.serving import scenario

from interpreter.server.messages import Refused
from interpreter.server.workshop import assisting, checking, starting
from interpreter.server.workshop.drafts import DraftStore, Edit
from interpreter.server.workshop.variant import Variant
from rulelang.files import lookup


@pytest.fixture
def variant(tmp_path):
    (tmp_path / "served").mkdir()
    return lambda text: Variant("my.rules", text, tmp_path / "served", lookup.locate("deal"))


def fixed(text, fix):
    lines = text.split("\n")
    lines[fix["first"] - 1 : fix["last"]] = fix["lines"]
    return "\n".join(lines)


def test_an_edit_to_an_older_text_is_kept_beside_the_newer(tmp_path):
    store = DraftStore(tmp_path / "drafts")
    first = store.save(Edit("my.rules", "one", None, "a", 1))
    store.save(Edit("my.rules", "two", first.revision, "b", 1))
    assert store.save(Edit("my.rules", "three", first.revision, "a", 2)).name == "my 2.rules"
    # The page has not heard that reply, and a late copy of it comes after a newer edit.
    store.save(Edit("my.rules", "four", first.revision, "a", 3))
    store.save(Edit("my.rules", "three", first.revision, "a", 2))
    store.save(Edit("MY.rules", "five", None, "c", 1))
    store.save(Edit("../out.rules", "six", None, "d", 1))
    assert {draft.name: draft.text for draft in DraftStore(store.folder).all()} == {
        "my.rules": "two",
        "my 2.rules": "four",
        "MY 3.rules": "five",
        "my 4.rules": "six",
    }
    with pytest.raises(Refused, match="already a draft"):
        store.rename("my.rules", "my 2.rules")
    store.delete("my.rules")
    assert (store.folder / "deleted" / "my.rules").read_text(encoding="utf-8") == "two"


def test_two_requests_to_deal_again_make_one_table(start):
    server = start(["crazy_eights"])
    table = server.deal("Ann Bob", game="crazy_eights")
    server.stop()
    host = start(["crazy_eights"]).host
    host.socket.send(f'{{"type": "again", "table": "{table["key"]}"}}')
    replies = [host.ask("again", table=table["key"]), host.receive()]
    assert sorted("error" in reply for reply in replies) == [False, True]
    assert len(host.ask("tables")["tables"]) == 1


def test_a_forbidden_move_becomes_a_cannot_and_what_needed_it_a_comment(variant):
    rules = "rule no_twos:\n    forbid bank when card.value is 2"
    text = scenario("deal", "Ann Bob", "Ann.hand = money_1, money_2", rules=rules)
    text += "    Ann: bank money_1, money_2\n    expect count(Ann.bank) = 2\n"
    (problem,) = checking.check(variant(text))["problems"]
    text = fixed(text, problem["fixes"][0])
    assert text.endswith(
        "Ann: bank money_1\n    Ann cannot: bank money_2\n    # expect count(Ann.bank) = 2\n"
    )
    assert checking.check(variant(text))["problems"] == []


def test_a_move_with_a_slip_in_it_is_not_offered_as_a_cannot(variant):
    (problem,) = checking.check(variant(scenario("deal", "Ann Bob") + "    Ann: bank monye_1\n"))["problems"]
    assert not any("cannot" in fix["label"] for fix in problem["fixes"])


def test_english_in_a_card_gets_a_recipe_under_the_cards_name(variant):
    text = (
        'extends deal\ncard toll is action:\n    title "Toll Booth"\n    play:\n        everybody pays me 4\n'
    )
    wish = checking.check(variant(text))["problems"][0]["wish"]
    assert (wish["title"], wish["first"], wish["last"]) == ("Toll Booth", 2, 5)
    assert wish["near"][0]["name"] == "tribute"


@pytest.mark.parametrize(
    ("line", "english", "title"),
    [
        ('Make a card "Big Tax" where everybody pays me $3', True, "Big Tax"),
        ("card that makes everybody pay me", True, ""),
        ("chang card birthday:", False, ""),
    ],
)
def test_a_sentence_is_told_from_a_slip(variant, line, english, title):
    problem = checking.check(variant(f"extends deal\n{line}\n"))["problems"][0]
    assert ("plain English" in problem["message"]) == english
    if english:
        assert (problem["wish"]["title"], problem["wish"]["near"][0]["name"]) == (title, "tribute")


@pytest.mark.parametrize("kind", ["", " is action"])
def test_a_card_with_nothing_but_a_text_is_warned_of_and_offered_a_recipe(variant, kind):
    text = f'extends deal\ncard toll{kind}:\n    text "Every opponent pays you 1M."\n'
    (problem,) = checking.check(variant(text))["problems"]
    assert "a text alone does nothing" in problem["message"]
    assert problem["wish"]["near"][0]["name"] == "tribute"


def test_a_setting_that_the_text_sets_is_set_anew_and_its_own_card_is_deleted(variant):
    own = variant('extends deal\nset birthday_gift = 3\nsetting x_fee = 1\ncard x:\n    title "{x_fee}"\n')
    found = starting.compose(own, "card", "birthday", {"set birthday_gift": "4"})
    assert (found["text"], found["replaces"]) == ("set birthday_gift = 4\n", [(2, 2)])
    assert "pays you 4M" in str(found["cards"][0]["design"])
    assert starting.removal(own, "card", "x") == {"text": "", "replaces": [(3, 3), (4, 5)]}


def test_english_is_not_completed(variant):
    found = [
        assisting.complete(variant(f"extends deal\n{line}"), 1, len(line))["items"]
        for line in ("skip a turn", "set turn")
    ]
    assert (found[0], found[1][0]["text"]) == ([], "turn_limit")


def test_help_at_the_cursor_reads_no_file_outside_the_served_folder(variant, tmp_path):
    for path, target, found in (("private", "../private", []), ("served/near", "near", ["secret_number"])):
        (tmp_path / f"{path}.rules").write_text("extends deal\nsetting secret_number = 7", encoding="utf-8")
        items = assisting.complete(variant(f'extends "{target}"\nset secr'), 1, 8)["items"]
        assert [item["text"] for item in items] == found
