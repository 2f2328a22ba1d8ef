"""A recovery's card: the worst news, a section for each patient, and the cost."""

from typing import NamedTuple

from bot.app.display import entries
from bot.app.display.markup import bold, escape, small
from bot.app.display.phrases import explanation, fill, fill_first, phrase
from bot.app.display.telling import VisibleEvent
from bot.core.events import Step
from bot.core.journal import Entry
from bot.core.kinds import Explanation
from bot.core.shared_events import KeptInAnOverview, Stopped
from bot.features.recovery import events
from bot.features.time import news
from bot.features.time.events import StoppedDied

_ASSUMED = "A sickbay is assumed for {assumed}. Set the real place with /facility."
_EXPOSED = "Nobody can become fit while exposed. End the hazard, then give /recover again."
_FIT = (events.Fit, events.FitAgain)
_UNFIT = (
    events.StillHurt,
    events.StillExposed,
    events.StillTreated,
    events.LastingDamage,
    events.WantsTheStaff,
    events.WantsAFacility,
    events.WantsABed,
    events.WantsAMedic,
)


class _Patient(NamedTuple):
    """`steps` are empty if the reader may not know how this patient did."""

    id: int | None
    name: str
    dead: bool
    steps: list[Step]

    def only(self, *kinds: type[Explanation]) -> list[Step]:
        return [step for step in self.steps if any(step.kind == kind.kind for kind in kinds)]

    def says(self, *kinds: type[Explanation]) -> str:
        return escape(explanation(self.only(*kinds)))


def title(entry: Entry, all_told: list[VisibleEvent]) -> str:
    """Who has died, or else who is not fit, or else who is. It is empty if the clock's stop is the worst news."""
    patients = _patients(entry, all_told)
    deaths = news.deaths(entry, all_told, tuple(patient.id for patient in patients))
    if deaths or any(told.is_a(Stopped) for told in all_told):
        return deaths
    unfit = [patient.name for patient in patients if patient.only(*_UNFIT)]
    names = unfit or [patient.name for patient in patients if patient.only(*_FIT)]
    if not names:
        return ""
    subject = f"{news.called(names, 'patients')} {'are' if names[1:] else 'is'}"
    outcomes = {patient.says(events.StillExposed) for patient in patients if patient.only(*_UNFIT)}
    if len(outcomes) == 1 and (exposed := outcomes.pop()):
        return f"{subject} {exposed[:1].lower()}{exposed[1:]}"
    # With a set length, they may have been fit long before its end.
    if "duration" in entry.options and not unfit and (later := fill("{length:about} later", _headline(all_told).facts)):
        return f"{later[0].upper()}{later[1:]}, {subject} fit"
    after = fill(" after {length:about}", _headline(all_told).facts) or ""
    return f"{subject} {'still not ' if unfit else ''}fit{after}"


def lines(entry: Entry, all_told: list[VisibleEvent]) -> list[str]:
    headline, patients = _headline(all_told), _patients(entry, all_told)
    stops = [told for told in all_told if told.is_a(Stopped)]
    has_own_title = bool(title(entry, all_told))
    card = []
    for stop in stops:
        if has_own_title or stop is not stops[0]:
            card += [_heading(stop)] if stop.is_a(StoppedDied) else ["", bold(_heading(stop))]
        card += filter(None, (fill(template, stop.facts) for template in phrase(stop.kind).more))
    if stops or any(patient.dead for patient in patients) or "length" not in headline.facts:
        card.append(fill_first(("The recovery ran for {length:about}.", "No time has passed."), headline.facts))
    if any(patient.only(events.StillExposed) for patient in patients):
        card.append(_EXPOSED)
    card += map(small, headline.rolls)
    card += [_heading(told) for told in all_told if told.is_a(KeptInAnOverview)]
    # The cost is above the patients, so that a long list never cuts it off.
    if cost := sum(int(str(step.facts["amount"])) for patient in patients for step in patient.only(events.Cost)):
        card.append(fill_first(("Cost: **{cost:credits}**",), {"cost": cost}))
    medics = {
        str(step.facts["medic"])
        for patient in patients
        for step in patient.only(events.Given)
        if step.facts["medic"] != patient.name
    }
    risks = {told.who: _heading(told) for told in all_told if told.is_a(events.NotRisked)}
    for patient in sorted(patients, key=lambda patient: (not patient.dead, not patient.only(*_UNFIT))):
        card += ["", *_section(patient, risks.get(patient.id, ""), is_a_medic=patient.name in medics)]
    if assumed := fill(_ASSUMED, headline.facts) if headline.facts.get("assumed") else None:
        card += ["", small(assumed)]
    return card


def _section(patient: _Patient, risk: str, *, is_a_medic: bool) -> list[str]:
    said = (patient.says(events.Died) or "Dead") if patient.dead else (patient.says(*_FIT, *_UNFIT) or "Looked after")
    outcome, _, reason = said.partition(": ")
    if patient.only(events.OnlyRest):
        given = "Could not rest while treating others" if is_a_medic and not patient.dead else "No treatment"
    else:
        given = patient.says(events.Given)
    cost = patient.says(events.Cost).removeprefix("Cost: ")
    working = " · ".join(filter(None, (given, patient.says(events.CareStopped), cost)))
    body = (reason and f"{reason[:1].upper()}{reason[1:]}.", risk, patient.says(events.Mended))
    heading = bold(f"{escape(patient.name)}: {outcome[:1].lower()}{outcome[1:]}")
    return [heading, *filter(None, body), *([small(working)] if working else [])]


def _patients(entry: Entry, all_told: list[VisibleEvent]) -> list[_Patient]:
    steps = {event.who.id: event.steps for event in entry.events if event.who and event.is_a(events.LookedAfter)}
    dead = news.the_dead(all_told)
    return [
        _Patient(
            told.who, str(told.facts["who"]), told.who in dead, list(steps[told.who]) if "working" in told.facts else []
        )
        for told in all_told
        if told.is_a(events.LookedAfter) and told.who is not None
    ]


def _headline(all_told: list[VisibleEvent]) -> VisibleEvent:
    return next(told for told in all_told if told.is_a(events.Recovery))


def _heading(told: VisibleEvent) -> str:
    return fill_first(phrase(told.kind).say, told.facts)


entries.OWN_TITLES[events.Recovery.kind] = title
entries.OWN_LINES[events.Recovery.kind] = lines
