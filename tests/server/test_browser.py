"""Whole games and the host's pages, in Chromium. Each is skipped, with the reason, where there is none."""

import re

from server.pages import answer, expect, fits, press, prompted, skip_tap_guard, tap, told
from server.serving import scenario

from interpreter.server.host import HostSession
from interpreter.server.site import Site


def test_deal_with_a_chain_of_nos_a_reload_and_a_restart(start, visit, time_up):
    text = scenario(
        "deal", "Ann Bob Cy", "set sets_to_win = 2",
        "deck = 5 of money_2, 3 of money_3, 3 of money_4",
        "Ann.hand = birthday, just_say_no, deal_breaker, wild_brown_light_blue",
        "Ann.group[brown] = baltic",
        "Bob.hand = just_say_no",
        "Bob.bank = 2 of money_1, money_5",
        "Bob.group[dark_blue] = park_place, boardwalk",
        "Cy.hand = money_1",
        "Cy.bank = money_10",
    )  # fmt: skip
    server = start()
    seats = server.deal("Ann Bob Cy:greedy", text, pause=3)["seats"]
    ann, bob = visit(seats[0]["link"]), visit(seats[1]["link"], phone=False)

    tap(ann, "birthday")
    press(ann, "Play")
    prompted(ann, "Any answers?")
    answer(bob, "Play Just Say No", time_up)
    answer(ann, "Play Just Say No", time_up)
    layers = [
        re.compile(words) for words in ("Ann: Just Say No", "Bob: Just Say No", "Ann: It's My Birthday")
    ]
    expect(bob.locator(".layer")).to_have_text(layers)
    time_up()

    tap(bob, "money_1")
    expect(bob.locator(".total")).to_have_text("1M of 2M")
    expect(bob.get_by_role("button", name="Confirm")).to_be_disabled()
    tap(bob, "money_5")
    expect(bob.locator(".total")).to_have_text("6M of 2M")
    bob.locator(".dock .chosen[data-card=money_5]").click()
    expect(bob.locator(".total")).to_have_text("1M of 2M")
    tap(bob, "money_1")
    press(bob, "Confirm")
    prompted(ann, "Any answers?")
    time_up()
    told(ann, "Cy pays Ann with 10M.")

    ann.reload()
    told(ann, "Bob says No.")
    expect(ann.locator("[data-zone='Ann.bank']")).to_contain_text("12M")
    tap(ann, "wild_brown_light_blue")
    expect(ann.locator(".pile.lit")).to_have_count(2)
    ann.locator(".lit[data-zone='Ann.group[brown]']").tap()
    press(ann, "Confirm")
    told(bob, "in the brown group")

    server.stop()
    expect(ann.get_by_role("alert")).to_contain_text("Trying again")
    start(port=server.port)
    for page in (ann, bob):
        expect(page.get_by_role("alert")).to_have_count(0)

    ann.get_by_role("button", name="End").dblclick()
    bob.locator(".dock .lit[data-card=money_2]").first.focus()
    bob.keyboard.press("Enter")
    expect(bob.get_by_role("button", name="Bank", exact=True)).to_be_focused()
    bob.keyboard.press("Enter")
    told(ann, "Bob banks 2M.")
    press(bob, "End")

    tap(ann, "deal_breaker")
    expect(ann.locator(".seat.lit h2")).to_have_text(["Bob"])
    ann.locator(".seat.lit").tap()
    ann.locator(".lit[data-zone='Bob.group[dark_blue]']").tap()
    press(ann, "Confirm")
    prompted(bob, "Any answers?")
    time_up()
    prompted(ann, "You win!")
    prompted(bob, "Ann wins!")
    assert fits(ann)

    ann.get_by_role("button", name="Story").click()
    expect(ann.get_by_role("dialog").get_by_text("Bob says No.", exact=True)).to_have_count(1)
    bob.get_by_role("button", name="Rules").click()
    expect(bob.frame_locator("iframe").locator("body")).to_contain_text("2 complete sets")


