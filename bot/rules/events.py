"""Events that the commentator understands in any rulebook. What they leave open is invented."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Crash:
    lane: int
    cause: str


@dataclass(frozen=True)
class Clash:
    """`lane` attacks `rival`. `wrecked` is the lane that loses its chariot by it, if any does."""

    lane: int
    rival: int
    hit_back: bool
    wrecked: int | None


@dataclass(frozen=True)
class Move:
    """`run` is how far the chariot has now come, in laps, of which each straight and turn is a quarter."""

    lane: int  # the one that it started in
    initiative: int
    roll: int
    track: int  # the lane that it is in now
    inches: int
    run: float
    held_by: int | None  # the chariot that cut the move short
    lost: int  # by that many inches


@dataclass(frozen=True)
class Margin:
    """Whether the winner only just won."""

    close: bool
