"""An entry on the list is not one: its tactics are public, and anyone could have posted it."""

from bot.games.players.roster import player_at
from bot.inbox.incoming import Incoming
from bot.inbox.replies import reply_to_player, reply_to_stranger
from bot.notices.newcomers import EnteredOnTheList, HowToEnter
from bot.registry.models import Phase


def tell_member(incoming: Incoming) -> None:
    turn, envelope, mail = incoming.turn, incoming.envelope, incoming.turn.settings.mail
    # A copy that was sent to the bot as well gets its own answer.
    if turn.games.phase != Phase.ENTRIES or mail.address in envelope.recipients:
        return
    author, reading = _author(incoming), incoming.reading
    ours = mail.list in envelope.recipients or reading.our_subject
    entry = len(reading.labelled) + bool(reading.name) > 1 or len(reading.fields) > 3
    if not (author and ours and entry):
        return
    player = player_at(turn, author)
    if (player or turn.is_open) and turn.first_time("entered on the list", author):
        if player:
            reply_to_player(incoming, player, False, [EnteredOnTheList()], with_problems=False)
        else:
            reply_to_stranger(incoming, [EnteredOnTheList(), HowToEnter()], author)


def _author(incoming: Incoming) -> str | None:
    """None for the bot's own post. A list may put its own address in From, or "ann=example.org@" itself."""
    envelope, mail = incoming.envelope, incoming.turn.settings.mail
    mailbox, _, domain = envelope.sender.partition("@")
    author = envelope.sender
    if "=" in mailbox and mail.list.endswith(domain):
        author = "@".join(mailbox.rsplit("=", 1))
    elif author == mail.list:
        author = next((each for each in envelope.origins if each != mail.list), "")
    return author if author not in ("", mail.address) else None
