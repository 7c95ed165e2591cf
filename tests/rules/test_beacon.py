from datetime import UTC, datetime, timedelta

import pytest

from bot.rules import beacon

# Published by drand's quicknet.
ROUND, TIME = 657413, datetime.fromtimestamp(1694775603, UTC)
SIGNATURE = "b713718a38ae728dfd477991af2822e08d2f305e47718cef9f7848ce4050e7be41076862b98fad56e91a6b85b89cd97b"


def test_the_pinned_key_vouches_for_a_real_signature_and_for_its_round_alone():
    assert [beacon.is_signature_of(n, SIGNATURE) for n in (ROUND, ROUND + 1)] == [True, False]


@pytest.mark.parametrize(
    "other", ["", "zz", SIGNATURE.upper(), SIGNATURE[:-2], SIGNATURE + "00", "c0" + "00" * 47]
)
def test_no_other_spelling_passes(other):
    assert not beacon.is_signature_of(ROUND, other)


def test_a_moment_gets_the_first_round_at_or_after_it():
    assert beacon.time_of(ROUND) == TIME
    assert [beacon.first_round_from(TIME + timedelta(seconds=n)) - ROUND for n in (-1, 0, 1, 3, 4)] == [
        0,
        0,
        1,
        1,
        2,
    ]
