"""The expressions and statements that generated rules are made of, as templates.

Each line is `WEIGHT TAGS TEMPLATE`. A template is used only where all its tags are allowed:

    z  a player's zone    Z  the table's zone   c  a player's counter   C  the table's counter
    t  the turn           s  the seating        p  a card's place       a  attachments
    v  the event stack    h  hidden things      m  the hand of `me`     r  chance
    q  quotes             !  it may well fail   g  `against`            u  `as usual`

`<number>` is an expression of that type. A `player` is never nobody, and a `player?` may be. `<1>` repeats
the first hole. `$` is a new name, which `<truth $card>` may use as a card, and which `<let card>` keeps for
the rest of the block. `writer.Writer` fills the other holes, such as `<block>`.
"""

from collections import defaultdict
from typing import NamedTuple


class Form(NamedTuple):
    weight: float
    tags: frozenset[str]
    template: str


def forms(lines):
    rows = (line.split(None, 2) for line in lines.strip().splitlines())
    return [
        Form(float(weight), frozenset(tags) - {"-"}, text.replace("\\n", "\n")) for weight, tags, text in rows
    ]


OPTIONAL = ("player", "card", "suit", "name")
ITEMS = ("number", "truth", "text", *OPTIONAL)
LISTS = tuple(f"{item}s" for item in ITEMS)
COMMON = ("number", "number", "player", "card", "card", "suit", "name")
STORED = ("number", "number", "truth", "text", *(f"{each}?" for each in OPTIONAL), *LISTS, "numbers", "cards")

# Those that end the recursion. They may have a hole for something simpler.
LEAVES = defaultdict(list, {type: forms(lines) for type, lines in {
    "number": """
        6 - <digit>
        .5 - (-<digit>)
        1 - gift
        4 ! <huge>
        4 C total
        3 C other
        5 c <player>.score
        1 c <player>.quota
        1 ch <player>.secret
        .5 Ch buried
        2 t turn_number
        1 Z count(deck)
        3 z count(<player>.hand)
        3 - <card>.value
        1 - <suit>.points
        .3 - dime.value
    """,
    "truth": """
        1 - yes
        .4 - no
        2 C flag
        1 v answers_open
        2 v (during <event>)
        2 - <card>.wild
        3 - (<number> > <digit>)
        3 - (<number> mod 2 = 0)
    """,
    "text": """
        1 q "plain"
        1 q "{gift} of {red} and {ladder}"
        1 q "a \\"b\\" {{c}}"
        2 C note
        1 - <suit>.title
        1 - <card>.title
    """,
    "player": """
        4 t current
        1 t next_player
    """,
    "player?": """
        1 C boss
        1 c <player>.rival
        1 p <card>.owner
    """,
    "card?": """
        1 Ch prize
        1 Z top(pile)
        1 Zh top(deck)
        1 z top(<player>.shelf)
    """,
    "suit": """
        1 - red
        1 - green
        1 - blue
    """,
    "suit?": """
        1 C trump
        1 - <card>.hue
        1 - <suit>.beats
        1 p <card>.board
        .5 p <card>.market
    """,
    "name": """
        1 - first([<sort>, penny])
        1 - <card>.name
    """,
    "name?": "1 C wish",
    "sort": """
        2 - penny
        1 - dime
        1 - gem
        2 - coin
        2 - action
        1 - act0
        1 - [penny, act1]
    """,
    "zone": """
        2 Zh deck
        3 Z pile
        2 Z market[<suit>]
        4 zh <player>.hand
        3 zm me.hand
        1 zh <player>.vault
        3 z <player>.shelf
        3 z <player>.board[<suit>]
        1 ph <card>.zone
    """,
    "numbers": """
        2 - [<number>, <digit>]
        1 - ladder
        2 - numbers(1, <digit>)
        2 C tally
    """,
    "truths": "1 - [<truth>, no]",
    "texts": "1 - [<text>]",
    "players": """
        3 s players
        1 C friends
        2 s opponents(<player>)
        1 s partners(<player>)
        1 s seats_from(<player>)
        1 - [<player>]
    """,
    "cards": """
        9 - <zone>
        2 z <player>.board
        1 Z market
        1 Ch marked
        1 - [<card>]
        1 a attached(<card>)
    """,
    "suits": """
        2 - suit
        1 C favourites
        1 - <card>.hues
    """,
    "names": """
        2 - first([<sort>, gem], 3)
        1 C wishes
    """,
}.items()})  # fmt: skip

