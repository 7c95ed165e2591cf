"""Who a mail is from, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum


class Machine(StrEnum):
    BOUNCE = "bounce"  # a mail could not be delivered, for good
    LIST = "list"  # a post that came through a mailing list
    OTHER = "other"  # vacation replies, delay notices, feedback reports, robots


@dataclass(frozen=True)
class Envelope:
    """The headers that matter. Addresses are in lower case; what is missing or malformed is empty."""

    sender: str = ""
    recipients: tuple[str, ...] = ()  # To and Cc
    origins: tuple[str, ...] = ()  # where a list that rewrites From may have put the writer's address
    subject: str = ""
    date: str = ""
    message_id: str = ""  # with its angle brackets, and safe to put in a header, as are the next two
    in_reply_to: str = ""
    references: tuple[str, ...] = ()
    machine: Machine | None = None
