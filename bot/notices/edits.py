"""What a player is told of an editor's act."""

from bot.notices import samples
from bot.notices.notice import Notice, sample


class ByEditor(Notice):
    pass


class Added(Notice):
    pass


class AddressChanged(Notice):
    pass


class AddressChangedAway(Notice):
    name: str = sample(samples.NAME)


class Renamed(Notice):
    field: str = sample("driver")
    old: str = sample("Diocles")
    new: str = sample("Philo")


class Remitted(Notice):
    pass


class EditorsOnly(Notice):
    pass


class Awarded(Notice):
    points: int = sample(2)
    reason: str = sample("For the best story.")
