import asyncio
import os
import random
import re
import secrets
import shutil
import threading

import pytest
from server.serving import PATIENCE, Command, Running, scenario

from interpreter.server.director import Director

# The headless shell is Chromium without its window, which costs more than many a test.
BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """Deals and bots are the same in every run. Tokens are made in another way, and stay random."""
    monkeypatch.setattr(secrets, "randbits", random.Random(7).getrandbits)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    running = Running(tmp_path_factory.mktemp("served"))
    yield running
    running.stop()


@pytest.fixture
def server(shared_server):
    """One server for most tests, since its worker processes are slow to start. Each test leaves it empty."""
    yield shared_server
    shared_server.clear()


@pytest.fixture
def start(tmp_path):
    """Start servers of the test's own, all on one folder."""
    started = []

    def start(*arguments, **options):
        started.append(Running(tmp_path, *arguments, **options))
        return started[-1]

    yield start
    for running in started:
        running.stop()


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("the browser tests were skipped: there is no Chromium or Chrome on the PATH")
    sync_api = pytest.importorskip("playwright.sync_api")
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    sync_api.expect.set_options(timeout=PATIENCE * 1000)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags, chromium_sandbox=not root)


@pytest.fixture
def time_up(monkeypatch):
    """A pause lasts until the test says, so a slow machine cannot cost a page its answer."""
    ticks = threading.Semaphore(0)

    async def run_clock(self, pause):
        while not ticks.acquire(blocking=False):
            await asyncio.sleep(0.02)

    monkeypatch.setattr(Director, "_run_clock", run_clock)
    return ticks.release


@pytest.fixture
def visit(browser):
    """Open a link on a phone or a laptop. A script error or a breach of the page's policy fails the test."""
    contexts, complaints = [], []

    def note(message):
        if message.type == "error" and not re.search("WebSocket connection|net::ERR_", message.text):
            complaints.append(message.text)

    def visit(link, phone=True, script="", **options):
        size = {"width": 390, "height": 664} if phone else {"width": 1366, "height": 730}
        options = {"viewport": size, "has_touch": phone, "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(**options))
        contexts[-1].add_init_script(script)
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", note)
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.goto(link)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not complaints


@pytest.fixture
def sit(server, visit):
    """Ann's page, and a plain client for each of the others."""

    def sit(game, players, *lines, rules="", pause=0, **options):
        table = server.deal(players, scenario(game, players, *lines, rules=rules), pause=pause)
        others = [server.client(seat["token"]) for seat in table["seats"][1:]]
        page = visit(table["seats"][0]["link"], **options)
        page.match = lambda: server.match(table)
        page.locator(".prompt").wait_for()
        return page, *others

    return sit


@pytest.fixture
def command(tmp_path):
    started = []

    def command(*words):
        started.append(Command(tmp_path, *words))
        return started[-1]

    yield command
    for each in started:
        each.kill()
