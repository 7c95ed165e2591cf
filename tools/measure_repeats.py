"""How much of a season's commentary a subscriber has read before: six games, with the same 16 players."""

import argparse
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from bot.rules.rulebooks import RULEBOOKS
from tests.season import read_before, season, texts_of


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seasons", type=int, default=20)
    parser.add_argument("--show", choices=RULEBOOKS, help="print one season in place of the figures")
    options = parser.parse_args()
    if options.show:
        for each in season(0, options.show):
            print(
                f"== {each.record['games']}, {each.record['round']}", *texts_of(each), sep="\n\n", end="\n\n"
            )
        return
    for rulebook in RULEBOOKS:
        seasons = [list(season(seed, rulebook)) for seed in range(options.seasons)]
        heats = [
            len(re.findall(r"\S+", " ".join(race.paragraphs)))
            for rounds in seasons
            for each in rounds
            if each.record["to_follow"]
            for race in each.told.races
        ]
        long, every = (max(read_before(rounds, shortest) for rounds in seasons) for shortest in (8, 1))
        print(
            f"{rulebook}: at worst {long:.1%} of sentences of eight words or more, and {every:.1%} of all. "
            f"Heats have {sum(heats) / len(heats):.0f} words, and {max(heats)} at most."
        )


if __name__ == "__main__":
    main()
