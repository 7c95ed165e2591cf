"""What an editor may know: who has answered and what needs a hand, but never what anyone ordered."""

from sqlalchemy import select

from bot.games.context import Turn
from bot.games.players.roster import player_at
from bot.games.views import facts
from bot.notices import overview as told
from bot.notices.notice import Notice
from bot.registry.models import Bounce, Hold, LogLine, Outgoing, Phase, SeatState, Sending


def overview(turn: Turn) -> told.Overview:
    def who(address: str) -> str:
        player = player_at(turn, address)
        return player.name if player else address

    session, entering = turn.session, turn.games.phase == Phase.ENTRIES
    standbys = turn.seats(SeatState.STANDBY) if entering else []
    held = select(Hold.address).where(Hold.games_id == turn.games.id, Hold.open).distinct()
    aside = select(LogLine).where(LogLine.games_id == turn.games.id, LogLine.raw.is_not(None))
    failed = select(Outgoing).where(Outgoing.games_id == turn.games.id, Outgoing.state == Sending.FAILED)
    return told.Overview(
        seated=[seat.player.name for seat in turn.seats(SeatState.SEATED)],
        awaited=[
            {
                "name": seat.player.name,
                "begun": bool(seat.entry),
                "deadline": turn.local(facts.deadline(turn, seat)),
            }
            for seat in (turn.seats(SeatState.INVITED) if entering else [])
        ],
        standbys=[seat.player.name for seat in standbys if turn.book.complete(seat.entry)],
        unfinished=[
            seat.player.name for seat in standbys if seat.entry and not turn.book.complete(seat.entry)
        ],
        withdrawn=[seat.player.name for seat in turn.seats(SeatState.WITHDRAWN)],
        held=sorted(map(who, session.scalars(held))),
        bounced=sorted(map(who, session.scalars(select(Bounce.address)))),
        set_aside=[
            {"number": line.id, "from": who(line.who), "error": line.facts["error"]}
            for line in session.scalars(aside)
        ],
        undeliverable=[
            {"number": mail.id, "to": who(mail.recipient), "error": mail.error}
            for mail in session.scalars(failed)
        ],
        foreword=turn.games.foreword,
    )


def in_full(turn: Turn) -> list[Notice]:
    seen = overview(turn)
    calm = not (seen.bounced or seen.set_aside or seen.undeliverable)
    return [_phase(turn, len(seen.seated)), seen, *([told.NothingToDo()] if calm else [])]


def _phase(turn: Turn, seated: int) -> Notice:
    games = facts.games(turn)
    if games.phase == Phase.WAITING:
        return told.BeforeTheInvitations()
    if games.phase == Phase.ENTRIES:
        return told.TakingEntries(seated, before_the_deadline=games.now < games.deadline)
    if games.phase == Phase.RACING and games.running:
        return told.DuringARound(games.running)
    return told.BetweenRounds(games.next_round) if games.next_round else told.AfterTheGames()