def test_bid_with_a_trade_a_nope_and_a_sealed_tie(server, visit, time_up):
    text = scenario(
        "bid", "Ann Bob Cy", "set sets_to_win = 1",
        "properties starts with boardwalk",
        "Ann.hand = money_1, money_3, money_5, steal",
        "Ann.group[red] = kentucky",
        "Bob.hand = money_4, money_2, nope",
        "Bob.group[dark_blue] = park_place",
    )  # fmt: skip
    seats = server.deal("Ann Bob Cy:random", text, pause=3)["seats"]
    ann, bob = visit(seats[0]["link"]), visit(seats[1]["link"], phone=False)

    tap(ann, "steal")
    press(ann, "Bob")
    tap(ann, "park_place")
    press(ann, "Confirm")
    answer(bob, "Play Nope", time_up)
    expect(ann.locator(".layer")).to_have_count(2)
    time_up()
    told(ann, "Steal is cancelled")

    press(bob, "Trade", "Ann")
    tap(bob, "park_place")
    press(bob, "Done")
    tap(bob, "kentucky")
    expect(bob.locator(".total")).to_have_text(["Give Park Place", "Take Kentucky Avenue"])
    prompted(ann, "Waiting for Bob")
    press(bob, "Done")
    expect(ann.locator(".layer")).to_contain_text("Park Place")
    expect(ann.locator(".settling, .shield")).to_have_count(0)  # The tap guard also ends by itself.
    press(ann, "Accept", "End")

    tap(ann, "money_1", "money_3")
    expect(ann.locator(".total")).to_have_text("2 cards · 4M")
    tap(bob, "money_4")
    press(bob, "Done")
    expect(bob.locator(".prompt")).to_contain_text("Your sealed pick: 4M.")
    expect(ann.locator(".total")).to_have_text("2 cards · 4M")
    expect(ann.locator(".talk")).not_to_contain_text("Bob bids")
    press(ann, "Done")
    for page in (ann, bob):
        expect(page.locator(".revealed")).to_contain_text(
            "Ann bids 4M. Bob bids 4M. Cy bids 0M. Ann and Bob are tied."
        )

    for page, card in ((ann, "money_5"), (bob, "money_2")):
        tap(page, card)
        press(page, "Done")
    prompted(bob, "Ann wins!")
    assert fits(ann)


def play_to_the_end(page):
    """Always the first thing on offer."""
    first = page.locator(
        ".prompt.ended, .asked .actions .primary:enabled, .asked .choices button, .asked + .row .lit"
    ).first
    while "ended" not in first.get_attribute("class"):
        before = page.locator(".dock").inner_html()
        if not page.locator(".ended").count():
            skip_tap_guard(page)
            first.click()
            page.wait_for_function("(old) => document.querySelector('.dock').innerHTML !== old", arg=before)


def test_hearts_from_the_lobby(server, visit):
    page = visit(server.server.host_link)
    page.get_by_text("Hearts", exact=True).click()
    expect(page.locator(".chair")).to_have_count(4)
    for seat in (2, 3, 4):
        page.get_by_label(f"Player of seat {seat}").select_option("random")
    page.get_by_label("Pace of the bots").select_option("0")
    page.get_by_role("heading", name="Settings").click()
    page.get_by_label("Cards passed").fill("2")
    page.get_by_role("button", name="Deal the cards").click()
    expect(page.locator(".dock .slot")).to_have_count(13)
    assert fits(page) and server.host_token not in page.url

    play_to_the_end(page)
    expect(page.locator(".prompt h2")).to_contain_text("win")
    page.get_by_role("button", name="Story").click()
    expect(page.get_by_role("dialog").get_by_text(re.compile("^Ann passes"))).to_have_count(2)
    expect(page.get_by_role("dialog").get_by_text(re.compile("^Ann plays"))).to_have_count(13)
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Lobby").click()
    page.get_by_role("button", name="Deal again").click()
    prompted(page, "Pass 2 cards to the left")


def test_crazy_eights_with_markup_in_its_texts(server, visit):
    markup = "<img src=x onerror=alert(1)>"
    rules = f'change card eight_of_clubs:\n    title "{markup}"\n    text "</div><script>alert(2)</script>"'
    given = (
        "pile = two_of_hearts",
        "Ann.hand = eight_of_clubs, ace_of_spades",
        "Bob.hand = 1 of king_of_hearts",
    )
    text = scenario("crazy_eights", "Ann Bob", *given, "deck = three_of_clubs", rules=rules)
    page = visit(server.deal("Ann Bob:random", text)["seats"][0]["link"])
    tap(page, "eight_of_clubs")
    expect(page.locator(".total")).to_have_text(markup)
    press(page, "Confirm", "Spades")
    told(page, f"Ann plays {markup}.")
    tap(page, "ace_of_spades")
    expect(page.locator("img, body script")).to_have_count(0)
    press(page, "Confirm")
    prompted(page, "You win!")


