"""The settings."""

from bot.config.last_good import keep_as_good, last_good
from bot.config.loading import SettingsError, load
from bot.config.sections import Date, Server, Settings, Storage
from bot.config.values import checked_address, checked_zone

__all__ = [
    "Date",
    "Server",
    "Settings",
    "SettingsError",
    "Storage",
    "checked_address",
    "checked_zone",
    "keep_as_good",
    "last_good",
    "load",
]
