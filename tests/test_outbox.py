from datetime import timedelta

import pytest

from bot.notices.attacks import AttackTaken
from bot.notices.editors import Undeliverable
from bot.notices.entries import EntryConfirmed
from bot.transport.smtp import RefusedError
from tests.stage import EDITOR, INVITATIONS, LIST, address, form

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


@pytest.fixture
def real(new_real_stage):
    stage = new_real_stage(players=4)
    stage.now = INVITATIONS
    return stage


def test_a_batch_goes_over_one_connection(real):
    assert (len(real.run()), len(real.smtp.connections)) == (6, 1)


def test_a_server_that_limits_a_connection_is_called_again(real):
    real.smtp.per_connection = 2
    assert (len(real.run()), real.ok) == (6, True)


@pytest.mark.parametrize("answer", ["550 5.1.1 No such user", "550 Unknown user", "552 5.2.2 Over quota"])
def test_a_recipient_refused_for_good_stops_nobody_and_is_no_failure(ludi, real, answer):
    real.smtp.refusals[address(1)] = answer
    ludi("run", "--once", on=real)
    assert [mail.to for mail in real.sent] == [LIST, address(0), address(2), address(3), EDITOR, EDITOR]
    assert answer in real.sent[-1].said(Undeliverable).error
    assert real.write(1, "status") == []
    assert (real.status["unsent"], real.status["undeliverable"]) == (0, 2)


@pytest.mark.parametrize(
    ("where", "answer"),
    [
        ("data", "550 5.4.5 Daily user sending limit exceeded"),
        ("data", "554 5.2.2 Mailbox full"),
        ("data", "451 4.3.0 Try later"),
        ("mail", "550 5.7.1 Not your address"),
        (LIST, "550 5.4.5 Daily sending quota exceeded"),
        (LIST, "554 5.7.1 Relay access denied"),
        (LIST, "550 Relaying denied"),
        (LIST, "421 Closing"),
    ],
)
def test_a_refusal_that_is_not_about_the_recipient_keeps_the_mail_queued(ludi, real, where, answer):
    real.smtp.refusals[where] = answer
    ludi("run", "--once", on=real, status=1)
    assert answer in ludi("status", on=real)
    real.smtp.refusals.clear()
    ludi("run", "--once", on=real)
    assert sorted(mail.to for mail in real.sent) == [EDITOR, LIST, *map(address, range(4))]


def test_a_refused_login_keeps_the_mail_queued_for_any_time(real, dovecot):
    real.smtp.refusals["login"] = True
    real.run()
    real.run(INVITATIONS + 30 * DAY)
    assert (real.ok, real.status["unsent"]) == (False, 6)


def test_mail_to_one_recipient_stays_in_order_and_holds_up_nobody_else(stage):
    stage.post.refusals[address(0)] = RefusedError("451 later", final=False)
    for n, text in ((0, form(0)), (1, form(1)), (0, "Driver: Pontius")):
        stage.mail(n, text, stage.to(n)[0])
    assert [mail.to for mail in stage.run()] == [address(1)]
    stage.post.refusals.clear()
    assert ["Pontius" in mail for mail in stage.run()] == [False, True]


def test_retries_back_off_for_five_days_and_then_the_editors_hear_once(stage):
    tries, send = [], stage.post.send
    stage.post.send = lambda sender, to, raw: (tries.append((to, stage.now)), send(sender, to, raw))
    stage.post.refusals[address(0)] = RefusedError("451 later", final=False)
    stage.mail(0, "status")
    for minutes in range(0, 200, 5):
        stage.run(INVITATIONS + minutes * MINUTE)
    assert [(when - INVITATIONS) / MINUTE for _, when in tries] == [0, 5, 10, 20, 40, 80, 140]
    stage.run(INVITATIONS + 5 * DAY - 61 * MINUTE)
    assert stage.status["undeliverable"] == 0
    stage.run(INVITATIONS + 5 * DAY)
    assert len([mail for mail in stage.to(EDITOR) if Undeliverable in mail]) == 1


def test_an_editor_can_resend_what_failed(ludi, new_stage):
    stage = new_stage(players=2)
    stage.post.refusals[address(0)] = RefusedError("550 5.1.1 no", final=True)
    stage.run(INVITATIONS)
    assert stage.to(EDITOR)[-1].said(Undeliverable).number == 2
    stage.post.refusals.clear()
    ludi("resend", 2, on=stage)
    (invitation,) = stage.run()
    assert EntryConfirmed in stage.reply(0, form(0) + "\nSabotage: red")
    assert AttackTaken in stage.to(0)[-1]
    assert (invitation.to, stage.status["undeliverable"]) == (address(0), 0)


def test_a_mail_that_went_is_resent_under_a_new_message_id(ludi, stage):
    ludi("resend", "list", on=stage)
    assert "still on its way" in ludi("resend", "list", on=stage, status=1)
    stage.run()
    first, second = stage.to(LIST)
    assert (first.text, first.id != second.id) == (second.text, True)
    assert "No mail fits" in ludi("resend", "Nemo", on=stage, status=1)
