"""What a writer is asked to mend. Each has the code of the reader's or the rulebook's `Problem`."""

from collections.abc import Sequence

from bot.notices.answers import Status
from bot.notices.notice import Notice, kinds_of, sample
from bot.rules.rulebook import FACTIO, Problem, Rulebook


class PleaseMend(Notice):
    problems: Sequence[Notice] = sample((Status(),))


class ToMend(Notice):
    field: str | None = sample("driver")
    detail: str = sample("12")


class Unreadable(ToMend):
    """Nothing in the mail counts."""


class TooLarge(Unreadable):
    pass


class HeaderTooLarge(Unreadable):
    pass


class TooManyParts(Unreadable):
    pass


class NestedTooDeep(Unreadable):
    pass


class TextTooLong(Unreadable):
    pass


class UnknownCharset(Unreadable):
    pass


class WrongCharset(Unreadable):
    pass


class BrokenMail(Unreadable):
    pass


class Encrypted(Unreadable):
    pass


class Winmail(Unreadable):
    pass


class NoText(Unreadable):
    pass


class NameTooLong(ToMend):
    pass


class NameHasControls(ToMend):
    pass


class NameIsAddress(ToMend):
    pass


class NameIsEmpty(ToMend):
    pass


class OutOfRange(ToMend):
    pass


class TacticsDisagree(ToMend):
    pass


class TwoFactiones(ToMend):
    pass


class FactioNotRacing(ToMend):
    pass


class GivenTwice(ToMend):
    pass


class UnclearName(ToMend):
    pass


class UnclearFactio(ToMend):
    pass


class UnclearNumber(ToMend):
    pass


class UnclearLine(ToMend):
    pass


class DirtyNeedsFactio(ToMend):
    pass


class TwoDirtyActions(ToMend):
    pass


class WithdrawalWithOrder(ToMend):
    pass


class WordsTooLong(ToMend):
    pass


class WordsHoldALink(ToMend):
    pass


class BadAddress(ToMend):
    pass


class WrongTotal(ToMend):
    pass


class MemberDrives(ToMend):
    pass


_BY_CODE = {kind.code: kind for kind in kinds_of(ToMend)}


def to_mend(problems: Sequence[Problem], book: Rulebook) -> list[ToMend]:
    return [_kind(each, book)(each.field, each.detail) for each in problems]


def _kind(problem: Problem, book: Rulebook) -> type[ToMend]:
    if problem.code != "unclear_value":
        return _BY_CODE[problem.code]
    if problem.field == FACTIO.name:
        return UnclearFactio
    return UnclearNumber if book.highest(problem.field) else UnclearName
