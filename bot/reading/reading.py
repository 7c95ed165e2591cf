"""What the reader makes of a mail."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bot.rules.dirty import Action
from bot.rules.rulebook import Problem


class Machine(StrEnum):
    BOUNCE = "bounce"  # a mail could not be delivered, for good
    LIST = "list"  # a post that came through a mailing list
    OTHER = "other"  # vacation replies, delay notices, feedback reports, robots


@dataclass(frozen=True)
class Envelope:
    """The headers that matter. Addresses are in lower case; what is missing or malformed is empty."""

    sender: str = ""
    recipients: tuple[str, ...] = ()  # To and Cc
    subject: str = ""
    date: str = ""
    message_id: str = ""  # with its angle brackets, and safe to put in a header, as are the next two
    in_reply_to: str = ""
    references: tuple[str, ...] = ()
    machine: Machine | None = None


@dataclass(frozen=True)
class Dirty:
    action: Action
    factio: str
    round: str | None = None  # "quarter", "semi", "final" or "round-1"


@dataclass(frozen=True)
class Order:
    """What a player wants done, however it reached the bot."""

    fields: Mapping[str, str | int] = field(default_factory=dict)
    same_as_last_time: bool = False
    dirty: Dirty | None = None
    cancel_dirty: bool = False
    cancel_round: str | None = None  # the round that a cancelling names
    withdraw: bool = False

    @property
    def bare(self) -> "Order":
        """Without the writer's name, which orders nothing."""
        return replace(self, fields={name: value for name, value in self.fields.items() if name != "player"})

    def __bool__(self) -> bool:
        return bool(self.fields or self.same_as_last_time or self.dirty or self.cancel_dirty or self.withdraw)


class MailKind(StrEnum):
    ENTRY = "entry"
    DIRTY = "dirty"
    WITHDRAW = "withdraw"
    STATUS = "status"
    HELP = "help"
    AUTOMATIC = "automatic"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Reading:
    envelope: Envelope
    kind: MailKind
    order: Order = field(default_factory=Order)
    problems: tuple[Problem, ...] = ()
    answer: bool | None = None  # True for a plain yes and nothing more, False for a no
    our_subject: bool = False
    text: str = ""  # what the writer typed, without quoted history
    whole_text: str = ""  # all the decoded text, history included
