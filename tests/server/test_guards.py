"""Nobody gets in. Every request here goes to the test's own server, on loopback."""

import http.client
import json
import socket

import pytest
from server.serving import PATIENCE, scenario
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from interpreter.server import limits
from interpreter.server.guard import Allowance


def get(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def closing(client):
    """The code with which the server ends a connection."""
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            client.receive()
    return closed.value.rcvd.code


def test_the_page_needs_no_token_and_holds_none(server):
    page = get(server, "/")
    assert page.status == 200 and "rulelang serve" in page.text and server.host_token not in page.text
    policy = page.getheader("content-security-policy")
    assert "default-src 'none'" in policy and "unsafe" not in policy and "frame-ancestors 'none'" in policy
    assert get(server, "/static/main.js").getheader("content-type").startswith("text/javascript")


@pytest.mark.parametrize(
    "path",
    ["/static/../app.py", "/static/%2e%2e/app.py", "/static/", "/saves/host.token", "/tables/0/cards.css"],
)
def test_no_other_file_is_served(server, path):
    assert get(server, path).status == 404


@pytest.mark.parametrize(
    "host", ["evil.example", "127.0.0.1.evil.example", "localhost@evil.example", "a; b", ""]
)
def test_a_foreign_host_is_refused(server, host):
    assert get(server, "/", Host=host).status == 403
    assert get(server, "/", Host=f"LocalHost:{server.port}").status == 200


def test_a_foreign_host_cannot_open_a_socket(server):
    # Only the header differs: the connection is made beforehand, to our own server.
    with (
        socket.create_connection(("127.0.0.1", server.port)) as own,
        pytest.raises(InvalidStatus, match="403"),
    ):
        connect("ws://evil.example/socket", sock=own, origin="http://evil.example", proxy=None).__enter__()


@pytest.mark.parametrize(
    "origin", ["http://evil.example", "null", "http://127.0.0.1:1", "{url}.evil.example"]
)
def test_a_foreign_origin_is_refused_even_with_the_token(server, origin):
    origin = origin.format(url=server.url)
    with pytest.raises(InvalidStatus, match="403"):
        server.client(server.host_token, origin=origin)
    assert get(server, "/", Origin=origin).status == 403
    assert server.client(server.host_token, origin=server.url).receive()["type"] == "host"


@pytest.mark.parametrize("token", ["", "guess", "é" * 22, 7, ["a"]])
def test_a_wrong_token_is_sent_nothing(server, token):
    client = server.client(token)
    assert closing(client) == 4000 and client.frames == []


def test_a_connection_without_a_token_is_dropped(server, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_TO_SHOW_TOKEN", 0.05)
    assert closing(server.client(None)) == 1013


def test_tokens_are_long_and_all_different(server):
    tokens = [
        seat["token"] for _ in range(2) for seat in server.deal("Ann Bob", game="crazy_eights")["seats"]
    ]
    assert len({server.host_token, *tokens}) == 5 and min(map(len, tokens)) >= 22


def test_a_seat_has_none_of_the_hosts_powers(server):
    table = server.deal("Ann Bob", game="crazy_eights")
    ann, _ = server.sit(table)
    for request in ("tables", "deal", "again", "close", "arrange", "codes", "files", "read", "check", "fuzz"):
        assert "may ask for" in ann.ask(request, table=table["key"])["error"]


def test_a_seat_cannot_make_another_seats_move(server):
    table = server.deal("Ann Bob", scenario("deal", "Ann Bob", "Ann.hand = money_5"))
    ann, bob = server.sit(table)
    for ticket in (ann.picture["ticket"], bob.picture["ticket"]):
        assert bob.ask("move", ticket=ticket, moves=["bank money_5"], player="Ann", seat="Ann")["error"]
    assert server.match(table).game.zones()["Ann.hand"] == ["money_5"]


@pytest.mark.parametrize("name", ["<img src=x>", "<b>Ann</b>", "Ann Lee", "Ann\n", "", "A" * 21, "ann"])
def test_a_name_is_one_word(server, name):
    seats = [{"name": name}, {"name": "Ann"}]
    assert server.host.ask("deal", game="crazy_eights", seats=seats)["error"]
    assert not server.server.room.entries


@pytest.mark.parametrize("bot", ["os:getcwd", "search=99999999", "Greedy ", 1])
def test_only_a_shipped_bot_can_be_named(server, bot):
    seats = [{"name": "Ann"}, {"name": "Bob", "bot": bot}]
    assert "bot" in server.host.ask("deal", game="crazy_eights", seats=seats)["error"]
    table = server.deal("Ann Bob", game="crazy_eights")
    assert "bot" in server.host.ask("arrange", table=table["key"], seat="Bob", bot=bot)["error"]


@pytest.mark.parametrize("text", ["{", "[]", "[" * 9000, '{"type": "\\ud800"}', b"\x00"])
def test_what_is_not_a_message_ends_only_that_connection(server, text):
    ann, bob = server.sit(server.deal("Ann Bob", game="crazy_eights"))
    ann.socket.send(text)
    assert closing(ann) == 1003
    bob.until(lambda picture: not picture["seats"][0]["here"])


@pytest.mark.parametrize("fields", [{}, {"ticket": 1}, {"moves": "draw"}, {"moves": [None]}, {"moves": []}])
def test_a_malformed_move_is_refused_in_words(server, fields):
    ann, _ = server.sit(server.deal("Ann Bob", game="crazy_eights"))
    reply = ann.ask("move", **{"ticket": ann.picture["ticket"]} | fields)
    assert "must be" in reply["error"] or "not one of your moves" in reply["error"]


def test_a_message_has_a_size_limit(server):
    ann, _ = server.sit(server.deal("Ann Bob", game="crazy_eights"))
    ann.socket.send(json.dumps({"type": "x" * limits.SEAT_MESSAGE_BYTES}))
    assert closing(ann) == 1009
    assert "may ask for" in server.host.ask("x" * limits.SEAT_MESSAGE_BYTES)["error"]
    with pytest.raises(ConnectionClosed):
        server.host.ask("x" * limits.HOST_MESSAGE_BYTES)


def test_messages_have_a_rate_limit(server, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_PER_SECOND", 0)
    replies = []
    with pytest.raises(ConnectionClosed, match="Too many messages"):
        for _ in range(limits.MESSAGE_BURST):
            replies.append(server.host.ask("tables"))
    assert len(replies) == limits.MESSAGE_BURST - 1  # The token was the first message.


def test_the_allowance_comes_back_with_time():
    now = 0
    allowance = Allowance(lambda: now)
    assert all(allowance.spend() for _ in range(limits.MESSAGE_BURST))
    now = 1
    assert sum(allowance.spend() for _ in range(50)) == limits.MESSAGES_PER_SECOND


def test_tables_and_pages_have_limits(server, monkeypatch):
    monkeypatch.setattr(limits, "TABLES", 1)
    table = server.deal("Ann Bob", game="crazy_eights")
    assert (
        "limit" in server.host.ask("deal", game="crazy_eights", seats=[{"name": "A"}, {"name": "B"}])["error"]
    )
    token = table["seats"][0]["token"]
    for _ in range(limits.CONNECTIONS_PER_TOKEN):
        server.client(token).until(bool)
    assert closing(server.client(token)) == 1013


def test_a_closed_tables_links_stop_working(server):
    table = server.deal("Ann Bob", game="crazy_eights")
    ann, _ = server.sit(table)
    rulebook = f"/tables/{table['key']}/rulebook.html"
    assert "Crazy Eights" in get(server, rulebook).text
    server.host.ask("close", table=table["key"])
    assert closing(ann) == 1012 and closing(server.client(table["seats"][0]["token"])) == 4000
    assert get(server, rulebook).status == 404
