"""In open games anyone may enter, once they have shown that the address is theirs."""

from dataclasses import replace

from bot.games import orders
from bot.games.context import Turn, note
from bot.games.players.roster import enrol, player_named
from bot.inbox import holds
from bot.inbox.caps import reply_to_player, reply_to_stranger
from bot.inbox.incoming import Incoming, Outcome
from bot.reading import MailKind, Order
from bot.registry.models import Hold, Phase


def answer(incoming: Incoming, hold: Hold | None) -> Outcome:
    """`hold` is the question that the mail answers, if it answers one."""
    turn, reading = incoming.turn, incoming.reading
    if hold and hold.open and hold.order is not None:
        if reading.answer is False or reading.order.withdraw:
            hold.close()
            reply_to_stranger(incoming, [note("hold_dropped")], hold.address)
            return Outcome.DROPPED
        if reading.answer or (reading.order.fields and incoming.envelope.sender == hold.address):
            return _admit(incoming, hold, orders.restored(hold.order))
        asking = holds.question(incoming, holds.ask_again(hold))
        reply_to_stranger(incoming, [] if asking else [note("still_held")], hold.address, **asking)
    elif reading.kind is MailKind.HELP:
        reply_to_stranger(incoming, [note("help")])
    elif not _call_is_open(turn):
        reply_to_stranger(incoming, [note("entries_closed")])
    elif reading.order.fields:
        order = replace(reading.order, withdraw=False, cancel_dirty=False, same_as_last_time=False)
        return _ask(incoming, holds.place(incoming, incoming.envelope.sender, order))
    else:
        reply_to_stranger(incoming, [note("how_to_enter")], problems=reading.problems)
    return Outcome.STRANGER


def tell_member(incoming: Incoming) -> None:
    """An entry on the list is not one: its tactics are public, and anyone could have posted it."""
    turn, envelope = incoming.turn, incoming.envelope
    mail = turn.settings.mail
    if not _call_is_open(turn):
        return
    ours = mail.list in envelope.recipients or incoming.reading.our_subject
    # A copy that was sent to the bot as well gets its own answer.
    if len(incoming.reading.order.fields) < 2 or not ours or mail.address in envelope.recipients:
        return
    if envelope.sender not in ("", mail.list) and turn.first_time("entered on the list", envelope.sender):
        if player := incoming.sender:
            reply_to_player(incoming, player, False, [note("entered_on_the_list")], problems=())
        else:
            reply_to_stranger(incoming, [note("entered_on_the_list"), note("how_to_enter")])


def _call_is_open(turn: Turn) -> bool:
    return turn.is_open and turn.games.phase == Phase.ENTRIES and not turn.slot("deadline").done


def _ask(incoming: Incoming, hold: Hold) -> Outcome:
    name = str(orders.restored(hold.order or {}).fields.get("player", ""))
    taken = bool(name and player_named(incoming.turn, name))
    notes = [note("newcomer", needs_name=taken or not name, taken=name if taken else None)]
    reply_to_stranger(
        incoming, notes, hold.address, problems=incoming.reading.problems, **holds.question(incoming, hold)
    )
    return Outcome.HELD


def _admit(incoming: Incoming, hold: Hold, held: Order) -> Outcome:
    turn, more = incoming.turn, incoming.reading.order
    order = replace(held, fields={**held.fields, **more.fields}, dirty=more.dirty or held.dirty)
    name = str(order.fields.get("player", ""))
    if not name or player_named(turn, name):
        hold.order = orders.stored(order)
        return _ask(incoming, hold)
    player = enrol(turn, name, hold.address)
    notes = orders.carry_out(turn, player, order, orders.OrderTime.of(hold))
    hold.close()
    reply_to_player(incoming, player, True, [note("welcome"), *notes])
    return Outcome.CONFIRMED
