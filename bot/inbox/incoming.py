"""A mail on its way through the inbox."""

from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select

from bot.games.context import Turn
from bot.games.mail.keys import KEY, tokens_in
from bot.games.orders import OrderTime
from bot.games.players.roster import player_at
from bot.mailtext import Envelope, Machine
from bot.notices.problems import ToMend, to_mend
from bot.reading import Reading
from bot.registry.models import Key, Outgoing, Player


@dataclass
class Incoming:
    turn: Turn
    reading: Reading
    given: OrderTime
    capped: bool = False  # a reply to it was past a cap

    @property
    def envelope(self) -> Envelope:
        return self.reading.envelope

    @property
    def problems(self) -> list[ToMend]:
        return to_mend(self.reading.problems, self.turn.book)

    @property
    def through_a_list(self) -> bool:
        return self.envelope.machine is Machine.LIST or self.envelope.sender == self.turn.settings.mail.list

    @property
    def everything(self) -> str:
        """Every place in the mail where one of our tokens or Message-IDs could stand."""
        envelope = self.envelope
        return "\n".join(
            (envelope.subject, envelope.in_reply_to, *envelope.references, self.reading.whole_text)
        )

    @cached_property
    def sender(self) -> Player | None:
        """The player whose address is on the mail, which proves nothing."""
        return player_at(self.turn, self.envelope.sender)

    @cached_property
    def keys(self) -> list[Key]:
        """Every key that the mail returns, of these games or of earlier ones."""
        envelope = self.envelope
        tokens = tokens_in(KEY, envelope.subject, envelope.in_reply_to, *reversed(envelope.references))
        return [key for token in tokens[:20] if (key := self.turn.session.get(Key, token))]

    @cached_property
    def parent(self) -> Outgoing | None:
        """The mail of ours that this one answers, unless the provider gave that another Message-ID."""
        if not self.envelope.in_reply_to:
            return None
        return self.turn.session.scalar(
            select(Outgoing).where(Outgoing.message_id == self.envelope.in_reply_to)
        )

    @property
    def live_keys(self) -> list[Key]:
        return [key for key in self.keys if key.live and key.games_id == self.turn.games.id]

    def returns_key_of(self, address: str | None) -> bool:
        return any(key.address == address for key in self.live_keys)

    @property
    def answers_earlier_games(self) -> bool:
        games = [key.games_id for key in self.keys] + ([self.parent.games_id] if self.parent else [])
        return any(each != self.turn.games.id for each in games) and not self.live_keys
