"""The least that a mail robot can do: answer each mail, and store nothing."""

import os
import smtplib
import ssl
import sys
from email import message_from_bytes

from imapclient import IMAPClient


def serve(user: str, imap_port: str, ca_file: str, smtp_port: str) -> None:
    client = IMAPClient("127.0.0.1", int(imap_port), ssl_context=ssl.create_default_context(cafile=ca_file))
    client.login(user, os.environ["LUDI_PASSWORD"])
    client.select_folder("INBOX", readonly=True)
    last = 0
    while True:
        if uids := [uid for uid in client.search(["UID", f"{last + 1}:*"]) if uid > last]:
            with smtplib.SMTP("127.0.0.1", int(smtp_port), "localhost") as smtp:
                for fetched in client.fetch(uids, ["BODY.PEEK[]"]).values():
                    mail = message_from_bytes(fetched[b"BODY[]"])
                    smtp.sendmail(
                        "ludi@example.org", [mail["From"]], f"Subject: Re: {mail['Subject']}\r\n\r\nReceived."
                    )
            last = max(uids)
        else:
            client.idle()
            client.idle_check(5)
            client.idle_done()


if __name__ == "__main__":
    serve(*sys.argv[1:])
