"""Answers to mail that holds no order, and what stands for a player."""

from collections.abc import Sequence

from bot.notices import samples
from bot.notices.notice import Notice, sample
from bot.notices.views import AttackView


class Status(Notice):
    pass


class NoOrder(Notice):
    said_no: bool = sample(True)


class NothingChangedYet(Notice):
    pass


class Help(Notice):
    with_calendar: bool = sample(True)


class YourEntry(Notice):
    pass


class SameInTheFinal(Notice):
    pass


class Figures(Notice):
    pass


class StandingAttack(Notice):
    attack: AttackView = sample(samples.ATTACK)


class Faults(Notice):
    faults: Sequence[Notice] = sample(())


class StillNeeded(Notice):
    fields: Sequence[str] = sample(("driver", "chariot"))


class Form(Notice):
    fields: Sequence[str] | None = sample(None)  # None for all of them


class TacticsGuide(Notice):
    pass


class GoodCheer(Notice):
    pass


class Farewell(Notice):
    pass


class NotTaken(Notice):
    sentences: Sequence[str] = sample(("and the same for my brother",))


class NoSecondChariot(Notice):
    pass


class NoSesterces(Notice):
    pass


class NoDefence(Notice):
    pass


class Withheld(Notice):
    fields: Sequence[str] = sample(("tactics",))
