"""What the writer typed: the unquoted lines, and what they filled into the quoted form."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bot.mailtext.history import BANNER_LINES, Row, header_name, is_bots_first, rows_of
from bot.mailtext.phrases import common, phrases, plain


class Source(Enum):
    TYPED = auto()
    QUOTED = auto()  # never read, unless it is a bare label that the next line answers
    DOUBTFUL = auto()  # in a quoted form that may be the writer's own, from an earlier mail


@dataclass(frozen=True)
class Line:
    text: str
    source: Source = Source.TYPED


def lines_of(text: str, writer: Collection[str] = ()) -> list[Line]:
    """`writer` holds the sender's address and name, by which their own earlier mail is known."""
    rows = rows_of(text)
    begin, end = plain(common()["form"]["begin"]), plain(common()["form"]["end"])
    lines: list[Line] = []
    quote = _Quote(writer)
    form: Source | None = None
    signed = False
    closed = any(row.depth <= 1 and "=" in row.text and plain(row.text) == end for row in rows)
    for row in rows:
        edge = plain(row.text) if "=" in row.text else ""
        signed = (signed or row.signature) and not row.depth
        quote.note(row, begins_form=edge == begin)
        if edge in (begin, end) or row.introduces or row.depth > 1 or signed:
            form = quote.source if edge == begin and row.depth == 1 else None
            lines.append(Line("", Source.QUOTED))
        elif not row.depth:
            lines.append(Line(row.text))
        elif form and not closed and not row.text:
            # Where the closing line was deleted, the bot's text must not pass for answers.
            form = None
            lines.append(Line("", Source.QUOTED))
        else:
            filled = row.text and not row.text.endswith(":")
            lines.append(Line(row.text, form if form and filled else Source.QUOTED))
    return lines


def text_of_lines(lines: Sequence[Line]) -> str:
    text = "\n".join(line.text if line.source is Source.TYPED else "\0" for line in lines)
    return re.sub(r"\0(?:\n\0)*", "", text).strip()


class _Quote:
    """What is known of the mail that is quoted directly."""

    def __init__(self, writer: Collection[str]) -> None:
        self._writer = [f" {plain(each)} " for each in writer if len(plain(each)) > 3]
        self._author: list[str] = []
        self._lines = 0
        self._old = self._anothers = False

    def note(self, row: Row, *, begins_form: bool) -> None:
        if row.introduces and row.depth <= 1:
            # What a second introduction brings is older than the mail that is answered.
            self._old |= self._lines > 0
            if header_name(row.text) not in phrases("history", "headers"):
                self._author.append(row.text)
        elif row.depth == 1 and row.text:
            if not self._lines:
                author = " ".join(self._author)
                self._old = any(each in f" {plain(author)} " for each in self._writer)
                self._anothers = begins_form or ("@" in author and bool(self._writer))
            self._anothers |= self._lines <= BANNER_LINES and is_bots_first(row.text)
            self._lines += 1

    @property
    def source(self) -> Source:
        if self._old:
            return Source.QUOTED
        return Source.TYPED if self._anothers else Source.DOUBTFUL
