"""Links that open a mail with the player's key and an order in it."""

from collections.abc import Sequence

from bot.notices.notice import Notice, sample
from bot.rules.rulebook import Entry


class EntryButton(Notice):
    entry: Entry = sample({"driver": "Diocles"})


class FinalTacticsButtons(Notice):
    choices: Sequence[int] = sample((1, 2))


class AttackButtons(Notice):
    factiones: Sequence[str] = sample(("red", "blue"))


class CancelButton(Notice):
    pass


class WithdrawButton(Notice):
    pass


class ReinstateButton(Notice):
    pass
