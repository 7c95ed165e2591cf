"""Dirty actions, as their author is told of them."""

from collections.abc import Sequence

from bot.notices import samples
from bot.notices.entries import Objection
from bot.notices.notice import Notice, sample
from bot.notices.views import AttackView


class AttackTaken(Notice):
    attack: AttackView = sample(samples.ATTACK)
    replaces: bool = sample(True)
    warnings: Sequence[Notice] = sample(())


class FactioIsOut(Notice):
    factio: str = sample("blue")


class FactioRacesElsewhere(Notice):
    factio: str = sample("blue")


class AttackCancelled(Notice):
    attack: AttackView = sample(samples.ATTACK)


class NothingToCancel(Notice):
    pass


class NoDirtyActions(Objection):
    pass


class OwnFactio(Objection):
    pass


class AttackNeedsSeat(Objection):
    pass


class RoundClosed(Objection):
    round: str | None = sample("semi")


class AttackTried(Notice):
    attack: AttackView = sample(samples.ATTACK)
    victim: str = sample(samples.NAME)
    roll: int = sample(42)


class AttackSucceeded(AttackTried):
    pass


class AttackUncovered(AttackTried):
    pass


class AttackUnnoticed(AttackTried):
    pass


class AttackFoundNobody(Notice):
    attack: AttackView = sample(samples.ATTACK)


class AttackerIsOut(Notice):
    attack: AttackView = sample(samples.ATTACK)


class AttackRoundSkipped(Notice):
    attack: AttackView = sample(samples.ATTACK)


class BanEarned(Notice):
    pass


class AttackOnOwnFactio(Notice):
    pass


class FromTheStands(Notice):
    pass


class AttackNotDrawn(Notice):
    attack: AttackView = sample(samples.ATTACK)


class AnyAttackCancelled(Notice):
    pass
