"""/note, and revealing a note or striking it out."""

from typing import Annotated

from bot.app import follow_ups, hooks
from bot.app.calls import Answer, Caller, Form
from bot.app.context import Change, CommandContext, OwnAnswer, Shown
from bot.app.display import notices
from bot.app.display.markup import escape, small
from bot.app.display.reply import Reply
from bot.app.follow_ups import FollowUp, Stage, follows
from bot.app.hooks import changes, shows
from bot.app.playing import play
from bot.core import limits, names
from bot.core.actions import Access, Action, Answered, Does, GivenBy, OptionInfo, Upload
from bot.core.buttons import ButtonAction
from bot.core.events import Event
from bot.core.game import Game, plays
from bot.core.journal import Entry
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.features.campaign import events
from bot.store.database import Unsaved
from bot.store.story import StoryReader

_FORM = "note"
# As many ids as the key of a form has room for.
_MOST_IN_A_FORM = 6


class WriteNote(Action):
    """Write a line into the campaign's log. With no text, it opens a form."""

    command = "note"
    access = Access.NO_REQUESTS
    does = Does.RECORD
    answered = Answered.PRIVATELY_IF_LATE
    text: Annotated[str | None, OptionInfo("What happened, or what to remember.", length=limits.NOTE)] = None
    who: Annotated[
        str | None, OptionInfo("Whom it is about. Their history shows it.", suggests="several", length=1000)
    ] = None
    secret: Annotated[bool, OptionInfo("Only you and the referees can read it.")] = False

    @property
    def opens_a_form(self) -> bool:
        return self.text is None


@plays(WriteNote)
def write_note(game: Game[C], action: WriteNote) -> None:
    subjects = _subjects(game, action)
    game.report(events.Note(text=action.text or ""))
    for character in subjects:
        game.report(events.NoteAbout(), character)


@changes(WriteNote)
async def write_or_ask(context: CommandContext, action: WriteNote) -> Change | Answer:
    if action.text:
        return await play(context, action)
    subjects = _subjects(context.game(), action)
    if len(subjects) > _MOST_IN_A_FORM:
        raise Refusal(f"The form is for a note about at most {_MOST_IN_A_FORM}. For more, type the note in text.")
    key = f"{_FORM}:{context.info.id}:{int(action.secret)}:{'.'.join(str(character.id) for character in subjects)}"
    title = "A secret note" if action.secret else "A note for the log"
    form = Form(key, title, "What happened?", "We took the job from the broker.", limits.NOTE)
    return Answer(notices.refused("A form can't open here. Give the note in text."), ok=False, form=form)


@hooks.answers_the_form(_FORM)
async def answer_form(run: hooks.Run, caller: Caller, key: str, text: str, _: Upload | None) -> Answer:
    campaign, secret, subjects = key.split(":")[1:]
    who = {"who": ",".join(names.by_id(int(identity)) for identity in subjects.split("."))} if subjects else {}
    return await run(caller, WriteNote.parse({"text": text, "secret": secret == "1", **who}), of=int(campaign))


class RevealNote(Action):
    """Post the secret note in `entry` for everyone."""

    command = "reveal note"
    access = Access.NO_REQUESTS
    given_by = GivenBy.BUTTON
    does = Does.RECORD
    entry: int


@changes(RevealNote)
async def reveal_note(context: CommandContext, action: RevealNote) -> Change:
    note, *revealed = await _copies(context, action.entry)
    if revealed:
        raise Refusal(f"That note has been revealed already: it is entry {revealed[0].number}.")
    now = context.campaign.scene.now
    subjects = filter(None, (context.campaign.characters.get(event.who.id or 0) for event in note.events if event.who))
    about = [Event.of(events.NoteAbout(), now, character) for character in subjects if character.known]
    repeated = context.report(events.Note(text=text_of(note), reveals=note.number))
    # It stays its writer's, so that it goes if they are erased.
    return Change(
        context.info, context.campaign, [repeated, *about], own_answer=OwnAnswer(follow_ups.answer, member=note.member)
    )


class AskToStrike(Action):
    """Ask before a note is struck out, since that can't be undone."""

    command = "ask to strike"
    given_by = GivenBy.BUTTON
    does = Does.LOOK
    entry: int


@shows(AskToStrike)
async def ask_to_strike(context: CommandContext, action: AskToStrike) -> Shown:
    note, *_ = await _copies(context, action.entry)
    lines = [escape(text_of(note)), "", small("Its words are erased for good: /undo can't bring them back.")]
    sure = ButtonAction.to("Strike it out for good", StrikeNote(entry=action.entry), style="danger")
    return Shown(Reply("Strike this note out?", lines), [sure])


class StrikeNote(Action):
    """Erase the words of the note in `entry`."""

    command = "strike note"
    access = Access.NO_REQUESTS
    given_by = GivenBy.BUTTON
    does = Does.RECORD
    answered = Answered.PRIVATELY_IF_LATE
    entry: int


@changes(StrikeNote)
async def strike_note(context: CommandContext, action: StrikeNote) -> Change:
    copies = await _copies(context, action.entry)
    for copy in copies:
        copy.events[0].retell(events.Note(reveals=copies[0].number if copy is not copies[0] else None))
    await context.store.journal.rewrite(context.info.id, copies)
    secret = not copies[-1].public
    struck = context.report(events.NoteStruck(entry=copies[-1].number))
    return Change(context.info, context.campaign, [struck], secret=secret, private=secret)


@follows(Stage.CORRECTING)
def offer_to_reveal_or_strike(follow_up: FollowUp) -> None:
    # A player's private reply has only these of the buttons that follow an action.
    follow_up.closing += buttons_for(follow_up.entry)


def buttons_for(entry: Entry) -> list[ButtonAction]:
    if not text_of(entry):
        return []
    reveal = [ButtonAction.to("Reveal", RevealNote(entry=entry.number), repeats=True)] if entry.secret else []
    return [*reveal, ButtonAction.to("Strike out", AskToStrike(entry=entry.number), repeats=True)]


def text_of(entry: Entry) -> str:
    """The words of the note that an entry is, if it is one and is not struck out."""
    note = entry.events[0].read(events.Note)
    return note.text if note else ""


def _subjects(game: Game[C], action: WriteNote) -> list[C]:
    subjects = names.find_several(game, action.who, show=False) if action.who else []
    if not action.secret and (unmet := next((character for character in subjects if not character.known), None)):
        raise Refusal(f"The players have not met {unmet.name}. Add secret:true, or leave out who.")
    return subjects


async def _copies(context: CommandContext, number: int) -> list[Entry]:
    """A note as it was written, and then as it was revealed, if it was. Refuse anyone but its writer or a referee."""
    note = await context.store.journal.entry(context.info.id, number)
    if not (context.actor.referee or note.member.id == context.actor.member.id):
        raise Refusal("Only a note's writer or a referee can do that.")
    if not (facts := note.events[0].read(events.Note)) or not facts.text:
        raise Refusal("That note is struck out.")
    if facts.reveals:
        return [*await _if_kept(context, facts.reveals), note]

    def revealing(story: StoryReader) -> list[Entry]:
        later = story.holding(["reveal note"], context.info.last + 1, about=None, member=None)
        return [entry for entry in later if (copy := entry.events[0].read(events.Note)) and copy.reveals == number]

    return [note, *(await context.store.journal.story(context.info.id, revealing) if note.secret else ())]


async def _if_kept(context: CommandContext, number: int) -> list[Entry]:
    """An import may have left out the oldest entries."""
    try:
        return [await context.store.journal.entry(context.info.id, number)]
    except Unsaved:
        raise
    except Refusal:
        return []