BRANCHES = defaultdict(list, {type: forms(lines) for type, lines in {
    "number": """
        3 - (<number> + <number>)
        2 - (<number> - <number>)
        1 - (<number> * <number>)
        1 - (<number> / (<digit> + 1))
        .5 - (<number> / -2)
        1 - (<number> mod 3)
        .5 - (<number> mod -3)
        .5 - ((<number> / <number>) if <2> != 0 else 0)
        2 ! (<number> / <number>)
        2 ! (<number> mod <number>)
        .7 - (-<number>)
        1 - sum(<numbers>)
        2 - sum(<number $card> for $ in <cards>)
        .7 - min(<numbers>)
        .7 - max(<numbers>)
        .7 - min(<number>, <number>)
        .7 - max(<number>, <number>, 1)
        2 - count(<cards>)
        1 - count(<sort> among (<cards>))
        .5 - count(<zone> + <zone>)
        1 - (<card?>.value if <1> is not nothing else 0)
        .5 - (<suit?>.points if <1> is not nothing else 0)
        .5 c (<player?>.score if <1> is not nobody else 0)
        1 v (<event>.amount if during <1> else 0)
        1 v! <event>.amount
        .5 ! sum(count(each $ in numbers(1, 700) where $ > y + <number>) for y in numbers(1, <digit> * 40))
    """,
    "truth": """
        3 - (<truth> and <truth>)
        3 - (<truth> or <truth>)
        2 - (not <truth>)
        2 - (<number> < <number>)
        1 - (<number> <= <number>)
        1 - (<number> > <number>)
        1 - (<number> >= <number>)
        2 - (any <cards>)
        .5 z (any <player>.board)
        2 - (<card?> is <sort>)
        2 - (<sort> in <cards>)
        .5 - (<name?> in <cards>)
        .5 - (<card?> is <name?>)
        .5 - (<name?> is <sort>)
        .5 - (<card?> in <names>)
        .5 - (<card?> in [penny, action])
        .5 - (<cards> is empty)
        .5 - (<zone> = <zone>)
        .5 s (<player> is out)
        .3 s (<player?> is not out)
        .5 v (during hostile and hostile is <event>)
        .5 v (during hostile and hostile.target is <player>)
        .5 v large(ev0)
    """,
    "player": """
        2 s left(<player>)
        1 s right(<player>)
    """,
    "player?": "1 p <zone>.owner",
    "card?": """
        1 a host(<card>)
        3 - top(<zone>)
    """,
    "suit?": "1 p <zone>.board",
    "zone": "1 - (<zone> if <truth> else <zone>)",
    "numbers": """
        1 - numbers(<number> mod 3, <number> mod 7)
        1 ! numbers(<number>, <number>)
        1 ! (<numbers> + <1> + <1>)
    """,
    "cards": """
        4 - (<sort> among (<cards>))
        1 - (<name?> among (<cards>))
        .5 - (<names> among (<cards>))
        2 - sorted(<cards>)
        2 - top(<zone>, <digit>)
    """,
    "names": "1 - (<names> + <sort>)",
}.items()})  # fmt: skip

