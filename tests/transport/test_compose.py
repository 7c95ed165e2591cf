from email import message_from_bytes, policy

from bot.transport.compose import Outbound, compose
from tests.stage import BOT, LIST, QUARTER


def test_no_line_begins_with_from_since_a_list_would_change_it():
    text = "Salvete!\nFrom the gate it is Diocles.\n"
    raw = compose(Outbound("Ludi", BOT, LIST, "Ludi", "<a@example.org>", QUARTER, [], False, text, "<p>", []))
    body = message_from_bytes(raw, policy=policy.default).get_body(("plain",)).get_content()
    assert (b"\nFrom " in raw, body.replace("\r\n", "\n")) == (False, text)
