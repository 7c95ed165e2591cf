import pytest

from bot.transport.failures import Stage, Whose, sort_refusal
from bot.transport.imap import junk_folders


@pytest.mark.parametrize(
    ("stage", "answer", "whose", "final"),
    [
        (Stage.RECIPIENT, "550 5.1.1 <limit@example.org> unknown", Whose.RECIPIENT, True),
        (Stage.RECIPIENT, "550 Mailbox quota exceeded for this user", Whose.RECIPIENT, True),
        (Stage.RECIPIENT, "450 4.2.0 Greylisted", Whose.RECIPIENT, False),
        (
            Stage.RECIPIENT,
            '550 Outgoing mail from "ludi@example.org" has been suspended',
            Whose.ACCOUNT,
            False,
        ),
        (Stage.RECIPIENT, "550 5.1.8 Access denied, bad outbound sender", Whose.ACCOUNT, False),
        (Stage.CONTENT, "550 Domain has exceeded the max emails per hour (200/200)", Whose.ACCOUNT, False),
        (Stage.CONTENT, "554 5.7.1 Message rejected as spam", Whose.MAIL, True),
        (Stage.CONTENT, "552 5.3.4 Message size exceeds fixed limit", Whose.MAIL, True),
        (Stage.SENDER, "552 Message size exceeds fixed limit", Whose.MAIL, True),
        (Stage.SENDER, "553 Not your address", Whose.ACCOUNT, False),
        (Stage.CONTENT, "421 Shutting down", Whose.SERVICE, False),
    ],
)
def test_a_refusal_is_sorted_by_whose_it_is(stage, answer, whose, final):
    failure = sort_refusal("smtp.example.org", stage, int(answer[:3]), answer[4:])
    assert (failure.whose, getattr(failure, "final", False)) == (whose, final)


def test_a_junk_flag_counts_in_any_letter_case_and_on_any_number_of_folders():
    class Client:
        def list_folders(self):
            return [
                ((flag,), b"/", flag.decode()[1:] + " box") for flag in (b"\\junk", b"\\JUNK", b"\\Trash")
            ]

    assert junk_folders(Client()) == ["junk box", "JUNK box"]
