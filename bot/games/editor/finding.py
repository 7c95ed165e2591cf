"""Finding the player whom an editor means."""

from rapidfuzz import fuzz
from sqlalchemy import select

from bot.games.context import RefusalError, Turn
from bot.games.players import roster
from bot.registry.models import Player
from bot.rules.names import name_key

_MOST_NAMED = 4
_NEAR = 75


def find(turn: Turn, who: str) -> Player:
    """By address, by name, or by any part of a name that fits one player alone."""
    if player := roster.player_at(turn, who.strip().lower()) or roster.player_named(turn, who):
        return player
    typed = _words(who[:200])
    names = {name: _words(name) for name in turn.session.scalars(select(Player.name))} if typed else {}
    fitting = [name for name, words in names.items() if set(typed) <= set(words)] or [
        name
        for name, words in names.items()
        if len(key := "".join(typed)) > 2
        and (key in "".join(words) or all(any(word.startswith(part) for word in words) for part in typed))
    ]
    if len(fitting) == 1 and (player := roster.player_named(turn, fitting[0])):
        return player
    if fitting:
        raise RefusalError(
            f'"{who}" fits more than one player. Did you mean {" or ".join(fitting[:_MOST_NAMED])}?'
        )
    scores = {
        name: min(max(fuzz.ratio(part, word) for word in words) for part in typed)
        for name, words in names.items()
        if words
    }
    near = sorted((name for name in scores if scores[name] >= _NEAR), key=lambda name: -scores[name])[
        :_MOST_NAMED
    ]
    raise RefusalError(
        f'No player is called "{who}".' + (f" Did you mean {' or '.join(near)}?" if near else "")
    )


def _words(name: str) -> list[str]:
    return [key for word in name.split() if (key := name_key(word))]
