"""Everything that the reader can ask a writer to mend."""

from enum import StrEnum

from bot.mailtext import Fault
from bot.rules.rulebook import Problem

_LONGEST_DETAIL = 80


class Code(StrEnum):
    """`field` is None and `detail` is empty unless a comment says otherwise."""

    # One field is left out, and the rest is kept. `field` is its name in the form.
    NAME_TOO_LONG = "name_too_long"  # field; detail: the limit, in characters
    NAME_HAS_CONTROLS = "name_has_controls"  # field
    NAME_IS_ADDRESS = "name_is_address"  # field
    NAME_IS_EMPTY = "name_is_empty"  # field
    OUT_OF_RANGE = "out_of_range"  # field (tactics or a rating); detail: the number as typed
    TACTICS_DISAGREE = "tactics_disagree"  # field; detail: the value as typed, which names two tactics
    TWO_FACTIONES = "two_factiones"  # field; detail: the value as typed
    FACTIO_NOT_RACING = "factio_not_racing"  # field (None in a dirty action); detail: the factio, as "gold"
    GIVEN_TWICE = "given_twice"  # field; detail: the different values, joined by " / "
    UNCLEAR_VALUE = "unclear_value"  # field (of any kind); detail: the value as typed

    # Part of an entry, but of no known field.
    UNCLEAR_LINE = "unclear_line"  # detail: the line as typed

    WORDS_TOO_LONG = "words_too_long"  # detail: the limit, in characters
    WORDS_HOLD_A_LINK = "words_hold_a_link"
    BAD_ADDRESS = "bad_address"  # detail: the address as typed

    # The dirty action or the withdrawal is left out.
    DIRTY_NEEDS_FACTIO = "dirty_needs_factio"  # no colour; detail: "sabotage" or "assassination"
    TWO_DIRTY_ACTIONS = "two_dirty_actions"  # for one round
    WITHDRAWAL_WITH_ORDER = "withdrawal_with_order"  # beside an entry or a dirty action; neither is taken


def problem(code: Code | Fault, field: str | None = None, detail: object = "") -> Problem:
    return Problem(code.value, field, shortened(str(detail)))


def shortened(text: str) -> str:
    """What goes back to the writer in a mail is made one short, printable line."""
    line = "".join(c for c in " ".join(text[: 10 * _LONGEST_DETAIL].split()) if c.isprintable())
    return line if len(line) <= _LONGEST_DETAIL else line[:_LONGEST_DETAIL] + "…"
