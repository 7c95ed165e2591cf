"""How deep in the quoted history each line of a mail lies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import quotequail

from bot.reading.terms import plain
from bot.reading.words import common, holds, phrases

_MARKS = re.compile(r"(?:[ \t]{0,8}>)+ ?")
_HEADER = re.compile(r"[\s*]{0,9}([^\W\d][\w -]{0,20})[\s*]{0,3}[:：]")
_RULE = re.compile(r"[-_=*—\s]{4,}")
_YEAR_OR_TIME = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d")
_EDGES = " \t\ufeff\u200b\ufffc"
_LONGEST_INTRODUCTION = 300


@dataclass
class Row:
    text: str
    depth: int
    introduces: bool = False  # part of an "On Monday X wrote:" or of a block of header lines
    signature: bool = False


def rows_of(text: str) -> list[Row]:
    rows = [_row(line) for line in text.replace("\xa0", " ").replace("\u202f", " ").split("\n")]
    _mend_wrapped_quotes(rows)
    _deepen_unmarked(rows)
    return rows


def is_bots_first(text: str) -> bool:
    return bool(re.fullmatch(common()["bot"]["first_line"], text))


def header_name(text: str) -> str:
    found = _HEADER.match(text)
    return plain(found[1]) if found else ""


def _row(line: str) -> Row:
    line = line.lstrip("\ufeff")
    marks = _MARKS.match(line)
    text = line[marks.end() :] if marks else line
    return Row(text.strip(_EDGES), marks[0].count(">") if marks else 0, signature=text == "-- ")


def _mend_wrapped_quotes(rows: Sequence[Row]) -> None:
    """A client that wraps a long quoted line may leave its tail without a mark."""
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        cut_short = len(above.text) >= 60 and (above.text[-1].isalnum() or above.text[-1] == ",")
        if cut_short and row.text and above.depth and below.depth and row.depth < above.depth:
            row.depth = above.depth


def _deepen_unmarked(rows: Sequence[Row]) -> None:
    """Many clients mark no line of the history, and only put an introduction above it."""
    marks = [row.depth for row in rows]
    following = _following(rows)
    bots = _bots_first_lines(rows)
    opened: list[int] = []  # the marks of each unmarked quote that is still open
    just_opened, closing, i = False, False, 0
    while i < len(rows):
        row = rows[i]
        while opened and row.text and marks[i] < opened[-1]:
            opened.pop()
        length = _introduction(rows, i) if row.text else 0
        if closing and (length or not row.text):
            del opened[-1:]
            closing = False
        if length:
            after = following[i + length - 1]
            marked = after is not None and marks[after] > marks[i]
            # Apple Mail puts the introduction inside the quote that it introduces.
            inside = marks[i] > 0 and all(marks[k] < marks[i] for k in _last_with_text(rows, i))
            if not (marked or inside or just_opened):
                opened.append(marks[i])
            just_opened = not marked
        elif i in bots and not just_opened and not (marks[i] and not opened):
            opened.append(marks[i])
        for each in rows[i : i + max(length, 1)]:
            each.depth += len(opened)
            each.introduces = length > 0
        if row.text and not length:
            just_opened = False
            closing |= opened[-1:] == [marks[i]] and row.text.startswith(common()["bot"]["last_line"])
        i += max(length, 1)


def _last_with_text(rows: Sequence[Row], i: int) -> list[int]:
    return next(([k] for k in range(i - 1, -1, -1) if rows[k].text), [])


def _following(rows: Sequence[Row]) -> list[int | None]:
    """For each row, the next one that has text."""
    following: list[int | None] = [None] * len(rows)
    for i in range(len(rows) - 2, -1, -1):
        following[i] = i + 1 if rows[i + 1].text else following[i + 1]
    return following


def _bots_first_lines(rows: Sequence[Row]) -> set[int]:
    """A player may say "Salve" too, so only the last one above the bot's closing line is the bot's."""
    firsts, latest = set(), {}
    for i, row in enumerate(rows):
        if is_bots_first(row.text):
            latest[row.depth] = i
        elif row.text.startswith(common()["bot"]["last_line"]) and row.depth in latest:
            firsts.add(latest.pop(row.depth))
    return firsts


def _introduction(rows: Sequence[Row], i: int) -> int:
    """How many rows, from this one on, introduce a quoted mail."""
    if _RULE.fullmatch(rows[i].text):
        below = next((k for k in range(i + 1, min(i + 4, len(rows))) if rows[k].text), None)
        length = _header_block(rows, below) if below else 0
        return below - i + length if below and length else 0
    return _header_block(rows, i) or _attribution(rows, i)


def _header_block(rows: Sequence[Row], i: int) -> int:
    senders, others = phrases("history", "from"), phrases("history", "headers")
    if header_name(rows[i].text) not in senders + others:
        return 0
    names: list[str] = []
    end = i
    for k in range(i, min(i + 16, len(rows))):
        name = header_name(rows[k].text)
        if rows[k].depth != rows[i].depth or k > end + 1:
            break
        if name in senders + others:
            names.append(name)
            end = k + 1
    addressed = any("@" in row.text or _YEAR_OR_TIME.search(row.text) for row in rows[i:end])
    if not set(names) & set(senders) or len(set(names)) < (2 if addressed else 3):
        return 0
    # A long subject is wrapped.
    wrapped = len(rows[end - 1].text) > 50 and end < len(rows) and rows[end].text.endswith("]")
    return end - i + wrapped


def _attribution(rows: Sequence[Row], i: int) -> int:
    first, text = rows[i].text, ""
    for length, row in enumerate(rows[i : i + 3], start=1):
        text = f"{text} {row.text}".strip()
        if not row.text or row.depth != rows[i].depth or len(text) > _LONGEST_INTRODUCTION:
            break
        if length > 1 and (not _YEAR_OR_TIME.search(first) and not _begins_date(first)):
            break
        # What is whole without the line above has no claim on that line.
        if length > 1 and _YEAR_OR_TIME.search(row.text) and _attributes(row.text, False) and len(first) < 50:
            break
        below = [each for each in rows[i + length : i + length + 3] if each.text]
        if _attributes(text, bool(below) and below[0].depth > row.depth):
            return length
    return 0


def _begins_date(text: str) -> bool:
    return bool(re.search(r"\d", text)) and "," in text and ":" not in text and len(text) > 20


def _attributes(text: str, above_quote: bool) -> bool:
    if not text.endswith((":", "：", "--", ">")):
        return False
    dated, addressed = bool(_YEAR_OR_TIME.search(text)), "@" in text
    if plain(text) in phrases("history", "original"):
        return True
    if holds(text, "history", "wrote") or text.endswith("写道："):
        return dated or addressed or above_quote or plain(text).startswith("ludi ")
    if dated and (addressed or (above_quote and text.endswith(":"))):
        return True
    return len(quotequail.quote(text)) > 1
