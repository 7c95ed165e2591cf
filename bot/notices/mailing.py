"""Orders about a player's mail, and mail that needs a human."""

from bot.notices import samples
from bot.notices.entries import Objection
from bot.notices.notice import Notice, sample


class Unsubscribed(Notice):
    seat_passes_on: bool = sample(True)
    still_races: bool = sample(True)


class HeldUnsubscribing(Notice):
    pass


class HeldMove(Notice):
    address: str = sample(samples.ADDRESS)


class NewAddressAsked(Notice):
    address: str = sample(samples.ADDRESS)


class AlreadyYourAddress(Objection):
    pass


class TooManyMoves(Notice):
    pass


class IsThisYours(Notice):
    name: str = sample(samples.NAME)


class MovedHere(Notice):
    pass


class MovedAway(Notice):
    name: str = sample(samples.NAME)


class NotThisTime(Notice):
    pass


class MayPassOn(Notice):
    pass


class PassedToEditors(Notice):
    pass


class NotPassedOn(Notice):
    pass
