"""The benchmark. It needs Linux and Dovecot 2.3, and talks only to servers of its own on loopback."""
