"""The pages as Chromium lays them out and prints them."""

import re
import shutil

import pytest
from PIL import Image

from interpreter import load
from interpreter.looks import looks
from interpreter.rulebook import card_css, card_html, cards_html, read_pictures, rulebook_html
from rulelang.source import Source

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

PIXELS_PER_MM = 96 / 25.4
SPILLING = """() => [...document.querySelectorAll(
        ".card-head, .card-body, .card-title, .card-text, .card-emblem")]
    .filter(box => box.scrollWidth > box.clientWidth + 1
        || box.matches(".card-head, .card-body") && box.scrollHeight > box.clientHeight + 1)
    .map(box => box.className + ": " + box.textContent.trim().slice(0, 40))"""
PLACES = """() => [...document.querySelectorAll(".sheet")].map(sheet =>
    [...sheet.querySelectorAll(".card, .back")].map(card => {
        const box = card.getBoundingClientRect();
        return [box.top - sheet.getBoundingClientRect().top, box.left, box.right, card.textContent];
    }))"""


@pytest.fixture(scope="module")
def page():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page()
        browser.close()


@pytest.fixture(scope="module")
def wordy():
    """A variant with cards of every length, beside ladders and without."""
    lines = ["extends deal"]
    for n, words in enumerate(["Every opponent pays you. ", "WOW MMM ", "Überlänge", "Каждый платит вам. "]):
        for times in (1, 4, 12, 90):
            for kind in ("action", "wild"):
                colours = "red, railroad, green" if kind == "wild" else "nothing"
                lines += [f"card {kind}_{n}_{times} is {kind}:", f'    title "{words * min(times, 20)}"']
                lines += [f'    text "{words * times}"', f"    colours {colours}", f"    value {times**4}"]
    return load(Source("wordy.rules", "\n".join(lines)))


def test_texts_of_any_length_stay_on_their_cards(page, wordy):
    page.set_content(cards_html(wordy, changed=True))
    assert page.locator(".card").count() == 32
    assert page.evaluate(SPILLING) == []


@pytest.mark.parametrize("width", [48, 120])
def test_a_card_scales_under_a_strict_policy(page, width):
    shown = looks(load("deal"))
    css = card_css(shown) + f"body {{ --card-width: {width}px; }}"
    policy = (
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-a'">"""
    )
    cards = "".join(card_html(shown, name) for name in shown.faces)
    page.goto("about:blank")
    page.set_content(f'<!DOCTYPE html>{policy}<style nonce="a">{css}</style>{cards}')
    head = page.locator(".card-head").first
    assert head.evaluate("box => getComputedStyle(box).backgroundColor") == "rgb(138, 90, 60)"
    assert page.locator(".card").first.bounding_box()["width"] == width
    assert page.locator(".card-text").first.is_visible() == (width >= 120)
    assert page.evaluate(SPILLING) == []
    page.goto("about:blank")


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_each_sheet_prints_on_one_page_with_cards_of_63_by_88(page, paper, points):
    rules = load(Source("my.rules", 'extends deal\nchange card pass_go: title "Go"'))
    page.set_content(cards_html(rules, paper, changed=True))
    box = page.locator(".card").last.bounding_box()
    assert (box["width"] / PIXELS_PER_MM, box["height"] / PIXELS_PER_MM) == pytest.approx((63, 88), abs=0.02)
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", page.pdf(prefer_css_page_size=True))
    assert [(round(float(width)), round(float(height))) for width, height in sizes] == [points] * 2


def test_the_rulebook_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.set_content(rulebook_html(load("deal")))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_pictures_leave_every_text_on_its_card(page, wordy, tmp_path):
    for kind in ("action", "property"):
        Image.new("RGB", (20, 30), "red").save(tmp_path / f"{kind}.png")
    page.set_content(cards_html(wordy, pictures=read_pictures(wordy, tmp_path)))
    heights = page.locator(".card-picture").evaluate_all("boxes => boxes.map(box => box.clientHeight)")
    assert len(heights) > 90 and min(heights) > 9 * PIXELS_PER_MM
    assert page.evaluate(SPILLING) == []


@pytest.mark.parametrize(("paper", "width"), [("a4", 794), ("letter", 816)])
def test_each_back_lies_behind_its_card_when_the_sheet_is_turned_over(page, paper, width):
    rules = load(
        Source("my.rules", "extends deal\nchange card note: copies 24\nchange card house: copies 10")
    )
    page.set_viewport_size({"width": width, "height": 640})
    page.set_content(cards_html(rules, paper, changed=True, backs=True))
    assert len(re.findall(rb"/MediaBox", page.pdf(prefer_css_page_size=True))) == 4
    page.emulate_media(media="print")
    sheets = page.evaluate(PLACES)
    page.emulate_media(media="null")
    assert sum(map(len, sheets[::2])) == 11
    for fronts, backs in zip(sheets[::2], sheets[1::2], strict=True):
        turned = sorted((top, width - right, words) for top, _, right, words in backs)
        for (top, left, _, words), back in zip(fronts, turned, strict=True):
            assert (top, left) == pytest.approx(back[:2], abs=0.1)
            assert ("reserve" if "Note" in words else "deck") in back[2].lower()
