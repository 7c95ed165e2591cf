"""What the reader makes of a mail."""

from dataclasses import dataclass
from enum import StrEnum

from bot.rules.orders import Order, fields_of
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
    orders: tuple[Order, ...] = ()
    name: str = ""  # of the player, where the writer gives one
    problems: tuple[Problem, ...] = ()
    answer: bool | None = None  # True for a plain yes and nothing more, False for a no
    our_subject: bool = False
    text: str = ""  # what the writer typed, without quoted history
    whole_text: str = ""  # all the decoded text, history included

    @property
    def fields(self) -> dict[str, str | int]:
        """The lines of the form that the writer filled in, their own name included."""
        return ({"player": self.name} if self.name else {}) | fields_of(self.orders)