def test_the_lobby_shows_a_clash_a_bad_name_and_each_persons_link(server, visit):
    for number in (5, 9):
        (server.folder / f"keep{number}.rules").write_text(
            f"extends deal\nset hand_limit = {number}", encoding="utf-8"
        )
    page = visit(server.server.host_link, phone=False)
    deal = page.get_by_role("button", name="Deal the cards")
    page.get_by_role("heading", name="House rules").click()
    page.get_by_label("keep5.rules").check()
    page.get_by_label("keep9.rules").check()
    expect(page.locator(".clash")).to_contain_text("hand_limit")
    expect(deal).to_be_disabled()
    page.get_by_label("keep5.rules").uncheck()

    page.get_by_label("Player of seat 2").select_option("")
    page.get_by_label("Name of seat 2").fill("<img src=x>")
    deal.click()
    expect(page.locator(".problem")).to_contain_text("<img src=x> is not")
    expect(page.locator("img")).to_have_count(0)
    page.get_by_label("Name of seat 2").fill("Zoë")
    deal.click()
    expect(page.locator(".advice")).to_contain_text("--lan")
    expect(page.get_by_role("button", name="QR code")).to_have_count(0)

    page.goto(page.get_by_label("Link for Zoë").input_value())
    prompted(page, "Waiting for Ann")
    expect(page.get_by_role("button", name="Workshop")).to_have_count(0)


def test_with_a_shared_address_the_lobby_shows_a_qr_code(server, visit, monkeypatch):
    """Only the links are made up. The page is still reached on loopback, and none of them is followed."""
    begin, shared = HostSession.__init__, Site(server.port, shared=("192.168.1.7",))
    monkeypatch.setattr(HostSession, "__init__", lambda *arguments: begin(*arguments[:-1], shared))
    token = server.deal("Ann Bob", game="crazy_eights")["seats"][1]["token"]
    page = visit(server.server.host_link)
    page.locator("[data-seat=Bob]").get_by_role("button", name="QR code").click()
    code = page.get_by_role("dialog").get_by_role("img")
    expect(code).to_have_attribute("src", shared.code(token))
    expect(code).not_to_have_js_property("naturalWidth", 0)


def test_without_a_token_the_page_gives_no_powers(server, visit):
    page = visit(f"{server.url}/")
    expect(page.locator("main")).to_contain_text("To host")
    page.goto(f"{server.url}/#host=guess")
    expect(page.locator("main")).to_contain_text("Not the host's link")
    expect(page.get_by_role("button")).to_have_count(0)


def test_the_workshop_checks_fuzzes_deals_and_downloads(server, visit):
    page = visit(server.server.host_link, phone=False)
    page.get_by_role("button", name="Workshop").click()
    expect(page.locator(".clean")).to_be_visible()
    editor = page.locator("textarea")
    editor.fill("extends crazy_eights\nset starting_hnad = 2\n")
    expect(page.locator(".workshop .problem")).to_contain_text("Did you mean starting_hand?")
    expect(page.locator(".line.error")).to_have_text("set starting_hnad = 2")

    editor.fill('extends crazy_eights\nset starting_hand = 2\nalways "nobody plays": discard is empty\n')
    page.get_by_role("button", name="Try it").click()
    expect(page.locator(".dock .slot")).to_have_count(2)
    expect(editor).to_be_visible()

    page.get_by_role("tab", name="Try").click()
    page.get_by_label("Time to fuzz for").select_option("3")
    page.get_by_role("button", name="Fuzz").click()
    page.get_by_role("button", name="Add this scenario").click()
    expect(page.locator(".scenario")).to_contain_text("fails")
    ticket = page.locator(".screen").get_attribute("data-ticket")
    page.get_by_role("button", name="Start here").click()
    expect(page.locator(".screen")).not_to_have_attribute("data-ticket", ticket)
    expect(page.locator(".dock")).to_be_visible()

    text = editor.input_value()
    page.reload()
    expect(editor).to_have_value(text)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "my.rules"
    assert download.value.path().read_text(encoding="utf-8") == text
