"""Carrying out a player's order, whether it came by mail or through an editor."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import select

from bot.games.context import Note, Turn, note
from bot.games.entries import seats
from bot.games.rounds import attacks
from bot.reading.reading import Dirty, Order
from bot.registry.models import Games, Hold, LogLine, Phase, Player, Seat, SeatState, Slot
from bot.rules.dirty import Action
from bot.rules.rulebook import FieldKind


@dataclass(frozen=True)
class OrderTime:
    """When an order was given. A held order is carried out later, but keeps this."""

    stamp: list[int]  # seconds since 1970, then the line of the log
    next_round: int

    @classmethod
    def at(cls, turn: Turn, line: LogLine) -> "OrderTime":
        return cls([int(line.at.timestamp()), line.id], _next_round(turn))

    @classmethod
    def of(cls, hold: Hold) -> "OrderTime":
        return cls(hold.stamp, hold.next_round)


def _next_round(turn: Turn) -> int:
    coming = turn.next_round()
    return coming.number if coming else len(turn.games.rounds) + 1


def stored(order: Order) -> dict[str, Any]:
    return asdict(order)


def restored(order: dict[str, Any]) -> Order:
    dirty = order["dirty"]
    return Order(
        **{**order, "dirty": dirty and Dirty(Action(dirty["action"]), dirty["factio"], dirty["round"])}
    )


def is_late(turn: Turn, order: Order, given: OrderTime) -> bool:
    """Whether a round that the order was meant for has started since it was given."""
    if given.next_round == _next_round(turn):
        return False
    meant = []
    for line in turn.book.form:
        if line.name in order.fields and line.in_final_for:
            meant.append(attacks.round_meant(turn, "final", 1))
        elif line.name in order.fields and given.next_round == 1:
            return True
    if order.dirty:
        meant.append(attacks.round_meant(turn, order.dirty.round, given.next_round))
    if order.withdraw or order.cancel_dirty:
        meant.append(attacks.round_meant(turn, order.cancel_round, given.next_round))
    return any(each and each.started and each.number >= given.next_round for each in meant)


def screen(turn: Turn, player: Player, order: Order, given: OrderTime) -> tuple[Order, list[Note]]:
    """The part of an order that the rules allow, and the reasons for leaving out the rest."""
    seat = turn.seat(player)
    state, entry = (seat.state, seat.entry) if seat else (None, {})
    racing = turn.games.phase == Phase.RACING
    if turn.games.phase == Phase.OVER:
        return Order(), [note("games_over")]
    if state == SeatState.BANNED:
        return Order(), [note("banned")]
    if racing and state != SeatState.SEATED:
        return Order(), [note("not_racing")]
    if racing and not turn.next_round():
        return Order(), [note("final_started")]
    fields, notes = _last_time(turn, player) if order.same_as_last_time else ({}, [])
    fields = {name: value for name, value in {**fields, **order.fields}.items() if name != "player"}
    if racing:
        free = turn.book.final_fields
        if locked := [name for name in fields if name not in free and fields[name] != entry.get(name)]:
            notes.append(note("locked", fields=locked))
        fields = {name: value for name, value in fields.items() if name in free}
    elif (
        turn.is_open
        and fields
        and not entry
        and given.stamp[0] > turn.slot("deadline").due.timestamp()
        and turn.slot("deadline").done
    ):
        return Order(), [note("entries_closed")]
    if turn.book.complete(entry) and (faults := turn.book.check({**entry, **fields})):
        # A slip in a correction must not cost a good entry its seat.
        notes.append(note("earlier_kept", faults=faults))
        fields = {name: value for name, value in fields.items() if name not in turn.book.at_fault(faults)}
    order = replace(order, fields=fields, same_as_last_time=False)
    if order.dirty:
        objection = attacks.objection(turn, order.dirty, {**entry, **fields}.get("factio"), given.next_round)
        if not objection and state != SeatState.SEATED and not fields:
            objection = note("plot_needs_seat")
        if objection:
            return replace(order, dirty=None), [*notes, objection]
    return order, notes


def carry_out(turn: Turn, player: Player, order: Order, given: OrderTime) -> list[Note]:
    order, notes = screen(turn, player, order, given)
    if not order:
        return notes
    seat = turn.seat_for(player)
    done = []
    if order.fields:
        done.append(_enter(turn, seat, order, given))
    if order.cancel_dirty:
        done += _cancel(turn, seat, order, given)
    if order.dirty:
        done.append(_plot(turn, seat, order.dirty, given))
    if order.withdraw:
        done.append(_withdraw(turn, seat, given))
    return [*done, *notes]


def is_replaced(seat: Seat, subject: str, given: OrderTime) -> bool:
    return max(seat.stamps.get(subject, []), seat.stamps.get("withdrawal", [])) > given.stamp


def _last_time(turn: Turn, player: Player) -> tuple[dict[str, str | int], list[Note]]:
    """Under another rulebook, only the names carry over."""
    earlier = (
        select(Seat.entry, Games.rulebook)
        .join(Games, Games.id == Seat.games_id)
        .join(Games.slots)
        .where(Slot.position == 0)
    )
    theirs = earlier.where(Seat.player_id == player.id, Games.id != turn.games.id).order_by(Slot.due.desc())
    for entry, rulebook in turn.session.execute(theirs).all():
        if entry:
            same = rulebook == turn.games.rulebook
            copied = [
                line.name
                for line in turn.book.form
                if line.name in entry and (same or line.kind is FieldKind.NAME)
            ]
            return {name: entry[name] for name in copied}, [] if same else [note("only_names_copied")]
    return {}, [note("no_last_time")]


def _stamp(seat: Seat, given: OrderTime, *subjects: str) -> None:
    seat.stamps = {**seat.stamps, **dict.fromkeys(subjects, given.stamp)}


def _enter(turn: Turn, seat: Seat, order: Order, given: OrderTime) -> Note:
    fields = {name: value for name, value in order.fields.items() if not is_replaced(seat, name, given)}
    if not fields:
        return note("replaced")
    before, was = seat.entry, seat.state
    seat.entry = {**before, **fields, "player": seat.player.name}
    _stamp(seat, given, *fields)
    if was == SeatState.WITHDRAWN:
        seat.state = SeatState.STANDBY
    if turn.book.complete(seat.entry) and was != SeatState.SEATED:
        seat.queued = seat.queued or given.stamp[1]
        seats.settle(turn, seat)
    if turn.book.complete(before) and was != SeatState.WITHDRAWN:
        changed = [name for name in fields if fields[name] != before.get(name)]
        return note(
            "corrected", fields=changed, overtaken=[name for name in order.fields if name not in fields]
        )
    return note("entered")


def _plot(turn: Turn, seat: Seat, order: Dirty, given: OrderTime) -> Note:
    meant = attacks.round_meant(turn, order.round, given.next_round)
    if seat.state != SeatState.SEATED or meant is None:
        return note("plot_needs_seat")
    if is_replaced(seat, f"plot {meant.number}", given):
        return note("replaced")
    _stamp(seat, given, f"plot {meant.number}")
    return attacks.place(turn, seat, order, meant, given.stamp[1])


def _cancel(turn: Turn, seat: Seat, order: Order, given: OrderTime) -> list[Note]:
    """Without a round named, it cancels every action that is not yet locked."""
    named = attacks.round_meant(turn, order.cancel_round, 1) if order.cancel_round else None
    meant = [
        each for each in turn.games.rounds if not each.started and (each is named or not order.cancel_round)
    ]
    numbers = [each.number for each in meant if not is_replaced(seat, f"plot {each.number}", given)]
    _stamp(seat, given, *(f"plot {number}" for number in numbers))
    theirs = [plot for plot in attacks.waiting(turn, player_id=seat.player_id) if plot.round in numbers]
    if len(numbers) < len(meant) and not theirs:
        return [note("replaced")]
    return [attacks.drop(turn, plot, "plot_cancelled") for plot in theirs] or [note("nothing_to_cancel")]


def _withdraw(turn: Turn, seat: Seat, given: OrderTime) -> Note:
    if any(stamp > given.stamp for stamp in seat.stamps.values()):
        return note("replaced")
    _stamp(seat, given, "withdrawal")
    seat.state, seat.queued = SeatState.WITHDRAWN, None
    for plot in attacks.waiting(turn, player_id=seat.player_id):
        if not turn.games.rounds[plot.round - 1].started:
            turn.session.delete(plot)
    seats.offer_free_seats(turn)
    return note(
        "withdrawn", still_races=any(each.started and not each.finished for each in turn.games.rounds)
    )
