"""The table on a phone of 390 × 664, in Chromium: what it says, and what it never does by accident."""

import re
import time

import pytest
from server.pages import expect, press, prompted, tap, told
from server.serving import PATIENCE, eventually

FIVE = "Ann Bob Cy Dee Maximiliane"
LATE = (
    "Ann.hand = sly_deal, deal_breaker, just_say_no, rent_any, birthday, wild_any, money_2, hotel",
    "Ann.bank = money_1", "Ann.group[brown] = baltic", "Ann.group[red] = kentucky",
    "Ann.group[green] = pacific", "Ann.group[railroad] = reading_rr", "Ann.group[utility] = water_works",
    "Bob.hand = padlock", "Bob.bank = money_10", "Bob.group[dark_blue] = park_place, boardwalk",
    "Bob.group[brown] = mediterranean", "Bob.group[light_blue] = oriental", "Bob.group[yellow] = atlantic",
    "Bob.group[red] = indiana", "Bob.group[orange] = st_james", "Bob.group[pink] = virginia",
    "Cy.bank = money_2", "Cy.group[light_blue] = vermont", "Cy.group[orange] = tennessee",
    "Cy.group[green] = north_carolina", "Cy.group[utility] = electric_company", "Cy.group[yellow] = ventnor",
    "Dee.bank = money_4", "Dee.group[red] = illinois", "Dee.group[yellow] = marvin_gardens",
    "Dee.group[green] = pennsylvania", "Dee.group[railroad] = pennsylvania_rr",
    "Maximiliane.bank = money_3", "Maximiliane.group[pink] = st_charles",
    "Maximiliane.group[orange] = new_york", "Maximiliane.group[railroad] = short_line_rr",
)  # fmt: skip

# The names of those elements that are cut off, covered, or outside a margin of the screen.
OUT_OF_SIGHT = """([selector, margin]) => [...document.querySelectorAll(selector)].filter((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const part = element.closest(".felt, .talk, .dock, .bar");
    const covered = (y) => !part.contains(document.elementFromPoint((left + right) / 2, y));
    return left < margin || right > innerWidth - margin || covered(top + 1) || covered(bottom - 1);
}).map((element) => element.ariaLabel ?? element.textContent)"""


def in_sight(page, selector, margin=0):
    """Waits until all that fit the selector are in sight, and counts them."""
    deadline = time.monotonic() + PATIENCE
    while lost := page.evaluate(OUT_OF_SIGHT, [selector, margin]):
        assert time.monotonic() < deadline, lost
        time.sleep(0.1)
    return page.locator(selector).count()


def read(page, card):
    page.locator(f".dock .slot[data-card={card}]").first.tap()


def button(page, name):
    return page.locator(".actions").get_by_role("button", name=re.compile(f"^{name}"))


def test_a_card_that_cannot_be_played_says_why_and_is_not_urged_into_the_bank(sit):
    page, _ = sit("deal", "Ann Bob", "set plays_per_turn = 1", "Ann.hand = sly_deal, money_1")
    expect(page.locator(".bar h1")).to_have_text("Your turn")
    expect(page.locator(".counter")).to_have_text(["Plays left 1"])
    expect(page.locator("[data-card=sly_deal] .card-symbol")).to_have_text("🦊")
    tap(page, "sly_deal")
    expect(page.locator(".closed")).to_have_text("Play Bob has no property to take.")
    expect(page.locator(".closed")).to_be_disabled()
    expect(page.locator(".primary")).to_have_count(0)

    read(page, "money_1")
    press(page, "Bank")
    prompted(page, "Nothing more to play")
    read(page, "sly_deal")
    expect(page.locator(".closed")).to_have_text("Bank · Play There is no play left in this turn.")


