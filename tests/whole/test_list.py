from email import policy

from tests.real_stage import RealStage
from tests.stage import INVITATIONS, LIST, Sent, address, form

HEADERS = {"List-Id": "<forum.example.org>", "List-Post": f"<mailto:{LIST}>", "Precedence": "list"}


class ListStage(RealStage):
    """Its list adds a prefix, a footer and its headers, and sends the bot each post and a member's answer."""

    def deliver(self, recipient, raw):
        super().deliver(recipient, raw)
        if recipient == LIST:
            post = Sent(recipient, raw)
            subject = f"[Forum] {post.subject}"
            headers = {name.replace("-", "_"): value for name, value in HEADERS.items()}
            echo = post.message
            echo.clear_content()
            echo.set_content(Sent(recipient, raw).text + "\n-- \nTo leave the forum, write to its keeper.")
            for name, value in (HEADERS | {"Subject": subject, "From": f"Ludi via Forum <{LIST}>"}).items():
                del echo[name]
                echo[name] = value
            del echo["Auto-Submitted"]
            self.arrive(echo.as_bytes(policy=policy.SMTP))
            self.mail(1, "I withdraw my bet. Sabotage: green", To=LIST, Subject=f"Re: {subject}", **headers)


def test_neither_its_own_posts_nor_a_members_answer_set_the_bot_off(ludi, new_stage, dovecot_if_any):
    stages = [new_stage(kind, dovecot=dovecot_if_any, players=6) for kind in (RealStage, ListStage)]
    for stage in stages:
        stage.run(INVITATIONS)
        for n in range(6):
            stage.mail(address(n), form(n), Message_ID=f"<entry{n}@example.org>")
        stage.finish()
        stage.run()
    plain, listed = ([(mail.to, mail.text) for mail in stage.sent] for stage in stages)
    assert listed == plain
    through_the_list = [line for line in ludi("log", "--json", on=stages[1]) if line["what"] == "list"]
    assert len(through_the_list) == 2 * len(stages[1].to(LIST))
