import tomllib
from pathlib import Path

import pytest

from bot.reading import Doubt, MailKind, Reading, read_text
from bot.rules.nova_roma import RULEBOOK
from bot.rules.orders import Attack, CancelAttack, Enter, Reinstate, Withdraw, of_kind

RULES = tomllib.loads(Path(__file__).with_name("orders.toml").read_text("utf-8"))
ALL = "player=Titus Livius Macer; driver=Scorpus; chariot=Aquila; tactics=2; final_tactics=6; factio=green"


def summary(reading: Reading) -> str:
    said = [
        *(f"{name}={value}" for name, value in reading.fields.items()),
        *(f"{each.action} {each.factio} {each.round or ''}" for each in of_kind(Attack, reading.orders)),
        *(f"cancel {each.round or ''}" for each in of_kind(CancelAttack, reading.orders)),
        Reinstate() in reading.orders and "reinstate",
        Withdraw() in reading.orders and "withdraw",
        any(each.same_as_last_time for each in of_kind(Enter, reading.orders)) and "same",
        reading.kind in (MailKind.STATUS, MailKind.HELP) and reading.kind,
        {True: "yes", False: "no", None: ""}[reading.answer],
        *(f"?{problem.code} {problem.field or ''}" for problem in reading.problems),
    ]
    doubts = sorted(reading.doubts - {Doubt.TALK})
    proposed = f"{'/'.join(['proposed', *doubts])}: " if reading.orders and not reading.certain else ""
    return proposed + "; ".join(each.strip() for each in said if each)


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    read = {text: summary(read_text(text, RULEBOOK)) for text in RULES[rule]}
    assert read == {text: said.replace("ALL", ALL) for text, said in RULES[rule].items()}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Tactics: 9", MailKind.ENTRY),
        ("Tactics: 2\nSabotage: red", MailKind.ENTRY),
        ("same as last time", MailKind.ENTRY),
        ("Name: Titus Macer", MailKind.ENTRY),
        ("Name: Titus Macer\nSabotage: red", MailKind.DIRTY),
        ("cancel my sabotage", MailKind.DIRTY),
        ("sabotage", MailKind.DIRTY),
        ("Name: Titus Macer\nI withdraw", MailKind.WITHDRAW),
        ("If it rains, I withdraw", MailKind.UNKNOWN),
        ("Reinstate me", MailKind.REINSTATE),
        ("yes", MailKind.UNKNOWN),
    ],
)
def test_kind_follows_from_the_weightiest_order(text, kind):
    assert read_text(text, RULEBOOK).kind is kind
