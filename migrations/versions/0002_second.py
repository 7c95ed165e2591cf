"""From 0.1.0's registry to today's."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _rename()


def _rename() -> None:
    for old, new in {
        "start": "placing",
        "once": "already_told",
        "reader": "mailbox_state",
        "plot": "pending_attack",
        "tally": "reply_count",
    }.items():
        op.rename_table(old, new)
    op.execute("ALTER TABLE round RENAME COLUMN form TO past_form")
    op.drop_index("ix_seat_games_id_standing")
    op.execute("ALTER TABLE seat RENAME COLUMN standing TO state")
    op.create_index("ix_seat_games_id_state", "seat", ["games_id", "state"])
