"""A round is two steps. The start locks the orders; only the results slot rolls the dice."""

from collections import defaultdict

from sqlalchemy import select

from bot.games import calendar, facts, orders, plots, seats, standings
from bot.games.circus import Note, Turn, note
from bot.games.form import past_form
from bot.games.letters import announce, brief_editors, tell, write_to, write_to_stranger
from bot.games.players import player_at
from bot.registry.models import Hold, Phase, Player, Round, Seat, Slot, Standing, Start
from bot.rules import bracket
from bot.rules.dirty import FINES_FOR_A_BAN, Verdict
from bot.rules.record import Chariot, Heading, Record, as_json
from bot.rules.round import line_up, play, qualifiers

Notes = dict[int, list[Note]]
"""What each player is to be told, by player number."""

# Their addresses are unproven, so a flood of them must not spend the day's quota.
MOST_NEWCOMERS_TOLD = 30


def start(turn: Turn, slot: Slot) -> None:
    this = turn.games.rounds[slot.round - 1]
    notes: Notes = defaultdict(list)
    if slot.round == 1:
        seats.close_entries(turn)
    field = _field(turn)
    if len(field) < (bracket.SMALLEST_FIELD if slot.round == 1 else 1):
        call_off(turn, "too_few" if slot.round == 1 else "nobody_left")
        return
    skipped = _skip_rounds(turn, len(field), notes)
    if this.skipped:
        closing, moved = calendar.begin_window(turn, slot)
        chariots = [_chariot(seat) for seat in field]
        announce(turn, "skipped", skipped=skipped, field=chariots, moved=moved, opens=closing)
        for seat in field:
            notes[seat.player_id].insert(0, note("rounds_skipped", skipped=skipped))
    else:
        _line_up(turn, this, field)
    _lapse_holds(turn, notes)
    _tell_each(turn, notes)


def results(turn: Turn, slot: Slot) -> None:
    this = turn.games.rounds[slot.round - 1]
    notes: Notes = defaultdict(list)
    record = this.record = _decide(turn, this, notes)
    this.finished = True
    reprimanded = _book_results(turn, record, notes)
    field = _field(turn)
    skipped = _skip_rounds(turn, len(field), notes) if field else []
    closing, moved = calendar.begin_window(turn, slot) if field else (None, False)
    if not field:
        _end(turn)
        _lapse_holds(turn, notes)
    count = len(turn.games.rounds)
    coming = turn.next_round()
    races = (
        bracket.in_race_order([_chariot(seat) for seat in field], count - coming.number)
        if coming and field
        else []
    )
    text = as_json(record)
    announce(
        turn,
        "results",
        history=facts.finished_rounds(turn),
        factiones=standings.factiones(turn),
        reprimanded=reprimanded,
        skipped=skipped,
        next_races=races,
        moved=moved,
        opens=closing,
        attachments=[(f"{turn.games.id}-{this.name}.json", "application/json", text)],
    )
    # Everyone who raced gets one such mail, so that the outbox does not show who had a plot.
    for race in record["races"]:
        for result in race["results"]:
            number = race["lanes"][result["lane"] - 1]["number"]
            own = next((each for each in races if number in (chariot["number"] for chariot in each)), [])
            write_to(
                turn,
                turn.session.get_one(Player, number),
                "outcome",
                round=this.name,
                race=race,
                result=result,
                rivals=[chariot for chariot in own if chariot["number"] != number],
                notes=notes.pop(number, []),
                opens=closing,
            )
    _tell_each(turn, notes)
    brief_editors(turn, "round", round=this.name)


def call_off(turn: Turn, why: str, reason: str = "") -> None:
    concerned = [
        seat.player
        for seat in turn.seats(Standing.INVITED, Standing.SEATED, Standing.STANDBY)
        if seat.standing != Standing.STANDBY or (why == "too_few" or turn.games.phase == Phase.ENTRIES)
    ]
    turn.games.called_off = True
    _end(turn)
    _lapse_holds(turn, defaultdict(list))
    announce(turn, "called_off", why=why, reason=reason)
    for player in concerned:
        tell(turn, player, note("called_off", why=why))
    brief_editors(turn, "called_off")


def _field(turn: Turn) -> list[Seat]:
    """By player number before the first race, and in race order after it."""
    seated = {seat.player_id: seat for seat in turn.seats(Standing.SEATED)}
    if last := next((each.record for each in reversed(turn.games.rounds) if each.finished), None):
        return [seated[each["number"]] for each in qualifiers(last) if each["number"] in seated]
    return list(seated.values())


def _chariot(seat: Seat) -> Chariot:
    entry = seat.entry
    return {
        "number": seat.player_id,
        "player": seat.player.name,
        "driver": str(entry["driver"]),
        "chariot": str(entry["chariot"]),
        "factio": str(entry["factio"]),
    }


