"""Makes strings like a sample's from its words and characters.

Drawing whole strings again would compress far better than real data does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from random import Random

from payloadbench.prepare.sweeps.draws import mixed, times

# Splitting on this leaves words at the odd places, and what parts them at the even.
_WORD = re.compile(r"([^\W_]+)")
# Longer strings are prose, where a word's position says nothing about it.
_MOST_SLOTS = 10
_SAMPLE = 5_000


def strings(values: list[str], random: Random) -> Callable[[], str]:
    if dated := times(values, random):
        return dated
    templates = [_WORD.split(value) for value in dict.fromkeys(values[:_SAMPLE])]
    slots: dict[tuple[int, int], list[str]] = defaultdict(list)
    prose = []
    for parts in templates:
        if len(parts) // 2 > _MOST_SLOTS:
            prose.append(parts[1::2])
        else:
            for index, word in enumerate(parts[1::2]):
                slots[_slot(index, parts)].append(word)
    words = {slot: _words(found, random) for slot, found in slots.items()}
    sentence = _prose(prose, random) if prose else None

    def new() -> str:
        parts = list(random.choice(templates))
        count = len(parts) // 2
        if sentence and count > _MOST_SLOTS:
            parts[1::2] = sentence(parts[1::2])
        else:
            parts[1::2] = [words[_slot(index, parts)]() for index in range(count)]
        return "".join(parts)

    return mixed(values, new, random)


def _slot(index: int, parts: list[str]) -> tuple[int, int]:
    return index, len(parts)


def _words(words: list[str], random: Random) -> Callable[[], str]:
    counts = Counter(words)
    rare = [word for word, count in counts.items() if count == 1] or list(counts)
    by_length: dict[int, list[str]] = defaultdict(list)
    following: dict[str, list[str]] = defaultdict(list)
    for word in counts:
        by_length[len(word)].append(word)
        for index, letter in enumerate(word):
            following[word[max(index - 2, 0) : index]].append(letter)

    def new() -> str:
        like = random.choice(rare)
        if not like.isalpha():
            # Codes and numbers: each position keeps its own characters.
            peers = by_length[len(like)]
            if len(peers) < 8:
                return "".join(random.choice("0123456789") if c.isdigit() else c for c in like)
            return "".join([random.choice(peers)[index] for index in range(len(like))])
        word = ""
        while len(word) < len(like):
            word += random.choice(following.get(word[-2:]) or like[1:] or like)
        return word

    return mixed(words, new, random)


def _prose(texts: list[list[str]], random: Random) -> Callable[[list[str]], list[str]]:
    word = _words([found for text in texts for found in text], random)
    pairs = Counter(pair for text in texts for pair in pairwise(text))
    # A pair that was seen once stands for all that were not, and is drawn afresh.
    following: dict[str, list[str | None]] = defaultdict(list)
    for (first, second), count in pairs.items():
        following[first] += [second] * count if count > 1 else [None]
    opening = mixed([text[0] for text in texts], word, random)

    def sentence(like: list[str]) -> list[str]:
        words = [opening()]
        for _ in like[1:]:
            options = following.get(words[-1])
            words.append((random.choice(options) if options else None) or word())
        return words

    return sentence
