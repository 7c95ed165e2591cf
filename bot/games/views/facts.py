"""What templates are given: plain values, never rows. Only `player` holds secrets, that player's own."""

from datetime import datetime
from typing import Any

from sqlalchemy import select

from bot.games.context import Turn
from bot.registry.models import PendingAttack, Phase, Player, Seat, SeatState


def games(turn: Turn) -> dict[str, Any]:
    row = turn.games
    next_round = turn.next_round() if row.phase != Phase.OVER else None
    rounds = [
        {
            "number": each.number,
            "name": each.name,
            "start": turn.local(turn.slot("start", each.number).due),
            "results": turn.local(turn.slot("results", each.number).due),
            "skipped": each.skipped,
            "started": each.started,
            "finished": each.finished,
        }
        for each in row.rounds
    ]
    return {
        "id": row.id,
        "title": row.title,
        "subject": turn.settings.games.subject,
        "champion": row.champion,
        "host": row.host,
        "year": row.year,
        "timezone": row.timezone,
        "address": turn.settings.mail.address,
        "website": turn.settings.games.website,
        "book": turn.book,
        "terms": row.terms,
        "open": turn.is_open,
        "counts": row.counts,
        "seats": row.seat_count,
        "phase": row.phase,
        "called_off": row.called_off,
        "now": turn.local(turn.now),
        "invitations": turn.local(turn.slot("invitations").due),
        "deadline": turn.local(turn.slot("deadline").due),
        "rounds": rounds,
        "next_round": next_round and rounds[next_round.number - 1],
    }


def player(turn: Turn, row: Player) -> dict[str, Any]:
    seat = turn.seat(row)
    entry = seat.entry if seat else {}
    complete = turn.book.complete(entry)
    plots = []
    if seat and seat.state == SeatState.SEATED:
        theirs = select(PendingAttack).where(
            PendingAttack.games_id == turn.games.id, PendingAttack.player_id == row.id
        )
        plots = list(turn.session.scalars(theirs.order_by(PendingAttack.round)))
    return {
        "name": row.name,
        "fines": row.fines,
        "standing": seat.state if seat else None,
        "had_turn": bool(seat and seat.had_turn),
        "entry": entry,
        "missing": turn.book.missing({"player": row.name, **entry}),
        "faults": turn.book.check(entry),
        "complete": complete,
        "figures": turn.book.figures(turn.book.setup(entry, final=False)) if complete else {},
        "deadline": turn.local(deadline(turn, seat)),
        "plots": [plot(turn, each) for each in plots],
    }


def plot(turn: Turn, row: PendingAttack) -> dict[str, Any]:
    name = turn.games.rounds[row.round - 1].name
    return {"action": row.action, "factio": row.factio, "round": name, "ticket": row.ticket}


def deadline(turn: Turn, seat: Seat | None) -> datetime:
    """A player's own deadline is never before everyone's, nor past the first start."""
    everyones = turn.slot("deadline").due
    return min(max(everyones, (seat and seat.deadline) or everyones), turn.slot("start", 1).due)


def finished_rounds(turn: Turn) -> list[dict[str, Any]]:
    return [
        {
            "record": each.record,
            "form": each.past_form,
            "held": turn.local(turn.slot("start", each.number).due),
        }
        for each in turn.games.rounds
        if each.finished
    ]
