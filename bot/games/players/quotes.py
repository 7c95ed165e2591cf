"""The players' own words."""

from sqlalchemy import select

from bot.games.context import Turn
from bot.registry.models import Quote, Seat

MOST_IN_A_POST = 16


def of_drivers(turn: Turn, kind: str) -> dict[int, Quote]:
    """By player: the latest from these games, or from earlier ones with the same driver."""
    rows = select(Quote, Seat.entry).join(
        Seat, (Seat.player_id == Quote.player_id) & (Seat.games_id == turn.games.id)
    )
    latest = {
        quote.player_id: quote
        for quote, entry in turn.session.execute(rows.where(Quote.kind == kind).order_by(Quote.id))
        if quote.games_id == turn.games.id or quote.driver == entry.get("driver")
    }
    return {number: quote for number, quote in latest.items() if not quote.struck}


def sayings(turn: Turn, post: str | None = None) -> list[Quote]:
    """Those that went out in a post or, without one, those that wait."""
    found = select(Quote).filter_by(kind="say", struck=False, posted=post)
    return list(turn.session.scalars(found.order_by(Quote.id)))


def for_post(turn: Turn, post: str) -> list[tuple[str, str]]:
    """A post that is written anew keeps those that it had."""
    for quote in sayings(turn)[: MOST_IN_A_POST - len(sayings(turn, post))]:
        quote.posted = post
    return [(quote.player.name, quote.text) for quote in sayings(turn, post)]
