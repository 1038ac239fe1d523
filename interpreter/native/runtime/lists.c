/* Sorting, and comparing lists in any order. */
#include "runtime.h"

/* A stable merge sort, by rising key. */
List sorted_by(List items, const Value *keys) {
    Value count = items.count, *result = allocate(count), *order = allocate(count), *merged = allocate(count);
    for (Value at = 0; at < count; at++) order[at] = at;
    for (Value width = 1; width < count; width *= 2) {
        for (Value start = 0; start < count; start += 2 * width) {
            Value middle = start + width < count ? start + width : count;
            Value end = middle + width < count ? middle + width : count;
            for (Value at = start, left = start, right = middle; at < end; at++) {
                bool from_left = right == end || (left < middle && keys[order[left]] <= keys[order[right]]);
                merged[at] = order[from_left ? left++ : right++];
            }
        }
        Value *other = order;
        order = merged;
        merged = other;
    }
    for (Value at = 0; at < count; at++) result[at] = items.at[order[at]];
    engine.arena = result + count;
    return (List){result, count};
}

List sorted_cards(List cards) {
    if (cards.count < 2) return cards;
    Value *keys = allocate(cards.count);
    for (Value at = 0; at < cards.count; at++) keys[at] = KINDS[cards.at[at]];
    return sorted_by(cards, keys);
}

bool same_items(List one, List other) {
    if (one.count != other.count) return false;
    return equal_lists(one, other) || equal_lists(sorted_by(one, one.at), sorted_by(other, other.at));
}