for item in ITEMS:
    maybe = f"{item}?" if item in OPTIONAL else item
    share = 1 if item in COMMON else 0.2
    BRANCHES[item] += forms(f"""
        1 - (<{item}> if <truth> else <{item}>)
        .5 - openly(<{item}>)
        1 ! first(<{item}s>, 9)[<number>]
        .3 - (<{item}s> + <{item}>)[1]
    """)
    BRANCHES[maybe] += forms(f"""
        1 - first(<{item}s>)
        .7 - last(<{item}s>)
        1 r random(<{item}s>)
        .7 - first(each $ in <{item}s> where <truth ${item}>)
        .4 - (highest $ in <{item}s> by <number ${item}>)
        .4 - (lowest $ in <{item}s> by <number ${item}>)
    """)
    BRANCHES["truth"] += forms(f"""
        {share * 0.5} - (<{maybe}> is <{maybe}>)
        {share * 0.3} - (<{maybe}> != <{maybe}>)
        {share * 0.3} - (<{item}s> = <{item}s>)
        {share * 0.5} - (<{maybe}> in <{item}s>)
        {share * 0.2} - (<{maybe}> not in <{item}s>)
        {share * 0.7} - (some $ in <{item}s> has <truth ${item}>)
        {share * 0.5} - (every $ in <{item}s> has <truth ${item}>)
    """)
    BRANCHES["number"] += forms(f"{share * 0.3} - count(<{item}s>)")
    BRANCHES[f"{item}s"] += forms(f"""
        1 - [<{maybe}>, <{maybe}>]
        1 - (<{item}s> + <{item}s>)
        1 - (<{item}s> + <{maybe}>)
        .7 - (<{item}s> - <{item}s>)
        .7 - (<{item}s> - <{maybe}>)
        1 - first(<{item}s>, <number>)
        2 - (each $ in <{item}s> where <truth ${item}>)
        .7 - (ranked $ in <{item}s> by <number ${item}>)
        .7 - (<{item}s> if <truth> else <{item}s>)
        .2 - (<{item}s> if <truth> else empty)
    """)
    for source in sorted(set(COMMON)):
        BRANCHES[f"{item}s"] += forms(f"""
            .3 - (<{maybe} ${source}> for $ in <{source}s>)
            .2 - (<{maybe} ${source}> for $ in <{source}s> where <truth ${source}>)
            .2 - (<{item}s ${source}> for $ in first(<{source}s>, 3))
        """)
for item in OPTIONAL:
    LEAVES[f"{item}?"] += forms(f"2 - <{item}>\n.1 - first(<{item}s>)")
    BRANCHES[f"{item}?"] += forms(f"2 - <{item}>\n.5 - (<{item}> if <truth> else nothing)")
    BRANCHES["truth"] += forms(f".3 - (<{item}?> is nothing)")

