"""What is offered where. Nearly every text here is half-written, and does not parse."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

CARD = "card x is action:\n    "
PLAY = CARD + "play with victim from opponents(me), c from complete(victim):\n        "
RULE = "rule r:\n    "
SCENARIO = 'scenario "s":\n    players Ann, Bob\n    '

# A text, some words that it offers, and some that it does not.
CASES = [
    ("‸", "set change card rule scenario", "put hand_limit"),
    ("set ‸", "hand_limit sets_to_win", "birthday deck set"),
    ("SET hand_‸ = 9", "hand_limit", "birthday"),
    ("set hand_limit = ‸", "usual cards_drawn", "put"),
    ("change ‸", "card move rule every", "birthday"),
    ("change card ‸", "just_say_no baltic", "hand_limit action"),
    ("remove card jackpot\nchange card ‸", "birthday", "jackpot"),
    ("change every ‸", "card action", "birthday"),
    ("remove ‸", "card rule", "scenario"),
    ("remove rule ‸", "victory spent_cards", "charge"),
    ("change event ‸", "charge theft", "win"),
    ("card x is ‸", "action money", "birthday"),
    ("card ‸", "", "birthday action"),
    (CARD + "‸", "title text copies value plays_used play answer", "hand_limit put"),
    (CARD + "starts ‸", "in", "hand_limit"),
    (CARD + "starts in ‸", "reserve", "birthday"),
    (CARD + "answer threat: ‸", "hostile charge", "birthday"),
    (CARD + "answer bill: rent when bill.‸", "amount targets actor", "hand paid"),
    (CARD + 'text "Pay {birth‸', "birthday_gift this", "put"),
    (CARD + 'text "Worth {this.‸}M."', "value copies", "hand"),
    (CARD + 'text "Pay {{birth‸}}"', "", "birthday_gift"),
    (CARD + 'text "Pay birth‸"', "", "birthday_gift"),
    (CARD + "# set ‸", "", "hand_limit title"),
    (PLAY + "‸", "put announce if victim me plays_left charge_each", "scenario"),
    (PLAY + "announce ‸", "charge draw", "birthday win"),
    (PLAY + "announce charge(me, ‸", "victim debt_amount", "put"),
    (PLAY + "put top(victim.‸", "hand bank group hand_limit", "deck value"),
    (PLAY + "put top(victim.hand) ‸", "in under", "victim"),
    (PLAY + "if c.‸", "rent value", "hand"),
    (PLAY + "if me.group[c].‸", "owner", "hand"),
    (PLAY + "if any me.hand: say 1\n        else:\n            ask victim to pay or ‸", "give", "birthday"),
    (PLAY + "let it = top(deck)\n        if it.owner.‸", "hand", "value"),
    (PLAY + "for p in players: shuffle p.‸", "hand", "value"),
    (PLAY + "for p in players: shuffle p.hand\n        shuffle ‸", "deck", "p"),
    (PLAY + "let n = sum(one.‸ for one in me.bank)", "value colours", "hand"),
    (PLAY + "‸", "against", "teams"),
    (PLAY + "against ‸", "victim each", "put"),
    (PLAY + "against each p in opponents(me):\n            shuffle p.‸", "hand", "value"),
    (PLAY + "against victim:\n            ‸", "steal victim me", "scenario"),
    (PLAY + "ask me to ‸", "choose pay", "birthday"),
    (PLAY + "ask me to choose loot ‸", "from", "pay"),
    (PLAY + "ask me to choose loot from ‸", "victim discard", "pay"),
    (PLAY + "ask me to choose 1 to ‸", "hand_limit", "pay"),
    (PLAY + 'ask me to choose loot from victim.bank "Take"\n        if loot.‸', "value name", "hand"),
    (PLAY + "ask me to choose 2 as junk from me.hand\n        if first(junk).‸", "value", "hand"),
    (PLAY + "if any deck:\n            ask me to choose loot from deck\n        shuffle ‸", "deck", "loot"),
    (PLAY + "let rich = highest p in players by count(p.‸)", "bank", "value"),
    (PLAY + "let rich = highest p in players by count(p.bank)\n        if rich.‸", "bank", "value"),
    (PLAY + "start again keeping ‸", "plays_left", "deck"),
    (PLAY + "the game is ‸", "drawn lost over", "deck"),
    (PLAY + "if ‸", "partners openly ranked", "happened"),
    (CARD + "play with wanted from [money, action]:\n        if wanted.‸", "", "value"),
    (RULE + "after draw when ‸", "happened", "me"),
    ("‸", "teams result", "end"),
    ("against is ‸", "hostile", "birthday"),
    ("move m in answer to ‸", "charge", "lay"),
    ("result(p: player) = count(p.‸)", "bank", "value"),
    (SCENARIO + "Ann: choose ‸", "money baltic Bob", "hand_limit"),
    ("change card sly_deal:\n    play:\n        as usual\n        if ‸", "victim", "threat"),
    ("change move bank:\n    needs ‸", "a_play money_value", "loot"),
    ("change move bank:\n    if card.‸", "value", "hand"),
    ("move m along with ‸", "lay bank", "charge"),
    ("step s after ‸", "draw_cards", "charge"),
    ("rule r before ‸", "victory", "charge"),
    (RULE + "‸", "before after whenever forbid waive", "put"),
    (RULE + "after ‸", "charge turn play win", "birthday victory"),
    (RULE + "instead of ‸", "theft", "birthday"),
    (RULE + "after charge when ‸", "amount target current during", "me"),
    (RULE + "after charge when target.‸", "bank", "amount"),
    (RULE + "after draw when during ‸", "rent", "hand_limit"),
    (RULE + "forbid ‸", "bank just_say_no action", "charge"),
    (RULE + "forbid deal_breaker when ‸", "me victim wanted", "amount"),
    (RULE + "waive ‸", "a_play loot", "bank"),
    (RULE + "waive money_value of ‸", "bank", "lay"),
    ("define f(p: ‸", "player colour number", "birthday"),
    ("define f(p: player) = p.‸", "hand", "value"),
    ("hint ‸", "score tint", "birthday"),
    ("change table colour:\n    name | ‸", "rent value", "birthday"),
    ("change table colour:\n    name | value\n    ‸", "brown", "birthday"),
    ("setting réglé = 1\nthis line is (wrong\nset ‸\ncard y:", "réglé hand_limit", ""),
    ("uses missing\nset ‸", "hand_limit", ""),
    (SCENARIO + "‸", "Ann given expect", "put"),
    (SCENARIO + "set ‸", "sets_to_win", "Ann"),
    (SCENARIO + "given ‸", "Ann deck plays_left", "birthday hand"),
    (SCENARIO + "given Ann.‸", "hand group", "value"),
    (SCENARIO + "given Ann.group[‸", "red", "birthday"),
    (SCENARIO + "given Ann.hand = house, 2 of ‸", "money_1", "hand_limit"),
    (SCENARIO + "Bob cannot: ‸", "play pay pass", "birthday"),
    (SCENARIO + "Ann: play sly_deal ‸", "Bob red", "hand_limit"),
    (SCENARIO + "Ann: pay money_1@‸", "bank red", "birthday"),
    (SCENARIO + "expect winner ‸", "Ann Bob", "deck"),
    (SCENARIO + "check ‸", "secrets", "Ann"),
]


@pytest.mark.parametrize(("text", "offered", "withheld"), CASES)
async def test_what_is_offered(edit, text, offered, withheld):
    found = set(await edit(f"extends deal\n{text}\n").completions())
    assert set(offered.split()) <= found and not found & set(withheld.split())


async def test_an_offer_has_its_value_and_text_and_replaces_what_was_typed(edit):
    file = edit('extends deal\nalways "🃏 e\u0301": 9 > hand_l‸ + 1')
    item = (await file.completions())["hand_limit"]
    assert (item.detail, item.documentation) == ("setting = 7", "Cards you may keep when your turn ends.")
    assert file.edited(item.text_edit) == 'extends deal\nalways "🃏 e\u0301": 9 > hand_limit + 1'


async def test_the_names_are_those_of_the_game_that_is_extended(edit):
    found = await edit("extends hearts\nchange card ‸").completions()
    assert "queen_of_spades" in found and "birthday" not in found


async def test_a_game_that_is_hardly_begun_offers_its_own_names(edit):
    assert list(await edit("setting stake = 2\nset ‸").completions()) == ["stake"]


async def test_extends_offers_the_files_beside_and_the_shipped_ones(edit, folder):
    for name in ("my.rules", "our table.rules"):
        (folder / name).write_text("extends deal\n", encoding="utf-8")
    file = edit("extends ‸")
    found = await file.completions()
    assert "my" not in found and "French" in found["deal"].documentation
    assert file.edited(found["our table"].text_edit) == 'extends "our table"'
    file.type('extends "our‸"')
    assert file.edited((await file.completions())["our table"].text_edit) == 'extends "our table"'
