"""A journal entry as a reply or a line of the log: the worst news, what changed, then the working."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby

from bot.app.display.markup import SMALL, bold, escape, number, plain, small
from bot.app.display.phrases import fields, fill, fill_first, is_adjective, phrase
from bot.app.display.reply import Audience, Reply, Tone, fit
from bot.app.display.telling import VisibleEvent, has_hidden_part, visible_event
from bot.core import shared_events
from bot.core.calendar import date, short_stamp, time_of_day
from bot.core.events import Event
from bot.core.journal import Entry
from bot.core.text import listing

# About two screens of a phone. The rest is one press away.
_MAX_LENGTH = 1500
_MOST_TIMED = 6
_WORST_FIRST = ("dead", "dying", "unconscious", "serious")
_GRAVE = ("dead", "dying")
_IN_AN_OVERVIEW = (shared_events.Overview, shared_events.Stopped, shared_events.KeptInAnOverview)
_MORE = "… Press Details for the rest."
_CONDITION_WORDS = {"in-care": "in care", "in-procedure": "in a procedure", "serious": "seriously wounded"}

# A feature's own title and lines for an entry with an event of some kind. An empty title leaves the usual one.
OWN_TITLES: dict[str, Callable[[Entry, list[VisibleEvent]], str]] = {}
OWN_LINES: dict[str, Callable[[Entry, list[VisibleEvent]], list[str]]] = {}


def has_public_part(events: list[Event]) -> bool:
    return any(not has_hidden_part(event) or visible_event(event, referee=False) for event in events)


def card(entry: Entry, *, referee: bool) -> Reply:
    """Show an entry as a reply that fits a phone. A long passage of time is summed up for each patient."""
    told = _tell_all(entry.events, referee)
    reply = _card(entry, told, _overview(told) or _summed_up(told), referee)
    if own := next((OWN_LINES[one.kind] for one in told if one.kind in OWN_LINES), None):
        reply.lines = [*_typed_options(entry, told, referee), *own(entry, told)]
    reply.lines, cut = fit(reply.lines, _MAX_LENGTH, _MORE)
    reply.abridged |= cut
    return reply


def without_the_turn(entry: Entry, *, referee: bool = False) -> Entry:
    """Drop the event that says whose turn it is, as the panel shows that, unless nothing else can be the title."""
    rest = [event for event in entry.events if not event.is_a(shared_events.WhoseTurn)]
    leads = any(not phrase(told.kind).aside for told in _tell_all(rest, referee))
    return entry.model_copy(update={"events": rest}) if leads else entry


def in_full(entry: Entry, *, referee: bool) -> Reply:
    told = _tell_all(entry.events, referee)
    return _card(entry, told, told, referee)


def referee_note(entry: Entry) -> Reply | None:
    """Return a note for the referee who acted, with what the public reply had to leave out."""
    views = (
        (event, visible_event(event, referee=True), visible_event(event, referee=False))
        for event in entry.events
        if has_hidden_part(event)
    )
    left_out = {
        id(event): full
        for event, full, public in views
        if full and (public is None or _block(full, entry) != _block(public, entry))
    }
    # If the clock changed someone in secret, list all that it did to them, so the note ends on their true state.
    followed = {told.who for told in left_out.values() if told.at and (told.changes or told.gained or told.lost)}
    all_told = [
        full
        for event in entry.events
        if id(event) in left_out
        or (event.timed and event.who and event.who.id in followed and not event.is_a(shared_events.Stopped))
        if (full := left_out.get(id(event)) or visible_event(event, referee=True))
    ]
    if not all_told:
        return None
    shown = _summed_up(all_told)
    lines, cut = fit(_blocks(shown, entry), _MAX_LENGTH, _MORE)
    return Reply("For referees only", lines, audience=Audience.REFEREES, abridged=cut or shown is not all_told)


def title(entry: Entry, *, referee: bool) -> str:
    told = _tell_all(entry.events, referee)
    return _own_title(entry, told) or _title(told)[0]


def _own_title(entry: Entry, all_told: list[VisibleEvent]) -> str:
    return next((OWN_TITLES[told.kind](entry, all_told) for told in all_told if told.kind in OWN_TITLES), "")


def notes_of(entry: Entry, *, referee: bool) -> list[str]:
    """The notes that were typed with an entry's command or in its roll, as far as this reader may see them."""
    typed = entry.options.get("note") if referee or entry.secret or not entry.private else None
    carried = (event.read(shared_events.CarriesANote) for event in entry.events if referee or not event.traceless)
    return [note for note in dict.fromkeys((typed, *(event.note for event in carried if event))) if note]