# Notes the played cards at each drawing, and each card that flies.
WATCH = """window.seen = []; window.flown = 0;
new MutationObserver((changes) => {
    const count = document.querySelectorAll("[data-zone$=played]").length;
    if (seen.at(-1)?.[0] !== count) seen.push([count, performance.now()]);
    for (const { addedNodes } of changes) flown += addedNodes[0]?.className === "flight";
}).observe(document, { childList: true, subtree: true });"""


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_whole_trick_is_held_and_cards_fly_unless_motion_is_reduced(sit, motion):
    players = "Ann Bob Cy Dee"
    ranks = zip(players.split(), ("two", "three", "four", "ace"), strict=True)
    hands = [f"{name}.hand = {rank}_of_clubs, {rank}_of_spades" for name, rank in ranks]
    page, *others = sit(
        "hearts", players, "set passing = no_pass", *hands, script=WATCH, reduced_motion=motion
    )
    tap(page, "two_of_clubs")
    read(page, "two_of_spades")
    expect(page.locator(".prompt")).to_contain_text("The Two of Clubs leads the first trick.")
    press(page, "Confirm")
    for client, rank in zip(others, ("three", "four", "ace"), strict=True):
        client.move(f"play {rank}_of_clubs")
    page.wait_for_function("() => seen.length === 6")
    seen = page.evaluate("seen")
    assert [count for count, _ in seen] == [0, 1, 2, 3, 4, 0] and seen[5][1] - seen[4][1] > 1500
    assert page.evaluate("flown") == (0 if motion == "reduce" else 8)


def test_a_spied_hand_comes_to_the_dock(sit):
    page, *_ = sit("deal, spy", FIVE, *LATE[1:7], "Ann.hand = spy", "Dee.hand = pass_go, hotel")
    tap(page, "spy")
    press(page, "Dee")
    expect(page.locator(".dock .caption")).to_have_text(["Dee: Hand"] * 2)
    assert in_sight(page, ".dock .slot") == 2
    tap(page, "pass_go")
    press(page, "Use")
    told(page, "from the reserve")


def test_a_character_can_be_read_before_it_is_confirmed(server, visit):
    page = visit(server.deal("Bob Ann", "extends deal, characters\n")["seats"][1]["link"])
    tap(page, "landlord")
    expect(page.locator(".prompt")).to_contain_text("earns 1M more")
    tap(page, "collector")
    expect(page.locator(".prompt")).to_contain_text("You draw one more card")
    press(page, "Confirm")
    told(page, "Ann becomes the Collector.")


def test_after_a_boomerang_the_new_victims_set_is_lit(sit):
    page, bob = sit(
        "deal, boomerang", "Ann Bob", "Ann.hand = boomerang", "Bob.hand = deal_breaker",
        "Ann.group[brown] = baltic, mediterranean", "Bob.group[dark_blue] = park_place, boardwalk",
    )  # fmt: skip
    press(page, "End")
    bob.move("play deal_breaker Ann brown")
    press(page, "Play Boomerang")
    expect(page.locator(".pile.lit")).to_have_attribute("data-zone", "Bob.group[dark_blue]")
    expect(page.locator(".layer").first).not_to_contain_text(re.compile("brown", re.IGNORECASE))


def test_five_seats_stay_in_sight_upright_and_sideways(sit):
    page, bob, *others = sit("deal, padlock", FIVE, *LATE, "set hand_limit = 12")
    press(page, "End")
    bob.move("play padlock indiana@red")
    for client in (bob, *others):
        client.move("end")
    expect(page.locator("[data-zone='Bob.group[red]'] .badges")).to_have_text("🔒")
    everything = ".seat h2, .pile, .badges, .actions button, .prompt h2, .bar button"
    assert in_sight(page, f"{everything}, .slot") > 45
    tap(page, "sly_deal")
    expect(page.locator(".seat.lit")).to_have_count(4)
    in_sight(page, everything)

    page.set_viewport_size({"width": 844, "height": 340})
    insets = {"left": 47, "right": 47, "bottom": 21}
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    in_sight(page, everything, margin=47)
    page.get_by_role("button", name="Back").tap()
    in_sight(page, f"{everything}, .slot", margin=47)


