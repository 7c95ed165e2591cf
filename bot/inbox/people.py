"""Mail from people: in whose name is it, is that proven, and what does it want?"""

from dataclasses import replace

from sqlalchemy import delete

from bot.games import orders
from bot.games.players.roster import player_at, player_named
from bot.inbox import holds, newcomers
from bot.inbox.incoming import Incoming
from bot.inbox.replies import reply_to_player, reply_to_stranger
from bot.notices import answers, entries, log, proof
from bot.notices.newcomers import NotListed
from bot.notices.notice import Notice
from bot.reading import Code, MailKind, Reading, read_text
from bot.registry.models import Bounce, Hold, Phase, Player, SeatState
from bot.rules.names import name_key
from bot.rules.orders import Enter, fields_of
from bot.rules.rulebook import FieldKind


def answer(incoming: Incoming) -> log.MailOutcome:
    turn, reading = incoming.turn, incoming.reading
    hold = holds.answered_by(incoming)
    asked = player_at(turn, hold.address) if hold else None
    if hold and asked and reading.answer is not None:
        return holds.settle(incoming, hold, asked)
    sender = incoming.sender
    if not hold and not _is_about_the_games(incoming, sender):
        return log.Unrelated()
    keyed = (player_at(turn, key.address) for key in incoming.live_keys)
    player = _named(incoming, sender) or sender or asked or next(filter(None, keyed), None)
    if turn.is_open and (player is None or (hold and not asked and not sender)):
        return newcomers.answer(incoming, hold if hold and not asked else None)
    if player is None:
        told = _help(incoming) if reading.kind is MailKind.HELP else NotListed()
        reply_to_stranger(incoming, [told], with_problems=True)
        return log.Stranger()
    outcome = _answer_player(incoming, player, player is sender, hold if asked is player else None)
    if player is not sender and (asked is not player or reading.orders):
        # The same words whatever became of the order, so that a forger learns nothing.
        passed_on = [proof.PassedOn(player.name, may_be_another=turn.is_open)]
        if sender:
            reply_to_player(incoming, sender, incoming.returns_key_of(sender.email), passed_on)
        else:
            reply_to_stranger(incoming, passed_on, with_problems=True)
    return outcome


def _is_about_the_games(incoming: Incoming, sender: Player | None) -> bool:
    reading = incoming.reading
    if reading.our_subject or incoming.keys or incoming.parent or reading.orders:
        return True
    tried = reading.kind is not MailKind.UNKNOWN and (reading.kind is not MailKind.ENTRY or reading.problems)
    return bool(sender and tried)


def _named(incoming: Incoming, sender: Player | None) -> Player | None:
    name = incoming.reading.name
    if not name or (sender and sender.name_key == name_key(name)):
        return None
    named = player_named(incoming.turn, name)
    return named if named and named.email else None


def _answer_player(
    incoming: Incoming, player: Player, own_address: bool, answered: Hold | None
) -> log.MailOutcome:
    turn = incoming.turn
    reading = incoming.reading = _with_short_answer(incoming, player)
    proven = own_address and incoming.returns_key_of(player.email)
    if proven and incoming.envelope.sender == player.email:
        turn.session.execute(delete(Bounce).where(Bounce.address == player.email))
    hold = None
    notices: list[Notice]
    if not reading.orders:
        notices = _without_an_order(incoming, answered)
    elif orders.are_late(turn, reading.orders, incoming.given):
        notices = [proof.HoldLapsed()]
    elif proven:
        notices = orders.carry_out(turn, player, reading.orders, incoming.given)
    else:
        notices, hold = _without_proof(incoming, player, own_address)
    if name_key(reading.name or player.name) != player.name_key:
        notices.append(entries.ListedNameKept(reading.name))
    asked = hold or holds.ask_again(answered)
    if answered and answered.open and not asked:
        notices.append(proof.StillHeld())
    reply_to_player(incoming, player, proven, notices, holds.question(incoming, asked) if asked else None)
    return log.Held() if hold else log.Answered()


def _with_short_answer(incoming: Incoming, player: Player) -> Reading:
    """A bare "green" or "4" counts where it can fill just one gap in an unfinished entry."""
    reading, book, seat = incoming.reading, incoming.turn.book, incoming.turn.seat(player)
    if (
        reading.orders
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
    fitting = [each.orders for each in tries if each.fields and not each.problems]
    return replace(reading, orders=fitting[0], problems=()) if len(fitting) == 1 else reading


def _help(incoming: Incoming) -> Notice:
    return answers.Help(with_calendar=incoming.turn.games.phase != Phase.OVER)


def _without_an_order(incoming: Incoming, answered: Hold | None) -> list[Notice]:
    reading = incoming.reading
    if reading.kind in (MailKind.STATUS, MailKind.HELP):
        return [answers.Status() if reading.kind is MailKind.STATUS else _help(incoming)]
    if reading.problems or (answered and answered.open):
        return []
    return [answers.NoOrder(said_no=reading.answer is False)]


def _without_proof(incoming: Incoming, player: Player, own_address: bool) -> tuple[list[Notice], Hold | None]:
    """A first entry needs none: its confirmation goes to the listed address, where a forgery is seen."""
    turn, seat = incoming.turn, incoming.turn.seat(player)
    allowed, notices = orders.screen(turn, player, incoming.reading.orders, incoming.given)
    entry, fields = seat.entry if seat else {}, fields_of(allowed)
    withdrawn = seat and seat.state == SeatState.WITHDRAWN
    harmless = not entry or fields.items() <= entry.items()
    if fields and harmless and own_address and not withdrawn and not incoming.answers_earlier_games:
        done = (
            [entries.Unchanged([])]
            if entry
            else orders.carry_out(turn, player, [Enter(fields)], incoming.given)
        )
        notices, allowed = [*done, *notices], [each for each in allowed if not isinstance(each, Enter)]
    return notices, holds.place(incoming, player.email or "", allowed) if allowed else None
