"""Each player's page in their own language."""

import contextlib
import errno
import http.client
import os
import re
from pathlib import Path

import pytest
from server.pages import expect, fits, press, prompted, tap, told
from server.serving import PATIENCE, scenario
from translation import pseudo

from interpreter.server import limits
from interpreter.server.languages import Languages
from interpreter.translation import files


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
    bob.goto(server.url)
    expect(bob.locator("h1")).to_have_text("A rulelang table")


@pytest.mark.parametrize(
    ("game", "seed", "verbs"),
    [("deal", 2, "bank lay play pass give pay end"), ("bid", 1, "bid done play trade withdraw end")],
)
def test_no_word_of_a_whole_game_bypasses_translation(
    server, visit, tmp_path, monkeypatch, game, seed, verbs
):
    """The seeds give short games in which Ann makes many kinds of move."""
    monkeypatch.setitem(server.languages.offered, "ru", files.load(pseudo.write(tmp_path, game)))
    monkeypatch.setattr(limits, "MESSAGES_PER_SECOND", 10_000)
    table = server.deal("Ann Bob:greedy", scenario(game, "Ann Bob", "set sets_to_win = 1", f"seed {seed}"))
    script = Path(__file__).with_name("autoplay.js").read_text("utf-8")
    page = visit(table["seats"][0]["link"], script=script, locale="ru")
    page.locator(".prompt").wait_for()
    shown = page.evaluate("(seconds) => playToTheEnd(seconds)", PATIENCE)
    match = server.match(table)
    save = (server.server.room.store.folder / match.plan.save).read_text("utf-8")
    assert match.game.winners and {*re.findall(r"(?m)^ +Ann: (\w+)", save)} >= {*verbs.split()}
    assert pseudo.disguised("Rules") in shown and not pseudo.latin(shown, "greedy")


def fetched(server, path, language="fr"):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as link:
        link.request("GET", path, headers={"Accept-Language": language})
        return link.getresponse().read().decode()


def test_the_page_without_a_link_needs_no_script_to_be_translated(server):
    assert "La table a besoin de JavaScript" in fetched(server, "/")
    assert '<html lang="nb">' in fetched(server, "/?lang=nb")
    assert "link that <code>rulelang serve</code> printed" in fetched(server, "/", "en")


def test_each_seat_is_told_of_trouble_in_its_own_language(server, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    text = scenario("deal", "Ann Bob", "Ann.hand = money_1", rules='always "poor": current.bank is empty')
    seats = server.deal("Ann Bob", text)["seats"]
    ann, bob = server.client(seats[0]["token"], lang="fr"), server.client(seats[1]["token"], lang="nb")
    ticket = ann.offered("end")["ticket"]
    error = ann.ask("move", ticket=ticket, moves=["bank money_1"])["error"]
    assert error.startswith("Une règle a échoué (my.rules:2)") and error.endswith("n’a pas été joué.")
    assert bob.until(lambda picture: picture["trouble"])["trouble"].startswith("En regel sviktet")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "le disque est plein" in ann.ask("move", ticket=ticket, moves=["end"])["error"]
    bob.until(lambda picture: "disken er full" in picture["trouble"])


def test_a_table_that_is_reopened_keeps_its_translations(start, tmp_path):
    (tmp_path / "mine.rules").write_text('extends deal\nchange card jackpot:\n    title "Big Win"\n')
    po = 'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "Big Win"\nmsgstr "Le magot"\n'
    (tmp_path / "mine.fr.po").write_text(po)
    first = start()
    table = first.deal("Ann Bob", extras=["file:mine.rules"])
    path = f"/tables/{table['key']}/rulebook.html?lang=fr"
    book = fetched(first, path)
    first.stop()
    assert "Le magot au lieu de" in book
    assert fetched(start(), path) == book
