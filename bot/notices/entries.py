"""What became of an entry or a withdrawal."""

from collections.abc import Sequence

from bot.notices.notice import Notice, sample


class EntryConfirmed(Notice):
    pass


class EntryOnStandby(Notice):
    pass


class EntryUnfinished(Notice):
    pass


class Corrected(Notice):
    fields: Sequence[str] = sample(("driver", "chariot"))
    overtaken: Sequence[str] = sample(("factio",))  # by a later order


class Unchanged(Notice):
    overtaken: Sequence[str] = sample(("factio",))


class Replaced(Notice):
    pass


class OnlyNamesCopied(Notice):
    pass


class ListedNameKept(Notice):
    typed: str = sample("Imperator")


class Withdrawn(Notice):
    still_races: bool = sample(True)


class Objection(Notice):
    """Why an order, or a part of it, was not taken."""


class Locked(Objection):
    fields: Sequence[str] = sample(("driver", "chariot"))


class EarlierKept(Objection):
    fields: Sequence[str] = sample(("driver", "chariot"))
    faults: Sequence[Notice] = sample(())


class NoLastTime(Objection):
    pass


class EntriesClosed(Objection):
    pass


class GamesOver(Objection):
    pass


class NotRacing(Objection):
    pass


class FinalStarted(Objection):
    pass


class Banned(Objection):
    pass


class Reinstated(Notice):
    attacks_dropped: bool = sample(True)


class ReinstatedAsStandby(Notice):
    seat_was_taken: bool = sample(True)


class NotWithdrawn(Objection):
    pass


class TooLateToReinstate(Objection):
    pass


class NotOpenYet(Objection):
    pass


class ReplacedWhole(Notice):
    pass


class GiveAllRatings(Objection):
    pass
