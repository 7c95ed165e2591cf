"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "bounce",
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("address", name="pk_bounce"),
    )
    op.create_table(
        "games",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("champion", sa.String(), nullable=False),
        sa.Column("host", sa.String(), nullable=False),
        sa.Column("timezone", sa.String(), nullable=False),
        sa.Column("rulebook", sa.String(), nullable=False),
        sa.Column("entry", sa.String(), nullable=False),
        sa.Column("seat_count", sa.Integer(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("counts", sa.Boolean(), nullable=False),
        sa.Column("phase", sa.String(), nullable=False),
        sa.Column("called_off", sa.Boolean(), nullable=False),
        sa.Column("site_due", sa.DateTime(), nullable=True),
        sa.Column("foreword", sa.String(), nullable=True),
        sa.Column("thread", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_games"),
    )
    op.create_table(
        "log",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("who", sa.String(), nullable=False),
        sa.Column("what", sa.String(), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=True),
        sa.Column("raw", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_log"),
        sa.UniqueConstraint("fingerprint", name="uq_log_fingerprint"),
    )
    op.create_index("ix_log_at", "log", ["at"])
    op.create_table(
        "once", sa.Column("key", sa.String(), nullable=False), sa.PrimaryKeyConstraint("key", name="pk_once")
    )
    op.create_table(
        "player",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=False),
        sa.Column("email", sa.String(), nullable=True),
        sa.Column("fines", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_player"),
        sa.UniqueConstraint("email", name="uq_player_email"),
        sa.UniqueConstraint("name_key", name="uq_player_name_key"),
    )
    op.create_table(
        "reader",
        sa.Column("mailbox", sa.String(), nullable=False),
        sa.Column("positions", sa.JSON(), nullable=False),
        sa.Column("read", sa.DateTime(), nullable=True),
        sa.Column("failing_since", sa.DateTime(), nullable=True),
        sa.Column("error", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("mailbox", name="pk_reader"),
    )
    op.create_table(
        "tally",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("allowance", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("replies", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("day", "allowance", "address", name="pk_tally"),
    )
    op.create_table(
        "alias",
        sa.Column("email", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_alias_player_id"),
        sa.PrimaryKeyConstraint("email", name="pk_alias"),
    )
    op.create_table(
        "balance",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_balance_player_id"),
        sa.PrimaryKeyConstraint("player_id", "year", name="pk_balance"),
    )
    op.create_table(
        "hold",
        sa.Column("token", sa.String(), nullable=False),
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("writer", sa.String(), nullable=False),
        sa.Column("order", sa.JSON(), nullable=True),
        sa.Column("command", sa.String(), nullable=True),
        sa.Column("stamp", sa.JSON(), nullable=False),
        sa.Column("next_round", sa.Integer(), nullable=False),
        sa.Column("asked", sa.Integer(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["games_id"], ["games.id"], name="fk_hold_games_id"),
        sa.PrimaryKeyConstraint("token", name="pk_hold"),
    )
    op.create_index("ix_hold_games_id_address_open", "hold", ["games_id", "address", "open"])
    op.create_table(
        "key",
        sa.Column("token", sa.String(), nullable=False),
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["games_id"], ["games.id"], name="fk_key_games_id"),
        sa.PrimaryKeyConstraint("token", name="pk_key"),
    )
    op.create_index("ix_key_games_id_address", "key", ["games_id", "address"])
    op.create_table(
        "outgoing",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("template", sa.String(), nullable=False),
        sa.Column("recipient", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=True),
        sa.Column("message_id", sa.String(), nullable=False),
        sa.Column("references", sa.JSON(), nullable=False),
        sa.Column("is_reply", sa.Boolean(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("written", sa.DateTime(), nullable=False),
        sa.Column("opens", sa.Integer(), nullable=True),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("not_before", sa.DateTime(), nullable=True),
        sa.Column("tried", sa.DateTime(), nullable=True),
        sa.Column("first_refused", sa.DateTime(), nullable=True),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("sent", sa.DateTime(), nullable=True),
        sa.Column("attachments", sa.JSON(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("html", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_outgoing_player_id"),
        sa.PrimaryKeyConstraint("id", name="pk_outgoing"),
    )
    op.create_index("ix_outgoing_message_id", "outgoing", ["message_id"])
    op.create_index("ix_outgoing_opens", "outgoing", ["opens"])
    op.create_index("ix_outgoing_recipient_state", "outgoing", ["recipient", "state"])
    op.create_index("ix_outgoing_state", "outgoing", ["state"])
    op.create_table(
        "plot",
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("named_round", sa.Boolean(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("factio", sa.String(), nullable=False),
        sa.Column("ticket", sa.String(), nullable=False),
        sa.Column("lot", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["games_id"], ["games.id"], name="fk_plot_games_id"),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_plot_player_id"),
        sa.PrimaryKeyConstraint("games_id", "player_id", "round", name="pk_plot"),
    )
    op.create_table(
        "round",
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("seed", sa.LargeBinary(), nullable=True),
        sa.Column("skipped", sa.Boolean(), nullable=False),
        sa.Column("started", sa.Boolean(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("heading", sa.JSON(), nullable=True),
        sa.Column("form", sa.JSON(), nullable=True),
        sa.Column("record", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["games_id"], ["games.id"], name="fk_round_games_id"),
        sa.PrimaryKeyConstraint("games_id", "number", name="pk_round"),
    )
    op.create_table(
        "slot",
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("step", sa.String(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("configured", sa.DateTime(), nullable=False),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.Column("window", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["games_id"], ["games.id"], name="fk_slot_games_id"),
        sa.PrimaryKeyConstraint("games_id", "position", name="pk_slot"),
    )
    op.create_table(
        "start",
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("round", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("factio", sa.String(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=True),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["games_id"], ["games.id"], name="fk_start_games_id"),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_start_player_id"),
        sa.PrimaryKeyConstraint("games_id", "round", "player_id", name="pk_start"),
    )
    op.create_table(
        "seat",
        sa.Column("games_id", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("standing", sa.String(), nullable=False),
        sa.Column("entry", sa.JSON(), nullable=False),
        sa.Column("stamps", sa.JSON(), nullable=False),
        sa.Column("queued", sa.Integer(), nullable=True),
        sa.Column("had_turn", sa.Boolean(), nullable=False),
        sa.Column("substitute", sa.Boolean(), nullable=False),
        sa.Column("extended", sa.Boolean(), nullable=False),
        sa.Column("reminded", sa.Boolean(), nullable=False),
        sa.Column("deadline", sa.DateTime(), nullable=True),
        sa.Column("asked_by_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["asked_by_id"], ["outgoing.id"], name="fk_seat_asked_by_id"),
        sa.ForeignKeyConstraint(["games_id"], ["games.id"], name="fk_seat_games_id"),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"], name="fk_seat_player_id"),
        sa.PrimaryKeyConstraint("games_id", "player_id", name="pk_seat"),
    )
    op.create_index("ix_seat_games_id_standing", "seat", ["games_id", "standing"])
