"""News of a player's seat, and of the dates."""

from bot.notices.notice import Notice, sample


class SeatCameFree(Notice):
    pass


class MoreTime(Notice):
    held: bool = sample(True)


class DeadlineMissed(Notice):
    pass


class NoSeat(Notice):
    complete: bool = sample(True)


class RoundsSkipped(Notice):
    to: str = sample("semi")


class DatesChanged(Notice):
    pass


class GamesCalledOff(Notice):
    too_few: bool = sample(True)


class Reminder(Notice):
    begun: bool = sample(True)


class CalendarEvent(Notice):
    """The name of one event in the calendar file."""

    round: str | None = sample("semi")  # None for the deadline


class SeatGivenBack(Notice):
    pass
