"""/recap: reading a chapter, posting it, and closing it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.app import follow_ups, hooks
from bot.app.calls import Answer
from bot.app.context import Change, CommandContext, OwnAnswer, ReplyContext, Shown
from bot.app.display import entries
from bot.app.display.markup import small
from bot.app.display.reply import Audience, Reply
from bot.app.hooks import changes, shows
from bot.core import limits
from bot.core.actions import Access, Action, Answered, Does, GivenBy, OptionInfo
from bot.core.buttons import ButtonAction
from bot.core.game import ONLOOKER
from bot.core.journal import Entry
from bot.core.kinds import EventKind
from bot.core.refusal import Refusal
from bot.core.text import listing, searchable, squeeze
from bot.features.campaign import events, recap, story
from bot.features.campaign.story import Chapter
from bot.rulesets.registry import open_game
from bot.store.records import Record
from bot.store.store import Store
from bot.store.story import StoryReader

_NOBODY = ""
_ROWS_IN_THE_LOG = 60
_MOST_LISTED = 8


class Recap(Action):
    """Where were we? The story of this chapter, and how things stand."""

    command = "recap"
    access = Access.NO_REQUESTS
    answered = Answered.SLOWLY
    chapter: Annotated[str | None, OptionInfo("An earlier chapter, by its number or title.", length=limits.NAME)] = None
    close: Annotated[
        str | None,
        OptionInfo("End this chapter under this title, and post its recap.", length=limits.NAME, referee=True),
    ] = None

    @property
    def only_looks(self) -> bool:
        return self.close is None


class RecapPage(Action):
    """Show one page of a whole chapter."""

    command = "recap page"
    given_by = GivenBy.BUTTON
    does = Does.LOOK
    answered = Answered.SLOWLY
    chapter: str
    page: int


class PostRecap(Action):
    """Post a chapter's recap for everyone, without any secret."""

    command = "post recap"
    given_by = GivenBy.BUTTON
    does = Does.RECORD
    chapter: str


@shows(Recap, RecapPage)
async def show_recap(context: CommandContext, action: Recap | RecapPage) -> Shown:
    return await context.store.journal.story(context.info.id, partial(_shown, context, action))


@changes(PostRecap)
async def post_recap(context: CommandContext, action: PostRecap) -> Change:
    def find(reader: StoryReader) -> Chapter:
        return _named(_chapters(reader, context.record), action.chapter)

    chapter = await context.store.journal.story(context.info.id, find)
    return await _posting(context, events.RecapPosted(chapter=chapter.number), chapter)


@changes(Recap)
async def close_the_chapter(context: CommandContext, action: Recap) -> Change:
    if action.chapter:
        raise Refusal("Only the open chapter can be closed. Leave out chapter, or close.")
    *closed, chapter = await context.store.journal.story(context.info.id, partial(_chapters, record=context.record))
    if len(closed) >= limits.CHAPTERS:
        raise Refusal(f"A campaign has at most {limits.CHAPTERS} closed chapters. This one can go on without end.")
    title = squeeze(action.close or "")
    return await _posting(
        context, events.ChapterClosed(chapter=chapter.number, title=title), replace(chapter, title=title)
    )


@hooks.words_a_log_line
async def recap_in_the_log(store: Store, record: Record, entry: Entry) -> Reply | None:
    """A recap is told afresh for the log, and never stored, so that a note that is struck out leaves no copy."""
    posted = entry.events[0].read(events.ChapterClosed) or entry.events[0].read(events.RecapPosted)
    if posted is None:
        return None

    def tell(reader: StoryReader) -> Reply | None:
        chapter = next((one for one in _chapters(reader, record) if one.number == posted.chapter), None)
        return replace(_for_everyone(reader, record, chapter), footer=entries.footer(entry)) if chapter else None

    return await store.journal.story(record.info.id, tell)


def markdown(reader: StoryReader, record: Record, reader_id: str | None) -> Iterator[Reply]:
    """Every chapter in full, for an export. It has the secret notes of `reader_id`, or everyone's if that is None."""
    for chapter in _chapters(reader, record):
        told = story.tell(reader, chapter, open_game(record.campaign, ONLOOKER), secrets_of=reader_id)
        if told or chapter.title:
            yield Reply(recap.title(chapter), [recap.dates(chapter, told), *(line.text for line in told)])