def footer(entry: Entry) -> str:
    by = f"{entry.asker.name}, approved by {entry.member.name}" if entry.asker else entry.member.name
    return f"#{entry.number} · {short_stamp(entry.at)} · {by}" + (" · secret" if entry.secret else "")


def condition_words(conditions: tuple[str, ...] | list[str]) -> str:
    return ", ".join(escape(_CONDITION_WORDS.get(word, word)) for word in conditions)


def warnings(events: list[Event]) -> list[str]:
    """List for a referee who could die, of what, and how likely it is. Advice that they all share is given once."""
    blocks = [_warning(event) for event in events]
    if blocks[1:] and len({advice for *_, advice in blocks}) == 1:
        blocks = [*(block[:-1] for block in blocks), blocks[0][-1:]]
    return [line for block in blocks for line in (*block, "")]


def _warning(event: Event) -> list[str]:
    told = visible_event(event, referee=True)
    assert told
    return [bold(fill_first(("{who} (cause: {cause})", "{who}"), told.facts)), *_details(told)]


def in_lines(events: Iterable[Event]) -> list[str]:
    """A line for each of these events that players may know of."""
    return [in_a_line(told) for event in events if (told := visible_event(event, referee=False))]


def in_a_line(told: VisibleEvent) -> str:
    """Write an event and all its details as one line."""
    heading, details = fill_first(phrase(told.kind).say, told.facts), _details(told)
    joint = " " if heading.endswith((":", ".")) else ". " if ":" in heading else ": "
    return f"{heading}{joint}{'. '.join(detail.removesuffix('.') for detail in details)}" if details else heading


def _tell_all(events: list[Event], referee: bool) -> list[VisibleEvent]:
    # A referee is told whose turn it really is.
    shown = (event for event in events if not (referee and event.is_a(shared_events.ForPlayersOnly)))
    return _without_repeats([told for event in shown if (told := visible_event(event, referee=referee))])


def _without_repeats(all_told: list[VisibleEvent]) -> list[VisibleEvent]:
    """Merge the clock's repeated events on an NPC, which all read alike to players, into one with a count."""
    groups: dict[object, list[VisibleEvent]] = {}
    for told in all_told:
        groups.setdefault((told.who, told.repeats) if told.repeats else id(told), []).append(told)
    return [
        replace(
            _summary(group),
            kind=group[0].kind,
            condition=group[0].condition,
            facts=group[0].facts | {"tally": f"{len(group):,} times"},
        )
        if group[1:]
        else group[0]
        for group in groups.values()
    ]


def _card(entry: Entry, all_told: list[VisibleEvent], shown: list[VisibleEvent], referee: bool) -> Reply:
    heading, headline = _title(all_told)
    lines = _result_then_working(headline) if headline else []
    lines += _typed_options(entry, all_told, referee)
    lines += _blocks([told for told in shown if told is not headline], entry)
    if own := _own_title(entry, all_told):
        heading, lines = own, [heading, *lines]
    return Reply(heading, lines, footer(entry), _tone(all_told), abridged=shown is not all_told)


def _title(all_told: list[VisibleEvent]) -> tuple[str, VisibleEvent | None]:
    """Return the title and, if it describes a single event, that event."""
    leading = [told for told in all_told if not phrase(told.kind).aside] or all_told[-1:]
    if not leading:
        return "Nothing that players can see", None
    stop = next((told for told in leading if told.is_a(shared_events.Stopped)), None)
    headline = stop or leading[0]
    words = phrase(headline.kind)
    state, fallen = _worst_off(leading)
    subjects = {told.who for told in leading if told.at is None and told.who}
    if headline.who and not stop and len(subjects) > 1 and not words.leads:
        several = words.several or "{count} characters are affected"
        amounts = (told.facts.get("amount") for told in leading if told.kind == headline.kind)
        in_all = sum(amount for amount in amounts if isinstance(amount, int))
        text = fill_first((several,), headline.facts | {"count": len(subjects), "in_all": in_all})
        return f"{text}: {_bad_news(state, fallen)}" if fallen else text, None
    text = fill_first(words.say, headline.facts)
    # What an attack did to its target is told by the events after it.
    gained = [
        word for told in (all_told if words.leads else [headline]) if told.who == headline.who for word in told.gained
    ]
    worst = next((word for word in _WORST_FIRST if word in gained), None)
    told_already = worst == state and fallen.keys() == {headline.who}
    named = (words.leads or stop) and not worst and any(escape(name) in text for name in fallen.values())
    if state in _GRAVE and not (told_already or named):
        return _bad_news(state, fallen), None
    return f"{text}: {condition_words([worst])}" if worst else text, headline


