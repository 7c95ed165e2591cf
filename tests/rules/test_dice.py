import hashlib
import hmac
from collections import Counter

from bot.rules.dice import SeededDice, TypedDice, seed_hash, shuffled


def number(seed, text):
    return int(hmac.new(seed, text.encode(), hashlib.sha256).hexdigest()[:8], 16)


def test_rolls_follow_the_published_scheme():
    dice = SeededDice(b"seed", "race/1")
    expected = [number(b"seed", f"race/1:{n}") % 100 + 1 for n in range(5)]
    assert [dice.roll(100) for _ in range(5)] == expected
    assert dice.rolls == [[100, value] for value in expected]


def test_numbers_that_would_favour_low_faces_are_passed_over():
    sides = 3 * 2**30
    kept = [each + 1 for n in range(40) if (each := number(b"seed", f"x:{n}")) < sides]
    dice = SeededDice(b"seed", "x")
    assert len(kept) < 40
    assert [dice.roll(sides) for _ in kept] == kept


def test_the_hash_is_of_the_seeds_bytes():
    assert seed_hash(b"abc").startswith("ba7816bf8f01cfea")


def test_a_shuffle_draws_from_an_urn():
    assert shuffled("abcd", TypedDice([4, 1, 2])) == list("dacb")


def test_every_order_is_as_likely():
    dice = SeededDice(b"seed", "shuffle")
    counts = Counter(tuple(shuffled("abc", dice)) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())
