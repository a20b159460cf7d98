"""Made-up words that are as varied as a language's, so that text compresses as real text does."""

from itertools import accumulate
from random import Random
from uuid import UUID

_VOCABULARY = 4_000
_ONSETS = ("", "b", "c", "d", "f", "g", "l", "m", "n", "p", "r", "s", "t", "v", "st", "pr", "qu")
_VOWELS = ("a", "e", "i", "o", "u", "e", "i", "ia")
_CODAS = ("", "", "", "n", "r", "s", "t", "m", "l")


class Words(Random):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        # By Zipf's law: common words are short, and the nth is 1/n as common as the first.
        self._words = sorted({self._coin() for _ in range(_VOCABULARY)}, key=lambda w: (len(w), w))
        self._weights = list(accumulate(1 / (rank + 8) for rank in range(len(self._words))))

    def _coin(self) -> str:
        return "".join(
            self.choice(_ONSETS) + self.choice(_VOWELS) + self.choice(_CODAS)
            for _ in range(self.randint(1, 4))
        )

    def text(self, count: int) -> str:
        return " ".join(self.choices(self._words, cum_weights=self._weights, k=count))

    def word(self) -> str:
        return self.choice(self._words[len(self._words) // 5 :])

    def title(self, count: int = 2) -> str:
        return " ".join(self.word() for _ in range(count)).title()

    def sentence(self) -> str:
        return self.text(self.randint(6, 16)).capitalize() + "."

    def paragraph(self, sentences: int) -> str:
        return " ".join(self.sentence() for _ in range(sentences))

    def uuid(self) -> str:
        return str(UUID(int=self.getrandbits(128), version=4))

    def url(self, folder: str, suffix: str = "") -> str:
        return f"https://cdn.example.com/{folder}/{self.getrandbits(64):016x}{suffix}"

    def timestamp(self) -> str:
        month, day, hour = self.randint(1, 12), self.randint(1, 28), self.randrange(24)
        return (
            f"2025-{month:02}-{day:02}T{hour:02}:{self.randrange(60):02}:{self.randrange(60):02}Z"
        )
