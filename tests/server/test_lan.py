"""`--lan` between two network namespaces of the test's own: one has the server, and the other a phone."""

import io
import os
import shutil
import subprocess

import pytest
from server.conftest import BROWSERS
from server.pages import expect, prompted
from server.serving import PATIENCE, Command

COMPUTER, PHONE = "192.168.77.1", "192.168.77.2"


def ip(words):
    subprocess.run(["ip", *words.split()], check=True, capture_output=True)


@pytest.fixture
def namespaces():
    """Their names. They are joined to each other, and to nothing else."""
    names = {address: f"rulelang-{os.getpid()}-{address[-1]}" for address in (COMPUTER, PHONE)}
    made = []
    try:
        try:
            for name in names.values():
                ip(f"netns add {name}")
                made.append(name)
            ip(f"-n {names[COMPUTER]} link add wlan0 type veth peer name wlan0 netns {names[PHONE]}")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip(
                "the test of --lan was skipped: it needs `ip` and the right to make network namespaces"
            )
        for address, name in names.items():
            for words in (f"address add {address}/24 dev wlan0", "link set wlan0 up", "link set lo up"):
                ip(f"-n {name} {words}")
        yield names
    finally:
        for name in made:
            ip(f"netns delete {name}")


@pytest.fixture
def phone(namespaces, tmp_path):
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
    if chromium is None:
        pytest.skip("the test of --lan was skipped: there is no Chromium or Chrome on the PATH")
    launcher = tmp_path / "chromium"
    launcher.write_text(
        f'#!/bin/sh\nexec ip netns exec {namespaces[PHONE]} "{chromium}" "$@"\n', encoding="utf-8"
    )
    launcher.chmod(0o700)
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--no-proxy-server", "--disable-background-networking", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=launcher, args=flags)
        context = browser.new_context(viewport={"width": 390, "height": 664})
        context.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        yield context
        browser.close()


def test_a_phone_joins_by_its_qr_code_and_a_link_is_copied_over_plain_http(namespaces, phone, tmp_path):
    zxingcpp, image = pytest.importorskip("zxingcpp"), pytest.importorskip("PIL.Image")
    inside = ["ip", "netns", "exec", namespaces[COMPUTER]]
    server = Command(tmp_path, "crazy_eights", "--lan", "--no-browser", prefix=inside)
    try:
        assert f"lead to {COMPUTER}" in server.said
        host = phone.new_page()
        host.goto(server.link.replace("127.0.0.1", COMPUTER))
        assert not host.evaluate("isSecureContext")
        host.get_by_label("Player of seat 2").select_option("")
        host.get_by_role("button", name="Deal the cards").click()
        row = host.locator("[data-seat=Bob]")
        row.get_by_role("button", name="Copy").click()
        row.get_by_role("button", name="QR code").click()
        code = host.get_by_role("dialog").get_by_role("img")
        expect(code).not_to_have_js_property("naturalWidth", 0)
        (scanned,) = zxingcpp.read_barcodes(image.open(io.BytesIO(host.screenshot())))
        assert scanned.text.startswith(f"http://{COMPUTER}:{server.port}/#seat=")

        page = phone.new_page()
        page.set_content("<input autofocus>")
        page.locator("input").press("ControlOrMeta+V")
        expect(page.locator("input")).to_have_value(scanned.text)
        page.goto(scanned.text)
        prompted(page, "Waiting for Ann")
        expect(page.locator(".dock .slot")).to_have_count(5)
    finally:
        server.kill()
