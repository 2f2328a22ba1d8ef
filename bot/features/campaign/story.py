"""A chapter's story, told from its entries as the players know them."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import islice

from bot.app.display import entries
from bot.app.display.markup import escape
from bot.app.display.phrases import fill_first, phrase
from bot.app.display.telling import VisibleEvent, visible_event
from bot.core import money, shared_events
from bot.core.calendar import span
from bot.core.events import Event, Ref
from bot.core.game import Game
from bot.core.journal import Entry
from bot.features.campaign import events, story_fights
from bot.features.campaign.story_fights import Fight
from bot.features.characters import events as characters_events
from bot.features.combat import events as combat_events
from bot.features.combat.panel.views import short_names
from bot.features.recovery import events as recovery_events
from bot.features.time import events as time_events
from bot.store.story import StoryReader

# A recap looks at this many of the entries that may belong in it, so that it is quick in a campaign of any length.
MOST_ENTRIES = 1000
# A note on one of these is about a roll, and no part of the story.
_TELL_THE_STORY = ("time advance", "rest", "recover", "combat start", "combat end")
_SAID_AS_THEY_ARE = (
    recovery_events.AtAFacility,
    recovery_events.BillPaid,
    recovery_events.BillReduced,
    characters_events.PurseChanged,
)


class Weight(IntEnum):
    """What a short recap keeps first."""

    DEATH = auto()
    NOTE = auto()
    FIGHT = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Happening:
    """One line of a recap, marked up. `entry` and `who` are where it came from."""

    text: str
    weight: Weight
    at: int
    entry: int
    who: int | None = None
    # Lines that differ only in these names are told together.
    names: tuple[str, ...] = ()
    secret: bool = False


@dataclass(frozen=True)
class Chapter:
    """The entries after `after`, through `through`. The open one has no title, and ends at the present time."""

    number: int
    title: str
    after: int
    through: int
    began: int | None
    ended: int


def chapters(reader: StoryReader, last: int, now: int) -> list[Chapter]:
    """Each chapter that has been closed, and then the open one."""
    found: list[Chapter] = []
    after, began = 0, None
    for entry in reader.closes():
        if (
            (closed := entry.events[0].read(events.ChapterClosed))
            and entry.number <= last
            and not reader.is_taken_back(entry.number)
        ):
            found.append(Chapter(closed.chapter, closed.title, after, entry.number, began, entry.at))
            after, began = entry.number, entry.at
    return [*found, Chapter(found[-1].number + 1 if found else 1, "", after, last, began, now)]


def tell(reader: StoryReader, chapter: Chapter, game: Game, *, secrets_of: str | None) -> list[Happening]:
    """What happened, in order. `game` is the players' view.

    It has the secret notes of the member whose id is `secrets_of`. That is empty for nobody's, and None for everyone's.
    """
    standing = (
        entry
        for entry in reader.newest(chapter.after, chapter.through, secrets_of)
        if entry.public or entry.events[0].is_a(events.Note)
    )
    newest = list(islice(standing, MOST_ENTRIES))
    teller = _Teller(reader, game, chapter.after)
    for entry in reversed(newest):
        if story_fights.stands(reader, entry):
            teller.add(entry)
    told = teller.finish(is_open=not chapter.title)
    if len(newest) < MOST_ENTRIES:
        return told
    cut = "This chapter is too long to tell from its start. /history has the rest."
    return [Happening(cut, Weight.DEATH, newest[-1].at, newest[-1].number), *told]


class _Teller:
    def __init__(self, reader: StoryReader, game: Game, after: int) -> None:
        last_fight, earlier = story_fights.since_the_last(reader, after)
        self._reader, self._game, self._fight = reader, game, Fight(last_fight)
        self._told: list[Happening] = []
        # A fight may have begun in the chapter before, and its line here must say who took part and who fell.
        for entry in earlier:
            self.add(entry)
        self._told, self._fight.is_carried_over = [], True

    def add(self, entry: Entry) -> None:
        if note := entry.events[0].read(events.Note):
            self._told = [line for line in self._told if line.entry != note.reveals]
            if note.text:
                mark = "🔒 Secret note by" if entry.secret else "📝"
                text = f"{mark} {escape(entry.member.name)}: {escape(note.text)}"
                self._told.append(Happening(text, Weight.NOTE, entry.at, entry.number, secret=entry.secret))
            return
        if replaced := next(filter(None, (event.read(shared_events.Replaced) for event in entry.events)), None):
            self._forget(replaced.entry, {event.who.id for event in entry.events if event.who})
        self._fight.note_order(entry)
        notes = entries.notes_of(entry, referee=False)
        if entry.command in _TELL_THE_STORY and entry.command != "combat end":
            self._say_notes(notes, entry)
        for event in entry.events:
            if told := visible_event(event, referee=False):
                self._follow_the_fight(entry, event)
                self._add_event(entry, event, told, notes)
        if entry.command == "combat end":
            self._say_notes(notes, entry)

    def finish(self, *, is_open: bool) -> list[Happening]:
        if (began := self._fight.began) and not self._fight.is_carried_over:
            self._say(self._fight.so_far(self._game, goes_on=is_open), Weight.FIGHT, began)
        self._told.sort(key=lambda line: line.entry)
        return [
            replace(line, text=line.text.format(names=short_names(line.names), s="" if line.names[1:] else "s"))
            if line.names
            else line
            for line in self._told
        ]

    def _add_event(self, entry: Entry, event: Event, told: VisibleEvent, notes: list[str]) -> None:
        who = event.who
        if who:
            self._add_fate(entry, event, told, who)
        if told.is_a(characters_events.Added) and who and not who.npc:
            self._name("{names} join{s}.", who, entry)
        elif told.is_a(characters_events.Met) and who:
            self._name("The party meets {names}.", who, entry)
        elif (retired := event.read(characters_events.Retired)) and who and not who.npc:
            fate = f": {escape(retired.fate.rstrip('.'))}" if retired.fate else ""
            self._say(f"{escape(who.name)} leaves{fate}.", Weight.FIGHT, entry)
        elif (recovery := event.read(recovery_events.Recovery)) and recovery.length:
            patients = [one.who for one in entry.events if one.who and one.is_a(recovery_events.LookedAfter)]
            if not (patients and all(patient.npc for patient in patients)):
                self._say(f"The party recovers for {span(recovery.length, 2)}.", Weight.OTHER, entry)
        elif told.is_a(characters_events.PurseChanged) and len(shares := _shares(entry)) > 1:
            if event is shares[0]:
                self._say(_shared(shares, notes), Weight.OTHER, entry)
        elif any(map(told.is_a, _SAID_AS_THEY_ARE)) and not (who and who.npc):
            # Several bills may be paid at once, and their note is said once.
            note = f" ({escape(notes.pop())})" if notes and entry.command not in _TELL_THE_STORY else ""
            self._say(f"{fill_first(phrase(told.kind).say, told.facts)}{note}.", Weight.OTHER, entry)

    def _follow_the_fight(self, entry: Entry, event: Event) -> None:
        if started := event.read(combat_events.FightStarted):
            self._fight.begin(entry, started.foes)
        elif joined := event.read(combat_events.Joins):
            self._fight.announce(entry, joined.names)
        elif event.who and event.is_a(characters_events.Retired):
            self._fight.note_retired(entry, event.who)
        elif event.is_a(time_events.FightClosed):
            self._close_the_fight(entry, event)

    def _add_fate(self, entry: Entry, event: Event, told: VisibleEvent, who: Ref) -> None:
        """Note a fall, a death or a return to life."""
        if "dead" in told.gained or (event.is_a(shared_events.Died) and entry.command == "notice"):
            self._fight.note_fate(entry, event.at, who, dead=True)
            weight = Weight.FIGHT if who.npc else Weight.DEATH
            self._told.append(Happening(f"💀 {escape(who.name)} dies.", weight, event.at, entry.number, who.id))
        elif "dead" in told.lost or event.is_a(shared_events.Lives):
            if who.id in self._fight.falls:
                self._fight.note_fate(entry, event.at, who, dead=False)
            alive = f"{escape(who.name)} is alive again."
            # The line for a fight stands for this one only if it stands for the death too.
            told_with = who.id if who.id in self._fight.falls else None
            self._told.append(Happening(alive, Weight.DEATH, entry.at, entry.number, told_with))
        elif "unconscious" in told.gained:
            self._fight.note_fate(entry, event.at, who, dead=False)

    def _close_the_fight(self, entry: Entry, closing: Event) -> None:
        fight, self._fight = self._fight, Fight(entry.number)
        if (told := story_fights.tell(self._reader, self._game, fight, entry, closing)) is None:
            return
        # The line for the fight says which of its foes fell.
        self._told = [line for line in self._told if not (line.who in told.foes and line.entry > fight.after)]
        began = None if fight.is_carried_over else fight.began
        self._say(told.text, Weight.FIGHT, began or entry)
        if not began:
            # It came before whatever ended it. The lines are sorted by entry at the end.
            self._told.insert(0, self._told.pop())

    def _forget(self, number: int, characters: set[int | None]) -> None:
        """Take back the falls and deaths of a wound that has been placed differently."""
        self._told = [line for line in self._told if not (line.entry == number and line.who and line.who in characters)]
        falls = self._fight.falls.items()
        self._fight.falls = {who: fall for who, fall in falls if fall.entry != number or who not in characters}

    def _say(self, text: str, weight: Weight, entry: Entry) -> None:
        self._told.append(Happening(text, weight, entry.at, entry.number))

    def _say_notes(self, notes: list[str], entry: Entry) -> None:
        for note in notes:
            self._say(f"📝 {escape(note)}", Weight.NOTE, entry)

    def _name(self, template: str, who: Ref, entry: Entry) -> None:
        if self._told and self._told[-1].text == template and self._told[-1].names:
            self._told[-1] = replace(self._told[-1], names=(*self._told[-1].names, who.name))
        else:
            self._told.append(Happening(template, Weight.OTHER, entry.at, entry.number, names=(who.name,)))


def _shares(entry: Entry) -> list[Event]:
    """The changes to players' purses in an entry, which are those of one amount."""
    return [
        event
        for event in entry.events
        if event.is_a(characters_events.PurseChanged) and event.who and not event.who.npc
    ]


def _shared(shares: list[Event], notes: list[str]) -> str:
    changes = [change for event in shares if (change := event.read(characters_events.PurseChanged))]
    who, total = (
        short_names([event.who.name for event in shares if event.who]),
        money.written(sum(change.amount for change in changes)),
    )
    verb = "share" if shares[0].is_a(characters_events.PurseGains) else "give" if changes[0].other else "spend"
    other = f" {'to' if verb == 'give' else 'from'} {escape(changes[0].other)}" if changes[0].other else ""
    return f"{who} {verb} {total}{other}" + (f" ({escape(notes[0])})." if notes else ".")
