"""The workshop and the lobby, in Chromium."""

import json
import re

import pytest
from server.serving import eventually, scenario

expect = pytest.importorskip("playwright.sync_api").expect

EIGHTS = "extends crazy_eights\n"


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name).first.click()


def workshop(page, text=None):
    press(page, "Workshop")
    editor = page.locator(".editor textarea")
    expect(editor).to_be_editable()
    if text is not None:
        editor.fill(text)
        saved(page)
    return editor


def saved(page):
    expect(page.locator(".draft-name small")).to_have_text("saved")


def clean(page):
    expect(page.locator(".clean")).to_be_visible()


def drafts(server):
    return {draft.name: draft.text for draft in server.server.room.store.drafts.all()}


def test_on_a_phone_a_card_is_made_tried_kept_and_printed(server, visit):
    page = visit(server.server.host_link)
    page.set_viewport_size({"width": 390, "height": 664})
    editor = workshop(page)
    press(page, "New card", "Everyone pays you")
    page.get_by_role("dialog").get_by_label("Name").fill('Rent "Day" <b>')
    page.get_by_role("dialog").get_by_label("What each opponent pays").fill("1")
    press(page, "Add to my rules")
    expect(page.locator(".preview .card")).to_contain_text(['Rent "Day" <b>'])
    expect(page.locator(".preview .card")).to_contain_text("pays you 1M")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    press(page, "Try this card")
    page.locator(".dock .lit[data-card=rent_day_b]").click()
    page.locator(".dock .action", has_text=re.compile("^Play")).click()
    expect(page.locator(".talk")).to_contain_text("Bob pays Ann")
    press(page, "Keep as a scenario", "Add to my rules")
    expect(page.locator(".scenario")).to_contain_text("passes")
    expect(editor).to_have_value(re.compile(r"Ann: play rent_day_b\n.*expect Ann.bank = ", re.DOTALL))

    page.get_by_role("tab", name="Review").click()
    press(page, "The changed cards")
    expect(page.frame_locator("iframe").locator(".card")).to_have_count(2)
    press(page, "Close", "The rulebook")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("What differs")


def test_the_game_is_browsed_and_the_editor_helps(server, visit):
    page = visit(server.server.host_link, phone=False)
    editor = workshop(page)
    page.get_by_role("tab", name="Browse").click()
    press(page.get_by_role("group", name="Jackpot", exact=True), "Remove")
    expect(editor).to_have_value(re.compile("remove card jackpot\n$"))
    page.get_by_role("tab", name="Browse").click()
    press(page.get_by_role("group", name="Just Say No", exact=True), "Change this")
    page.get_by_label("Copies").fill("5")
    press(page, "Add to my rules")
    expect(editor).to_have_value(re.compile("change card just_say_no:\n    copies 5\n$"))
    expect(page.locator(".preview")).to_contain_text("5 in the game")

    editor.fill("extends deal\nYou need 4 sets to win\n")
    press(page, "Sets to win", "Add to my rules")
    expect(editor).to_have_value("extends deal\n\nset sets_to_win = 4\n")
    editor.fill("extends deal\nset hand_limt = 3\n")
    press(page, "Change hand_limt to hand_limit")
    expect(page.locator(".editor .keyword")).to_have_text(["extends", "set"])
    page.keyboard.press("Control+End")
    page.keyboard.type("remove card birthd")
    expect(page.get_by_role("listbox")).to_contain_text("It's My Birthday")
    page.keyboard.press("Tab")
    expect(editor).to_have_value(text := "extends deal\nset hand_limit = 3\nremove card birthday")
    page.keyboard.press("Control+a")
    page.keyboard.press("Tab")
    expect(editor).to_have_value("    " + text.replace("\n", "\n    "))
    page.keyboard.press("Shift+Tab")
    expect(editor).to_have_value(text)
    clean(page)

    line = page.locator(".editor .line").nth(1).bounding_box()
    page.mouse.move(line["x"] + 70, line["y"] + 10)
    expect(page.get_by_role("tooltip")).to_contain_text("Cards you may keep")
    page.mouse.down()
    page.mouse.up()
    press(page.locator(".meaning"), "Show")
    expect(page.locator(".source .found")).to_contain_text("setting hand_limit")
    page.get_by_role("tab", name="Reference").click()
    page.get_by_label("Search the reference").fill("seats_from")
    expect(page.locator(".reference tbody tr").last).to_contain_text("seats_from")
    expect(editor).to_have_value(text)