SIMPLE_STATEMENTS = forms("""
    3 - total = <number> mod 20
    2 - other += <number> mod 5
    .5 - other -= <number>
    2 ! total *= <number>
    3 - <owner>.score += <number> mod 4
    1 - <player>.score = <number> mod 9
    .5 - <owner>.quota -= 1
    .7 - <player>.secret = <number> mod 9
    .3 - buried += 1
    1 - flag = <truth>
    .4 - note = <text>
    .7 - boss = <player?>
    .5 - <player>.rival = <player?>
    .7 - prize = <card?>
    .1 - prize = nothing
    .5 - trump = <suit?>
    .5 - wish = <name?>
    .7 - tally = first(<numbers>, 6)
    .5 - tally += <number> mod 50
    .3 - tally -= <number>
    .5 ! tally = <numbers>
    .7 - marked = first(<cards>, 4)
    .3 - marked += <card?>
    .5 - friends = first(<players>, 4)
    .3 - favourites = first(<suits>, 4)
    .3 - wishes = first(<names>, 4)
    .5 - next_player = <player>
    4 - <assignment>
    .7 - if during <event>: <1>.amount += 1
    3 - put <card> in <zone>
    4 - put <card?> in <zone>
    2 - put first(<cards>, 2) in <zone>
    .7 - put <cards> in <zone>
    1 - put first(<cards>, 3) in <zone> at <number>
    1 - put <card?> under <zone>
    .7 - shuffle <zone>
    1.5 - show <cards> to <players>
    1 - show top(deck, 3) to <player>
    1.5 - let $ = <card?>\\nshow $ to <players>\\nput $ in <zone>
    1.5 - ask current to choose $ from current.hand\\nput $ in <zone><keep card>
    1 ! attach <card> to <card>
    1.5 - if some $ in pile has $ is not top(pile) and host($) is nothing: attach top(pile) to $
    4 - say "<told> and <told>."
    4 - announce <announcement>
    .5 ! announce <any_announcement>
    2 - if fuel > 0:\\n    fuel -= 1\\n    announce <any_announcement>
    .5 - if fuel > 0 and during <event>:\\n    fuel -= 1\\n    announce <1> again
    .5 - if fuel > 0 and during hostile:\\n    fuel -= 1\\n    announce hostile again with target = <player>
    .7 - if during <event> and <truth>: cancel <1>
    .3 ! cancel <event>
    .1 - if during play and <truth>: cancel play
    .1 - if during turn and <rarely>: cancel turn
    2 - <procedure>
    6 u as usual
    1 - ask <player> to <verbs> if able<prompt>
    .5 - ask <player> to <verbs> (<number> mod 3) times if able<prompt>
    .5 - ask <player> to <verbs> until end<prompt>
    1 ! ask <player> to <verbs><prompt>
    .6 - ask <players> in secret to <verbs> until end<prompt>
    .5 - ask <players> in secret to <verbs> if able
    .3 - ask players in secret to <verbs> 2 times if able
    .4 ! ask <players> in secret to <verbs>
    .5 - if <truth>: end the turn
    .3 - if <rarely>: <player?> wins
    .15 - if <rarely>: <players> wins
    .1 - if <rarely>: the game is drawn
    .1 - if <rarely>: the game is lost
    .2 - if <rarely>: <ending>
    .6 - if <rarely>: <player> is out
    .1 - if <rarely>: <players> is out
    .3 - if <rarely>: start again keeping total, score, marked
    .1 - if <rarely>: start again
    .1 ! start again
""")
for type in STORED:
    SIMPLE_STATEMENTS += forms(f".3 - let $ = <{type}><let {type}>")
for item in COMMON:
    SIMPLE_STATEMENTS += forms(f"""
        .25 - ask <player> to choose $ from <offered {item}><prompt><keep {item}>
        .08 - ask <player> to choose 2 as $ from <offered {item}><prompt><keep {item}s>
        .1 - ask <player> to choose (<number> mod 3) to 3 as $ from <offered {item}><keep {item}s>
    """)

COMPOUND_STATEMENTS = forms("""
    4 - if <truth>:<block>
    2 - if <truth>:<block>\\nelse:<block>
    1 - if <truth>:<block>\\nelse if <truth>:<block>\\nelse:<block>
    1 - repeat (<number> mod 4) times:<block>
    .5 ! repeat <number> times:<block>
    1 - let $ = 0\\nwhile $ < 3 and <truth>:\\n    $ += 1<block $number>
    1 ! while <truth>:<block>
    2 g against <player>:<attack>
    1 g against each $ in <players> where <truth $player>:<attack $player>
    1 g against each $ in opponents(<player>):<attack $player>
""")
for item in COMMON:
    COMPOUND_STATEMENTS += forms(f"""
        .4 - for $ in first(<{item}s>, 3):<block ${item}>
        .2 - for $ in <{item}s> where <truth ${item}>:<block ${item}>
        .4 - if some $ in <{item}s> has <truth ${item}>:<block ${item}>
        .2 - if some $ in <{item}s> has <truth ${item}>:<block ${item}>\\nelse:<block>
    """)
