"""Finds the texts whose words are most like a sentence's."""

from __future__ import annotations

import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from rulelang.source import fold

T = TypeVar("T")
_STOP_WORDS = frozenset(
    """a all an and any are as at be by can card cards do does for from get gets has have i if in is it its
    let lets make makes may me my new of on one or rule should so that the their them then they this
    three to two want when which who will with would you your""".split()  # noqa: SIM905
)
_LEAST_SIMILARITY = 0.12


def _terms(text: str) -> Counter[str]:
    """Its word stems and their bigrams."""
    words = re.findall(r"[^\W\d_]+", re.sub("['’]", "", fold(text)))
    stems = [re.sub(r"(?<=...)(ing|ies|ed|es|s|y)$|(?<=....)e$", "", word) for word in words]
    single = [stem for word, stem in zip(words, stems, strict=True) if word not in _STOP_WORDS]
    pairs = (" ".join(pair) for pair in itertools.pairwise(stems) if not set(single).isdisjoint(pair))
    return Counter([*single, *pairs])


def _weight(term: str) -> float:
    """Bigrams are rarer than single words, and would otherwise outweigh them."""
    return 0.5 if " " in term else 1


def best_matches(sentence: str, texts: Mapping[T, str], most: int = 3) -> list[T]:
    """By the cosine of their TF-IDF vectors, the best first. Those far behind the best are left out."""
    documents = {key: _terms(text) for key, text in texts.items()}
    frequency = Counter(term for terms in documents.values() for term in terms)

    def vector(terms: Counter[str]) -> dict[str, float]:
        weights = {
            term: (1 + math.log(count)) * math.log(1 + len(documents) / frequency[term]) * _weight(term)
            for term, count in terms.items()
            if term in frequency
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    asked = vector(_terms(sentence))
    similarity = {
        key: sum(weight * asked.get(term, 0) for term, weight in vector(terms).items())
        for key, terms in documents.items()
    }
    least = max(_LEAST_SIMILARITY, max(similarity.values(), default=0) / 2)
    return sorted((key for key in similarity if similarity[key] >= least), key=lambda key: -similarity[key])[
        :most
    ]
