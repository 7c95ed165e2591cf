"""For those who are not on the general list."""

from bot.notices import samples
from bot.notices.notice import Notice, sample


class HowToEnter(Notice):
    pass


class EnteredOnTheList(Notice):
    pass


class EntryHeld(Notice):
    pass


class NameWanted(Notice):
    taken: str | None = sample(samples.NAME)


class Welcome(Notice):
    pass


class NotListed(Notice):
    pass


class MailboxTaken(Notice):
    pass
