"""/undo and /history."""

import asyncio
import re
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from bot.app import buttons
from bot.app.context import Change, CommandContext, Shown
from bot.app.display import entries
from bot.app.display.markup import plain
from bot.app.display.telling import visible_event
from bot.app.hooks import changes, shows
from bot.app.playing import restored
from bot.app.write_up import LONG_ENTRY
from bot.core import journal, money, names
from bot.core.actions import Access, Action, Answered, Does, Follows, GivenBy, OptionInfo
from bot.core.buttons import ButtonAction, Precondition
from bot.core.events import Event
from bot.core.journal import Entry, Image
from bot.core.kinds import EventKind
from bot.core.refusal import Refusal
from bot.core.text import searchable
from bot.features.campaign import events, views
from bot.features.campaign.commands import notes
from bot.features.combat import buttons as combat_buttons
from bot.store.documents import read_entry
from bot.store.story import StoryReader

_HISTORY_PAGE = 10
# These are not part of the game state, so /undo never changes them.
_KEPT_SETTINGS = ("log", "everywhere")


class Undo(Action):
    """Take back the last action, and any time that it took."""

    command = "undo"
    access = Access.REFEREE
    does = Does.UNDO
    follows = Follows.MOVING_ON


@changes(Undo)
async def undo(context: CommandContext, _: Undo) -> Change:
    if context.info.undo_target is None:
        raise Refusal("There is nothing to take back. /history shows what has happened.")
    step = await context.store.journal.entry(context.info.id, context.info.undo_target)

    def take_back() -> Change:
        undone = [event for event in step.events if not _is_kept(event)]
        what = plain(entries.title(step.model_copy(update={"events": undone or step.events}), referee=not step.public))
        return _put_back(context, step, (events.Undone if undone else events.Kept)(entry=step.number, what=what))

    long = len(step.events) + len((step.image or Image()).characters) > LONG_ENTRY
    change = await asyncio.to_thread(take_back) if long else take_back()
    change.info = context.info.model_copy(update={"undo_target": step.previous})
    if step.options.keys() & _KEPT_SETTINGS:
        change.events.append(context.report(events.LogKept()))
    change.offers = [] if change.events[0].is_a(events.Kept) else [_redo_button(context, context.info.last + 1)]
    return change


class Redo(Action):
    """Take back the undo that is `entry`."""

    command = "redo"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    follows = Follows.MOVING_ON
    entry: int


@changes(Redo)
async def redo(context: CommandContext, action: Redo) -> Change:
    undone = await context.store.journal.entry(context.info.id, action.entry)
    taken_back = undone.events[0].read(events.Undone)
    assert taken_back
    change = await asyncio.to_thread(_put_back, context, undone, events.Redone(what=taken_back.what))
    if (
        undone.previous
        and (await context.store.journal.entry(context.info.id, undone.previous)).command == Undo.command
    ):
        change.offers = [_redo_button(context, undone.previous)]
    return change


class History(Action):
    """What has happened so far, newest first."""

    command = "history"
    does = Does.LOOK
    answered = Answered.SLOWLY
    who: Annotated[str | None, OptionInfo("Only what happened to this character.", suggests="character")] = None
    before: Annotated[int | None, OptionInfo("Only what came before this entry number.", least=1, most=2**31)] = None
    search: Annotated[str | None, OptionInfo("Only entries with these words, in a note or a name.")] = None


