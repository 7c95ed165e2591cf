"""Whole games that die at one side effect, restart, and must end exactly as undisturbed ones do.

A seeded slice runs by default. `make sweep` runs every side effect.
"""

import os
import random
from collections import Counter

import pytest
from sqlalchemy import event

from bot.outbox import Outbox
from bot.transport import imap
from tests.real_stage import RealStage
from tests.stage import DEADLINE, FINAL, INVITATIONS, RESULTS, SECOND, SEMI, form, rounds_from

SHARES = 4
SLICE = 2


class Crash(BaseException):
    pass


class Spy:
    """Counts each call on the IMAP client as a side effect."""

    def __init__(self, client, effect):
        self.client, self.effect = client, effect

    def __getattr__(self, name):
        if name != "shutdown":
            self.effect("imap")
        return getattr(self.client, name)


class CrashingStage(RealStage):
    def __init__(self, folder, crash_at, **options):
        self.crash_at, self.effects, self.armed = crash_at, [], False
        super().__init__(folder, players=7, games={"seats": 6, "rounds": rounds_from(SEMI, FINAL)}, **options)

    def effect(self, kind):
        if self.armed:
            self.effects.append(kind)
            if len(self.effects) - 1 == self.crash_at:
                raise Crash

    def restart(self):
        super().restart()
        event.listen(self.context.engine, "commit", lambda _: self.effect("commit"))
        smtp, send = self.service.outbox.smtp, self.service.outbox.smtp.send
        smtp.send = lambda *mail: (self.effect("before smtp"), send(*mail), self.effect("after smtp"))

    def run(self, at=None):
        with pytest.MonkeyPatch.context() as patch:
            connect = imap.connect
            patch.setattr(
                imap, "connect", lambda server: (self.effect("imap"), Spy(connect(server), self.effect))[1]
            )
            self.armed = True
            try:
                return super().run(at)
            except Crash:
                self.armed = False
                self.restart()
                return super().run(at)
            finally:
                self.armed = False

    def play(self):
        self.run(INVITATIONS)
        for n in range(1, 6):
            self.mail(n, form(n), self.to(n)[0])
        self.mail(1, "Assassination: blue", self.to(1)[0])
        self.mail(2, "Tactics: 4")
        self.run()
        self.mail(2, "yes", self.to(2)[-1])
        self.run(DEADLINE + SECOND)
        self.mail(6, form(6), self.to(6)[0])
        self.run(SEMI)
        self.mail(3, "Final tactics: 1", self.to(3)[0])
        # Late enough to postpone the final.
        self.run(FINAL - RESULTS)
        self.run(FINAL + 2 * (FINAL - SEMI))
        assert (self.status["phase"], self.status["unsent"], len(self.records)) == ("over", 0, 2)
        self.close()
        return self.records, Counter((mail.to, mail.id, mail.subject, mail.text) for mail in self.sent)


@pytest.fixture
def sweep(new_stage, dovecot_if_any):
    """Returns the side effects, among those that `choose` picks, at which a crash leaves a trace."""

    def run(choose):
        calm = new_stage(CrashingStage, dovecot=dovecot_if_any, crash_at=None)
        records, mails = calm.play()
        traces = []
        for number in choose(calm.effects):
            stage = new_stage(CrashingStage, dovecot=dovecot_if_any, crash_at=number)
            their_records, their_mails = stage.play()
            assert len(stage.effects) > number
            # Only a crash between SMTP's acceptance and the commit that records it may repeat a mail.
            repeats = 1 if "after smtp" in stage.effects[max(0, number - 1) : number + 1] else 0
            if (
                their_records != records
                or set(their_mails) != set(mails)
                or (their_mails - mails).total() > repeats
            ):
                traces.append((number, stage.effects[number]))
        return traces

    return run


@pytest.mark.parametrize("share", range(SHARES))
def test_a_crash_at_any_side_effect_leaves_no_trace(sweep, share):
    def choose(effects):
        if os.environ.get("SWEEP") == "all":
            print(f"{len(effects)} side effects: {dict(Counter(effects))}")
            return range(share, len(effects), SHARES)
        kind = sorted(set(effects))[share]
        return random.Random(share).sample([n for n, each in enumerate(effects) if each == kind], SLICE)

    assert sweep(choose) == []


def test_the_sweep_notices_a_mail_that_is_recorded_before_it_is_sent(sweep, monkeypatch):
    def record_first(self, number, this):
        send = self.smtp.send

        def too_early(*mail):
            self._taken[number] = self.context.clock()
            self._record_taken()
            send(*mail)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(self.smtp, "send", too_early)
            return hand_over(self, number, this)

    hand_over = Outbox._hand_over
    monkeypatch.setattr(Outbox, "_hand_over", record_first)
    (trace,) = sweep(lambda effects: [effects.index("before smtp")])
    assert trace[1] == "before smtp"
