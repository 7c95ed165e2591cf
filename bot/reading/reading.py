"""What the reader is given besides a mail, and what it makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from bot.mailtext import Envelope
from bot.rules.orders import Order, fields_of
from bot.rules.rulebook import Entry, Problem


@dataclass(frozen=True)
class Situation:
    """What the registry knows of the writer. It helps to guess, and never makes a reading certain."""

    subject: str = "Maximi Ludi Circensis"  # of the games
    name: str = ""  # on the general list, for the address that the mail is from
    entry: Entry = field(default_factory=dict)  # as it stands, with any lines that await a yes
    next_round: str | None = None  # such as "semi"; None before the first start
    own_mails: Sequence[str] = ()  # the plain text of the bot's mails that this one may quote


class MailKind(StrEnum):
    ENTRY = "entry"
    DIRTY = "dirty"
    WITHDRAW = "withdraw"
    REINSTATE = "reinstate"
    STATUS = "status"
    STANDINGS = "standings"
    HELP = "help"
    SAY = "say"
    STOP = "stop"
    ADDRESS = "address"
    AUTOMATIC = "automatic"
    UNKNOWN = "unknown"


class Doubt(StrEnum):
    """Why a reading is only proposed."""

    TALK = "talk"  # the mail is more than form lines, plain commands and courtesies
    REMARK = "remark"  # a name looks like a remark
    ANOTHER_PERSON = "another_person"  # the orders may be someone else's


class Extra(StrEnum):
    """What was played in other years, and has no part in these games."""

    SECOND_CHARIOT = "second_chariot"
    SESTERCES = "sesterces"
    DEFENCE = "defence"


@dataclass(frozen=True)
class Reading:
    envelope: Envelope
    kind: MailKind
    orders: tuple[Order, ...] = ()
    name: str = ""  # of the player, where the writer gives one
    problems: tuple[Problem, ...] = ()
    doubts: frozenset[Doubt] = frozenset()
    labelled: Entry = field(default_factory=dict)  # the fields that may fill blanks in spite of the doubts
    not_taken: tuple[str, ...] = ()  # as typed: what looked like an order, and is neither taken nor a problem
    extras: tuple[Extra, ...] = ()
    answer: bool | None = None  # True for a yes and nothing more, False for a no
    cheering: bool = False  # nothing but thanks, cheers or good wishes
    leaving: bool = False  # the writer seems to be saying goodbye, whether or not that is read as an order
    our_subject: bool = False
    by_unsubscribe_link: bool = False
    text: str = ""  # what the writer typed, without quoted history
    whole_text: str = ""  # all the decoded text, history included

    @property
    def certain(self) -> bool:
        """Whether a proven mail like this acts at once, even over a standing entry."""
        return bool(self.orders) and not self.doubts

    @property
    def asks(self) -> bool:
        return self.kind in (MailKind.STATUS, MailKind.STANDINGS, MailKind.HELP)

    @property
    def fields(self) -> dict[str, str | int]:
        """The lines of the form that the writer filled in, their own name included."""
        return ({"player": self.name} if self.name else {}) | fields_of(self.orders)
