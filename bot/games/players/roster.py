"""Who is on the general list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import bindparam, delete, select, update

from bot.games.context import RefusalError, Turn
from bot.games.players.standings import general_list
from bot.registry.models import Alias, Balance, Bounce, Hold, Key, Player
from bot.rules.names import name_key

_AT = select(Player).where(Player.email == bindparam("address"))


@dataclass(frozen=True)
class Row:
    """One player in an editor's file."""

    line: int
    name: str
    email: str
    points: int | None  # None where the file has no such column
    earned: int = 0  # how many of the points an export says were earned in races


def player_at(turn: Turn, address: str) -> Player | None:
    if player := turn.session.scalar(_AT, {"address": address}):
        return player
    alias = turn.session.get(Alias, address)
    return alias.player if alias else None


def player_named(turn: Turn, name: str) -> Player | None:
    return turn.session.scalar(select(Player).where(Player.name_key == name_key(name)))


def enrol(turn: Turn, name: str, email: str) -> Player:
    if player_named(turn, name):
        raise RefusalError(f"There is already a player called {name}.")
    player = Player(name=name, name_key=name_key(name))
    set_address(turn, player, email)
    turn.session.add(player)
    turn.session.flush()
    return player


def set_address(turn: Turn, player: Player, email: str | None) -> None:
    """Whatever was sent to the old address proves nothing from now on."""
    if email in (turn.settings.mail.address, turn.settings.mail.list):
        raise RefusalError(f"{email} is the bot's or the list's address, and cannot be a player's.")
    if email and (owner := player_at(turn, email)) and owner is not player:
        raise RefusalError(f"{email} is the address of {owner.name}.")
    if old := player.email:
        turn.session.execute(update(Key).where(Key.address == old).values(live=False))
        turn.session.execute(update(Hold).where(Hold.address == old).values(open=False))
        turn.session.execute(delete(Bounce).where(Bounce.address == old))
        turn.session.execute(delete(Alias).where(Alias.email == email))
    player.email = email


def rename(turn: Turn, player: Player, name: str) -> None:
    if (other := player_named(turn, name)) and other is not player:
        raise RefusalError(f"There is already a player called {other.name}.")
    player.name, player.name_key = name, name_key(name)
    if (seat := turn.seat(player)) and seat.entry:
        seat.entry = {**seat.entry, "player": name}


def import_rows(turn: Turn, rows: Sequence[Row], year: int) -> list[dict[str, Any]]:
    """Returns what changed. Imported points replace the opening balance, never the points earned."""
    changes: list[dict[str, Any]] = []
    seen: dict[int, int] = {}
    earned = {each.player.id: each.earned for each in general_list(turn, year)}
    for row in rows:
        try:
            named, addressed = player_named(turn, row.name), player_at(turn, row.email)
            if named and addressed and named is not addressed:
                raise RefusalError(f"{row.email} is the address of {addressed.name}, not of {named.name}.")
            known = named or addressed
            if known and known.id in seen:
                raise RefusalError(f"This is the player of row {seen[known.id]} again. Keep one of the two.")
            player = known or enrol(turn, row.name, row.email)
            seen[player.id] = row.line
            # Points that this registry has booked already must not be counted again.
            opening = None if row.points is None else row.points - min(row.earned, earned.get(player.id, 0))
            changed = _update(turn, player, replace(row, points=opening), year)
        except RefusalError as error:
            raise RefusalError(f"row {row.line}: {error}") from None
        if changed or not known:
            changes.append({"name": player.name, "added": not known, "changed": changed if known else {}})
    return changes


def _update(turn: Turn, player: Player, row: Row, year: int) -> dict[str, list[object]]:
    balance = turn.session.get(Balance, (player.id, year))
    before = {"name": player.name, "email": player.email, "points": balance.points if balance else 0}
    after = {
        "name": row.name,
        "email": row.email,
        "points": before["points"] if row.points is None else row.points,
    }
    if row.name != player.name:
        rename(turn, player, row.name)
    if row.email != player.email:
        set_address(turn, player, row.email)
    if row.points is not None:
        turn.session.merge(Balance(player_id=player.id, year=year, points=row.points))
    return {key: [before[key], after[key]] for key in before if before[key] != after[key]}
