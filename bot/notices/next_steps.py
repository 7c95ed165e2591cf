"""What happens next for a player. Most personal mails end with one of these."""

from bot.notices import samples
from bot.notices.notice import Notice, sample
from bot.notices.views import RoundView


class Heading(Notice):
    pass


class AwaitTheNextGames(Notice):
    pass


class AwaitTheProclamation(Notice):
    pass


class WatchWhileBanned(Notice):
    pass


class AwaitTheFirstStart(Notice):
    pass


class AwaitTheResults(Notice):
    round: RoundView = sample(samples.ROUND)


class AwaitTheNextStart(Notice):
    round: RoundView = sample(samples.ROUND)


class Watch(Notice):
    pass


class MayComeBack(Notice):
    pass


class SeatIsKept(Notice):
    pass


class WaitInOrderOfArrival(Notice):
    pass


class WaitForAnEmptySeat(Notice):
    pass


class WaitForYourTurn(Notice):
    pass


class EnterByTheDeadline(Notice):
    pass


class MayStandBy(Notice):
    pass
