"""A round is two steps. The start locks the orders; only the results slot rolls the dice."""

from bot.games.calendar import slots
from bot.games.context import Turn
from bot.games.entries import seats
from bot.games.mail.posts import announce
from bot.games.mail.queue import News, brief_editors
from bot.games.rounds import attacks, reporting
from bot.games.rounds.contenders import still_in
from bot.games.rounds.ending import call_off, end, lapse_holds
from bot.games.rounds.past_form import past_form
from bot.games.views import facts
from bot.notices import mails
from bot.notices.announcements import NobodyLeft, Reprimanded, TooFewEntered
from bot.notices.attacks import AttackerIsOut, BanEarned
from bot.notices.editors import RoundRun
from bot.notices.seats import RoundsSkipped
from bot.registry.models import Placing, Round, SeatState, Slot
from bot.rules import bracket
from bot.rules.dirty import FINES_FOR_A_BAN
from bot.rules.record import RECORD_VERSION, Chariot, Heading, Record
from bot.rules.round import line_up, play
from bot.rules.rulebook import Setup


def start(turn: Turn, slot: Slot) -> None:
    this, news = turn.games.rounds[slot.round - 1], News()
    if slot.round == 1:
        seats.close_entries(turn)
    field = still_in(turn)
    if len(field) < (bracket.SMALLEST_FIELD if slot.round == 1 else 1):
        call_off(turn, TooFewEntered() if slot.round == 1 else NobodyLeft())
        return
    if skipped := _skip_rounds(turn, len(field), news):
        closing, moved = slots.begin_window(turn, slot)
        announce(turn, mails.Skipped(skipped, field, moved), opens=closing)
        for chariot in field:
            news[chariot["number"]].insert(0, RoundsSkipped(turn.games.rounds[closing.round - 1].name))
    else:
        _line_up(turn, this, field)
    lapse_holds(turn, news)
    news.send(turn)


def results(turn: Turn, slot: Slot) -> None:
    this, news = turn.games.rounds[slot.round - 1], News()
    record = _decide(turn, this, news)
    _book_results(turn, record, news)
    reprimanded = _fine(turn, record, news)
    if field := still_in(turn):
        skipped = _skip_rounds(turn, len(field), news)
        closing, moved = slots.begin_window(turn, slot)
    else:
        skipped, closing, moved = [], None, False
        end(turn, news)
    notices = [*reporting.what_follows(turn, record, skipped, moved), *map(Reprimanded, reprimanded)]
    reporting.announce_results(turn, record, notices, closing)
    reporting.tell_outcomes(turn, record, news, closing)
    news.send(turn)
    brief_editors(turn, RoundRun(this.name))


def settled(turn: Turn, slot: Slot) -> object:
    """All that a slot has made final, secrets included."""
    if not slot.round:
        return [each.seed and each.seed.hex() for each in turn.games.rounds]
    this = turn.games.rounds[slot.round - 1]
    if this.record or not this.heading:
        return this.record
    ordered = [
        (each.player_id, each.action, each.factio, each.ticket)
        for each in attacks.waiting(turn, number=this.number)
    ]
    return this.heading, _setups(turn, this.heading), ordered


def _setups(turn: Turn, heading: Heading) -> dict[str, Setup]:
    final = not heading["to_follow"]
    return {
        each["player"]: turn.book.setup(turn.seat_of(each["number"]).entry, final=final)
        for each in heading["field"]
    }


def _skip_rounds(turn: Turn, field: int, news: News) -> list[str]:
    skipped = []
    while (coming := turn.next_round()) and bracket.is_skipped(field, turn.to_follow(coming)):
        coming.skipped = True
        turn.slot("start", coming.number).done = turn.slot("results", coming.number).done = True
        skipped.append(coming.name)
        attacks.carry_over(turn, coming, news)
    return skipped


def _line_up(turn: Turn, this: Round, field: list[Chariot]) -> None:
    assert this.seed
    heading: Heading = {
        "version": RECORD_VERSION,
        "games": turn.games.id,
        "rulebook": turn.games.rulebook,
        "round": this.name,
        "to_follow": turn.to_follow(this),
        "terms": turn.games.terms,
        "by_lot": not any(each.finished for each in turn.games.rounds),
        "field": field,
    }
    this.started, this.heading, this.past_form = True, heading, past_form(turn, turn.seats(SeatState.SEATED))
    racing_editors = [
        chariot["player"]
        for race in line_up(heading, this.seed)
        for chariot in race
        if this.past_form[str(chariot["number"])]["editor"]
    ]
    dates = facts.games(turn).rounds[this.number - 1]
    announce(turn, mails.LineUp(dates, line_up(heading, this.seed), racing_editors))


def _decide(turn: Turn, this: Round, news: News) -> Record:
    heading, seed = this.heading, this.seed
    assert heading and seed
    ordered = attacks.waiting(turn, number=this.number)
    record = play(heading, seed, _setups(turn, heading), attacks.attempts(ordered, line_up(heading, seed)))
    this.record, this.finished = record, True
    tried = {attempt["ticket"]: attempt for attempt in record["attempts"]}
    for pending in ordered:
        news[pending.player_id].append(
            attacks.outcome(attacks.drop(turn, pending), tried.get(pending.ticket))
        )
    return record


def _book_results(turn: Turn, record: Record, news: News) -> None:
    for race in record["races"]:
        for result in race["results"]:
            lane = race["lanes"][result["lane"] - 1]
            seat = turn.seat_of(lane["number"])
            turn.session.add(
                Placing(
                    games_id=turn.games.id,
                    round=record["round"],
                    player_id=seat.player_id,
                    factio=lane["factio"],
                    place=result["place"],
                    points=result["points"],
                )
            )
            if not result["advances"] and seat.state == SeatState.SEATED:
                seat.state = SeatState.OUT
    for pending in attacks.waiting(turn):
        if turn.seat_of(pending.player_id).state != SeatState.SEATED:
            news[pending.player_id].append(AttackerIsOut(attacks.drop(turn, pending)))


def _fine(turn: Turn, record: Record, news: News) -> list[str]:
    """Returns the names of those whom their fine has brought to a ban."""
    culprits = [attempt["culprit"] for attempt in record["attempts"]]
    reprimanded = []
    for chariot in record["field"]:
        if chariot["player"] in culprits:
            player = turn.seat_of(chariot["number"]).player
            player.fines += 1
            if player.fines % FINES_FOR_A_BAN == 0:
                reprimanded.append(chariot["player"])
                news[player.id].append(BanEarned())
    return reprimanded
