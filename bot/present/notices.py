"""Replies that are about the bot, not the game."""

from dataclasses import replace

from bot.present.markup import escape
from bot.present.reply import Audience, Reply


def refused(text: str) -> Reply:
    return Reply("Not done", [escape(text)], tone="bad")


def apology() -> Reply:
    lines = ["That is a fault in Sickbay, and nothing was changed. Whoever runs the bot will find it in their log."]
    return Reply("Sorry, that went wrong", lines, tone="bad")


def stopping() -> Reply:
    return refused("The bot is shutting down, so nothing was changed. Try again when it is back.")


def ahead_of_the_log(reply: Reply) -> Reply:
    note = "Done. The log is catching up, and everyone will see this in its turn."
    return replace(reply, lines=[note, "", *reply.lines], audience=Audience.CALLER)


def log_blocked(channel: str, reason: str) -> Reply:
    lines = [
        f"I can't post in {escape(channel)}: {reason}. Nothing is lost, and play can go on.",
        "Mend that or pick another channel, then give /campaign settings log. The waiting lines follow at once.",
    ]
    return Reply("The log is held up", lines, tone="bad")
