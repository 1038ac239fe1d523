"""What a player does and sees in a page. Importing it skips a module where there is no Playwright."""

import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def skip_tap_guard(page):
    """The page ignores a tap for half a second after another, and after its buttons change."""
    page.evaluate(
        """() => {
            document.querySelector(".shield")?.remove();
            document.querySelector(".settling")?.classList.remove("settling");
        }"""
    )


def press(page, *labels):
    for label in labels:
        skip_tap_guard(page)
        page.locator(".dock").get_by_role("button", name=re.compile(f"^{label}")).and_(
            page.locator(".action")
        ).click()


def tap(page, *cards):
    for card in cards:
        skip_tap_guard(page)
        page.locator(f".dock .lit[data-card={card}]").first.click()


def prompted(page, title):
    expect(page.locator(".prompt h2")).to_have_text(title)


def told(page, sentence):
    expect(page.locator(".talk")).to_contain_text(sentence)


def answer(page, label, time_up):
    press(page, label)
    expect(page.locator(".prompt")).to_contain_text("Your answer goes in")
    time_up()


def fits(page):
    return page.evaluate(
        "[...document.querySelectorAll('html, .layout, .dock')].every((e) => e.scrollWidth <= innerWidth)"
    )
