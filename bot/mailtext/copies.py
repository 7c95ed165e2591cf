"""Finds one of the bot's mails in a reply, word by word, however it was wrapped or set in bold."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain

from bot.mailtext.rows import Row

Words = tuple[str, ...]

# So many words in a row tell where in a mail they stand.
_RUN = 4
# Clients add and drop the targets of links.
_LINK = re.compile(r"<(?:mailto:|tel:)[^<>\s]*>?|https?://[^<>\s]*")


def words_of(text: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", _LINK.sub(" ", unicodedata.normalize("NFC", text))))


def runs_of(words: Words) -> Iterator[Words]:
    return zip(*(words[i:] for i in range(_RUN)), strict=False)


class Original:
    """A mail that the bot sent. A place in it is the number of words before."""

    def __init__(self, text: str) -> None:
        self.lines = [words_of(line) for line in text.split("\n")]
        self.words = tuple(chain.from_iterable(self.lines))
        ends = list(accumulate(map(len, self.lines)))
        self.line_ends = set(ends)
        self.places = {run: place for place, run in reversed(list(enumerate(runs_of(self.words))))}
        blanks = (end for end, line in zip(ends, text.split("\n"), strict=True) if not line.strip())
        breaks = sorted({end for end in blanks if 0 < end < len(self.words)}) or [0]
        # What lies between the greeting, and the farewell with the footer.
        self.body = range(breaks[0], breaks[1:][-2:][0] if breaks[1:] else len(self.words))

    def has_at(self, place: int, words: Words) -> bool:
        return place >= 0 and self.words[place : place + len(words)] == words


@dataclass
class Copy:
    original: Original
    spans: dict[int, range] = field(default_factory=dict)  # the places of each row that is unchanged
    end: int = 0  # the place after the last of them

    def add(self, i: int, place: int, words: Words) -> None:
        self.end = place + len(words)
        self.spans[i] = range(place, self.end)

    @property
    def size(self) -> int:
        return sum(map(len, self.spans.values()))

    @property
    def greets(self) -> bool:
        return next(iter(self.spans.values())).start == 0

    @property
    def is_finished(self) -> bool:
        return self.end == len(self.original.words)


def copies_of(original: Original, rows: Sequence[Row], words: Sequence[Words], marks: int) -> list[Copy]:
    """Among the rows with so many marks. `words` are those of each row."""
    copies = [Copy(original)]
    level = [i for i, row in enumerate(rows) if row.introduces or (words[i] and row.marks == marks)]
    for n, i in enumerate(level):
        below = tuple(word for k in level[n + 1 : n + _RUN] for word in words[k][:_RUN])
        place = None if rows[i].introduces else _place(copies[-1], rows[i], words[i], below)
        if rows[i].introduces or place == 0:
            copies.append(Copy(original))
        if place is None:
            continue
        if not copies[-1].spans:
            _add_rows_above(copies[-1], place, rows, words, level, n)
        copies[-1].add(i, place, words[i])
        if copies[-1].is_finished:
            copies.append(Copy(original))
    return [copy for copy in copies if copy.spans]


def _place(copy: Copy, row: Row, words: Words, below: Words) -> int | None:
    original = copy.original
    for place in (copy.end, 0):
        end = place + len(words)
        # A value that was cut short ends within a line, and the next row does not go on with it.
        whole = end in original.line_ends or original.has_at(end, below[:1]) or (place and not row.label)
        if whole and original.has_at(place, words):
            return place
    # A writer may type the very lines of an entry, so only prose finds the thread again.
    if row.label or (not copy.spans and len(words) < _RUN):
        return None
    place = original.places.get((words + below)[:_RUN], -1)
    return place if place >= copy.end and original.has_at(place, words) else None


def _add_rows_above(
    copy: Copy, place: int, rows: Sequence[Row], words: Sequence[Words], level: Sequence[int], n: int
) -> None:
    """Where the greeting was cut off, short lines may stand above the first one that is known."""
    found = []
    for i in (level[k] for k in range(n - 1, -1, -1)):
        place -= len(words[i])
        if rows[i].introduces or not copy.original.has_at(place, words[i]):
            break
        found.append((i, place, words[i]))
    for each in reversed(found):
        copy.add(*each)