@shows(History)
async def history(context: CommandContext, action: History) -> Shown:
    subject = names.find(context.game(), action.who, show=False) if action.who else None
    referee = context.actor.referee
    before, about = action.before or context.info.last + 1, subject.id if subject else None
    member = None if referee else context.actor.member.id
    if action.search:
        words = re.findall(
            r"[^\W_]+", _with_plain_amounts(searchable(" ".join(map(_in_credits, action.search.split()))))
        )
        if not words:
            raise Refusal("Give a word or a number to search for, as in search:broker.")

        def search(story: StoryReader) -> list[Entry]:
            # A note may have a comma before a number's last three figures.
            stored = [word[-3:] if word.isdecimal() else word for word in words]
            candidates = story.holding(stored, before, about=about, member=member)
            return list(
                islice((entry for entry in candidates if _shows(entry, words, referee=referee)), _HISTORY_PAGE + 1)
            )

        found = await context.store.journal.story(context.info.id, search)
    else:
        texts = await context.store.journal.history(
            context.info.id, before, _HISTORY_PAGE + 1, about=about, member=member
        )
        found = await asyncio.to_thread(lambda: list(map(read_entry, texts)))
    page = found[:_HISTORY_PAGE]
    titles = await asyncio.to_thread(lambda: [entries.title(entry, referee=referee) for entry in page])
    reply = views.history_card(page, titles, subject.name if subject else None, action.search, referee=referee)
    reply.buttons = [
        buttons.details(context.info.id, entry.number, f"{entry.number}. {plain(title)}", listed=True)
        for entry, title in zip(page, titles, strict=True)
    ]
    who: dict[str, Any] = {"who": names.by_id(subject.id)} if subject else {}
    who |= {"search": action.search} if action.search else {}
    paging = [ButtonAction.to("Older", History(before=page[-1].number, **who))] if len(found) > _HISTORY_PAGE else []
    return Shown(reply, [*paging, ButtonAction.to("Newest", History(**who))] if action.before else paging)


class Details(Action):
    """Show every line of an entry."""

    command = "details"
    given_by = GivenBy.BARE_BUTTON
    does = Does.LOOK
    answered = Answered.SLOWLY
    entry: int


@shows(Details)
async def details(context: CommandContext, action: Details) -> Shown:
    entry = await context.store.journal.entry(context.info.id, action.entry)
    is_theirs = context.actor.referee or entry.member.id == context.actor.member.id
    if not (entry.public or is_theirs):
        raise Refusal("Only a referee can see that entry.")
    name = f"entry-{entry.number}.txt"
    return Shown(
        await asyncio.to_thread(lambda: entries.in_full(entry, referee=context.actor.referee).attach_overflow(name)),
        # A secret attack's reply reaches no referee, so this is where they can apply it.
        [
            *(combat_buttons.hit_buttons(entry) if context.actor.referee else ()),
            *(notes.buttons_for(entry) if is_theirs else ()),
        ],
    )


def _shows(entry: Entry, words: list[str], *, referee: bool) -> bool:
    """Whether all these words are in what this reader may see of an entry, or name a kind of thing in it."""
    kinds = (told.kind for event in entry.events if (told := visible_event(event, referee=referee)))
    command = entry.command if referee or not entry.private else ""
    text = searchable(" ".join((entries.in_full(entry, referee=referee).text, command, *kinds)))
    text = _with_plain_amounts(text)
    numbers = re.findall(r"\d+", text)
    return all(word in (numbers if word.isdecimal() else text) for word in words)


def _in_credits(word: str) -> str:
    """Write an amount such as 2.5k in full. Any other word stays as it is."""
    with suppress(Refusal):
        return str(abs(money.parse(word, "search"))) if re.search("(?i)[kc]", word) else word
    return word


def _with_plain_amounts(text: str) -> str:
    """Write cr2,500 as 2500."""
    return re.sub(r"\bcr ?(?=\d)|(?<=\d),(?=\d{3}\b)", "", text)


def _is_kept(event: Event) -> bool:
    changed = event.read(events.Setting)
    return changed is not None and changed.setting in _KEPT_SETTINGS


def _put_back(context: CommandContext, source: Entry, what: EventKind) -> Change:
    """Restore the state from before an entry. If players never saw that entry, they don't see this either."""
    campaign = restored(context, source.image or Image())
    events = [Event.of(what, campaign.scene.now), *journal.differences(context.game(), campaign)]
    return Change(context.info, campaign, events, secret=source.secret, unlogged=not source.public)


def _redo_button(context: CommandContext, undone: int) -> ButtonAction:
    return ButtonAction.to("Redo", Redo(entry=undone), precondition=Precondition(changed=context.info.last + 1))
