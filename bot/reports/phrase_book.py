"""Loading the commentator's phrases from templates/story."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from bot.reports.wording import TEMPLATES
from bot.story.phrases import PLAIN, Book, line_of


@cache
def built_in_phrases() -> Book:
    return _read(TEMPLATES)


def own_phrases(folder: Path) -> Book:
    """An editor's topic replaces the built-in one, bar its plain lines. Raises ValueError."""
    book = dict(built_in_phrases())
    for topic, lines in _read(folder).items():
        if topic not in book or (topic.startswith("words.") and len(lines) != len(book[topic])):
            raise ValueError(f"story: [{topic}] is no topic, or a list of words has changed its length")
        book[topic] = [
            *lines,
            *(line for line in book[topic] if line.startswith(PLAIN) and line not in lines),
        ]
    return book


def _read(folder: Path) -> Book:
    book: dict[str, Sequence[str]] = {}
    for file in sorted(folder.glob("story/*.toml")):
        try:
            book |= _topics(file)
        except (ValueError, AttributeError, OSError) as error:
            raise ValueError(f"story/{file.name}: {error}") from None
    return book


def _topics(file: Path) -> Book:
    book = {}
    for section, topics in tomllib.loads(file.read_text(encoding="utf-8-sig")).items():
        for name, text in topics.items():
            book[f"{section}.{name}"] = lines = [line.strip() for line in text.splitlines() if line.strip()]
            for line in lines:
                line_of(line)
    return book
