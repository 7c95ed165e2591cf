"""Mail from people: in whose name is it, is that proven, and what does it want?"""

from dataclasses import replace

from sqlalchemy import delete

from bot.games import orders
from bot.games.context import Note, note
from bot.games.players.roster import player_at, player_named
from bot.inbox import holds, newcomers
from bot.inbox.caps import reply_to_player, reply_to_stranger
from bot.inbox.incoming import Incoming, Outcome
from bot.reading import Code, MailKind, Order, Reading, read_text
from bot.registry.models import Bounce, Hold, Player, SeatState
from bot.rules.names import name_key
from bot.rules.rulebook import FieldKind


def answer(incoming: Incoming) -> Outcome:
    turn, reading = incoming.turn, incoming.reading
    hold = holds.answered_by(incoming)
    asked = player_at(turn, hold.address) if hold else None
    if hold and asked and reading.answer is not None:
        return holds.settle(incoming, hold, asked)
    sender = incoming.sender
    if not hold and not _is_about_the_games(incoming, sender):
        return Outcome.UNRELATED
    keyed = (player_at(turn, key.address) for key in incoming.live_keys)
    player = _named(incoming, sender) or sender or asked or next(filter(None, keyed), None)
    if turn.is_open and (player is None or (hold and not asked and not sender)):
        return newcomers.answer(incoming, hold if hold and not asked else None)
    if player is None:
        reply_to_stranger(
            incoming,
            [note("help" if reading.kind is MailKind.HELP else "not_listed")],
            problems=reading.problems,
        )
        return Outcome.STRANGER
    outcome = _answer_player(incoming, player, player is sender, hold if asked is player else None)
    if player is not sender and (asked is not player or reading.order.bare):
        # The same words whatever became of the order, so that a forger learns nothing.
        told = [note("passed_on", name=player.name)]
        if sender:
            reply_to_player(incoming, sender, incoming.returns_key_of(sender.email), told)
        else:
            reply_to_stranger(incoming, told, problems=reading.problems)
    return outcome


def _is_about_the_games(incoming: Incoming, sender: Player | None) -> bool:
    reading = incoming.reading
    if reading.our_subject or incoming.keys or incoming.parent or reading.order.bare:
        return True
    tried = reading.kind is not MailKind.UNKNOWN and (reading.kind is not MailKind.ENTRY or reading.problems)
    return bool(sender and tried)


def _named(incoming: Incoming, sender: Player | None) -> Player | None:
    name = str(incoming.reading.order.fields.get("player", ""))
    if not name or (sender and sender.name_key == name_key(name)):
        return None
    named = player_named(incoming.turn, name)
    return named if named and named.email else None


def _answer_player(incoming: Incoming, player: Player, own_address: bool, answered: Hold | None) -> Outcome:
    turn = incoming.turn
    reading = incoming.reading = _with_short_answer(incoming, player)
    proven = own_address and incoming.returns_key_of(player.email)
    if proven and incoming.envelope.sender == player.email:
        turn.session.execute(delete(Bounce).where(Bounce.address == player.email))
    hold = None
    if not (order := reading.order.bare):
        notes = _without_an_order(incoming, answered)
    elif orders.is_late(turn, order, incoming.given):
        notes = [note("hold_lapsed")]
    elif proven:
        notes = orders.carry_out(turn, player, order, incoming.given)
    else:
        notes, hold = _without_proof(incoming, player, order, own_address)
    typed = str(reading.order.fields.get("player", player.name))
    if name_key(typed) != player.name_key:
        notes.append(note("listed_name_kept", typed=typed))
    asking = holds.question(incoming, hold or holds.ask_again(answered))
    if answered and answered.open and not asking:
        notes.append(note("still_held"))
    reply_to_player(incoming, player, proven, notes, **asking)
    return Outcome.HELD if hold else Outcome.ANSWERED


def _with_short_answer(incoming: Incoming, player: Player) -> Reading:
    """A bare "green" or "4" counts where it can fill just one gap in an unfinished entry."""
    reading, book, seat = incoming.reading, incoming.turn.book, incoming.turn.seat(player)
    if (
        reading.order
        or [each.code for each in reading.problems] != [Code.UNCLEAR_LINE]
        or not (seat and seat.entry)
    ):
        return reading
    gaps = [
        line.name
        for line in book.form
        if line.name in book.missing(seat.entry) and line.kind is not FieldKind.NAME
    ]
    tries = (read_text(f"{gap}: {reading.problems[0].detail}", book) for gap in gaps)
    fitting = [each.order for each in tries if each.order.fields and not each.problems]
    return replace(reading, order=fitting[0], problems=()) if len(fitting) == 1 else reading


def _without_an_order(incoming: Incoming, answered: Hold | None) -> list[Note]:
    reading = incoming.reading
    if reading.kind in (MailKind.STATUS, MailKind.HELP):
        return [note(reading.kind)]
    if reading.problems or (answered and answered.open):
        return []
    return [note("no_order", said_no=reading.answer is False)]


def _without_proof(
    incoming: Incoming, player: Player, order: Order, own_address: bool
) -> tuple[list[Note], Hold | None]:
    """A first entry needs none: its confirmation goes to the listed address, where a forgery is seen."""
    turn = incoming.turn
    order, notes = orders.screen(turn, player, order, incoming.given)
    seat = turn.seat(player)
    entry = seat.entry if seat else {}
    if (
        own_address
        and not incoming.answers_earlier_games
        and not (seat and seat.state == SeatState.WITHDRAWN)
    ):
        first = Order(fields=order.fields)
        if first and not entry:
            notes = orders.carry_out(turn, player, first, incoming.given) + notes
            order = replace(order, fields={})
        elif first and first.fields.items() <= entry.items():
            notes.insert(0, note("corrected", fields=[], overtaken=[]))
            order = replace(order, fields={})
    return notes, holds.place(incoming, player.email or "", order) if order else None
