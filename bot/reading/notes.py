"""What the lines of one mail say, gathered so that they can be weighed against each other."""

from dataclasses import dataclass, field

from bot.reading.problems import Code, problem
from bot.reading.reading import MailKind
from bot.reading.terms import Tokens, meanings, spelled
from bot.reading.values import Value, value_of
from bot.reading.words import Words
from bot.rules.rulebook import Field, FieldKind, Problem, Rulebook


@dataclass
class Attack:
    """A dirty action as far as one clause states it."""

    actions: list[str]
    factiones: list[str]
    rounds: list[str]
    text: str


@dataclass
class Notes:
    rulebook: Rulebook
    words: Words
    values: dict[str, list[Value]] = field(default_factory=dict)
    # These count only beside another field, and never against a plain statement of their own.
    hints: dict[str, list[Value]] = field(default_factory=dict)
    # Names in lower case, which "my driver is ill" cannot be told from unless it stands in a whole entry.
    guesses: list[tuple[str, Tokens]] = field(default_factory=list)
    # "I want to change my driver" is worth a question only where no new value follows.
    wishes: list[tuple[str, Tokens]] = field(default_factory=list)
    # Lines that are worth a question only where the entry has a gap.
    strays: list[str] = field(default_factory=list)
    attacks: list[Attack] = field(default_factory=list)
    # A target or a round that stands alone, and belongs to a dirty action if there is one.
    details: list[Attack] = field(default_factory=list)
    cancels: list[str | None] = field(default_factory=list)
    withdrawal: str = ""
    same_as_last_time: bool = False
    retracted: bool = False
    asks: MailKind | None = None
    problems: list[Problem] = field(default_factory=list)

    def line(self, name: str) -> Field | None:
        return next((line for line in self.rulebook.form if line.name == name), None)

    def is_name(self, name: str) -> bool:
        return any(line.name == name and line.kind is FieldKind.NAME for line in self.rulebook.form)

    def value(self, name: str, terms: Tokens) -> Value | None:
        line = self.line(name)
        return value_of(line, terms, self.rulebook, self.words) if line else None

    def state(self, name: str, terms: Tokens, *, hint: bool = False) -> None:
        if not self.line(name):
            if terms:
                self.ask(Code.UNCLEAR_LINE, f"{name.replace('_', ' ')}: {spelled(terms)}")
        elif (value := self.value(name, terms)) is not None:
            (self.hints if hint else self.values).setdefault(name, []).append(value)

    def doubt(self, name: str, terms: Tokens, *, hint: bool = False) -> None:
        if self.line(name):
            unclear = problem(Code.UNCLEAR_VALUE, name, spelled(terms))
            (self.hints if hint else self.values).setdefault(name, []).append(unclear)

    def ask(self, code: Code, detail: str = "") -> None:
        self.problems.append(problem(code, None, detail))

    def in_rounds(self, name: str, terms: Tokens) -> list[str]:
        """The fields that a label means, given the rounds that are named with it."""
        rounds = set(meanings(terms, "round"))
        final = next((line.name for line in self.rulebook.form if line.in_final_for == name), None)
        if rounds == {"final"}:
            return [final or f"final_{name}"]
        return [name, final] if final and rounds & {"final", "all"} else [name]