def _shown(context: CommandContext, action: Recap | RecapPage, reader: StoryReader) -> Shown:
    game, found = open_game(context.record.campaign, ONLOOKER), _chapters(reader, context.record)
    tell = partial(story.tell, reader, game=game, secrets_of=None if context.actor.referee else context.actor.member.id)
    chapter = _named(found, action.chapter) if action.chapter else found[-1]
    told = tell(chapter)
    if not action.chapter and found[1:] and all(line.secret for line in told):
        # Nothing has happened since the close, as far as the table knows.
        chapter = found[-2]
        told = [*tell(chapter), *told]
    number = str(chapter.number)
    if isinstance(action, RecapPage):
        pages = recap.pages(told)
        page = min(action.page, len(pages))
        reply = Reply(recap.title(chapter), [small(f"Page {page} of {len(pages)}"), *pages[page - 1]])
        turns = {"Earlier": page - 1, "Later": page + 1}
        offers = [_page_button(label, number, to) for label, to in turns.items() if 1 <= to <= len(pages)]
        offers.append(ButtonAction.to("Post the recap", PostRecap(chapter=number)))
    else:
        is_the_present = not action.chapter or chapter is found[-1]
        reply, is_cut = recap.digest(chapter, told, recap.how_things_stand(game) if is_the_present else [])
        offers = [ButtonAction.to("Post it", PostRecap(chapter=number))]
        offers += [_page_button("The whole chapter", number, 1)] if is_cut else []
    reply.audience = Audience.REFEREES if context.actor.referee else Audience.CALLER
    return Shown(reply, offers, in_place=isinstance(action, RecapPage))


def _page_button(label: str, chapter: str, page: int) -> ButtonAction:
    return ButtonAction.to(label, RecapPage(chapter=chapter, page=page), repeats=True)


async def _posting(context: CommandContext, what: EventKind, chapter: Chapter) -> Change:
    told = await context.store.journal.story(
        context.info.id, partial(_for_everyone, record=context.record, chapter=chapter)
    )

    def write(replying: ReplyContext) -> tuple[Answer, list[ButtonAction]]:
        answer, offered = follow_ups.answer(replying)
        answer.reply.title, answer.reply.lines = told.title, told.lines
        return answer, offered

    return Change(context.info, context.campaign, [context.report(what)], own_answer=OwnAnswer(write))


def _for_everyone(reader: StoryReader, record: Record, chapter: Chapter) -> Reply:
    game = open_game(record.campaign, ONLOOKER)
    told = story.tell(reader, chapter, game, secrets_of=_NOBODY)
    since = replace(chapter, after=chapter.through, through=record.info.last)
    is_the_present = chapter.ended == game.scene.now and not story.tell(reader, since, game, secrets_of=_NOBODY)
    standing = recap.how_things_stand(game) if is_the_present else []
    return replace(recap.digest(chapter, told, standing, _ROWS_IN_THE_LOG)[0], audience=Audience.EVERYONE)


def _chapters(reader: StoryReader, record: Record) -> list[Chapter]:
    return story.chapters(reader, record.info.last, record.campaign.scene.now)


def _named(chapters: list[Chapter], typed: str) -> Chapter:
    """Find a chapter by its number, its title, or else a part of its title that no other has."""
    wanted = searchable(squeeze(typed))
    number = wanted.removeprefix("chapter ").removeprefix("#")
    for fits in (
        lambda chapter: str(chapter.number) == number,
        lambda chapter: searchable(chapter.title) == wanted,
        lambda chapter: wanted in searchable(chapter.title),
    ):
        if len(matches := list(filter(fits, chapters))) == 1:
            return matches[0]
    if matches and not number.isdecimal():
        raise Refusal(f"Several chapters fit “{typed}”. Give the number of one: {_latest(matches)}.")
    missing = f"There is no chapter {number}" if number.isdecimal() else f"No chapter is called “{typed}”"
    raise Refusal(f"{missing}. Give the number or title of one, such as {_latest(chapters)}.")


def _latest(chapters: list[Chapter]) -> str:
    return listing(f"{chapter.number} ({chapter.title or 'the open one'})" for chapter in chapters[-_MOST_LISTED:])
