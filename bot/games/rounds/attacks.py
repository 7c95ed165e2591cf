"""Dirty actions, from the order to the attempt."""

from collections.abc import Sequence

from sqlalchemy import select

from bot.games.context import Note, Turn, note
from bot.games.mail.queue import News
from bot.games.rounds.contenders import next_races, race_of, still_in
from bot.games.views import facts
from bot.reading.reading import Dirty
from bot.registry.models import PendingAttack, Phase, Round, Seat
from bot.rules import dirty
from bot.rules.dice import SeededDice
from bot.rules.record import Chariot


def round_meant(turn: Turn, name: str | None, first: int) -> Round | None:
    """The round of that name or, without one, the first that is raced from number `first` on."""
    if name:
        numbered = (each for each in turn.games.rounds if name in (each.name, f"round-{each.number}"))
        return next(numbered, None)
    return next((each for each in turn.games.rounds[first - 1 :] if not each.skipped), None)


def objection(turn: Turn, order: Dirty, own_factio: object, first: int) -> Note | None:
    meant = round_meant(turn, order.round, first)
    if not turn.games.terms["dirty_actions"]:
        return note("no_dirty_actions")
    if meant is None or meant.skipped or meant.started:
        return note("round_closed", round=order.round)
    return note("own_factio") if order.factio == own_factio else None


def place(turn: Turn, seat: Seat, order: Dirty, meant: Round, serial: int) -> Note:
    plot = PendingAttack(
        games_id=turn.games.id,
        player_id=seat.player_id,
        round=meant.number,
        named_round=order.round is not None,
        action=order.action.value,
        factio=order.factio,
        ticket=turn.token(f"ticket {serial}").lower(),
        lot=turn.context.entropy(f"{turn.games.id} lot {serial}"),
    )
    replaces = turn.session.get(PendingAttack, (plot.games_id, plot.player_id, plot.round)) is not None
    turn.session.merge(plot)
    return note(
        "plot_taken", plot=facts.plot(turn, plot), replaces=replaces, absent=_absence(turn, seat, plot)
    )


def waiting(turn: Turn, *, player_id: int | None = None, number: int | None = None) -> list[PendingAttack]:
    found = (
        select(PendingAttack)
        .where(PendingAttack.games_id == turn.games.id)
        .order_by(PendingAttack.round, PendingAttack.player_id)
    )
    return [
        plot
        for plot in turn.session.scalars(found)
        if player_id in (None, plot.player_id) and number in (None, plot.round)
    ]


def drop(turn: Turn, plot: PendingAttack, code: str) -> Note:
    turn.session.delete(plot)
    return note(code, plot=facts.plot(turn, plot))


def carry_over(turn: Turn, skipped: Round, news: News) -> None:
    """An order for "the next round" passes over a skipped one, unless a later order stands there."""
    here, there = f"plot {skipped.number}", f"plot {skipped.number + 1}"
    for plot in waiting(turn, number=skipped.number):
        seat = turn.seat_of(plot.player_id)
        other = turn.session.get(PendingAttack, (turn.games.id, plot.player_id, plot.round + 1))
        if plot.named_round or (other and seat.stamps[there] > seat.stamps[here]):
            news[plot.player_id].append(drop(turn, plot, "plot_round_skipped"))
            continue
        if other:
            turn.session.delete(other)
            turn.session.flush()
        seat.stamps = {**seat.stamps, there: seat.stamps[here]}
        plot.round += 1


def attempts(plots: Sequence[PendingAttack], races: Sequence[Sequence[Chariot]]) -> list[dirty.Attempt]:
    names = {chariot["number"]: chariot["player"] for race in races for chariot in race}
    colours = [{chariot["player"]: chariot["factio"] for chariot in race} for race in races]
    made = []
    for plot in plots:
        attacker = names.get(plot.player_id)
        if attacker and (
            victim := dirty.choose_victim(attacker, plot.factio, colours, SeededDice(plot.lot, "lot"))
        ):
            made.append(dirty.Attempt(plot.ticket, dirty.Action(plot.action), victim, attacker))
    return made


def _absence(turn: Turn, seat: Seat, plot: PendingAttack) -> str | None:
    """Whether the colour is publicly known to be missing from the "games", or from the player's "race"."""
    if turn.games.phase != Phase.RACING:
        return None
    if plot.factio not in (chariot["factio"] for chariot in still_in(turn)):
        return "games"
    coming = turn.next_round()
    own = race_of(next_races(turn), seat.player_id) if coming and coming.number == plot.round else []
    return "race" if own and plot.factio not in (chariot["factio"] for chariot in own) else None