def _worst_off(all_told: list[VisibleEvent]) -> tuple[str, dict[int, str]]:
    """Return the worst state that these events leave anyone in, and the names of those in it by their ids."""
    in_state: dict[str, dict[int, str]] = {state: {} for state in _WORST_FIRST}
    for told in all_told:
        for state in in_state.keys() & told.lost:
            in_state[state].pop(told.who or 0, None)
        for state in in_state.keys() & told.gained:
            in_state[state][told.who or 0] = str(told.facts.get("who"))
    return next(((state, names) for state, names in in_state.items() if names), ("", {}))


def _bad_news(state: str, fallen: dict[int, str]) -> str:
    one, several = ("has died", "have died") if state == "dead" else ("is {state}", "are {state}")
    facts = {"names": list(fallen.values()), "state": _CONDITION_WORDS.get(state, state)}
    return fill_first(("{names:names} " + (several if len(fallen) > 1 else one),), facts)


def _tone(all_told: list[VisibleEvent]) -> Tone:
    if any(word in told.gained for told in all_told for word in _GRAVE):
        return "grave"
    tones = {phrase(told.kind).tone for told in all_told}
    tones |= {
        "good" if told.facts["verdict"] == "success" else "bad" for told in all_told[:1] if "verdict" in told.facts
    }
    order: tuple[Tone, ...] = ("grave", "bad", "good")
    return next((tone for tone in order if tone in tones), "plain")


def _blocks(all_told: list[VisibleEvent], entry: Entry) -> list[str]:
    """Write events with a gap between them. Brief ones stay together, or under an event about the same character."""
    lines: list[str] = []
    last = None
    for _, alike in groupby(all_told, key=_shared_wording):
        told, *others = group = list(alike)
        joins = phrase(told.kind).brief and (last is None or phrase(last.kind).brief or last.who == told.who)
        block = _block(told, entry)
        if others:
            names = [one.facts["who"] for one in group]
            block[0] = bold(fill_first((phrase(told.kind).together,), told.facts | {"names": names}))
        lines += block if joins else ["", *block]
        last = group[-1]
    return lines


def _shared_wording(told: VisibleEvent) -> object:
    """A key that is equal for events that can be told together, under one heading."""
    together = phrase(told.kind).together
    if not together or told.at is not None:
        return id(told)
    return fill(together, told.facts | {"names": "them"}), _details(told)


def _block(told: VisibleEvent, entry: Entry) -> list[str]:
    heading = fill_first(phrase(told.kind).say, told.facts)
    if phrase(told.kind).brief:
        return [" ".join([heading, *_details(told)])]
    heading = bold(heading)
    if told.at is not None and told.at != entry.at:
        clock = time_of_day(told.at).removesuffix(":00")
        heading += f" ({clock if date(told.at) == date(entry.at) else short_stamp(told.at)})"
    return [heading, *_result_then_working(told)]


def _details(told: VisibleEvent) -> list[str]:
    """All that an event says under its heading, in the order that it happened and in one size."""
    more = filter(None, (fill(template, told.facts) for template in phrase(told.kind).more))
    return [*told.rolls, *(line.removeprefix(SMALL) for line in more), *_counts(told), *_what_changed(told)]


def _result_then_working(told: VisibleEvent) -> list[str]:
    """What changed and what follows from it, then the sums in small text."""
    remarks, working = [], list(told.rolls)
    for template in phrase(told.kind).more:
        if line := fill(template, told.facts):
            # With no number to explain, the steps are themselves the news.
            explains = "working" in fields(template) and (told.rolls or told.changes)
            if explains or line.startswith(SMALL):
                working.append(line.removeprefix(SMALL))
            else:
                remarks.append(line)
    return [*_what_changed(told), *remarks, *map(small, [*working, *_counts(told)])]


def _counts(told: VisibleEvent) -> list[str]:
    texts = (_tally_text(_tally(told)) if told.tally else "", told.facts.get("tally"))
    return [escape(text) for text in texts if text]


def _what_changed(told: VisibleEvent) -> list[str]:
    lines = []
    if told.changes:
        moves = (f"{escape(name)} {number(old)} → {bold(number(new))}" for name, (old, new) in told.changes.items())
        lines.append(" · ".join(move.replace(" ", "\xa0") for move in moves))
    if gained := [word for word in told.gained if word != told.condition]:
        lines.append(f"Now{_colon(gained)} {bold(condition_words(gained))}")
    if lost := told.ended:
        ended = condition_words(lost)
        lines.append(f"Ended: {ended}" if _colon(lost) else f"No longer {' or '.join(ended.rsplit(', ', 1))}")
    return lines


