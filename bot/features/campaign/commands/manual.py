"""/help."""

import re
import tomllib
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import Annotated
from zlib import crc32

import data
from bot.app import buttons
from bot.app.calls import Answer
from bot.app.context import ServerContext
from bot.app.display.markup import bold, escape, number, small
from bot.app.display.reply import Reply
from bot.app.hooks import outside
from bot.core import actions
from bot.core.actions import Action, Does, GivenBy, OptionInfo, Scope, description, is_special, options
from bot.core.books import BOOKS, Book, house_ruled
from bot.core.refusal import Refusal
from bot.core.sheet import arms
from bot.core.text import pick
from bot.features.campaign.commands import channels, sample_party
from bot.store.database import Unsaved

_KINDS = {
    "str": "text",
    "int": "number",
    "bool": "true, false",
    "Member": "member",
    "Channel": "channel",
    "Upload": "file",
}
_LISTS_WITH_NO_CAMPAIGN = {"equipment": "", "drugs": "start a campaign to see them", "diseases": ""}
# The pages for a channel with no campaign, which nobody picks by name.
_UNLISTED = ("no campaign", "waiting")
_LEGEND = (
    "`make reference` writes this page from the code. Options in square brackets are optional. Round brackets at\n"
    "the end of a description say who may use it, and under which rules."
)


class Help(Action):
    """How to start, and how to play."""

    command = "help"
    does = Does.LOOK
    scope = Scope.SERVER | Scope.ANYWHERE | Scope.OWN_ACCOUNT
    topic: Annotated[str | None, OptionInfo("A topic, or a command's name.", suggests="topic")] = None


class HelpTopic(Action):
    """Show the topic whose name has this `checksum`."""

    command = "help topic"
    given_by = GivenBy.BARE_BUTTON
    does = Does.LOOK
    scope = Scope.SERVER | Scope.ANYWHERE
    checksum: int


@outside(HelpTopic)
async def explain_a_pick(context: ServerContext, action: HelpTopic) -> Answer:
    topic = next((topic for topic in topics() if crc32(topic.encode()) == action.checksum), None)
    return await explain(context, Help(topic=topic))


@outside(Help)
async def explain(context: ServerContext, action: Help) -> Answer:
    scene = context.record.campaign.scene if context.record and not context.record.damaged else None
    book = house_ruled(scene.rules, scene.house_rules) if scene else None
    if action.topic and pick(action.topic, topics()) != "start":
        reply = help_card(book, action.topic)
    else:
        reply = await _first_page(context, book)
    reply.prompt = "Help with something else…"
    reply.buttons += [
        buttons.stateless(HelpTopic, 0, _topic_title(topic), crc32(topic.encode()), listed=True) for topic in topics()
    ]
    return Answer(reply)


async def _first_page(context: ServerContext, book: Book | None) -> Reply:
    """The page that fits whoever asks, with the buttons for their next step."""
    caller, record = context.caller, context.record
    if caller.server is None:
        return _page_card(None, "dice anywhere")
    if record is None:
        reply = _page_card(None, "no campaign" if caller.manager else "waiting")
        reply.lines[:0] = [escape(await channels.no_campaign_here(context)), ""]
        reply.buttons = channels.rule_set_buttons() if caller.manager else []
        return reply
    referee = record.info.is_referee(caller.member)
    reply = _page_card(book, "referees" if referee else "players")
    if book and (steps := sample_party.first_steps(record.campaign, caller.member.id, referee=referee)):
        # On a full disk, the page comes without them.
        with suppress(Unsaved):
            await context.store.buttons.save_offers(record.info.id, (caller.cause, buttons.written(steps)))
            reply.buttons = buttons.buttons(caller.cause, steps)
    return reply


def topics() -> list[str]:
    return ["start", *(topic for topic in _pages("common") if topic not in _UNLISTED), "commands"]


def _topic_title(topic: str) -> str:
    return {"start": "Where to start", "commands": "Every command"}.get(topic) or _pages("common")[topic]["title"]


