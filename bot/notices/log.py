"""What `ludi log` says was done, and why. It never shows what an order was."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from bot.notices import samples
from bot.notices.notice import Notice, kinds_of, sample


class Logged(Notice):
    """The registry stores its code and its fields, so neither can change without a migration."""


class MailOutcome(Logged):
    """It never tells one kind of order from another, since editors race too."""


class Answered(MailOutcome):
    pass


class NotUnderstood(MailOutcome):
    pass


class Repeated(MailOutcome):
    pass


class Returned(MailOutcome):
    pass


class Held(MailOutcome):
    pass


class Confirmed(MailOutcome):
    pass


class Dropped(MailOutcome):
    pass


class Stranger(MailOutcome):
    pass


class Unrelated(MailOutcome):
    pass


class NoSender(MailOutcome):
    pass


class Own(MailOutcome):
    pass


class List(MailOutcome):
    pass


class Automatic(MailOutcome):
    pass


class Bounce(MailOutcome):
    pass


class SetAside(MailOutcome):
    error: str = sample(samples.ERROR)


class PastACap(Notice):
    pass


class Act(Logged):
    """What an editor did."""


class Resent(Act):
    numbers: Sequence[int] = sample((17, 18))


class Entered(Act):
    name: str = sample(samples.NAME)


class Withdrew(Act):
    name: str = sample(samples.NAME)


class Reinstated(Act):
    name: str = sample(samples.NAME)


class Added(Act):
    name: str = sample(samples.NAME)
    points: int = sample(7)


class Imported(Act):
    count: int = sample(16)


class AddressChanged(Act):
    name: str = sample(samples.NAME)


class Renamed(Act):
    name: str = sample(samples.NAME)
    field: str = sample("driver")
    old: str = sample("Diocles")
    new: str = sample("Philo")


class Remitted(Act):
    name: str = sample(samples.NAME)


class Postponed(Act):
    days: int = sample(2)


class DatesEdited(Act):
    pass


class CalledOff(Act):
    pass


class Pasted(Act):
    pass


class Refused(Logged):
    command: str = sample("enter")


class Resumed(Act):
    pass


class Struck(Act):
    name: str = sample(samples.NAME)


class Announced(Act):
    pass


class Awarded(Act):
    name: str = sample(samples.NAME)
    points: int = sample(2)
    reason: str = sample("For the best story.")


class Foreword(Act):
    pass


class Forgotten(Act):
    name: str = sample(samples.NAME)


_BY_CODE = {kind.code: kind for kind in kinds_of(Logged)}


def restored(code: str, facts: Mapping[str, Any]) -> Logged:
    kind = _BY_CODE[code]
    return kind(**{each.name: facts[each.name] for each in fields(kind)})


class AnEditors(Notice):
    act: Notice = sample(Postponed.example())


class StepTaken(Notice):
    step: str = sample("results")
    round: str | None = sample("semi")


class TimeRanOut(Notice):
    pass


class CalendarMoved(Notice):
    pass


class TakenOver(Notice):
    pass


class BeaconNamed(Notice):
    pass


class NameCorrected(Notice):
    name: str = sample(samples.NAME)
    field: str = sample("driver")