def _colon(conditions: list[str]) -> str:
    """Return a colon if any condition is a noun, such as cover or vacuum, which can't follow "now" directly."""
    return "" if all(map(is_adjective, conditions)) else ":"


def _typed_options(entry: Entry, all_told: list[VisibleEvent], referee: bool) -> list[str]:
    """List the kit, dm and note that were typed, so that they are on record even if no roll shows them."""
    if entry.private and not entry.secret and not referee:
        return []
    options = entry.options
    typed = [f"kit {escape(options['kit'])}"] if "kit" in options else []
    in_the_words = any(told.is_a(shared_events.NamesACondition) and "dm" in told.facts for told in all_told)
    if options.get("dm") and not in_the_words and not any(" dm" in text for told in all_told for text in told.rolls):
        typed.append(f"dm {escape(options['dm'])}")
    lines = [small(f"With {' and '.join(typed)}")] if typed else []
    unsaid = "note" in options and not any(told.facts.get("note") == options["note"] for told in all_told)
    return [*lines, f"Note: {escape(options['note'])}"] if unsaid else lines


def _overview(all_told: list[VisibleEvent]) -> list[VisibleEvent]:
    """If the entry has an overview, return it with the other events that players must not miss."""
    if not any(told.is_a(shared_events.Overview) for told in all_told):
        return []
    return [told for told in all_told if any(map(told.is_a, _IN_AN_OVERVIEW))]


def _summed_up(all_told: list[VisibleEvent]) -> list[VisibleEvent]:
    """Merge each patient's timed events into one summary. If there are few, return the same list."""
    timed = [told for told in all_told if told.at is not None and told.who and not told.is_a(shared_events.Stopped)]
    if len(timed) <= _MOST_TIMED:
        return all_told
    # Players see the points that a secret cost, but no time for them. Those are counted in too, so the totals add up.
    patients, dated = {told.who for told in timed}, {id(told) for told in timed}
    timed = [
        told for told in all_told if id(told) in dated or (told.is_a(shared_events.Changed) and told.who in patients)
    ]
    by_patient: dict[int | None, list[VisibleEvent]] = {}
    for told in timed:
        by_patient.setdefault(told.who, []).append(told)
    merged = {id(told) for told in timed}
    rest = [told for told in all_told if id(told) not in merged]
    closing = [told for told in rest if told.is_a(shared_events.ClosingRemark)]
    return [*(told for told in rest if told not in closing), *map(_summary, by_patient.values()), *closing]


def _summary(history: list[VisibleEvent]) -> VisibleEvent:
    changes: dict[str, tuple[int, int]] = {}
    conditions: Counter[str] = Counter()
    tally: Counter[str] = Counter()
    for told in history:
        changes |= {name: (changes.get(name, move)[0], move[1]) for name, move in told.changes.items()}
        conditions.update(told.gained)
        conditions.subtract(told.lost)
        tally += _tally(told)
    return replace(
        history[0],
        kind=shared_events.Changed.kind,
        at=None,
        rolls=[],
        facts={"who": history[0].facts["who"], "tally": _tally_text(tally)},
        tally={},
        condition=None,
        changes={name: move for name, move in changes.items() if move[0] != move[1]},
        gained=tuple(word for word, net in conditions.items() if net > 0),
        lost=tuple(word for word, net in conditions.items() if net < 0),
    )


def _tally(told: VisibleEvent) -> Counter[str]:
    """Return the phrases under which a summary counts this event, each with its count."""
    counts: Counter[str] = Counter()
    for kind, times in (told.tally if told.is_a(shared_events.Summary) else {told.kind: 1}).items():
        words = phrase(kind)
        # The summary's heading has the patient's name already.
        headline = plain(fill_first(words.say, told.facts)).removeprefix(str(told.facts.get("who")))
        counts[plain(fill(words.tally, told.facts) or "") or headline.removeprefix("'s").lstrip(": ")] += times
    return counts


def _tally_text(tally: Counter[str]) -> str:
    """Write the counts as a sentence: "Fails to wake 6 times, wakes twice and gets worse"."""
    clauses = [
        what.removesuffix(".") + {1: "", 2: " twice"}.get(times, f" {times:,} times")
        for what, times in tally.items()
        if what
    ]
    sentence = f"{listing(clauses, 'and')}." if clauses else ""
    return sentence[:1].upper() + sentence[1:]
