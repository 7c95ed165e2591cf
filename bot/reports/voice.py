"""The commentator's own choices: which of several ways to say a thing, and what there is room for.

They come from a generator of their own, never from the race's dice, and are the same each time.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from markupsafe import Markup

T = TypeVar("T")

FILLER = 9
"""The rank of what is only said to bring a story up to its least length."""
SOFT_COMMA = "\u2063"
"""Closes an aside: a comma, unless other punctuation follows. No name can hold this character."""

_LAST_RESORT = "~ "
_ONCE_A_MAIL = range(2, FILLER)


@dataclass
class _Remark:
    topic: str
    rank: int
    paragraph: int
    ways: dict[int, str]
    chosen: str = ""


class Voice:
    """It tells a whole games, so that a turn of phrase comes back only when the others are used up."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed)
        self._used: Counter[tuple[str, int]] = Counter()
        self._said: set[str] = set()
        self._used_in_mail: set[tuple[str, int]] = set()
        self._remarks: list[_Remark] = []
        self._paragraph = 0

    def new_mail(self) -> None:
        self._said.clear()
        self._used_in_mail.clear()

    def pick(self, topic: str, among: Sequence[T]) -> T:
        number = self._freshest(topic, range(len(among)))
        self._used[topic, number] += 1
        return among[number]

    def say(self, topic: str, rank: int = 0, *, caller: Callable[[], str]) -> str:
        """For a call block with one way of saying it on each line. Only rank 0 is sure to be said.

        A line that begins with "~" is a plain way, for when there is no room for a better one.
        """
        text = re.sub(f"{SOFT_COMMA}(?=[.,:;])", "", caller()).replace(SOFT_COMMA, ",")
        ways = {number: " ".join(line.split()) for number, line in enumerate(text.split("\n"))}
        self._remarks.append(
            _Remark(topic, rank, self._paragraph, {n: way for n, way in ways.items() if way})
        )
        return ""

    def paragraph(self) -> None:
        self._paragraph += 1

    def told(self, least: int, most: int) -> list[Markup]:
        """The paragraphs of what has been said since the last call, within these numbers of words."""
        remarks, self._remarks = [each for each in self._remarks if each.ways], []
        owed = sum(min(map(_words, each.ways.values())) for each in remarks if not each.rank)
        length = 0
        for remark in sorted(remarks, key=lambda each: each.rank):
            if remark.rank == FILLER and length >= least:
                continue
            if not remark.rank:
                owed -= min(map(_words, remark.ways.values()))
            self._choose(remark, room=most - length - owed)
            length += _words(remark.chosen)
        paragraphs: dict[int, list[str]] = {}
        for remark in remarks:
            if remark.chosen:
                paragraphs.setdefault(remark.paragraph, []).append(remark.chosen)
        # The lines were escaped when the template rendered them.
        return [Markup(" ".join(sentences)) for sentences in paragraphs.values()]

    def _choose(self, remark: _Remark, room: int) -> None:
        new = {n: way for n, way in remark.ways.items() if self._said.isdisjoint(_sentences(way))}
        if remark.rank in _ONCE_A_MAIL:
            new = {n: way for n, way in new.items() if (remark.topic, n) not in self._used_in_mail}
        if fitting := [n for n, way in new.items() if _words(way) <= room]:
            number = self._freshest(
                remark.topic, [n for n in fitting if not new[n].startswith(_LAST_RESORT)] or fitting
            )
        elif not remark.rank:
            number = min(new or remark.ways, key=lambda n: _words(remark.ways[n]))
        else:
            return
        remark.chosen = remark.ways[number].removeprefix(_LAST_RESORT)
        self._used[remark.topic, number] += 1
        self._used_in_mail.add((remark.topic, number))
        self._said.update(_sentences(remark.chosen))

    def _freshest(self, topic: str, numbers: Sequence[int]) -> int:
        def staleness(number: int) -> tuple[bool, float]:
            return (topic, number) in self._used_in_mail, self._used[topic, number] + self._random.random()

        return min(numbers, key=staleness)


def _words(text: str) -> int:
    return len(text.removeprefix(_LAST_RESORT).split())


def _sentences(text: str) -> list[str]:
    # An initial, as in "M. Fabius", ends no sentence.
    return re.split(r"(?<=[^\W_]{3}[.!?]) ", text.removeprefix(_LAST_RESORT))
