"""What the editors are told."""

from datetime import datetime

from bot.notices import samples
from bot.notices.notice import Notice, sample


class Opened(Notice):
    pass


class DeadlinePassed(Notice):
    pass


class RoundRun(Notice):
    round: str = sample("semi")


class GamesOff(Notice):
    pass


class Done(Notice):
    pass


class NotDone(Notice):
    reason: str = sample(samples.ERROR)


class NoCommand(Notice):
    pass


class CommandHeld(Notice):
    command: str = sample("postpone 2 days")


class Commands(Notice):
    pass


class SettingsRefused(Notice):
    error: str = sample(samples.ERROR)


class Undeliverable(Notice):
    number: int = sample(17)
    address: str = sample(samples.ADDRESS)
    error: str = sample(samples.ERROR)


class Bounced(Notice):
    address: str = sample(samples.ADDRESS)
    name: str | None = sample(samples.NAME)


class MailSetAside(Notice):
    number: int = sample(17)
    sender: str = sample(samples.ADDRESS)
    error: str = sample(samples.ERROR)


class CapReached(Notice):
    allowance: str = sample("stranger")
    address: str = sample(samples.ADDRESS)


class Outage(Notice):
    since: datetime = sample(samples.MOMENT)
    error: str = sample(samples.ERROR)


class TemplateFailed(Notice):
    error: str = sample(samples.ERROR)


class SiteBehind(Notice):
    error: str = sample(samples.ERROR)


class StepFailed(Notice):
    error: str = sample(samples.ERROR)


class LastAlarmToday(Notice):
    pass
