"""How deep in the quoted history each line of a mail lies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import quotequail

from bot.mailtext.phrases import common, holds, phrases, plain

_MARKS = re.compile(r"(?:[ \t]{0,8}>)+ ?")
_HEADER = re.compile(r"[\s*]{0,9}([^\W\d][\w -]{0,20})[\s*]{0,3}[:：]")
_RULE = re.compile(r"[-_=*—\s]{4,}")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_YEAR_OR_TIME = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d")
_EDGES = " \t\ufeff\u200b\ufffc"
_LONGEST_INTRODUCTION = 300
# In HTML, the games' title stands above the bot's first line.
BANNER_LINES = 1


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
    bots = _bots_first_lines(rows)
    opened: list[int] = []  # the marks of each unmarked quote that is still open
    introduction = ""  # the one directly above, if there is one
    into = BANNER_LINES + 1  # how many lines of the latest quote have passed
    above, closing, i = 0, False, 0
    while i < len(rows):
        text, mark = rows[i].text, marks[i]
        while opened and text and mark < opened[-1]:
            opened.pop()
        length = _introduction(rows, i) if text else 0
        if closing and (length or not text):
            del opened[-1:]
            closing = False
        into = 0 if text and mark > above else into
        if length:
            below = next((marks[k] for k in range(i + length, len(rows)) if rows[k].text), mark)
            # Apple Mail puts the introduction inside the quote. A bare "Original message" has more to come.
            if below <= mark <= above and (not introduction or _YEAR_OR_TIME.search(introduction)):
                opened.append(mark)
        elif i in bots and into > BANNER_LINES:
            opened.append(mark)
        block = rows[i : i + max(length, 1)]
        for row in block:
            row.depth += len(opened)
            row.introduces = length > 0
        if text:
            introduction = " ".join(row.text for row in block) if length else ""
            closing |= opened[-1:] == [mark] and text.startswith(common()["bot"]["last_line"])
            above, into = mark, 0 if length else into + 1
        i += len(block)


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
    return _header_block(rows, i) or _foreign_header_block(rows, i) or _attribution(rows, i)


def _foreign_header_block(rows: Sequence[Row], i: int) -> int:
    """In any language, header lines begin with an address and go on with a time."""
    if "@" not in rows[i].text:
        return 0
    block = list(takewhile(lambda row: header_name(row.text), rows[i : i + 6]))
    return len(block) if len(block) > 3 and any(re.search(r"\d:\d\d", row.text) for row in block[1:4]) else 0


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
    """Such as "On 22 October Ludi wrote:", which may be wrapped over three lines."""
    first, text, found = rows[i].text, "", 0
    for length, row in enumerate(rows[i : i + 3], start=1):
        text = f"{text} {row.text}".strip()
        if not row.text or row.depth != rows[i].depth or len(text) > _LONGEST_INTRODUCTION:
            break
        # What is whole without the line above has no claim on that line.
        if length > 1 and (not _begins_date(first) or (_YEAR.search(row.text) and _YEAR.search(first))):
            break
        below = [each for each in rows[i + length : i + length + 3] if each.text]
        if _attributes(text, bool(below) and below[0].depth > row.depth):
            found = length
            # After an address, "wrote:" may still follow.
            if not text.endswith(">"):
                break
    return found


def _begins_date(text: str) -> bool:
    labelled = re.match(r"\D{1,30}:", text)
    return not labelled and bool(_YEAR_OR_TIME.search(text) or re.match(r"\w+ \w+\.?, .*\d", text))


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
