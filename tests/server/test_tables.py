"""Tables as they run: clocks, bots, and coming back to a game."""

import asyncio
import json
import os
import sys
import threading
from pathlib import Path

import pytest
from server.serving import Client, eventually, scenario

from interpreter.bots.learning import Lesson, learn
from interpreter.bots.learning.rounds import starting_weights
from interpreter.server import limits
from interpreter.server.workers import Processes

NO = scenario("deal", "Ann Bob", "Ann.hand = birthday", "Bob.hand = just_say_no", "Bob.bank = money_2")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A pause waits for the absent until they come, however slow the machine."""
    monkeypatch.setattr(limits, "AWAY_TIME", 600)


def phase(name):
    return lambda picture: picture["pause"] and picture["pause"]["phase"] == name


def stopped_clock(server, text=NO):
    """Ann has played, and the pause waits for Bob, who is not there yet."""
    table = server.deal("Ann Bob", text, pause=0.05)
    ann = server.client(table["seats"][0]["token"])
    ann.move("play birthday")
    ann.until(phase("away"))
    return table, ann


def test_a_pause_waits_for_whoever_is_away_and_then_passes_for_them(server):
    table, _ = stopped_clock(server)
    bob = server.client(table["seats"][1]["token"])
    bob.offered("pay money_2@bank")
    assert bob.picture["view"]["zones"]["Bob.hand"] == ["just_say_no"]
    assert "Bob: pass" in Path(table["save"]).read_text(encoding="utf-8")


def test_a_pause_goes_on_without_the_absent_and_waits_only_once_for_each_absence(server, monkeypatch):
    monkeypatch.setattr(limits, "AWAY_TIME", 0.2)

    def watched(held):
        hands = ("Ann.hand = 3 of birthday", f"Bob.hand = {held}")
        table = server.deal("Ann Bob", scenario("deal", "Ann Bob", *hands), pause=0.2)
        ann, waits = server.client(table["seats"][0]["token"]), []
        for comes_back in (False, True, False):
            start = len(ann.frames)
            ann.move("play birthday")
            ann.offered("end")
            pauses = [frame["pause"] for frame in ann.frames[start:] if frame.get("pause")]
            waits.append([pause["seconds"] for pause in pauses if pause["phase"] == "away"])
            if comes_back:
                bob = server.client(table["seats"][1]["token"])
                ann.until(lambda picture: picture["seats"][1]["here"])
                bob.socket.close()
                ann.until(lambda picture: not picture["seats"][1]["here"])
        return waits

    assert watched("just_say_no") == watched("money_1") == [[0.2], [], [0.2]]


def test_anybody_can_ask_for_more_time_and_nobody_is_told_who(server):
    table, ann = stopped_clock(server)
    assert "error" not in ann.ask("time", ticket=ann.picture["ticket"])
    bob = server.client(table["seats"][1]["token"])
    pause = bob.until(phase("extended"))["pause"]
    assert not pause["thinking"] and "Ann" not in json.dumps(pause)
    bob.move("play just_say_no")
    ann.ask("move", ticket=ann.picture["ticket"], moves=["pass"])
    ann.offered("end")
    assert ann.story[-1] == "Bob says No."


def test_more_time_runs_out(server, monkeypatch):
    monkeypatch.setattr(limits, "MORE_TIME", 0.05)
    table, ann = stopped_clock(server)
    ann.ask("time", ticket=ann.picture["ticket"])
    assert server.client(table["seats"][1]["token"]).offered("pay money_2@bank")["pause"] is None


def test_the_host_can_turn_pauses_off_in_play(server):
    table, ann = stopped_clock(server)
    assert server.host.ask("arrange", table=table["key"], pause=0)["pause"] == 0
    ann.until(lambda picture: picture["pause"] is None)
    assert server.client(table["seats"][1]["token"]).offered("play just_say_no")["pause"] is None


def test_a_bot_answers_within_a_pause(server):
    hands = ("Ann.hand = deal_breaker", "Cy.hand = just_say_no", "Cy.group[brown] = baltic, mediterranean")
    table = server.deal("Ann Bob Cy:greedy", scenario("deal", "Ann Bob Cy", *hands), pause=0.05)
    ann = server.client(table["seats"][0]["token"])
    ann.move("play deal_breaker Cy brown")
    eventually(lambda: server.match(table).pause.chosen)  # Bob's absence gives it all the time it needs.
    server.client(table["seats"][1]["token"])
    ann.offered("end")
    assert ann.story[-1] == "Cy says No."


def test_a_bot_can_stand_in_and_give_the_seat_back(server):
    table = server.deal("Ann Bob", scenario("deal", "Ann Bob", "Ann.hand = money_1"))
    ann, bob = server.sit(table)
    server.host.ask("arrange", table=table["key"], seat="Ann", bot="random")
    ticket = bob.offered("end")["ticket"]
    assert "A bot is playing" in ann.ask("move", ticket=ticket, moves=["end"])["error"]
    server.host.ask("arrange", table=table["key"], seat="Ann")
    bob.move("end")
    assert ann.offered("end")["view"]["turn"] == 3


def test_a_thinking_bot_and_a_broken_rule_hold_up_no_other_table(server, monkeypatch):
    thoughts = []

    async def for_ever(self, *arguments):
        thoughts.append(arguments)
        await asyncio.Event().wait()

    monkeypatch.setattr(Processes, "run", for_ever)
    server.deal("Cy:random Ann", game="crazy_eights")
    eventually(lambda: len(thoughts) == 2)
    endless = "rule spin:\n    after draw when turn_number > 1:\n        while yes: shuffle deck"
    broken, _ = server.sit(
        server.deal("Ann Bob", scenario("deal", "Ann Bob", "deck = baltic", rules=endless))
    )
    ann, _ = server.sit(server.deal("Ann Bob"))
    broken.socket.send(json.dumps({"type": "move", "ticket": broken.picture["ticket"], "moves": ["end"]}))
    assert ann.move("end")["view"]["turn"] == 2
    assert "my.rules:4" in broken.until(lambda picture: picture["trouble"])["trouble"]


def test_a_bot_plays_while_it_learns_and_the_table_says_so(server, monkeypatch):
    run, finished, lessons = Processes.run, threading.Event(), []

    async def slowly(self, function, *arguments):
        if function is not learn:
            lessons.append(arguments[-1])
            return await run(self, function, *arguments)
        while not finished.is_set():
            await asyncio.sleep(0.02)
        return Lesson(starting_weights(arguments[0]), ())

    monkeypatch.setattr(Processes, "run", slowly)
    (ann,) = server.sit(server.deal("Cy:learned Ann", scenario("deal", "Cy Ann", "Cy.hand = money_1")))
    assert ann.offered("end")["seats"][0]["learning"]
    finished.set()
    ann.until(lambda picture: "learning" not in picture["seats"][0])
    ann.move("end")
    eventually(lambda: isinstance(lessons[-1], Lesson))


def test_a_bot_whose_move_breaks_a_rule_makes_another(server):
    text = scenario(
        "deal", "Cy Ann", "Cy.hand = 6 of money_1", rules='always "no savings": current.bank is empty'
    )
    (ann,) = server.sit(server.deal("Cy:random Ann", text))
    assert ann.offered("end")["view"]["turn"] == 2


def test_a_worker_that_dies_is_replaced():
    async def twice():
        with pytest.raises(Exception, match="has stopped"):
            await processes.run(os._exit, 1)
        return await processes.run(abs, -2)

    processes = Processes(1)
    assert asyncio.run(twice()) == 2
    processes.close()


def test_a_new_game_can_keep_the_links(server):
    old = server.deal("Ann Bob", game="crazy_eights")
    again = server.host.ask("again", table=old["key"])
    other = server.deal("Bob Cy", game="bid", replaces=again["key"])
    assert again["seats"] == old["seats"] and again["save"] != old["save"]
    assert other["seats"][0]["token"] == old["seats"][1]["token"]
    assert [table["key"] for table in server.host.ask("tables")["tables"]] == [other["key"]]
    assert server.client(old["seats"][1]["token"]).receive()["legend"]["title"] == "Monopoly Bid"


def test_a_killed_server_resumes_with_the_old_links(command, cli):
    first = command("deal", "--port", "0")
    table = Client(first.port, first.host_token).deal("Ann Bob", NO)
    ann = Client(first.port, table["seats"][0]["token"])
    before = ann.offered("play birthday")
    assert "error" not in ann.ask("move", ticket=before["ticket"], moves=["play birthday"])
    first.kill()

    second = command("deal", "--port", "0")
    assert second.host_token == first.host_token and "1 unfinished game" in second.said
    ann, bob = (Client(second.port, seat["token"]) for seat in table["seats"])
    assert ann.ask("move", ticket=before["ticket"], moves=["play birthday"])["stale"]
    bob.move("play just_say_no")
    assert bob.story == ["Ann has a birthday, and asks everyone for 2M.", "Bob says No."]
    saved = Path(table["save"])
    assert "Bob: play just_say_no" in saved.read_text(encoding="utf-8")
    assert table["seats"][0]["token"] not in saved.read_text(encoding="utf-8")
    assert cli("test", saved)[0] == 0
    if sys.platform != "win32":
        private = [saved.with_name("host.token"), *saved.parent.glob("*.json")]
        assert [path.stat().st_mode & 0o077 for path in private] == [0, 0]


def test_a_restart_repeats_an_open_pause_whoever_holds_an_answer_and_no_finished_one(start):
    server = start()
    open_ones = [
        stopped_clock(server, NO.replace("just_say_no", card))[0] for card in ("just_say_no", "money_1")
    ]
    finished, _ = stopped_clock(server)
    server.client(finished["seats"][1]["token"]).offered("pay money_2@bank")
    server.stop()

    server = start()
    one, other = (server.client(table["seats"][0]["token"]).until(phase("away")) for table in open_ones)
    assert one | {"story": []} == other | {"story": []}
    assert server.client(finished["seats"][0]["token"]).until(bool)["pause"] is None


def test_damaged_files_cost_only_their_own_tables(start, caplog):
    server = start()
    no_plan, no_game, whole = (server.deal("Ann Bob", game="crazy_eights") for _ in range(3))
    server.stop()
    Path(no_plan["save"]).with_name(f"{no_plan['key']}.table.json").write_text("{", encoding="utf-8")
    Path(no_game["save"]).write_text("game", encoding="utf-8")

    server = start()
    assert "this table cannot be opened" in caplog.text
    with pytest.raises(Exception, match="cannot be opened"):
        server.client(no_game["seats"][0]["token"]).receive()
    assert server.client(whole["seats"][0]["token"]).until(bool)["view"]["you"] == "Ann"
