import json

import pytest

from bot.rules.record import RECORD_VERSION
from tests.stage import LIST


def test_verify_replays_the_sites_record_and_prints_the_hash_that_the_list_was_sent(ludi, entered):
    entered.reply(0, "Sabotage: red")
    entered.finish()
    file = entered.folder / "site/records/maximi-2755/quarter.json"
    told, sealed = ludi("verify", file), ludi("verify", file, "--json")["seed_hash"]
    assert sealed in told
    assert sealed in entered.to(LIST)[0]
    assert "sabotage against" in told
    assert "rolls a Value of Race" in told
    assert "as announced" in ludi("verify", file, "--hash", sealed.upper())
    assert "not the one announced" in ludi("verify", file, "--hash", "00", status=1)
    record = json.loads(file.read_text())
    assert record["version"] == 2
    record["races"][0]["results"][0]["place"] = 2
    file.write_text(json.dumps(record))
    assert "races[1].results[1].place is 2, but the replay gives 1" in ludi("verify", file, status=1)


def test_a_record_of_a_newer_version_asks_for_an_upgrade_and_is_not_called_false(ludi, tmp_path):
    file = tmp_path / "r.json"
    file.write_text(json.dumps({"version": RECORD_VERSION + 1}))
    told = ludi("verify", file, status=1)
    assert "Upgrade ludi" in told
    assert "NOT verify" not in told
    verdict = json.loads(ludi("verify", file, "--json", status=1))
    assert not verdict["ok"]
    assert "Upgrade ludi" in verdict["faults"][0]


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe\x00", b"[" * 100_000], ids=range(5))
def test_a_file_that_is_no_record_fails_in_plain_words(ludi, tmp_path, content):
    (tmp_path / "r.json").write_bytes(content)
    assert "is not a sound record" in ludi("verify", tmp_path / "r.json", status=1)
