"""The players' own words."""

from collections.abc import Sequence

from bot.notices import samples
from bot.notices.notice import Notice, sample


class WordsTaken(Notice):
    kind: str = sample("say")
    text: str = sample("Tremble, Blues!")


class HeldWords(Notice):
    kind: str = sample("say")
    text: str = sample("Tremble, Blues!")


class WordsStruck(Notice):
    pass


class WordsToPublish(Notice):
    words: Sequence[tuple[str, str]] = sample(((samples.NAME, "Tremble, Blues!"),))
