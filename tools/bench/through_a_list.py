"""Whole games through a real Mailman list, which hands each post back to the bot and to a reader."""

import queue
from pathlib import Path

from tests.real_stage import RealStage
from tests.servers import Dovecot, wait_for
from tests.stage import BOT, INVITATIONS, LIST, Sent, form
from tools.bench.robots import Mailman

READER = "reader@example.org"


def play(mailman: Mailman, dovecot: Dovecot, folder: Path) -> str:
    mailman.do("addmembers", "--no-welcome-msg", "-", LIST, typed=f"{BOT}\n{READER}\n")
    returned: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    read: list[Sent] = []
    mailman.sink.routes |= {BOT: returned.put, READER: lambda raw: read.append(Sent(READER, raw))}
    stage = RealStage(folder / "listed", dovecot)
    stage.run(INVITATIONS)
    for n in range(16):
        stage.mail(n, form(n, tactics=n % 6 + 1) + "\nAssassination: white" * (n % 4 == 0), stage.to(n)[0])
    stage.finish()
    posts = stage.to(LIST)
    mailman.deliver([post.raw for post in posts], LIST)
    wait_for(lambda: returned.qsize() >= len(posts))
    while not returned.empty():
        stage.arrive(returned.get())
    answers = stage.run()
    stage.close()
    whole = [post for post in posts if any(post.text.strip() in each.text for each in read)]
    return (
        f"{len(whole)} of {len(posts)} posts reached a reader whole; their return drew {len(answers)} answers"
    )
