"""From 0.1.0's registry to today's."""

import json
import secrets
from itertools import takewhile
from typing import Any

import lxml.html
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _rename()
    _keep_settings_with_the_games()
    _keep_the_stories_as_mailed()
    _give_mail_an_audience()
    _list_held_orders()
    _allow_proposals_and_reinstating()
    _record_failures()
    _add_marks()
    _add_the_beacon_and_secrecy()
    _add_the_year()


def _rename() -> None:
    for old, new in {
        "start": "placing",
        "once": "already_told",
        "reader": "mailbox_state",
        "plot": "pending_attack",
        "tally": "reply_count",
    }.items():
        op.rename_table(old, new)
    op.drop_index("ix_seat_games_id_standing")
    op.execute("ALTER TABLE seat RENAME COLUMN standing TO state")
    op.create_index("ix_seat_games_id_state", "seat", ["games_id", "state"])


def _keep_settings_with_the_games() -> None:
    """The settings file overwrites these defaults for the current games, as soon as it is applied."""
    _add_flags("games", "current")
    op.add_column("games", sa.Column("subject", sa.String(), nullable=False, server_default="Ludi Circenses"))
    op.add_column("games", sa.Column("website", sa.String()))
    op.add_column("games", sa.Column("substitute_hours", sa.Double(), nullable=False, server_default="24"))
    op.execute("UPDATE games SET subject = 'Maximi Ludi Circensis' WHERE entry = 'invitation'")
    op.execute(
        "UPDATE games SET current = 1 WHERE id = (SELECT id FROM games JOIN slot ON games_id = id"
        " WHERE position = 0 ORDER BY phase != 'over' DESC, due DESC LIMIT 1)"
    )


def _keep_the_stories_as_mailed() -> None:
    """0.1.0 stored no story, but it kept its mails. What it stored for telling them again is not needed."""
    op.execute("ALTER TABLE round RENAME COLUMN form TO story")
    op.execute("UPDATE round SET story = NULL")
    database = op.get_bind()
    mailed = database.exec_driver_sql(
        "SELECT attachments, html FROM outgoing WHERE template = 'results' ORDER BY id DESC"
    )
    for attachments, html in mailed.all():
        for _, _, text in json.loads(attachments)[:1] if html else ():
            record = json.loads(text)
            story = json.dumps(_story(lxml.html.fromstring(html), record)), record["games"], record["round"]
            database.exec_driver_sql("UPDATE round SET story = ? WHERE games_id = ? AND name = ?", story)
    op.create_table(
        "quote",
        *_required(id=sa.Integer, games_id=sa.String, player_id=sa.Integer, kind=sa.String, text=sa.String),
        *_required(driver=sa.String, struck=sa.Boolean),
        sa.Column("posted", sa.String()),
        sa.PrimaryKeyConstraint("id", name="pk_quote"),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_quote_player_id"),
    )


def _story(mail: Any, record: dict[str, Any]) -> dict[str, Any]:
    """Each race stood under a heading: its paragraphs, and then its lap chart."""

    def words(paragraph: Any) -> dict[str, Any]:
        return {"parts": [" ".join(paragraph.text_content().split())]}

    headings, races = mail.xpath("//h2"), []
    for heading, race in zip(headings, record["races"], strict=False):
        section = list(takewhile(lambda each: each.tag != "h2", heading.itersiblings()))
        rows = [
            [cell.text_content() for cell in row.xpath("td")]
            for each in section
            for row in each.xpath(".//tr[td]")
        ]
        lanes = [each["lane"] for each in race["results"] if each["outcome"] in ("finished", "accident")]
        laps = [
            {int(place): lane for lane, place in zip(lanes, lap, strict=False) if place.isdecimal()}
            for lap in zip(*rows, strict=False)
        ]
        chart = [[lap[place] for place in sorted(lap)] for lap in laps]
        races.append({"paragraphs": [[words(each)] for each in section if each.tag == "p"], "chart": chart})
    # The first paragraph was the greeting.
    scene = [words(each) for heading in headings[:1] for each in heading.xpath("preceding-sibling::p")[1:]]
    return {"scene": scene, "races": races} if len(races) == len(record["races"]) else {}


def _give_mail_an_audience() -> None:
    op.execute("ALTER TABLE outgoing RENAME COLUMN template TO audience")
    op.execute(
        "UPDATE outgoing SET audience = CASE"
        " WHEN audience IN ('reply', 'news', 'invitation', 'outcome') THEN 'player'"
        " WHEN audience = 'editors' THEN 'editor' WHEN audience = 'stranger' THEN 'stranger' ELSE 'list' END"
    )


