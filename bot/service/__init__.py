"""The cycle, and what wakes it."""

from bot.service.cycle import Service
from bot.service.waking import Waker, only_one

__all__ = ["Service", "Waker", "only_one"]
