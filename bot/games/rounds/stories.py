"""What the commentator is given, and the stored stories as they read today."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from bot.games.context import Turn
from bot.games.players import quotes, standings
from bot.registry.models import Games, Player, Quote, Round, Seat
from bot.story.ledger import Ledger
from bot.story.occasion import Occasion
from bot.story.phrases import Memory, Reference

REMEMBERED = timedelta(days=365)


def all_games(turn: Turn) -> list[Games]:
    """In the order in which they were held."""
    rounds = selectinload(Games.rounds).undefer(Round.record).undefer(Round.story)
    rows = turn.session.scalars(select(Games).options(rounds)).all()
    return sorted(rows, key=lambda row: (row.current, row.slots[0].due))


def ledger_of(games: Sequence[Games]) -> Ledger:
    ledger = Ledger()
    for record in (each.record for row in games for each in row.rounds if each.finished and each.record):
        ledger.add(record)
    return ledger


def occasion(turn: Turn, this: Round, step: str) -> Occasion:
    """Before the round's results are booked."""
    games, since = all_games(turn), turn.slot("start", this.number).due - REMEMBERED
    stories = [
        (row, each.story) for row in games if row.slots[-1].due > since for each in row.rounds if each.story
    ]
    said = [(row, key) for row, story in stories for key in story.get("said", ())]
    chance = Random(f"{turn.games.id} {this.number} {step}")
    memory = Memory(
        turn.context.renderer.phrases(),
        (key for _, key in said),
        (key for row, key in said if row is turn.games),
        chance,
    )
    listed = standings.general_list(turn) if turn.games.counts else []
    teams = standings.factiones(turn, turn.games.year) if turn.games.counts else []
    return Occasion(
        games=turn.games.id,
        titles={row.id: row.title for row in games},
        book=turn.book,
        ledger=ledger_of(games),
        memory=memory,
        chance=chance,
        points={each.player.id: each.points for each in listed if each.points},
        factiones={each["factio"]: each["points"] for each in teams},
        genders={number: quote.text for number, quote in quotes.of_drivers(turn, "gender").items()},
        about={number: (quote.id, quote.text) for number, quote in quotes.of_drivers(turn, "about").items()},
        followed=next((story["followed"] for _, story in reversed(stories) if "followed" in story), ()),
    )


def names(turn: Turn) -> dict[Reference, str]:
    """Those of the turn's games, as they stand today."""
    found = {
        ("quote", number): text
        for number, text in turn.session.execute(select(Quote.id, Quote.text).where(~Quote.struck))
    }
    seats = select(Player.id, Player.name, Seat.entry).join(Seat).where(Seat.games_id == turn.games.id)
    for number, name, entry in turn.session.execute(seats):
        found |= {("player", number): name} | {
            (key, number): str(entry[key]) for key in ("driver", "chariot") if key in entry
        }
    return found
