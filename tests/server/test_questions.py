"""The rules' own prompts, each kind of choice, and what a seat knows, as a phone shows them."""

from server.pages import expect, press, prompted, tap, told

QUIZ = """
card quiz is action:
    copies 1
    play:
        ask me to choose victim from opponents(me) "Choose whom to quiz"
        ask me to choose c from [red, green]
        ask me to choose stake from [1, 2, 3]
        ask me to choose wanted from [property, money, just_say_no]
        ask me to choose 1 to 2 as allies from opponents(me)
        ask me to choose 1 to 2 as junk from me.hand
        put junk in discard
        say "{victim}, {c}, {stake}, {wanted}, {allies}, {junk}."
"""


def test_each_kind_of_choice_has_its_prompt_and_buttons(sit):
    page, *_ = sit("deal", "Ann Bob Cy", "Ann.hand = quiz, money_1, money_2, hotel", rules=QUIZ)
    tap(page, "quiz")
    press(page, "Play")
    prompted(page, "Choose whom to quiz")
    page.get_by_role("button", name="Choose Cy").tap()
    press(page, "Confirm", "Red", "2")
    expect(page.locator(".actions button")).to_have_text(["Property", "Money", "Just Say No"])
    press(page, "Money", "Bob")
    expect(page.locator(".prompt")).to_contain_text("So far you have chosen Bob.")
    press(page, "Done")
    prompted(page, "Choose 1 to 2 cards")
    tap(page, "hotel")
    expect(page.locator(".primary")).to_have_text("Done")
    press(page, "Done")
    told(page, "Cy, red, 2, money, Bob, Hotel.")


def test_a_debt_a_discard_and_the_chain_are_put_in_the_rules_words(sit):
    page, bob = sit(
        "deal", "Ann Bob", "set hand_limit = 1", "Ann.hand = money_1, money_2, hotel",
        "Ann.bank = money_5, money_4", "Bob.hand = rent_any",
        "Bob.group[dark_blue] = park_place, boardwalk",
    )  # fmt: skip
    press(page, "End")
    tap(page, "money_1", "hotel")
    prompted(page, "Discard 2")
    press(page, "Confirm")
    bob.move("play rent_any dark_blue")
    assert "Ann discards Hotel." in bob.story
    tap(page, "money_5")
    expect(page.locator(".total")).to_have_text("5M of 8M")
    prompted(page, "Pay 8M to Bob")
    expect(page.locator(".layer-words p")).to_have_text(["Bob: Multicolour Rent", "Bob charges Ann 8M."])


TEAMS = """
change players 4
teams 2
result(p: player) = 10 * count(p.bank)
card raid is action:
    copies 1
    play with victim from opponents(me):
        put victim.bank in left(me).hand
        victim is out
move stop along with play: the game is over
"""


def test_teams_known_cards_players_who_are_out_and_results_are_shown(sit):
    given = ("Ann.hand = raid", "Ann.bank = money_1", "Bob.hand = hotel", "Dee.bank = money_5")
    page, *_ = sit("deal", "Ann Bob Cy Dee", *given, rules=TEAMS)
    seat = {name: page.get_by_role("region", name=name, exact=True) for name in ("Bob", "Cy", "Dee")}
    expect(seat["Cy"].locator(".tag")).to_have_text(["partner"])
    tap(page, "raid")
    press(page, "Dee")
    expect(seat["Dee"].locator(".tag")).to_have_text(["team 2", "out"])
    page.get_by_role("button", name="Bob: Hand, 2 cards, 1 known").tap()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_accessible_name("5M")
    press(page, "Stop")
    prompted(page, "You and Cy win!")
    expect(page.locator(".prompt")).to_contain_text("Ann: 10")


def test_a_long_row_stacks_like_cards_and_each_can_still_be_picked(sit):
    page, bob = sit("deal", "Ann Bob", "Ann.bank = 15 of note, money_5", "Bob.hand = birthday")
    press(page, "End")
    bob.move("play birthday")
    expect(page.locator(".dock .caption")).to_have_text(["15 × Bank", "Bank"])
    tap(page, "note")
    expect(page.locator(".dock .caption")).to_have_text(["Bank", "14 × Bank", "Bank"])
    tap(page, "note")
    expect(page.locator(".total")).to_have_text("2M of 2M")
