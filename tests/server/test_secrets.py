"""What a seat is sent must not depend on anything that it may not know."""

import json
import random
import re
import time
from pathlib import Path

import pytest
from server.serving import scenario


def comparable(client):
    """The pictures since all sat down, and the replies."""
    pictures = [frame for frame in client.frames if frame["type"] == "picture"]
    seated = next(at for at, each in enumerate(pictures) if all(s["here"] or s["bot"] for s in each["seats"]))
    replies = [frame for frame in client.frames if frame["type"] == "reply"]
    return [
        each | {"story": each["story"] if at else []} for at, each in enumerate(pictures[seated:])
    ], replies


def test_no_frame_to_a_seat_holds_a_secret_of_another(server):
    table = server.deal("Ann Bob Cy", game="deal", settings={"sets_to_win": "5"})
    clients = dict(zip(("Ann", "Bob", "Cy"), server.sit(table), strict=True))
    match, rng, known = server.match(table), random.Random(1), set()

    def note_what_ann_sees():
        known.update(card for cards in match.game.view("Ann")["zones"].values() for card in cards)

    note_what_ann_sees()
    for _ in range(40):
        player = match.game.to_act[0]
        clients[player].move(rng.choice(match.game.legal_moves(player)))
        note_what_ann_sees()
    ann = clients["Ann"]
    ann.until(lambda picture: picture["ticket"] == match.ticket("Ann"))

    hello, *frames = ann.frames
    unseen = {card["name"]: card["title"] for card in hello["legend"]["cards"] if card["name"] not in known}
    sent = json.dumps(frames, ensure_ascii=False)
    assert unseen and len(frames) > 20
    assert not [name for name in unseen if re.search(rf"\b{name}\b", sent)]
    # A title such as "2M" also stands for an amount, and "House" could be part of another.
    assert not [title for title in unseen.values() if " " in title and title in sent]
    assert not any(
        card for each in frames if "view" in each for card in each["view"]["zones"].get("Bob.hand", ())
    )

    seed = re.search(r"\n +seed (\d+)", Path(table["save"]).read_text(encoding="utf-8"))[1]
    everything = json.dumps(ann.frames)
    assert seed not in everything + json.dumps(server.host.frames)
    assert not any(
        token in everything for token in (server.host_token, *(s["token"] for s in table["seats"]))
    )


def test_a_held_answer_changes_nothing_that_the_others_are_sent(server):
    def watched(bob, cy):
        hands = ("Ann.hand = birthday", f"Bob.hand = {bob}", f"Cy.hand = {cy}", "Cy.bank = money_2")
        ann, *_ = server.sit(server.deal("Ann Bob Cy", scenario("deal", "Ann Bob Cy", *hands), pause=0.25))
        began = time.monotonic()
        ann.move("play birthday")
        ann.until(lambda picture: picture["view"]["question"].get("verbs") == ["pay"])
        assert time.monotonic() - began >= 0.5  # A pause for each of the two charges.
        return comparable(ann)

    nobody = watched("money_1", "money_1")
    targets = [each["pause"] and each["view"]["stack"][-1]["fields"]["target"] for each in nobody[0]]
    assert targets == [None, "Bob", "Cy", None]
    assert watched("just_say_no", "money_1") == nobody
    assert watched("money_1", "just_say_no") == nobody


def test_a_secret_pass_sends_nothing_even_with_pauses_off(server):
    hands = ("Ann.hand = draw_2", "Bob.hand = nope", "Cy.hand = nope")
    ann, bob, cy = server.sit(server.deal("Ann Bob Cy", scenario("bid", "Ann Bob Cy", *hands)))
    before = ann.move("play draw_2")
    assert before["pause"] is None and before["view"]["question"] == {"kind": "answers", "waiting": []}
    count = len(comparable(ann)[0])
    bob.move("pass")
    cy.move("pass")
    ann.offered("end")
    assert len(comparable(ann)[0]) == count + 1


def test_a_sealed_bid_shows_neither_its_size_nor_its_number_of_cards(server):
    def watched(*bid):
        hands = ("Ann.hand = money_1", "Bob.hand = money_1, money_2, money_5")
        ann, bob = server.sit(server.deal("Ann Bob", scenario("bid", "Ann Bob", *hands)))
        ticket = ann.move("end")["ticket"]
        for move in (*bid, "done"):
            bob.move(move)
        ann.until(lambda picture: picture["view"]["question"]["waiting"] == ["Ann"])
        assert ann.picture["ticket"] == ticket  # Her half-made bid is still good.
        return comparable(ann)

    assert watched() == watched("bid money_5") == watched("bid money_1", "bid money_2")


PEEK = """
move peek(card from me.hand) "Swap a card for the top one.":
    put card in discard
    put top(deck) in me.hand

change step play_cards:
    ask current to peek until end
"""


@pytest.mark.parametrize("request_type", ["draft", "move"])
def test_trying_picks_tells_nothing_of_the_deck(server, request_type):
    def reply(top):
        text = scenario("deal", "Ann Bob", "Ann.hand = money_1", f"deck starts with {top}", rules=PEEK)
        table = server.deal("Ann Bob", text)
        ann, _ = server.sit(table)
        found = ann.ask(request_type, ticket=ann.picture["ticket"], moves=["peek money_1", "peek baltic"])
        assert server.match(table).game.zones()["Ann.hand"] == ["money_1"]
        return found

    assert reply("baltic") == reply("boardwalk")