def test_no_draft_is_lost_between_two_tabs_a_restart_and_the_release(start, visit):
    server = start(["crazy_eights"])
    first = visit(f"{server.url}/", phone=False)
    old = {"name": "old.rules", "text": f"{EIGHTS}# Old\n", "safe": ""}
    first.evaluate("(text) => localStorage.setItem('rulelang.workshop', text)", json.dumps(old))
    first.goto(server.server.host_link)
    expect(workshop(first)).to_have_value(old["text"])
    second = first.context.new_page()
    second.goto(server.server.host_link)
    workshop(second, newer := f"{EIGHTS}# Newer\n")

    server.stop()
    server = start(["crazy_eights"], port=server.port)
    expect(first.locator(".editor textarea")).to_have_value(newer)
    assert drafts(server) == {"old.rules": newer}

    server.stop()
    texts = [f"{EIGHTS}# Typed in tab {number}\n" for number in (1, 2)]
    for page, text in zip((first, second), texts, strict=True):
        page.locator(".editor textarea").fill(text)
        expect(page.locator(".results")).to_contain_text("Not saved")
    second.close()
    server = start(["crazy_eights"], port=server.port)
    saved(first)
    first.reload()
    eventually(lambda: sorted(drafts(server).values()) == texts)
    expect(first.locator(".editor textarea")).to_have_value(texts[0])

    press(first, "Drafts")
    first.get_by_label("Name of the file").fill("best")
    press(first, "Rename")
    expect(first.locator(".draft-name")).to_contain_text("best.rules")
    assert drafts(server)["best.rules"] == texts[0]


def test_a_finding_stays_with_its_draft_and_goes_when_it_is_mended(server, visit):
    page = visit(server.server.host_link, phone=False)
    editor = workshop(
        page, text := f'{EIGHTS}counter n\nmove cheat at any time: n = 1\nalways "fair": n is 0\n'
    )
    page.get_by_label("Time to fuzz for").select_option("3")
    press(page, "Fuzz", "Drafts", "New draft")
    expect(editor).not_to_have_value(text)
    eventually(lambda: page.wait_for_timeout(50) or not server.server.room.workers.searches._busy)
    expect(page.get_by_role("button", name="Fuzz", exact=True)).to_be_enabled()
    expect(page.locator(".fuzzed")).to_have_count(0)

    press(page, "Drafts")
    page.get_by_role("button", name="my.rules", exact=True).click()
    press(page, "Add this scenario")
    expect(page.locator(".scenario")).to_contain_text("fails")
    editor.fill(f"{editor.input_value()}\nrule fair:\n    forbid cheat\n")
    press(page, "I meant to forbid it")
    expect(page.locator(".scenario")).to_contain_text("passes")
    expect(editor).to_have_value(re.compile("cannot: cheat"))
    expect(page.locator(".fuzzed .problem")).to_have_count(0)


def test_the_lobby_deals_the_draft_as_it_is_now_under_house_rules(server, visit):
    page = visit(server.server.host_link, phone=False)
    page.get_by_text("Monopoly Bid", exact=True).click()
    editor = workshop(page)
    expect(editor).to_have_value(re.compile("^extends bid\n"))
    editor.fill("set starting_hand = 2\n")
    press(page, "Add extends bid")
    clean(page)
    press(page, "Seat friends")
    page.get_by_role("heading", name="House rules").click()
    page.get_by_label("No trades").check()
    workshop(page, "extends bid\nset starting_hand = 8\n")
    press(page, "Lobby")
    page.reload()
    expect(page.get_by_label("No trades")).to_be_checked()
    page.get_by_label("Name of seat 1").fill("Mary-Ann")
    page.get_by_label("Name of seat 2").fill("O'Brien")
    press(page, "Deal the cards")
    expect(page.locator(".dock .slot")).to_have_count(9)
    press(page, "Lobby")
    expect(page.locator("[data-key=tables]")).to_contain_text(
        "with my.rules and No trades · Mary-Ann and O'Brien"
    )


