"""Dirty actions, from the order to the attempt."""

from collections.abc import Sequence

from sqlalchemy import select

from bot.games import facts
from bot.games.circus import Note, Turn, note
from bot.reading.reading import Dirty
from bot.registry.models import Phase, Plot, Round, Seat, Standing
from bot.rules import bracket, dirty
from bot.rules.dice import SeededDice
from bot.rules.record import Chariot
from bot.rules.round import qualifiers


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
    plot = Plot(
        games_id=turn.games.id,
        player_id=seat.player_id,
        round=meant.number,
        named_round=order.round is not None,
        action=order.action.value,
        factio=order.factio,
        ticket=turn.token(f"ticket {serial}").lower(),
        lot=turn.circus.entropy(f"{turn.games.id} lot {serial}"),
    )
    replaces = turn.session.get(Plot, (plot.games_id, plot.player_id, plot.round)) is not None
    turn.session.merge(plot)
    return note(
        "plot_taken", plot=facts.plot(turn, plot), replaces=replaces, absent=_absence(turn, seat, plot)
    )


def waiting(turn: Turn, *, player_id: int | None = None, number: int | None = None) -> list[Plot]:
    found = select(Plot).where(Plot.games_id == turn.games.id).order_by(Plot.round, Plot.player_id)
    return [
        plot
        for plot in turn.session.scalars(found)
        if player_id in (None, plot.player_id) and number in (None, plot.round)
    ]


def drop(turn: Turn, plot: Plot, code: str) -> Note:
    turn.session.delete(plot)
    return note(code, plot=facts.plot(turn, plot))


def carry_over(turn: Turn, skipped: Round) -> list[tuple[int, Note]]:
    """Orders for "the next round" pass over a skipped one. Returns what to tell, by player number."""
    lapsed = []
    for plot in waiting(turn, number=skipped.number):
        stamps = turn.session.get_one(Seat, (turn.games.id, plot.player_id)).stamps
        rival = turn.session.get(Plot, (turn.games.id, plot.player_id, plot.round + 1))
        if plot.named_round or (rival and stamps[f"plot {rival.round}"] > stamps[f"plot {plot.round}"]):
            lapsed.append((plot.player_id, drop(turn, plot, "plot_round_skipped")))
            continue
        if rival:
            turn.session.delete(rival)
            turn.session.flush()
        seat = turn.session.get_one(Seat, (turn.games.id, plot.player_id))
        seat.stamps = {**stamps, f"plot {plot.round + 1}": stamps[f"plot {plot.round}"]}
        plot.round += 1
    return lapsed


def attempts(plots: Sequence[Plot], races: Sequence[Sequence[Chariot]]) -> list[dirty.Attempt]:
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


def _absence(turn: Turn, seat: Seat, plot: Plot) -> str | None:
    """Whether the colour is publicly known to be missing from the "games", or from the player's "race"."""
    if turn.games.phase != Phase.RACING:
        return None
    colours = {each.player_id: each.entry["factio"] for each in turn.seats(Standing.SEATED)}
    if plot.factio not in colours.values():
        return "games"
    last = next((each for each in reversed(turn.games.rounds) if each.started), None)
    meant = turn.next_round()
    if not (last and last.finished and last.record and meant and meant.number == plot.round):
        return None
    field = [each["number"] for each in qualifiers(last.record) if each["number"] in colours]
    races = bracket.in_race_order(field, len(turn.games.rounds) - plot.round)
    own = next(race for race in races if seat.player_id in race)
    return None if plot.factio in (colours[number] for number in own) else "race"
