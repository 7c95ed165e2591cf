"""The stage on real servers. The clock is still the test's own: APPEND sets each mail's arrival."""

import uuid
from contextlib import ExitStack

from bot.demo.servers import Servers
from tests.servers import HOST, PASSWORD, Smtp, imap_client
from tests.stage import Sent, Stage


class RealStage(Stage):
    def __init__(self, folder, dovecot, **options):
        self.dovecot, self.cleanup, self.user = dovecot, ExitStack(), uuid.uuid4().hex
        super().__init__(folder, **options)

    def servers(self):
        if self.dovecot:
            imap, self.imap_port = self.dovecot.settings(self.user), self.dovecot.port
            self.smtp = Smtp(self.deliver, self.dovecot.authority, "starttls")
        else:
            self.imap_port = self.cleanup.enter_context(Servers(self.user, PASSWORD, self.deliver)).imap_port
            imap = {"host": HOST, "port": self.imap_port, "username": self.user}
            self.smtp = Smtp(self.deliver)
        self.cleanup.callback(self.smtp.stop)
        self.imap = imap_client(self.imap_port, self.user)
        self.cleanup.callback(self.imap.shutdown)
        for section, server in (("imap", imap), ("smtp", self.smtp.settings)):
            self.settings[section] = server | self.settings.get(section, {})
        return None, None

    def deliver(self, recipient, raw):
        self.sent.append(Sent(recipient, raw, self.now))

    def arrive(self, raw, at=None, folder="INBOX"):
        self.imap.append(folder, raw, msg_time=at or self.now)

    def close(self):
        super().close()
        self.cleanup.close()
