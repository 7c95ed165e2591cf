"""Whether a mail is about racing at all."""

from bot.mailtext.phrases import plain
from bot.reading.words import tables


def is_on_topic(text: str, *names: str) -> bool:
    """`names` are those of the games."""
    said, words = f" {plain(text)} ", tables("sentences.toml")["topic"]["racing"].split(",")
    return any(f" {phrase} " in said for phrase in map(plain, (*names, *words)) if phrase)
