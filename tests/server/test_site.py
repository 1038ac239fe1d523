"""Addresses, links and the command. The adapters are made up, and nothing listens beyond loopback."""

import re
import socket
from pathlib import Path
from types import SimpleNamespace

import ifaddr
import pytest
import segno

from interpreter.server import limits, running, site
from interpreter.server.guard import Guard
from interpreter.server.phrases import PHRASES


@pytest.fixture
def adapters(monkeypatch):
    def adapters(**addresses):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in addresses.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    return adapters


@pytest.fixture
def asked_hosts(monkeypatch, tmp_path):
    """The command says where it would listen, while it really takes a port on loopback and does not serve."""
    hosts = []

    def listen(host, port):
        hosts.append(host)
        listener, own = site.listen(site.LOOPBACK, 0)
        return listener, site.site_of(host, host, own.port)

    monkeypatch.setattr(running, "listen", listen)
    monkeypatch.setattr(running.Server, "run", lambda self: self._held.close())
    monkeypatch.setenv("RULELANG_SAVES", str(tmp_path))
    return hosts


def test_the_address_of_the_home_network_comes_first(adapters):
    adapters(
        lo="127.0.0.1", docker0="172.17.0.1", eth1="169.254.3.3", tun0="10.8.0.2", eth0="10.0.0.4",
        wlan0="192.168.1.7", wlan1=("fe80::1", 0, 2),
    )  # fmt: skip
    assert site.lan_addresses() == ("192.168.1.7", "10.0.0.4", "10.8.0.2", "172.17.0.1")


def test_with_lan_a_seats_link_and_code_lead_to_that_address(adapters):
    adapters(wlan0="192.168.1.7")
    shared = site.site_of("0.0.0.0", "0.0.0.0", 8642)
    link = "http://192.168.1.7:8642/#seat=abc"
    assert shared.seat_link("abc") == link and shared.host_link("x") == "http://127.0.0.1:8642/#host=x"
    assert shared.code("abc") == segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True)
    guard = Guard(None, shared.names)
    assert guard._problem("192.168.1.7:8642", "http://192.168.1.7:8642") is None
    assert guard._problem("192.168.1.8:8642", None)


def test_on_loopback_there_is_no_code():
    own = site.site_of("::1", "::1", 80)
    assert own.code("abc") is None and own.seat_link("abc") == "http://[::1]:80/#seat=abc"


def test_the_command_listens_on_loopback_unless_told_otherwise(cli, asked_hosts, adapters):
    adapters(wlan0="192.168.1.7", eth0="10.0.0.4")
    assert "add `--lan`" in cli("serve", "crazy_eights")[1]
    out = cli("serve", "crazy_eights", "--lan")[1]
    assert "lead to 192.168.1.7" in out and "`--host` with 10.0.0.4" in out
    assert "http://10.0.0.4:" in cli("serve", "crazy_eights", "--host", "10.0.0.4")[1]
    adapters(lo="127.0.0.1")
    assert "on no network" in cli("serve", "crazy_eights", "--lan")[1]
    assert asked_hosts == ["127.0.0.1", "0.0.0.0", "10.0.0.4", "0.0.0.0"]


def test_wrong_rules_are_reported_before_anything_is_served(cli, write, asked_hosts):
    code, _, err = cli("serve", write("extends deal\nset hand_limt = 3"))
    assert code == 1 and "my.rules:2:5: error" in err and not asked_hosts


def test_a_port_that_is_taken_is_a_clear_error(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = cli("serve", "crazy_eights", "--port", taken.getsockname()[1], "--saves", tmp_path)
    assert code == 2 and "is in use" in err


def test_two_servers_cannot_share_a_folder(cli, server):
    code, _, err = cli("serve", "crazy_eights", "--port", 0, "--saves", server.folder / "saves")
    assert code == 2 and "another server" in err


@pytest.mark.parametrize("folder", ["notes", "notes/saves"])
def test_a_file_in_the_way_of_the_saves_is_named_and_kept(cli, tmp_path, folder):
    (tmp_path / "notes").write_text("mine", encoding="utf-8")
    code, _, err = cli("serve", "crazy_eights", "--port", 0, "--saves", tmp_path / folder)
    assert code == 2 and f"`--saves` needs a folder, and `{tmp_path / 'notes'}` is a file" in err
    assert (tmp_path / "notes").read_text(encoding="utf-8") == "mine"


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "serving.md").read_text(encoding="utf-8")
    stated = re.findall(r"\d[\d,]*\d|\d", page[page.index("| limit |") :])
    for name in set(filter(str.isupper, vars(limits))) - {"LONGEST_PAUSE", "MORE_TIME", "AWAY_TIME"}:
        assert f"{getattr(limits, name):,}" in stated, name
    assert f"up to {limits.AWAY_TIME} seconds" in page


def test_each_phrase_is_used_and_the_table_has_no_sentence_of_its_own():
    folder = Path(site.__file__).parent
    scripts = [*folder.glob("static/table/*.js"), folder / "static" / "socket.js"]
    page = re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*", "", "".join(p.read_text("utf-8") for p in scripts), flags=re.S)
    server = "".join(path.read_text("utf-8") for path in folder.glob("*.py") if path.stem != "phrases")
    landing = re.findall(r"\{(\w+)\}", (folder / "static" / "index.html").read_text("utf-8"))
    assert not [key for key in PHRASES if f'"{key}"' not in page + server and key not in landing]
    assert set(re.findall(r'\b(?:say|phrase)\("(\w+)"', page + server)) <= PHRASES.keys()
    assert set(re.findall(r'["`]([A-Z][a-z][^"`]*)["`]', page)) == {"Enter", "Escape"}
