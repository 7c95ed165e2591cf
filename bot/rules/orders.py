"""What a player can order, however it reaches the bot."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from bot.rules.dirty import Action
from bot.rules.rulebook import Entry


@dataclass(frozen=True)
class Enter:
    """An entry, or part of one, or a correction."""

    fields: Entry = field(default_factory=dict)
    same_as_last_time: bool = False


@dataclass(frozen=True)
class CancelAttack:
    round: str | None = None  # None for every round that is not yet locked


@dataclass(frozen=True)
class Attack:
    """A dirty action."""

    action: Action
    factio: str
    round: str | None = None  # "quarter", "semi", "final" or "round-1"; None for the next


@dataclass(frozen=True)
class Withdraw:
    pass


@dataclass(frozen=True)
class Reinstate:
    """Takes back a withdrawal."""


Order = Reinstate | Enter | CancelAttack | Attack | Withdraw
"""The orders of one mail are carried out in this sequence."""

Wanted = TypeVar("Wanted", bound=Order)


def of_kind(kind: type[Wanted], orders: Iterable[Order]) -> list[Wanted]:
    return [order for order in orders if isinstance(order, kind)]


def fields_of(orders: Iterable[Order]) -> dict[str, str | int]:
    return {name: value for order in of_kind(Enter, orders) for name, value in order.fields.items()}
