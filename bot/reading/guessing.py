"""What the guesses at one sentence share."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.reading.labels import Form
from bot.reading.patterns import Match, patterns_in, search
from bot.reading.prose import Sentence
from bot.reading.scene import Scene
from bot.reading.tokens import Tokens

_NEAR = 14


@dataclass(frozen=True)
class Guessing:
    """A token that one guess has used is not there for the next."""

    sentence: Sentence
    tags: set[str]  # every role and word in the sentence
    elsewhere: Tokens  # one of each colour, round and the like in the whole mail
    form: Form
    scene: Scene
    used: set[int] = field(default_factory=set)

    @property
    def tokens(self) -> Tokens:
        return self.sentence.tokens

    def found(self, what: str) -> Iterator[Match]:
        matches = search(patterns_in("sentences.toml")[what], self.tokens, self.tags)
        return (match for match in matches if match.value not in self.used)

    def meant(self, what: str) -> Iterator[Match]:
        return (match for match in self.found(what) if not self.tokens[match.value].plays("hedged"))

    def use(self, match: Match) -> None:
        self.used.update(range(match.start, match.end))

    def near(self, at: int, role: str) -> list[int]:
        """The free tokens of a role that are meant: first those after a place, then those before it."""
        after, before = range(at + 1, min(at + _NEAR, len(self.tokens))), range(max(at - _NEAR, 0), at)
        free = (i for i in (*after, *reversed(before)) if i not in self.used and self.tokens[i].plays(role))
        return [i for i in free if self.tokens[i].roles.get("hedged", "if") == "if"]