def test_the_workshop_opens_a_copy_of_the_commands_file_which_takes_its_place(start, visit, tmp_path):
    file, text = tmp_path / "my.rules", f"{EIGHTS}setting mine = 1\n"
    file.write_text(text, encoding="utf-8")
    page = visit(start([str(file)]).server.host_link, phone=False)
    expect(editor := workshop(page)).to_have_value(text)
    expect(page.get_by_role("alert")).to_contain_text("This is a copy of my.rules")
    editor.fill(text.replace("1", "2"))
    saved(page)
    press(page, "Seat friends", "Deal the cards")
    expect(page.locator(".dock")).to_be_visible()
    assert file.read_text(encoding="utf-8") == text
    press(page, "Workshop", "Drafts: my.rules", "New draft")
    expect(page.locator(".draft-name")).to_contain_text("my 2.rules")


def test_the_lobby_marks_a_clash_and_minds_the_settings(server, visit):
    for number in (5, 9):
        text = f'extends deal\nvariant "Keep {number}"\nset hand_limit = {number}'
        (server.folder / f"keep{number}.rules").write_text(text, encoding="utf-8")
    page = visit(server.server.host_link)
    deal = page.get_by_role("button", name="Deal the cards")
    page.get_by_role("heading", name="House rules").click()
    for title in ("Keep 9", "Two decks", "Keep 5"):
        page.get_by_label(title).check()
    expect(page.locator(".clash")).to_contain_text(
        "“Keep 9” and “Keep 5” cannot be used together. Untick one."
    )
    expect(page.locator(".clash")).to_be_in_viewport()
    expect(page.locator(".clashing b")).to_have_text(["Keep 5", "Keep 9"])
    expect(deal).to_be_disabled()
    page.get_by_label("Keep 5").uncheck()
    expect(page.locator("[data-key=extras] > summary")).to_contain_text("Keep 9, then Two decks")

    page.get_by_role("heading", name="Settings").click()
    setting = page.locator("[data-key=sets_to_win]")
    expect(setting).to_contain_text("From 1 to 5.")
    setting.locator("input").fill("0")
    expect(setting).to_contain_text("over before anybody has made a move")
    expect(deal).to_be_disabled()
    setting.locator("input").fill("6")
    expect(setting).to_contain_text("The game is made for 1 to 5")
    page.reload()
    expect(setting.locator("input")).to_have_value("6")
    expect(deal).to_be_disabled()
    press(page, "Use it anyway")
    expect(deal).to_be_enabled()


def test_after_a_restart_a_table_is_dealt_again_once_with_what_differs(start, visit):
    server = start(["crazy_eights"])
    given = ("pile = two_of_hearts", "Ann.hand = ace_of_hearts", "Bob.hand = king_of_clubs")
    text = scenario("crazy_eights", "Ann Bob", *given, rules="set starting_hand = 2")
    table = server.deal("Ann Bob", text, trial=True)
    server.host.ask("arrange", table=table["key"], seat="Bob", bot="random")
    ann, _ = server.sit(table)
    ann.move("play ace_of_hearts")
    ann.until(lambda picture: picture["view"]["over"])
    server.stop()

    server = start(["crazy_eights"], port=server.port)
    page = visit(server.server.host_link, phone=False)
    expect(page.locator("[data-key=tables] summary")).to_contain_text("trial")
    server.client(table["seats"][1]["token"]).until(bool)
    page.get_by_role("button", name="Deal again").dblclick()
    expect(page.get_by_role("button", name="Deal again")).to_have_count(0)
    (again,) = server.host.ask("tables")["tables"]
    assert [(seat["token"], seat["bot"]) for seat in again["seats"]] == [
        (seat["token"], None) for seat in table["seats"]
    ]
    page.goto(f"{server.url}/tables/{again['key']}/rulebook.html")
    expect(page.locator("body")).to_contain_text(
        re.compile("What differs from Crazy Eights.*is 2", re.DOTALL)
    )


def test_a_review_shows_its_progress_and_can_be_stopped(server, visit):
    page = visit(server.server.host_link)
    workshop(page, f'{EIGHTS}always "nobody plays": discard is empty\n')
    page.get_by_role("tab", name="Review").click()
    press(page, "Review")
    expect(page.locator(".reviewing")).to_contain_text(re.compile("learning|playing|weighing"))
    press(page, "Stop")
    expect(page.locator(".verdict").first).to_contain_text("The rules are broken")
    page.locator(".editor textarea").fill(EIGHTS)
    expect(page.locator(".side")).to_contain_text("edited since")
