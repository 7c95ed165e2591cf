"""Who is on the general list."""

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from bot.games.context import RefusalError, Turn
from bot.registry.models import Alias, Bounce, Hold, Key, Player
from bot.rules.names import name_key

_AT = select(Player).where(Player.email == bindparam("address"))


def player_at(turn: Turn, address: str) -> Player | None:
    return owner_of(turn.session, address)


def name_at(turn: Turn, address: str) -> str:
    """The player's name or, failing that, the address."""
    player = player_at(turn, address)
    return player.name if player else address


def owner_of(session: Session, address: str) -> Player | None:
    if player := session.scalar(_AT, {"address": address}):
        return player
    alias = session.get(Alias, address)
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


def set_address(turn: Turn, player: Player, email: str) -> None:
    """Whatever was sent to the old address proves nothing from now on."""
    refuse_reserved(turn, email)
    if (owner := player_at(turn, email)) and owner is not player:
        raise RefusalError(f"{email} is the address of {owner.name}.")
    if old := player.email:
        turn.session.execute(update(Key).where(Key.address == old).values(live=False))
        turn.session.execute(update(Hold).where(Hold.address == old).values(open=False))
        turn.session.execute(delete(Bounce).where(Bounce.address == old))
        turn.session.execute(delete(Alias).where(Alias.email == email))
    player.email = email


def refuse_reserved(turn: Turn, email: str) -> None:
    if email in (turn.settings.mail.address, turn.settings.mail.list):
        raise RefusalError(f"{email} is the bot's or the list's address, and cannot be a player's.")


def rename(turn: Turn, player: Player, name: str) -> None:
    if (other := player_named(turn, name)) and other is not player:
        raise RefusalError(f"There is already a player called {other.name}.")
    player.name, player.name_key = name, name_key(name)
    if (seat := turn.seat(player)) and seat.entry:
        seat.entry = {**seat.entry, "player": name}
