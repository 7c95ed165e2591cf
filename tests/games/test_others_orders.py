from datetime import timedelta

import pytest

from bot.notices.attacks import AttackCancelled
from tests.stage import QUARTER, RESULTS, name


@pytest.mark.parametrize("words", ["cancel my dirty action", "I withdraw"])
def test_a_first_order_from_a_bystander_touches_nobody_elses_dirty_action(entered, words):
    entered.reply(0, "Sabotage: red")
    entered.write(19, "status")
    assert AttackCancelled not in entered.reply(19, words)
    entered.run_to(QUARTER + RESULTS)
    assert [each["action"] for each in entered.records[0]["attempts"]] == ["sabotage"]


def test_a_bystander_is_told_of_an_order_that_a_carried_one_replaces(stage):
    stage.enter(range(6))
    stage.reply(7, "Sabotage: blue in the semi-finals")
    stage.reply(7, "Assassination: red")
    stage.run_to(QUARTER)
    assert stage.to(7)[-1].said(AttackCancelled).attack.action == "sabotage"
    print(stage.to(7)[-1].text)


HOUR = timedelta(hours=1)


@pytest.mark.parametrize("words", ["You have reached a limit for sending mail.", "550 No such user"])
def test_the_bounce_of_a_forgotten_players_mail_does_nothing(ludi, stage, words):
    (invitation,) = stage.to(0)
    ludi("players", "forget", name(0), on=stage)
    stage.run()
    assert stage.write("mailer-daemon@example.org", words, invitation) + stage.run(stage.now + HOUR) == []
