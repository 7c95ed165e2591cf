"""What may stand as the name of a player, a driver or a chariot."""

import re
import unicodedata

from bot.rules.rulebook import Problem

LONGEST_NAME = 100

# Joiners are invisible too, but Persian, Indic scripts and emoji cannot be written without them.
JOINERS = "\u200c\u200d"
_ADDRESS = re.compile(r"\S@[\w-]+\.\w")


def name_problem(field: str, name: str) -> Problem | None:
    if len(name) > LONGEST_NAME:
        return Problem("name_too_long", field, str(LONGEST_NAME))
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp") and c not in JOINERS for c in name):
        return Problem("name_has_controls", field)
    if _ADDRESS.search(name):
        return Problem("name_is_address", field)
    if not any(unicodedata.category(c)[0] in "LNS" for c in name):
        return Problem("name_is_empty", field)
    return None


def name_key(name: str) -> str:
    """Names that differ only in case, accents, spacing or punctuation are one name."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    # Marks that do not combine, such as the vowels of Indic scripts, tell names apart.
    return "".join(
        c for c in letters if unicodedata.category(c)[0] in "LMNS" and not unicodedata.combining(c)
    )
