"""What the editors are told."""

from collections.abc import Sequence

from bot.notices import samples
from bot.notices.log import TakenOver
from bot.notices.notice import Notice, sample


class Step(Notice):
    """The registry stores its code and its fields until the step's own mail has been tried."""


class Opened(Step):
    pass


class DeadlinePassed(Step):
    pass


class RoundRun(Step):
    round: str = sample("semi")


class GamesOff(Step):
    pass


class Done(Notice):
    words: str = sample("Added.")


class NotDone(Notice):
    reason: str = sample(samples.ERROR)


class NoCommand(Notice):
    pass


class CommandHeld(Notice):
    command: str = sample("postpone 2 days")


class Commands(Notice):
    usages: Sequence[str] = sample(("postpone 2 days",))


class LogLines(Notice):
    lines: Sequence[str] = sample(("17. livia@example.org: answered",))


class CapReached(Notice):
    allowance: str = sample("stranger")
    address: str = sample(samples.ADDRESS)


class LastAlarmToday(Notice):
    pass


class PostsHaveGone(Notice):
    pass


class Alarm(Notice):
    pass


class ActsLost(Notice):
    acts: Sequence[Notice] = sample((TakenOver(),))


class CrowdedOut(Notice):
    name: str = sample(samples.NAME)
    newcomers: int = sample(9)


class NoGamesFollow(Notice):
    pass


class MailPassedOn(Notice):
    writer: str = sample(samples.NAME)
    address: str = sample(samples.ADDRESS)
    text: str = sample("May my daughter race too?")
