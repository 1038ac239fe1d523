"""Shorter or longer ways to lay a declaration out mean the same, to the loader and the formatter."""

import pytest

from interpreter import load
from rulelang.editor.outline import outline
from rulelang.formatting import format_text
from rulelang.loader import diagnose
from rulelang.printing import rules_text
from rulelang.source import Source


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("extends deal, draw_five,  # Mine.\n    house/my-own\n", "extends deal, draw_five, house/my-own"),
        ("extends\n    deal,\n    draw_five\n", "extends deal, draw_five"),
        ("rule r: before rent: amount *= 2\n", "rule r:\n before rent:\n  amount *= 2"),
        ('rule r "No.": forbid pass_go\n', 'rule r "No.":\n forbid pass_go'),
        ("rule r: after turn:\n    shuffle deck\n", "rule r:\n after turn:\n  shuffle deck"),
        ("change turn: step mix: shuffle deck\n", "change turn:\n step mix:\n  shuffle deck"),
        ('change define sets_of "Un."\n', 'change define sets_of = usual "Un."'),
        ('change define throw_away "Un."\n', 'change define throw_away "Un.": as usual'),
        ('change table colour "Un."\n', 'change table colour "Un.":\n name\n red'),
    ],
)
def test_it_means_what_the_plain_form_does(write, written, plain):
    write("set hand_limit = 9", "house/my-own.rules")
    texts = [rules_text(load("deal", Source("my.rules", text)).loaded) for text in (written, plain)]
    assert texts[0] == texts[1]
    assert format_text(written) == written
    assert len(outline(Source("my.rules", written))) == (not written.startswith("extends"))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("change define opponents = usual - left(p)", "`opponents` is built into the language"),
        ("change event play: shuffle deck", "`play` is built into the language"),
        ("set turn_number = 2", "`turn_number` is built into the language"),
        ("rule r:\n forbid action when victim is left(me)", "`victim` is not chosen in every play of kind"),
        ("table sort:\n name\n money", "`money` is already the name of a kind"),
        ('define mine "A text."', "define mine has only a text"),
    ],
)
def test_the_only_message_names_the_cause(lines, message):
    (problem,) = diagnose([Source("my.rules", f"extends deal_official\n{lines}")])
    assert message in problem.message and problem.pos.source.name == "my.rules"
