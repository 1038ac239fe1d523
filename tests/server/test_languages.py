"""Each player's page in their own language."""

import random

import pytest
from server.pages import expect, fits, press, prompted, tap, told
from server.serving import scenario
from translation import pseudo

from interpreter.server.languages import Languages

_WORDS = """() => [document.title, document.body.textContent, ...[...document.querySelectorAll("body *")]
    .flatMap((each) => [each.title, each.getAttribute("aria-label")])].join(" ")"""


def test_a_pick_beats_the_hosts_language_which_beats_the_browsers():
    languages = Languages()
    assert languages.for_browser("", "de, fr;q=0.5, no-NO;q=0.8, en;q=0").code == "nb"
    assert languages.for_browser("", "xx;q=").code == "en"
    assert [Languages(chosen="fr").for_browser(pick, "nb").code for pick in ("", "en")] == ["fr", "en"]


def test_each_player_has_their_own_language(server, visit):
    text = scenario("deal", "Ann Bob", "Ann.hand = birthday, baltic", "Bob.bank = money_1, money_5")
    seats = server.deal("Ann Bob", text, pause=0)["seats"]
    ann, bob = visit(seats[0]["link"], locale="fr-FR"), visit(seats[1]["link"], locale="nb-NO")
    tap(ann, "birthday")
    press(ann, "Jouer")
    prompted(bob, "Betal 2M til Ann")
    told(ann, "Ann fête son anniversaire")
    told(bob, "Ann har bursdag")
    assert fits(ann) and fits(bob)
    ann.get_by_role("button", name="Règles").click()
    expect(ann.frame_locator("iframe").locator("body")).to_contain_text("But du jeu")
    bob.get_by_role("button", name="Regler").click()
    bob.get_by_role("button", name="English").click()
    prompted(bob, "Pay 2M to Ann")
    told(bob, "Ann has a birthday")


@pytest.mark.parametrize("game", ["deal", "bid"])
def test_no_word_of_the_page_bypasses_translation(start, visit, tmp_path, game):
    server = start([game], languages=Languages(chosen=pseudo.write(tmp_path, game)))
    page = visit(server.deal("Ann Bob:random", scenario(game, "Ann Bob"), pace=0)["seats"][0]["link"])
    page.locator(".prompt").wait_for()
    rng, seen = random.Random(3), set()
    for _ in range(40):
        seen |= pseudo.latin(page.evaluate(_WORDS), "random")
        page.evaluate(
            """(chance) => {
                const all = document.querySelectorAll(".dock .lit, .dock button.action:enabled");
                all[Math.floor(chance * all.length)]?.click();
            }""",
            rng.random(),
        )
        page.wait_for_timeout(100)
    assert not seen