def _skip_rounds(turn: Turn, field: int, notes: Notes) -> list[str]:
    skipped = []
    while (coming := turn.next_round()) and bracket.is_skipped(field, len(turn.games.rounds) - coming.number):
        coming.skipped = True
        turn.slot("start", coming.number).done = turn.slot("results", coming.number).done = True
        skipped.append(coming.name)
        for number, told in plots.carry_over(turn, coming):
            notes[number].append(told)
    return skipped


def _line_up(turn: Turn, this: Round, field: list[Seat]) -> None:
    assert this.seed
    heading: Heading = {
        "games": turn.games.id,
        "rulebook": turn.games.rulebook,
        "round": this.name,
        "to_follow": len(turn.games.rounds) - this.number,
        "terms": turn.games.terms,
        "by_lot": not any(each.finished for each in turn.games.rounds),
        "field": [_chariot(seat) for seat in field],
    }
    this.started, this.heading, this.form = True, heading, past_form(turn, field)
    announce(
        turn,
        "line_up",
        round=facts.games(turn)["rounds"][this.number - 1],
        races=line_up(heading, this.seed),
        form=this.form,
        history=facts.finished_rounds(turn),
    )


def _decide(turn: Turn, this: Round, notes: Notes) -> Record:
    heading, seed = this.heading, this.seed
    assert heading and seed
    setups = {
        chariot["player"]: turn.book.setup(_seat_of(turn, chariot).entry, final=not heading["to_follow"])
        for chariot in heading["field"]
    }
    ordered = plots.waiting(turn, number=this.number)
    record = play(heading, seed, setups, plots.attempts(ordered, line_up(heading, seed)))
    tried = {attempt["ticket"]: attempt for attempt in record["attempts"]}
    for plot in ordered:
        told = plots.drop(turn, plot, "plot_tried" if plot.ticket in tried else "plot_found_nobody")
        notes[plot.player_id].append({**told, "attempt": tried.get(plot.ticket)})
    return record


def _book_results(turn: Turn, record: Record, notes: Notes) -> list[str]:
    """Points, fines and who is out. Returns the names of those whom a fine has brought to a ban."""
    culprits = [each["culprit"] for each in record["attempts"] if each["verdict"] == Verdict.UNCOVERED]
    reprimanded = []
    for race in record["races"]:
        for result in race["results"]:
            lane = race["lanes"][result["lane"] - 1]
            seat = _seat_of(turn, lane)
            turn.session.add(
                Start(
                    games_id=turn.games.id,
                    round=record["round"],
                    player_id=seat.player_id,
                    factio=lane["factio"],
                    place=result["place"],
                    points=result["points"],
                )
            )
            if lane["player"] in culprits:
                seat.player.fines += 1
                if seat.player.fines % FINES_FOR_A_BAN == 0:
                    reprimanded.append(lane["player"])
                    notes[seat.player_id].append(note("ban_earned"))
            if not result["advances"]:
                seat.standing = Standing.OUT if seat.standing == Standing.SEATED else seat.standing
                for plot in plots.waiting(turn, player_id=seat.player_id):
                    notes[seat.player_id].append(plots.drop(turn, plot, "plot_lapsed"))
    return reprimanded


def _seat_of(turn: Turn, chariot: Chariot) -> Seat:
    return turn.session.get_one(Seat, (turn.games.id, chariot["number"]))


def _end(turn: Turn) -> None:
    turn.games.phase = Phase.OVER
    for plot in plots.waiting(turn):
        turn.session.delete(plot)
    for seat in turn.seats(Standing.BANNED):
        seat.player.fines -= FINES_FOR_A_BAN


def _lapse_holds(turn: Turn, notes: Notes) -> None:
    newcomers: set[str] = set()
    for hold in turn.session.scalars(select(Hold).where(Hold.games_id == turn.games.id, Hold.open)).all():
        given = orders.Given(hold.stamp, hold.next_round)
        if turn.games.phase == Phase.OVER or (
            hold.order and orders.is_late(turn, orders.restored(hold.order), given)
        ):
            player = player_at(turn, hold.address)
            if player and hold.order and note("hold_lapsed") not in notes[player.id]:
                notes[player.id].append(note("hold_lapsed"))
            elif not player and hold.order and len(newcomers) < MOST_NEWCOMERS_TOLD:
                newcomers.add(hold.address)
            hold.open, hold.order = False, None
    for address in sorted(newcomers):
        write_to_stranger(turn, address, [note("hold_lapsed")])


def _tell_each(turn: Turn, notes: Notes) -> None:
    for number, told in sorted(notes.items()):
        if told:
            tell(turn, turn.session.get_one(Player, number), *told)
