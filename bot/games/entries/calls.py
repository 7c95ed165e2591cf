"""Filling the field of open games: a personal call, a last call, and a word to the editors."""

from datetime import timedelta

from sqlalchemy import func, select

from bot.games.context import Turn
from bot.games.mail.keys import QUESTION
from bot.games.mail.posts import announce
from bot.games.mail.queue import write_to
from bot.games.players.last_entry import last_entry
from bot.notices import mails
from bot.registry.models import Hold, Offer, Phase, Placing, Player, Seat, SeatState, Slot
from bot.rules.dirty import FINES_FOR_A_BAN
from bot.rules.orders import Enter

LATELY = timedelta(days=366)
NOTICE = timedelta(days=1)
FULL_ENOUGH = 8


def call_past_racers(turn: Turn) -> None:
    raced = select(Placing.player_id).join(Slot, Slot.games_id == Placing.games_id)
    raced = raced.where(Slot.done, Slot.due >= turn.slot("invitations").due - LATELY)
    wanted = select(Player).where(Player.id.in_(raced), ~Player.stopped, Player.fines < FINES_FOR_A_BAN)
    for player in turn.session.scalars(wanted.order_by(Player.id)).all():
        entry = {name: value for name, value in last_entry(turn, player)[0].items() if name != "player"}
        if entry and player.email:
            hold = Hold(
                token=QUESTION + turn.token(f"call {player.id}"),
                games_id=turn.games.id,
                address=player.email,
                writer=player.email,
                orders=[Enter(entry)],
                offer=Offer.CALL,
                stamp=[0, player.readdressed or 0],
                next_round=1,
                proposed=True,
                proven=True,
                own=True,
            )
            turn.session.add(hold)
            write_to(turn, player, mails.Call(entry), question=hold.token)


def last_call(turn: Turn) -> None:
    deadline, opened = turn.slot("deadline"), turn.slot("invitations").due
    if turn.is_open and deadline.window is None and opened < deadline.due - NOTICE <= turn.now < deadline.due:
        free = turn.games.seat_count - _taken(turn)
        if free > 0 and turn.first_time("last call"):
            announce(turn, mails.LastCall(free))


def thin_field(turn: Turn) -> int | None:
    """How many seats are taken, if that is under half once half the time for entries has gone."""
    if not (turn.is_open and turn.games.phase == Phase.ENTRIES):
        return None
    opened, deadline = turn.slot("invitations").due, turn.slot("deadline")
    if deadline.window is not None or turn.now < opened + (deadline.due - opened) / 2:
        return None
    return taken if (taken := _taken(turn)) < min(FULL_ENOUGH, turn.games.seat_count / 2) else None


def _taken(turn: Turn) -> int:
    seated = select(func.count()).where(Seat.games_id == turn.games.id, Seat.state == SeatState.SEATED)
    return turn.session.execute(seated).scalar_one()
