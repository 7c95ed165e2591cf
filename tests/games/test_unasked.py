"""What the bot does without being asked."""

from datetime import timedelta

from bot.transport.smtp import RefusedError
from tests.stage import DEADLINE, EDITOR, INVITATIONS, QUARTER, RESULTS, SECOND, SEMI, address, form, name

DAY = timedelta(days=1)


def reminded(stage):
    return [mail.to for mail in stage.sent if "a day is left" in mail.subject]


def test_the_silent_and_the_unfinished_get_one_reminder_a_day_before_their_deadline(stage):
    stage.enter(range(2, 16))
    stage.enter([1], factio=None)
    assert stage.run(DEADLINE - DAY - SECOND) == []
    silent, unfinished = stage.run(DEADLINE - DAY)
    assert "\nDriver:\n" in silent.text
    assert "I still need your factio" in unfinished
    stage.run(DEADLINE - DAY / 2)
    stage.run_to(QUARTER)
    assert reminded(stage) == [address(0), address(1)]


def test_no_reminder_in_a_window_of_a_day(new_stage):
    stage = new_stage(games={"deadline": INVITATIONS + DAY})
    for hours in range(0, 24, 6):
        stage.run(INVITATIONS + hours * DAY / 24)
    assert reminded(stage) == []


def test_no_reminder_after_the_deadline_or_for_an_entry_that_was_only_unread(stage, new_stage):
    stage.run(DEADLINE + SECOND)
    assert reminded(stage) == []
    other = new_stage(players=2)
    other.run(INVITATIONS)
    other.mail(0, form(0), at=DEADLINE - DAY / 2)
    other.run(DEADLINE - DAY / 4)
    assert reminded(other) == [address(1)]


def test_each_player_hears_how_they_did_and_finalists_are_asked_about_their_tactics(entered):
    entered.run_to(QUARTER + RESULTS)
    on = entered.still_in()
    assert [n for n in range(16) if "You go on to the semi-finals" in entered.to(n)[-1]] == on
    assert all("Your games end here" in entered.to(n)[-1] for n in range(16) if n not in on)
    entered.run_to(SEMI + RESULTS)
    first, *rivals = entered.still_in()
    assert "keep your tactics? In the final you will use 6" in entered.to(first)[-1]
    assert all(name(n) in entered.to(first)[-1] for n in rivals)


def test_editors_get_a_note_at_the_opening_the_deadline_and_each_round(entered):
    entered.finish()
    about = [mail.subject.partition(": ")[2].partition(" [")[0] for mail in entered.to(EDITOR)]
    assert about == ["the games have begun", "the deadline has passed"] + ["a round is run"] * 3


def test_many_mishaps_do_not_flood_the_editors(new_stage):
    stage = new_stage()
    stage.post.refusals = {address(n): RefusedError("550 5.1.1 unknown", final=True) for n in range(16)}
    stage.run(INVITATIONS)
    assert len(stage.to(EDITOR)) == 1 + 5
    assert "my last such mail today" in stage.to(EDITOR)[-1]
