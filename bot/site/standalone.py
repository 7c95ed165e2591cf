"""Replays a record of ludi: python verify.pyz RECORD.json"""

import json
import sys
from pathlib import Path

from bot.rules.replay import differences


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        record = json.loads(Path(sys.argv[1]).read_bytes())
        faults = differences(record)
    except ImportError:
        sys.exit("To check the beacon's signature, first run: python -m pip install py-arkworks-bls12381")
    except (OSError, ValueError, RecursionError) as error:
        sys.exit(f"That is not a sound record: {error}")
    if faults:
        sys.exit(
            "The record does NOT verify: {} is {!a:.70}, but the replay gives {!a:.70}".format(*faults[0])
        )
    print(f"The record verifies. Compare its seed's hash with the list's first mail:\n{record['seed_hash']}")
    if "seal" in record:
        print(
            f"Compare drand's round {record['beacon']['round']} and this seal with the "
            f"line-up:\n{record['seal']['hash']}"
        )


if __name__ == "__main__":
    main()
