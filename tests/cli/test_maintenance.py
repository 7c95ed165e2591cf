from tests.servers import free_port
from tests.stage import LIST


def test_check_tries_both_servers_writes_to_nobody_and_prints_the_calendar(ludi, new_real_stage):
    stage = new_real_stage()
    told = ludi("check", on=stage)
    assert "All is well" in told
    assert "Mon 28 Oct 2002, 19:00" in told
    assert ludi("check", "--json", on=stage)["ok"]
    assert stage.sent == []


def test_check_says_what_is_wrong_with_each_server(ludi, new_real_stage):
    stage = new_real_stage(players=0, imap={"port": free_port()})
    stage.smtp.refusals[LIST] = "554 5.7.1 Relay access denied"
    told = ludi("check", on=stage, status=1)
    for words in ("Check imap.host and imap.port", "Relay access denied", "nobody to invite"):
        assert words in told


def test_run_once_exits_with_1_when_the_mailbox_cannot_be_read(ludi, new_real_stage):
    stage = new_real_stage(imap={"port": free_port()})
    ludi("run", "--once", on=stage, status=1)
    status = ludi("status", "--json", on=stage)
    assert status["last_read"] is None
    assert "refuses the connection" in status["mailbox_error"]