def _list_held_orders() -> None:
    op.add_column("hold", sa.Column("orders", sa.JSON(), nullable=False, server_default="[]"))
    database = op.get_bind()
    for token, stored in database.exec_driver_sql('SELECT token, "order" FROM hold').all():
        if flags := json.loads(stored or "null"):
            orders = json.dumps(_orders(flags))
            database.exec_driver_sql("UPDATE hold SET orders = ? WHERE token = ?", (orders, token))
    with op.batch_alter_table("hold") as hold:
        hold.drop_column("order")


def _orders(flags: dict[str, Any]) -> list[dict[str, Any]]:
    orders = []
    if flags["fields"] or flags["same_as_last_time"]:
        orders.append({"kind": "enter", **{key: flags[key] for key in ("fields", "same_as_last_time")}})
    if flags["cancel_dirty"]:
        orders.append({"kind": "cancel", "round": flags["cancel_round"]})
    if flags["dirty"]:
        orders.append({"kind": "attack", **flags["dirty"]})
    if flags["withdraw"]:
        orders.append({"kind": "withdraw"})
    return orders


def _allow_proposals_and_reinstating() -> None:
    _add_flags("hold", "proposed", "proven", "own", "promised")
    _add_flags("seat", "gave_up_seat")
    op.add_column("seat", sa.Column("in_place_of", sa.Integer()))
    op.execute("UPDATE seat SET gave_up_seat = had_turn WHERE state = 'withdrawn'")


def _record_failures() -> None:
    _add_flags("outgoing", "urgent")
    _add_flags("slot", "moved")
    op.add_column("outgoing", sa.Column("whose", sa.String()))
    op.add_column("outgoing", sa.Column("asks_since", sa.DateTime()))
    op.create_index("ix_outgoing_asks_since", "outgoing", ["asks_since"])
    op.create_index("ix_log_who", "log", ["who"])
    op.create_index("ix_log_what", "log", ["what"])
    op.add_column("games", sa.Column("set_at", sa.DateTime()))
    op.add_column("games", sa.Column("briefings", sa.JSON(), nullable=False, server_default="[]"))
    op.create_table(
        "unread_mail",
        *_required(folder=sa.String, validity=sa.Integer, uid=sa.Integer, arrived=sa.DateTime),
        *_required(next_round=sa.Integer, since=sa.DateTime, error=sa.String, set_aside=sa.Boolean),
        sa.PrimaryKeyConstraint("folder", "validity", "uid", name="pk_unread_mail"),
    )
    op.create_table(
        "incident",
        *_required(key=sa.String, error=sa.String, since=sa.DateTime, latest=sa.DateTime, times=sa.Integer),
        sa.Column("detail", sa.String()),
        sa.PrimaryKeyConstraint("key", name="pk_incident"),
    )


def _add_marks() -> None:
    op.add_column("games", sa.Column("resumed_at", sa.DateTime()))
    identity = op.create_table(
        "identity",
        *_required(secret=sa.LargeBinary),
        sa.Column("place", sa.String()),
        sa.PrimaryKeyConstraint("secret", name="pk_identity"),
    )
    op.bulk_insert(identity, [{"secret": secrets.token_bytes(32)}])
    op.create_table(
        "mark",
        *_required(id=sa.Integer, name=sa.String, body=sa.JSON, state=sa.String, delivered=sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_mark"),
        sa.UniqueConstraint("name", name="uq_mark_name"),
    )


def _add_the_beacon_and_secrecy() -> None:
    _add_flags("games", "beacon", "bystanders")
    _add_flags("outgoing", "in_flight")
    _add_flags("seat", "newcomer")
    _add_optional("round", beacon_round=sa.Integer, signature=sa.String, seal=sa.String, line_up=sa.JSON)
    _add_optional("pending_attack", attacker=sa.String, victim=sa.String)
    _add_optional("player", readdressed=sa.Integer, forgotten=sa.JSON)
    _add_optional("seat", keyless=sa.Integer)


def _add_the_year() -> None:
    _add_flags("player", "stopped")
    _add_optional("games", upcoming=sa.JSON, why_off=sa.JSON)
    _add_optional("hold", offer=sa.String)
    op.add_column("balance", sa.Column("awarded", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE player SET forgotten = '[]' WHERE email IS NULL")


def _add_optional(table: str, **columns: Any) -> None:
    for name, kind in columns.items():
        op.add_column(table, sa.Column(name, kind()))


def _required(**columns: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind(), nullable=False) for name, kind in columns.items()]


def _add_flags(table: str, *names: str) -> None:
    for name in names:
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default="0"))
