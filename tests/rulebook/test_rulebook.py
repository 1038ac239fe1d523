import re
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from interpreter import load
from interpreter.rulebook import page_css, rulebook_html, rulebook_markdown
from interpreter.rulebook.markdown import escape
from interpreter.rulebook.pages import cards_to_print
from rulelang.source import Source

MARKUP = "</style><script>x</script> *a* _b_ `c` [d](http://e.test) ![f](g) | &amp; ~~h~~ \\ # <b>"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def variant(text):
    return load(Source("my.rules", f"extends deal\n{text}"))


def chapters(rules):
    return dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", rulebook_markdown(rules), re.MULTILINE))


@pytest.mark.parametrize("name", ["deal", "deal_official", "bid", "hearts", "crazy_eights"])
def test_every_card_text_and_ruling_is_in_both_forms(name):
    rules = load(name)
    notes = [note for note in rules.ruleset.notes if note.kind not in ("kind", "trait", "hint")]
    notes = [note for note in notes if (note.kind, note.name) != ("define", "steal")]  # No card uses it.
    wanted = [note.text for note in notes] + [text for note in rules.ruleset.notes for text in note.rulings]
    wanted += [text for card in rules.ruleset.cards if card.copies for text in (card.title, card.text)]
    for html in (rulebook_html(rules), MARKDOWN.render(rulebook_markdown(rules))):
        text = Page(html).text
        assert [each for each in wanted if each not in text] == []
    assert {"The aim", "The parts", "Set-up", "The turn", "The cards"} <= chapters(rules).keys()


def test_parts_are_told_where_players_meet_them():
    found = chapters(load("bid"))
    assert "3 complete sets" in found["The aim"]
    assert "110 cards: 28 property, 50 money and 32 action" in found["The parts"]
    assert re.search(r"Hold auction.*\n(   - .*\n)*   - \*\*Bid:", found["The turn"])
    assert re.search(r"Trade \(at any time\).*\n(  - .*\n)*  - \*\*Accept:", found["More rules"])


def test_a_variant_begins_with_what_differs():
    found = chapters(variant("set hand_limit = 9\nremove card jackpot\nchange define bankable = yes"))
    title, text = next(iter(found.items()))
    assert title == "What differs from Monopoly Deal"
    for words in (
        "hand_limit is 9 instead of 7",
        "Jackpot is removed",
        "126 cards instead of 128",
        "my.rules:4",
    ):
        assert words in text
    assert "Jackpot" not in found["The cards"]


def test_titles_and_texts_stay_text():
    quoted = '"' + MARKUP.replace("\\", "\\\\") + '"'
    lines = [
        "variant @ @",
        "card odd is wild:",
        "    title @",
        "    text @",
        "    ruling @",
        "    colours red",
    ]
    lines += [f"change hint {hint} = @" for hint in ("mark", "unit", "paint")]
    rules = variant("\n".join(lines).replace("@", quoted))
    page = Page(rulebook_html(rules, cards=True))
    assert (page.tags["script"], page.tags["style"]) == (0, 1)
    assert not page.attributes & {"style", "src", "href"}
    assert MARKUP in page.text and "script" not in page_css(rules)
    page = Page(MARKDOWN.render(rulebook_markdown(rules)))
    assert not page.tags.keys() & {"script", "a", "img", "code", "s", "b"}
    assert page.tags["em"] == 1 and f"{MARKUP}\n1\n{MARKUP}" in page.text.replace("\n\n", "\n")


@pytest.mark.parametrize(
    "text", ["1. One", "2) Two", "- a", "+ a", "# a", "> a", "===", "---", "a_b _c_", MARKUP]
)
def test_escaped_markdown_is_one_plain_paragraph(text):
    page = Page(MARKDOWN.render(escape(text)))
    assert (page.tags, page.text) == ({"p": 1}, text + "\n")


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("change card just_say_no: copies 5", {"just_say_no": 2}),
        ("set birthday_gift = 3", {"birthday": 3}),
        ('card gem: text "Shines."', {"gem": 1}),
        ("change row brown: rent 2, 3", {"baltic": 1, "mediterranean": 1, "wild_brown_light_blue": 1}),
        ("set hand_limit = 9\nremove card jackpot\nchange card pass_go: copies 1", {}),
    ],
)
def test_changed_cards_are_those_that_the_base_game_lacks(text, printed):
    assert Counter(cards_to_print(variant(text), changed=True)) == printed


def test_a_served_page_links_to_its_stylesheet():
    page = Page(rulebook_html(load("crazy_eights"), stylesheet="/rules.css"))
    assert (page.tags["link"], page.tags["style"]) == (1, 0)


def test_the_command_writes_markdown_a_page_or_the_cards(cli, write):
    name = write("extends crazy_eights\nset starting_hand = 7")
    code, out, _ = cli("rulebook", name)
    assert code == 0 and out.startswith("# Crazy Eights\n")
    assert cli("rulebook", name, "--out", "a.md")[0] == 0 and Path("a.md").read_text("utf-8") == out
    for options, chapters, sheets in [([], 1, 6), (["--cards"], 0, 6), (["--no-cards"], 1, 0)]:
        assert cli("rulebook", name, "--out", "a.html", *options)[:2] == (0, "")
        page = Page(Path("a.html").read_text("utf-8"))
        assert (page.tags["h1"], page.tags["section"]) == (chapters, sheets)
    assert "no new or changed cards" in cli("rulebook", name, "--changed")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "a.pdf"], "open the page in a browser"),
        (["--cards", "--out", "a.md"], "must end in .html"),
        (["--changed"], "is not a variant"),
        (["--out", "nowhere/a.html"], "a.html: No such file"),
        (["--out", "mine.html"], "add --force"),
    ],
)
def test_wrong_calls_say_why_and_write_nothing(cli, write, options, message):
    write("Mine.", "mine.html")
    code, out, err = cli("rulebook", "crazy_eights", *options)
    assert (code, out) == (2, "") and message in err
    assert {path.name: path.read_text("utf-8") for path in Path().iterdir()} == {"mine.html": "Mine."}


def test_a_text_that_no_card_can_hold_is_cut_with_a_warning(cli, write):
    name = write(f'extends deal\ncard saga: text "{"Once upon a time. " * 200}"')
    code, out, err = cli("rulebook", name, "--changed")
    assert code == 0 and "The rulebook has the rest" in out
    assert "my.rules:2:1: warning: card saga has more words than fit" in err