def help_card(book: Book | None, typed: str) -> Reply:
    topic = pick(typed, topics())
    if topic is None:
        command = actions.slash_commands().get(pick(typed.removeprefix("/"), actions.slash_commands()) or "")
        if command is None:
            raise Refusal(f"There is no help on “{typed}”. Give a command's name, or use /help alone and pick a topic.")
        return _command_card(command)
    if topic == "commands":
        usable = [
            action
            for action in actions.slash_commands().values()
            if not (book and is_special(action) and action.command not in book.takes)
        ]
        return Reply("Commands", _command_lines(usable))
    if topic == "start":
        topic = "referees" if book else "no campaign"
    return _page_card(book, topic)


def _page_card(book: Book | None, topic: str) -> Reply:
    page = _pages("common")[topic]
    own = _pages(book.name).get(topic, {}).get("text", "") if book else ""
    text = page["text"].replace("{rules}", own.strip() if book else "Start a campaign to see its rules here.")
    for name, words in (_lists(book) if book else _LISTS_WITH_NO_CAMPAIGN).items():
        text = text.replace(f"{{{name}}}", words)
    if book:
        text = re.sub(r"\{([^{}]+)\}", lambda match: _number(book, match), text)
        changed = [
            f"`{name}` {book.number(name)}" for name in book.about if book.number(name) != BOOKS[book.name].number(name)
        ]
        text += f"\n-# House rules: {', '.join(changed)}. /campaign rule explains them." if changed and own else ""
    title = f"{page['title']} ({book.short_title})" if book else page["title"]
    return Reply(title, text.replace("{example}", book.example if book else "9A8777 Medical-2").strip().split("\n"))


def reference() -> str:
    """Return the text of docs/commands.md."""
    lines = ["# Commands", "", _LEGEND, ""]
    for action in actions.slash_commands().values():
        lines += [f"## /{action.command}", "", description(action), ""]
        if options(action):
            lines += ["| Option | Value | Meaning |", "|---|---|---|"]
            for option in options(action).values():
                name = f"`{option.name}`" if option.required else f"[`{option.name}`]"
                value = ", ".join(option.about.choices) or _KINDS[option.kind.__name__]
                lines.append(f"| {name} | {value} | {description(action, option)} |".replace("*", "\\*"))
            lines.append("")
    return "\n".join(lines)


@cache
def _pages(name: str) -> dict[str, dict[str, str]]:
    pages = tomllib.loads(data.read(f"help/{name}.toml"))
    return (_pages(pages.pop("like")) if "like" in pages else {}) | pages


def _lists(book: Book) -> dict[str, str]:
    named = {
        "Weapons": dict.fromkeys(models[0].name for models in arms.weapons(book.tables).values()),
        "Armor": dict.fromkeys(models[0].name for models in arms.armors(book.tables).values()) if book.tables else {},
    }
    return {
        "equipment": "\n".join(small(f"{heading}: {', '.join(names)}.") for heading, names in named.items() if names),
        "drugs": ", ".join(book.drugs),
        "diseases": ", ".join(disease.title for disease in book.diseases.values()),
    }


def _number(book: Book, match: re.Match[str]) -> str:
    """Fill in a placeholder: `{rest_days}` gives that rule's number, and `{first_aid_retry?yes|no}` picks a word."""
    name, _, choices = match[1].partition("?")
    if name not in book.about:
        return match[0]
    return choices.split("|")[not book.number(name)] if choices else number(book.number(name))


def _command_lines(usable: list[type[Action]]) -> list[str]:
    """A line for each command, or for each group with the names of its commands."""
    lines = []
    for word, alike in groupby(usable, lambda action: action.command.split()[0]):
        first, *others = alike
        if word in actions.GROUPS:
            inside = ", ".join(action.command.split()[1] for action in (first, *others))
            lines.append(f"{bold(f'/{word}')} {actions.GROUPS[word]} ({inside})")
        else:
            lines.append(f"{bold(f'/{word}')} {description(first)}")
    return [*lines, "", small("For one command's options, give its name: `/help topic:combat stance`")]


def _command_card(action: type[Action]) -> Reply:
    lines = [
        f"`{option.name}` {description(action, option)}".replace("*", "\\*") for option in options(action).values()
    ]
    return Reply(f"/{action.command}", [description(action), "", *lines])
