"""The log of what editors do. Acts that bear on the games are public, and shown on the site."""

from sqlalchemy import func, select

from bot.games.context import Turn
from bot.notices.log import Act
from bot.registry.models import LogLine, Phase


def log_act(turn: Turn, editor: str, act: Act, *, public: bool = True) -> LogLine:
    # The mail server's clock may be ahead of ours, and an act must rank after the mail before it.
    latest = turn.session.scalar(select(func.max(LogLine.at))) or turn.now
    public = public and turn.games.phase != Phase.WAITING
    line = LogLine(
        games_id=turn.games.id,
        at=max(turn.now, latest),
        who=editor,
        what=act.code,
        facts=vars(act),
        public=public,
    )
    turn.session.add(line)
    turn.session.flush()
    if public:
        turn.games.site_due = turn.now
    return line