def test_an_answer_can_be_read_and_given_with_the_rules_open_and_reading_tells_nobody(sit, time_up):
    page, bob = sit("deal", "Ann Bob", "Ann.hand = just_say_no", "Bob.hand = birthday", pause=3)
    press(page, "End")
    page.get_by_role("button", name="Rules").tap()
    bob.move("play birthday")
    expect(page.get_by_role("dialog")).to_be_visible()
    prompted(page, "Any answers?")
    assert in_sight(page, ".actions button") == 3
    expect(page.locator(".called")).to_have_count(0)  # It would show the room who holds an answer.

    press(page, "Play Just Say No")
    expect(button(page, ".*Play Just Say No")).to_have_attribute("aria-pressed", "true")
    tap(page, "just_say_no")
    expect(page.locator(".prompt")).to_contain_text("Cancel an action against you")
    expect(button(page, ".*Play Just Say No")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Back").tap()
    pause = page.match().pause
    assert pause.chosen == {"Ann": "play just_say_no"} and not pause.thinking
    time_up()
    told(page, "Ann says No.")


def test_with_a_keyboard_an_answer_question_takes_the_focus_to_the_answer(sit, time_up):
    page, bob = sit("deal", "Ann Bob", "Ann.hand = money_1, just_say_no", "Bob.hand = birthday", pause=3)
    button(page, "End").press("Enter")
    prompted(page, "Waiting for Bob")
    page.locator(".dock [data-card=money_1]").first.focus()
    bob.move("play birthday")
    expect(page.locator(".dock [data-card=just_say_no]").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(page, "Play Just Say No")).to_be_focused()
    page.keyboard.press("Enter")
    eventually(lambda: page.match().pause.chosen)


def tap_twice(page, target):
    """The second tap is on whatever has appeared. Timers are stopped, so a slow machine cannot matter."""
    target.tap(trial=True)
    box = target.bounding_box()
    page.evaluate(
        "() => { window.later = setTimeout; window.due = []; setTimeout = (...call) => due.push(call); }"
    )
    before = page.locator(".dock").inner_html()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.touchscreen.tap(x, y)
    page.wait_for_function("(old) => document.querySelector('.dock').innerHTML !== old", arg=before)
    page.touchscreen.tap(x + 8, y - 8)
    page.evaluate("() => { setTimeout = later; for (const call of due) later(...call); }")


def test_a_double_tap_does_one_thing_and_only_a_button_makes_a_move(sit):
    page, _ = sit(
        "deal, padlock",
        "Ann Bob",
        "Ann.hand = padlock",
        "Ann.group[red] = indiana",
        "Bob.group[brown] = baltic",
    )
    tap_twice(page, page.locator(".dock [data-card=padlock]"))
    prompted(page, "Padlock")
    tap_twice(page, page.locator(".dock [data-card=indiana]"))
    prompted(page, "Play Padlock, Indiana Avenue")
    assert page.match().game.zones()["Ann.hand"] == ["padlock"]
    tap_twice(page, button(page, "Confirm"))
    told(page, "Ann puts a Padlock on Indiana Avenue.")
    expect(button(page, "End")).to_be_visible()
    assert page.match().game.turn == 1


def test_a_bid_outlasts_a_trade_and_a_reload_and_withdraw_is_never_the_main_button(sit):
    page, bob = sit(
        "bid", "Ann Bob", "Ann.hand = money_1, money_3, money_5", "Bob.hand = money_4",
        "Ann.group[red] = indiana", "Bob.group[brown] = baltic",
    )  # fmt: skip
    press(page, "End")
    tap(page, "money_1", "money_3")
    expect(page.locator(".total")).to_have_text("2 cards · 4M")
    bob.move("trade Ann")
    expect(page.locator(".prompt")).to_contain_text("Your picks are kept: 1M and 3M.")
    bob.move("give baltic@brown", "done", "take indiana@red", "done")
    expect(page.locator(".news li").last).to_have_text("Bob offers Baltic Avenue for Indiana Avenue.")
    in_sight(page, ".news li:last-child")
    press(page, "Decline")
    expect(page.locator(".total")).to_have_text("2 cards · 4M")

    press(page, "Trade")
    tap_twice(page, button(page, "Bob"))
    tap(page, "indiana")
    press(page, "Done")
    expect(page.locator(".dock .lit")).to_have_attribute("data-card", "baltic")
    expect(page.locator(".primary")).to_have_text("Confirm")
    press(page, "Withdraw")

    expect(page.locator(".total")).to_have_text(["2 cards · 4M"])
    page.reload()
    expect(page.locator(".total")).to_have_text("2 cards · 4M")
    press(page, "Done")
    bob.move("bid money_4", "done")
    told(page, "Ann bids 4M.")
    expect(page.locator(".total")).to_have_text("None picked")  # The tie starts a new draft.


def test_a_covered_debt_keeps_its_confirm_when_another_card_is_tapped(sit):
    page, bob = sit("deal", "Ann Bob", "Ann.bank = money_5, money_1", "Bob.hand = birthday")
    press(page, "End")
    bob.move("play birthday")
    tap(page, "money_5")
    expect(page.locator(".total")).to_have_text("5M of 2M")
    read(page, "money_1")
    press(page, "Confirm")
    told(page, "Ann pays Bob with 5M.")


# Sockets that stay "connecting" for as long as `stuck` is set, and requests that fail while `down` is.
# Meanwhile the page's timers run ten times as fast.
NETWORK = """window.sockets = []; window.probes = 0; window.stuck = window.down = false;
const [Real, realFetch, realTimeout] = [WebSocket, fetch, setTimeout];
window.setTimeout = (call, delay) => realTimeout(call, down || stuck ? delay / 10 : delay);
window.WebSocket = function (url) {
    sockets.push(stuck ? { close() {} } : new Real(url));
    return sockets.at(-1);
};
window.fetch = (...request) => (probes++, down ? Promise.reject(new TypeError()) : realFetch(...request));"""


def test_a_page_probes_before_it_reconnects_and_gives_up_on_a_socket_that_hangs(sit):
    page, _ = sit("deal", "Ann Bob", "Ann.hand = money_1", script=NETWORK)
    page.evaluate("down = true; sockets[0].close()")
    page.wait_for_function("() => probes > 2")
    press(page, "End")
    expect(page.locator(".alert, .toast")).to_have_text([re.compile("The connection is lost")])
    assert page.evaluate("sockets.length") == 1

    page.evaluate("down = false; stuck = true")
    page.wait_for_function("() => sockets.length >= 3")  # The second has timed out.
    woken = "stuck = false; probes = 0; document.dispatchEvent(new Event('visibilitychange')); probes"
    assert page.evaluate(woken) == 1
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.match().game.turn == 1


def test_the_table_says_who_is_away_and_for_how_long_it_waits(sit):
    page, bob = sit("deal", "Ann Bob", "Ann.hand = birthday", "Bob.bank = money_2", pause=3)
    bob.until(bool)
    bob.socket.close()
    expect(page.get_by_role("region", name="Bob")).to_contain_text("away")
    tap(page, "birthday")
    press(page, "Play")
    expect(page.locator(".prompt")).to_contain_text("Bob is away. Play goes on within 20 seconds.")


def test_seats_with_many_counters_stay_in_sight_beside_a_full_hand(server, visit):
    table = server.deal("Bob Cy Dee Ann", game="spades")
    *others, _ = (server.client(seat["token"]) for seat in table["seats"])
    page = visit(table["seats"][3]["link"])
    for client in others:
        client.move("bid 3")
    prompted(page, "Bid a number of tricks")
    assert in_sight(page, ".seat h2, .counter, .choices button, .slot") > 40
    press(page, "2")
    for client in others:
        client.move(client.until(lambda picture: picture["moves"])["moves"][0]["text"])
    expect(page.locator(".pile")).to_have_count(3)
    in_sight(page, ".seat h2, .counter, .pile, .slot")
