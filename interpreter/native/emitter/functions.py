"""Writes the functions of the lowered form as C, with their caches."""

from __future__ import annotations

from interpreter.native.emitter.code import bits, c_type
from interpreter.native.emitter.expressions import Expressions
from rulelang.ir.lowered import LOOPS, Function, Keyed, Memo, Op, subexpressions

_CACHE_ENTRIES = 512
_LONGEST_CACHED = 14


def write_functions(values: Expressions) -> None:
    """All that have been called, and those that they call."""
    done = 0
    while done < len(values.called):
        for number in list(values.called)[done:]:
            _write(values, number, values.functions[number])
            done += 1


def _write(values: Expressions, number: int, function: Function) -> None:
    code, cache = values.code, function.cache
    parameters = "".join(f", {c_type(type)} v{slot}" for slot, type in function.parameters)
    with code.function(f"static {c_type(function.value.type)} f{number}(Game *g{parameters})"):
        if isinstance(cache, Memo):
            _remembered(values, function, cache)
        elif isinstance(cache, Keyed) and _is_worth_a_key(function, cache):
            _keyed(values, function, cache)
        else:
            code.emit(f"return {values(function.value)};")


def _remembered(values: Expressions, function: Function, memo: Memo) -> None:
    """A list is kept outside the state, which holds only the stamp that says whose it is."""
    code, bit, place = values.code, bits(values.layout.memo_bit(memo.index)), f"g->memos[{memo.index}]"
    if not function.value.type.many:
        code.emit(f"if (!(g->dirty & {bit})) return {place};")
        code.emit(f"{place} = {values(function.value)};", f"g->dirty &= ~{bit};", f"return {place};")
        return
    code.emit("static Value items[LIST_CAPACITY], count, stamp;")
    code.emit(f"if (!(g->dirty & {bit}) && {place} == stamp) return (List){{items, count}};")
    with code.releasing():
        code.emit(f"count = keep(items, {values(function.value)}).count;")
    code.emit(
        f"{place} = stamp = (Value)++engine.stamp;", f"g->dirty &= ~{bit};", "return (List){items, count};"
    )


def _is_worth_a_key(function: Function, cache: Keyed) -> bool:
    """Counting the cards of one zone is as quick as finding the count in a cache."""
    heavy = sum(each.op in LOOPS or each.op is Op.CALL for each in subexpressions(function.value))
    return bool(cache.zones and heavy) and not any(type.many for _, type in function.parameters)


def _keyed(values: Expressions, function: Function, cache: Keyed) -> None:
    """A direct-mapped cache, keyed by the arguments and the latest stamp of the zones."""
    code, many = values.code, function.value.type.many
    arguments = [f"v{slot}" for slot, _ in function.parameters]
    held = f"count, items[{_LONGEST_CACHED}]" if many else "value"
    fields = f"uint64_t stamp; Value key[{len(arguments) or 1}], {held};"
    code.emit(f"static struct entry {{ {fields} }} cache[{_CACHE_ENTRIES}];", "uint64_t stamp = 0, hash;")
    for _, zone, owner, row in cache.zones:
        # An argument may be nothing, and the definition may test for that.
        owned = [f"(v{owner} < 0 ? 0 : v{owner})"] * code.rules.zones[zone].owned
        first = values.zone(zone, *owned)
        at = f"ZONES[{first}].family" if row is None else f"{first} + (v{row} < 0 ? 0 : v{row})"
        code.emit(f"if (g->stamps[{at}] > stamp) stamp = g->stamps[{at}];")
    code.emit("hash = stamp;", *(f"hash = hash * 67 + (uint64_t){each};" for each in arguments))
    code.emit(f"struct entry *entry = &cache[(hash * 0x9E3779B97F4A7C15u >> 32) % {_CACHE_ENTRIES}];")
    hit = " && ".join(
        ["entry->stamp == stamp", *(f"entry->key[{at}] == {v}" for at, v in enumerate(arguments))]
    )
    code.emit(
        f"if ({hit}) return {'copied((List){entry->items, entry->count})' if many else 'entry->value'};"
    )
    value = values.held(function.value)
    if many:
        code.emit(f"if ({value}.count > {_LONGEST_CACHED}) return {value};")
    code.emit(f"entry->count = keep(entry->items, {value}).count;" if many else f"entry->value = {value};")
    code.emit("entry->stamp = stamp;", *(f"entry->key[{at}] = {v};" for at, v in enumerate(arguments)))
    code.emit(f"return {value};")
