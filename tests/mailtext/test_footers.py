import pytest

from tests.mailtext.mails import BLANK, bots, clients, mail, reply, written

ENTRY = "Driver: Scorpus\nTactics: 2"
PERSON = "Name: Tito Rossi\nTeam: Blue Widgets"
NOTICE = "This e-mail is confidential. If you are not the intended\nrecipient, please delete it."


@pytest.mark.parametrize("mark", ["-- ", "*-- *", "*--*", "*--\xa0*", "**-- **", "_-- _", "*-- ", "-- *"])
def test_a_signature_is_cut_at_its_mark(mark):
    assert written(mail(f"{ENTRY}\n{mark}\n{PERSON}")) == ENTRY.split("\n")


@pytest.mark.parametrize("mark", ["-- ", "<b>-- </b>", "<b>--&nbsp;</b>", "*-- *"])
def test_a_signature_in_html_is_cut_at_its_mark(mark):
    assert written(mail(f"yes<div>{mark}<br>Team: red</div>", "html")) == ["yes"]


@pytest.mark.parametrize("gap", ["\n\n", "\n_______\n", "\n--\n"])
@pytest.mark.parametrize(
    "footer",
    [
        f"{PERSON}\nPhone: +39 06 555 0142\nE-mail: t@example.org",
        f"{PERSON}\n{NOTICE}",
        "*Name:* Tito\n*Team:* Sales\n*Department:* Export\nAcme Ltd",
        "Nomen: Titus\nGrex: Ruber\nSocietas: Acme",
        "Nome: Tito\nSquadra: Vendite\nTel.: 06 5550142",
        "Nombre: Tito\nEquipo: Ventas\nEmpresa: Acme",
        "Nom : Tito\nÉquipe : Ventes\nCe message est confidentiel.",
        "Name: Tito\nTeam: Vertrieb\nAbteilung: Export",
        "Nome: Tito\nEquipa: Vendas\nTelemóvel: 912 555 014",
    ],
)
def test_an_office_footer_is_not_typed(gap, footer):
    assert written(mail(ENTRY + gap + footer)) == ENTRY.split("\n")


@clients
def test_a_footer_may_stand_between_a_farewell_and_the_quote(client):
    above = f"yes\nKind regards,\nTito Rossi\n{PERSON}\n\n{NOTICE}"
    assert written(reply(client, bots(BLANK), above=above)) == ["yes", "Kind regards,"]


@pytest.mark.parametrize(
    "text",
    [
        f"{ENTRY}\n\n{PERSON}",
        f"{ENTRY}\n-----\n{PERSON}",
        f"Hello\n\n{PERSON}\n{ENTRY}\nPhone: 555 0142",
        f"{PERSON}\nPhone: 555 0142",
        "- Name: Titus\n- Team: red\n--\n- Driver: Scorpus",
        "Hello\n\nT: 2\nF: red\nTeam: red",
        "Hello\n\nKeep this confidential, but sabotage red",
        "Hello\n\nAddress: new@example.org",
    ],
)
def test_an_entry_that_looks_a_little_like_a_footer_survives(text):
    assert written(mail(text)) == [line for line in text.split("\n") if line]


def test_orders_beside_a_footer_survive():
    text = f"Hello\n\nI withdraw\n{PERSON}\nPhone: 555 0142\n\nPS: sorry"
    assert written(mail(text)) == ["Hello", "I withdraw", "PS: sorry"]


@pytest.mark.parametrize("rest", ["\nEmail: t@example.org", f"\n\n{NOTICE}"])
def test_what_may_be_an_entrys_end_or_a_footer_is_doubtful(rest):
    assert written(mail(f"{ENTRY}\n\n{PERSON}{rest}"))[2:] == ["? Name: Tito Rossi", "? Team: Blue Widgets"]
