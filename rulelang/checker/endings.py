"""Checks the lines that end a game, a deal, or a player's part in it, and the `teams` and `result` parts."""

from __future__ import annotations

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import Context, Scope
from rulelang.checker.expressions import typed
from rulelang.checker.rewriting import Rewriter
from rulelang.diagnostics import error
from rulelang.ir import model as m
from rulelang.ir.texts import IS_OUT

_RESULT = "result(p: player) = …"


def teams(cx: Context, most_players: int) -> int:
    for symbol in cx.all("teams"):
        count = symbol.part.value
        assert isinstance(count, s.Number)
        if not 1 <= count.value <= most_players:
            raise error(count.pos, f"there can be 1 to {most_players} teams in this game")
        return count.value
    return 0


def result(cx: Context) -> int | None:
    for symbol in cx.all("result"):
        number = declarations.definition(cx, symbol, symbol.part.pos)
        found = cx.definitions[number]
        if (found.parameters, found.value.type) != ((m.PLAYER,), m.NUMBER):
            raise error(symbol.part.pos, f"a result is a number for each player: `{_RESULT}`")
        return number
    return None


def _winning(cx: Context, write: Rewriter, players: m.Expr) -> m.Stmt:
    held = winners = write.local(m.PLAYERS)
    if cx.all("teams"):

        def shares(player: m.Expr) -> m.Expr:
            return write.loop(
                "some", held, lambda each: write.truth("contains", write.players("team", each), player)
            )

        winners = write.loop("each", write.players("everyone"), shares)
    announce = m.Stmt("announce", write.pos, (write.first(held), winners), m.WIN)
    return write.together(write.assign(held, players), write.when(write.truth("any", held), (announce,)))


def wins(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    return _winning(cx, Rewriter(scope, line.pos), typed(cx, line.args[0], scope, m.PLAYERS))


def over(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    """The best result wins, and the game is drawn if everybody has it."""
    write, number = Rewriter(scope, line.pos), result(cx)
    if number is None:
        raise error(line.pos, f"this ends the game by its results: say what they are, with `{_RESULT}`")

    def of(player: m.Expr) -> m.Expr:
        return m.Expr("call", m.NUMBER, line.pos, (player,), number)

    everyone, best = write.players("everyone"), write.local(m.PLAYERS)
    highest = of(write.first(write.loop("ranked", everyone, of)))
    leaders = write.loop("each", everyone, lambda player: write.truth("=", of(player), highest))
    several = write.truth(">", write.count(best), write.const(m.NUMBER, 1))
    level = write.truth("and", several, write.truth("same", best, everyone))
    return write.together(
        write.assign(best, leaders),
        write.when(level, (m.Stmt("drawn", line.pos),), (_winning(cx, write, best),)),
    )


def out(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    """The last player or team wins, unless they never had an opponent. With nobody left, everyone loses."""
    write, pos = Rewriter(scope, line.pos), line.pos
    named, leaving, each = write.local(m.PLAYERS), write.local(m.PLAYERS), write.local(m.PLAYER)
    players = write.players("players")
    told = m.Stmt("say", pos, (m.Expr("text", m.TEXT, pos, (each,), IS_OUT),))
    last = write.first(players)
    unopposed = write.truth("not", write.truth("any", write.players("opponents", last)))
    had_rivals = write.truth(
        "<", write.count(write.players("team", last)), write.count(write.players("everyone"))
    )
    won = write.when(write.truth("and", unopposed, had_rivals), (_winning(cx, write, players),))
    going = (
        m.Stmt("out", pos, (leaving,)),
        m.Stmt("for", pos, (leaving,), each.value, (told,)),
        write.when(write.truth("any", players), (won,), (m.Stmt("lost", pos),)),
    )
    return write.together(
        write.assign(named, typed(cx, line.args[0], scope, m.PLAYERS)),
        write.assign(
            leaving, write.loop("each", players, lambda player: write.truth("contains", named, player))
        ),
        write.when(write.truth("any", leaving), going),
    )


def restart(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    kept = []
    for name in line.args:
        assert isinstance(name, s.Name)
        if name.key not in declarations.counters(cx):
            cx.find(name, "counter")
        cx.use(cx.values[name.key])
        kept.append(declarations.counters(cx)[name.key])
    return m.Stmt("restart", line.pos, value=tuple(kept))
