"""Keys, and the question about an order that is held."""

from bot.notices import samples
from bot.notices.notice import Notice, sample
from bot.rules.rulebook import Entry


class Question(Notice):
    """It opens a question, and says why it is asked."""


class AskedForProof(Question):
    pass


class AskedAgain(Question):
    pass


class AskedWhichGames(Question):
    pass


class CameFromRival(Question):
    pass


class CameFromElsewhere(Question):
    writer: str = sample(samples.ADDRESS)


class HeldEntry(Notice):
    fields: Entry = sample({"driver": "Diocles", "factio": "red"})


class HeldCancelling(Notice):
    round: str | None = sample("semi")


class HeldAttack(Notice):
    action: str = sample("sabotage")
    factio: str = sample("red")
    round: str | None = sample("semi")


class HeldWithdrawal(Notice):
    pass


class YesOrNo(Notice):
    adds_address: bool = sample(True)
    lapses: bool = sample(True)


class HoldDropped(Notice):
    pass


class HoldLapsed(Notice):
    pass


class QuestionClosed(Notice):
    pass


class StillHeld(Notice):
    pass


class AddressAdded(Notice):
    address: str = sample(samples.ADDRESS)


class KeyReplaced(Notice):
    pass


class PassedOn(Notice):
    name: str = sample(samples.NAME)
    may_be_another: bool = sample(True)


class Proposed(Question):
    pass


class ProposedForAnother(Question):
    pass


class HeldReinstating(Notice):
    pass


class MayCorrect(Notice):
    pass


class UsedIfUnanswered(Notice):
    pass


class ProposalUsed(Notice):
    pass
