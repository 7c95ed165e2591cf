"""Who is on the general list."""

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from bot.games.context import RefusalError, Turn
from bot.games.mail.keys import QUESTION
from bot.notices.log import Renamed
from bot.registry.models import Alias, Bounce, Hold, Key, LogLine, Player
from bot.rules.names import look_of, name_key
from bot.rules.orders import Enter, of_kind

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


def namesake(turn: Turn, name: str, besides: Player | None = None) -> str | None:
    """The name of another player that is the same, or only looks it."""
    key, look = name_key(name), look_of(name)
    others = turn.session.execute(
        select(Player.name, Player.name_key).where(Player.id != (besides.id if besides else 0))
    )
    return next((other for other, its_key in others if its_key == key or look_of(other) == look), None)


def shares_a_mailbox(turn: Turn, address: str) -> bool:
    """With a listed player, tags and Gmail's dots aside."""
    near = select(Player.email).where(Player.email.startswith(address.lstrip(".")[:1], autoescape=True))
    return _mailbox_of(address) in (_mailbox_of(each or "") for each in turn.session.scalars(near))


def _mailbox_of(address: str) -> str:
    mailbox, _, domain = address.rpartition("@")
    mailbox = mailbox.partition("+")[0]
    return (
        f"{mailbox.replace('.', '')}@gmail.com"
        if domain in ("gmail.com", "googlemail.com")
        else f"{mailbox}@{domain}"
    )


def enrol(turn: Turn, name: str, email: str) -> Player:
    if other := namesake(turn, name):
        raise RefusalError(f"There is already a player called {other}.")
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
        for hold in turn.session.scalars(select(Hold).filter_by(address=old, open=True)).all():
            # Only an entry can be asked about again without showing a secret.
            hold.keep(of_kind(Enter, hold.orders) if hold.writer == old and not hold.offer else ())
            hold.token = QUESTION + turn.token(f"question after {hold.token}")
            hold.address = hold.writer = email
        turn.session.execute(delete(Bounce).where(Bounce.address == old))
        turn.session.execute(delete(Alias).where(Alias.player_id == player.id))
    player.email = email


def refuse_reserved(turn: Turn, email: str) -> None:
    if email in (turn.settings.mail.address, turn.settings.mail.list):
        raise RefusalError(f"{email} is the bot's or the list's address, and cannot be a player's.")


def rename(turn: Turn, player: Player, name: str) -> None:
    if other := namesake(turn, name, besides=player):
        raise RefusalError(f"There is already a player called {other}.")
    player.name, player.name_key = name, name_key(name)
    if (seat := turn.seat(player)) and seat.entry:
        seat.entry = {**seat.entry, "player": name}


def corrected_names(turn: Turn) -> dict[str, str]:
    """Today's name for each former one, for what holds a name and no number."""
    corrected: dict[str, str] = {}
    for act in turn.session.scalars(select(LogLine.facts).filter_by(what=Renamed.code).order_by(LogLine.id)):
        if act["field"] == "player":
            corrected = {old: act["new"] if new == act["old"] else new for old, new in corrected.items()}
            corrected[act["old"]] = act["new"]
            corrected.pop(act["new"], None)
    return corrected
