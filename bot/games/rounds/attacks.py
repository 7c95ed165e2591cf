"""Dirty actions that wait for their round, and the attempts that they become."""

from collections.abc import Sequence

from sqlalchemy import select

from bot.games.context import Turn
from bot.games.mail.queue import News
from bot.games.views import facts
from bot.notices import attacks as told
from bot.notices.notice import Notice
from bot.notices.views import AttackView
from bot.registry.models import PendingAttack, Round
from bot.rules import dirty
from bot.rules.dice import SeededDice
from bot.rules.record import AttemptRecord, Chariot

_VERDICTS: dict[str, type[told.AttackTried]] = {
    dirty.Verdict.SUCCEEDED: told.AttackSucceeded,
    dirty.Verdict.UNCOVERED: told.AttackUncovered,
    dirty.Verdict.UNNOTICED: told.AttackUnnoticed,
}


def subject(number: int) -> str:
    """Under which a seat's stamps say when its dirty action for that round was last ordered."""
    return f"plot {number}"


def waiting(turn: Turn, *, player_id: int | None = None, number: int | None = None) -> list[PendingAttack]:
    found = select(PendingAttack).filter_by(games_id=turn.games.id)
    return [
        each
        for each in turn.session.scalars(found.order_by(PendingAttack.round, PendingAttack.player_id))
        if player_id in (None, each.player_id) and number in (None, each.round)
    ]


def drop(turn: Turn, pending: PendingAttack) -> AttackView:
    turn.session.delete(pending)
    return facts.attack(turn, pending)


def carry_over(turn: Turn, skipped: Round, news: News) -> None:
    """An order for "the next round" passes over a skipped one, unless a later order stands there."""
    here, there = subject(skipped.number), subject(skipped.number + 1)
    for pending in waiting(turn, number=skipped.number):
        seat = turn.seat_of(pending.player_id)
        other = turn.session.get(PendingAttack, (turn.games.id, pending.player_id, pending.round + 1))
        if pending.named_round or (other and seat.stamps[there] > seat.stamps[here]):
            news[pending.player_id].append(told.AttackRoundSkipped(drop(turn, pending)))
            continue
        if other:
            turn.session.delete(other)
            turn.session.flush()
        seat.stamps = {**seat.stamps, there: seat.stamps[here]}
        pending.round += 1


def attempts(ordered: Sequence[PendingAttack], races: Sequence[Sequence[Chariot]]) -> list[dirty.Attempt]:
    names = {chariot["number"]: chariot["player"] for race in races for chariot in race}
    colours = [{chariot["player"]: chariot["factio"] for chariot in race} for race in races]
    made = []
    for pending in ordered:
        attacker, lot = names.get(pending.player_id), SeededDice(pending.lot, "lot")
        if attacker and (victim := dirty.choose_victim(attacker, pending.factio, colours, lot)):
            made.append(dirty.Attempt(pending.ticket, dirty.Action(pending.action), victim, attacker))
    return made


def outcome(attack: AttackView, attempt: AttemptRecord | None) -> Notice:
    if attempt is None:
        return told.AttackFoundNobody(attack)
    return _VERDICTS[attempt["verdict"]](attack, attempt["victim"], attempt["roll"])
