"""Rules files, valid in the first release, that use the words which came later as names of every sort."""

WORDS = (
    "steal", "choose", "partner", "partners", "team", "teams", "out", "result", "round", "against", "name",
    "happened", "done", "end", "start", "highest", "lowest", "ranked", "openly", "shown", "keeping", "over",
    "lost", "never", "skipped", "by", "thief", "turn_prompt",
)  # fmt: skip

# For each role: what it declares, and the lines of a step that use it. `W` is the word. Each line adds to
# `tally`, so that a name which has changed its meaning changes the game.
ROLES = {
    "setting": ("setting W = 3", "tally += W"),
    "own_setting": ("setting W of each player = 3", "current.W += 1\ntally += current.W"),
    "counter": ("counter W = 2", "W += 1\nW = W * 1\nif W in [3, 4]: tally += W"),
    "player_counter": ("counter W: player", "W = current\nif current is W: tally += 1\nask W to end if able"),
    "own_counter": ("counter W of each player", "current.W += 2\ntally += current.W"),
    "zone": ("zone W is face up", "put top(deck) in W\nshuffle W\ntally += count(W)\nput W under deck"),
    "own_zone": ("zone W of each player is face up", "tally += count(current.W) + 1"),
    "trait": (
        "trait W = 2\ncard with_W:\n    copies 0\n    W 5",
        "tally += with_W.W + first(deck + discard).W",
    ),
    "value": ("define W = 4", "tally += W"),
    "player_value": ("define W = current", "if current is W: tally += 1\nif W is not nobody: tally += 1"),
    "function": ("define W(p: player) = count(p.hand) + 1", "tally += W(current)"),
    "block": ("define W: tally += 5", "W"),
    "block_with_arguments": ("define W(p: player, n: number): tally += n", "W(current, 2)"),
    "event": (
        "event W(actor: player, n: number): tally += n\nrule on_W:\n    after W when during W: tally += W.n",
        "announce W(current, 2)",
    ),
    "move": ("move W(n from [1, 2]): tally += n", "ask current to W\nask current to W 1 times"),
    "card": ("card W:\n    copies 0", "if W not in deck: tally += W.copies + 1"),
    "kind": ("kind W\ncard of_W is W:\n    copies 1", "tally += count(W among deck) + 1"),
    "table": (
        "table W:\n    name | n\n    in_W | 3\ndefine of_W(r: W) = r.n",
        "for r in W: tally += of_W(r)",
    ),
    "row": ("table of_W:\n    name | n\n    W | 3", "for r in of_W where r is W: tally += W.n"),
    "column": ("table of_W:\n    name | W\n    in_W | 3", "tally += in_W.W"),
    "rule": (
        "rule W:\n    before turn: tally += 1\nrule after_W after W:\n    before turn: tally += 2",
        "tally += 1",
    ),
    "step": ("step W after draw_cards: tally += 1\nstep after_W after W: tally += 2", "tally += 1"),
    "local": ("", "let W = current\nif current is W: tally += count(W.hand)\nW = left(W)\nask W to end"),
    "loop": ("", "for W in players: tally += count(W.hand)\nif some W in [1, 2] has W > 1: tally += W"),
    "argument": ("move with_W(W from [1, 2] where W > 0): tally += W", "ask current to with_W"),
    "field": (
        "event with_W(W: number): tally += W\nrule on_W:\n    after with_W when W > 1: tally += with_W.W",
        "announce with_W(2)",
    ),
    "condition": (
        "move with_W:\n    tally += 1\n    needs W: no\nrule on_W:\n    waive W of with_W",
        "ask current to with_W",
    ),
}


def rules_file(role, words, game="deal"):
    declarations, uses = ROLES[role]
    lines = [f"extends {game}", "counter tally"]
    for word in words:
        block = "".join(f"\n    {line}" for line in uses.splitlines())
        lines += [text.replace("W", word) for text in (declarations, f"step use_W after draw_cards:{block}")]
    return "\n".join(lines) + "\n"


def playthrough(rules, players=("Ann", "Bob"), moves=40):
    """The moves that were open and the tally, at each question of a fixed game."""
    game, record = rules.new_game(list(players), 1), []
    while len(record) < moves and game.to_act:
        player = game.to_act[0]
        legal = sorted(map(str, game.legal_moves(player)))
        record.append([player, legal, game.view(player)["counters"]["tally"]])
        game.apply(player, legal[len(record) % len(legal)])
    return record
