"""The facility at hand, the bills, and the forecast in words."""

from statistics import mode

from bot.app.display.markup import bold, escape, section, small
from bot.app.display.phrases import explanation
from bot.app.display.reply import Reply
from bot.core import facilities, money
from bot.core.calendar import DAY, HOUR, MINUTE, short_stamp, span
from bot.core.events import Step
from bot.core.facility import Charge, Facility
from bot.core.game import Game
from bot.core.state import Character
from bot.core.text import counted, listing, shorten
from bot.features.medicine.rules import medics
from bot.features.recovery.rules import moving
from bot.features.recovery.rules.forecast import Plan, Prognosis, Route, tenths_in_range
from bot.features.recovery.rules.run import HORIZON
from bot.features.time.news import called

_MOST_WARNINGS = 3
_LABEL_LENGTH = 26
_BY_THE_AUTODOC = "Care by the autodoc"

_PLACES = {
    "unknown": "No facility is set",
    "field": "In the field",
    "sickbay": "In a sickbay",
    "hospital": "In hospital",
}


def place(facility: Facility) -> str:
    return f"At {escape(facility.name)} ({facility.kind})" if facility.name else _PLACES[facility.kind]


def on_the_board(game: Game) -> list[str]:
    facility, beds = game.scene.facility, facilities.here(game).beds
    if facility.kind == "unknown" and not facility.name:
        return []
    free = f" · {max(0, beds - len(facilities.in_beds(game)))} of {counted(beds, 'bed')} free" if beds else ""
    return [place(facility) + free]


def facility_card(game: Game) -> Reply:
    facility = game.scene.facility
    figures = (explanation([Step.of(detail)]) for detail in moving.facility_details(game, facility))
    lines = [escape(figure[:1].upper() + figure[1:]) for figure in figures]
    if facility.kind == "unknown":
        lines.append("Every treatment is allowed until the referee says where the party is.")
    if patients := [patient.name for patient in facilities.in_beds(game)]:
        lines += section("In the beds", [escape(listing(patients[:20], "and"))])
    return Reply(place(facility), lines, prompt="Move the party to…")


def bills_card(patients: list[Character]) -> Reply:
    debtors = [patient for patient in patients if patient.owed]
    lines = [line for patient in debtors for line in section(owing(patient), items(patient))]
    title = f"{money.written(sum(patient.owed for patient in debtors))} to pay" if debtors else "Nothing is owed"
    return Reply(title, lines).attach_overflow("bills.txt")


def owing(patient: Character) -> str:
    return f"{escape(patient.name)} owes {money.written(patient.owed)}"


def items(patient: Character) -> list[str]:
    return [f"{_charge_label(charge)}: {money.written(charge.amount)}" for charge in patient.bill]


def routes_card(prognoses: list[Prognosis], plans: list[Plan], hurt: int) -> Reply:
    """The choice of routes for all the patients together. `hurt` also counts those who were not forecast."""
    in_danger = [prognosis for prognosis in prognoses if prognosis.first_death is not None]
    lines = [
        f"{escape(prognosis.name)} {_verdict(prognosis).removeprefix('⚠️ ')}."
        for prognosis in in_danger[:_MOST_WARNINGS]
    ]
    if others := [prognosis.name for prognosis in in_danger[_MOST_WARNINGS:]]:
        lines.append(f"Also in danger: {called(others, 'more patients')}.")
    for plan in plans:
        lines += section(f"{escape(_route_name(plan))}: {_plan_time(plan)}", _plan_lines(plan))
        if _medic_loses_rest(plan, plans[0], prognoses):
            lines.append(f"Slower than rest: {escape(plan.medic)} is hurt, and can't rest while treating others")
    if hurt > len(prognoses):
        lines += ["", f"This counts only the {len(prognoses)} worst hurt. All {hurt} may take longer and cost more."]
    lines += ["", small("Each time is until the last patient is fit. Choosing a route moves the clock.")]
    if in_danger:
        names = called([prognosis.name for prognosis in in_danger], "patients")
        certain = all(trial.died for prognosis in in_danger for trial in prognosis.routes[0].trials)
        return Reply(f"{names} {'will die if nothing is done' if certain else 'could die'}", lines, tone="grave")
    names = f"{hurt} patients" if hurt > len(prognoses) else called([one.name for one in prognoses], "patients")
    return Reply(f"How should {names} recover?", lines)


def patients_card(
    now: int, prognoses: list[Prognosis], left_out: int, doctor: str, advised: str | None = None
) -> Reply:
    """Each patient's routes. `advised` is the kind of route on the main button, whose time heads each patient."""
    lines = []
    for prognosis in prognoses:
        lines += ["", bold(f"{escape(prognosis.name)}: {_verdict(prognosis, advised)}")]
        lines += [f"{escape(_route_name(route))}: {_outlook(now, route)}{_cost(route)}" for route in prognosis.routes]
    if left_out:
        lines += ["", f"{left_out} more {'is' if left_out == 1 else 'are'} hurt. Name one in /forecast to see theirs."]
    footer = f"A doctor with {doctor} staffs the hospital."
    if trials := [len(route.trials) for prognosis in prognoses for route in prognosis.routes if len(route.trials) > 1]:
        footer += f" Healing takes as long as shown about {tenths_in_range(min(trials))} times in 10."
    if any(_route_name(route) == _BY_THE_AUTODOC for prognosis in prognoses for route in prognosis.routes):
        footer += " The autodoc is a machine here that stands in for a medic."
    return Reply("When they will be fit again", lines, footer)


def plan_on_a_button(plan: Plan) -> str:
    """A plan's button label. Any warning comes first, since a phone cuts a long label short."""
    return ("⚠️ " if plan.risk else "") + shorten(_route_name(plan), _LABEL_LENGTH)


def nothing_to_forecast(asked: list[Character]) -> Reply:
    lines = []
    for character in asked:
        if character.dead:
            lines.append(f"{escape(character.name)} is dead. /help topic:death says what can still be done.")
        elif character.frozen is not None:
            lines.append(f"{escape(character.name)} is in suspension, and won't change until woken.")
    return Reply("There is no healing to forecast", lines or ["Nobody you asked about is hurt."])


def _charge_label(charge: Charge) -> str:
    note = escape(charge.note)
    if charge.kind in ("day", "operation"):
        return f"{counted(charge.count, charge.kind)} at {money.written(charge.price)}" + (f", {note}" if note else "")
    if charge.kind == "added":
        label = note or ("A charge" if charge.price > 0 else "A discount")
        return f"{label} × {charge.count}" if charge.count > 1 else label
    return "Paid" if charge.kind == "paid" else "Further charges"


def _route_name(route: Route | Plan) -> str:
    return {"rest": "Rest alone", "hospital": "Hospital"}.get(
        route.kind, f"Care by {medics.in_a_sentence(route.medic)}"
    )


def _medic_loses_rest(plan: Plan, rest: Plan, prognoses: list[Prognosis]) -> bool:
    """Whether this plan is slower than rest, and its medic is a patient who would be fit sooner by resting."""
    if plan.kind != "medic" or plan.length is None or rest.length is None or plan.length <= rest.length:
        return False
    own_routes = (route for prognosis in prognoses if prognosis.name == plan.medic for route in prognosis.routes)
    times = {route.kind: route.fit_by(0.5) or 0 for route in own_routes}
    return len(prognoses) > 1 and times.get("medic", 0) > times.get("rest", 0)


def _plan_time(plan: Plan) -> str:
    if plan.length is None:
        return "too much would happen to forecast" if plan.abandoned else "no full recovery"
    soon, late = map(_roughly, plan.span)
    if plan.length and soon != late and plan.span[1] < HORIZON:
        return f"{soon} to {late}" if plan.span[0] else f"within {late}"
    return ("" if plan.sure else "about ") + _roughly(plan.length) if plan.length else "at once"


def _plan_lines(plan: Plan) -> list[str]:
    cost = f"Costs {'' if plan.sure else 'about '}{money.written(plan.cost)}" if plan.cost else "Free"
    if plan.risk:
        who = called(plan.at_risk, "patients")
        odds = f"{min(9, max(1, round(10 * plan.risk)))} in 10" if plan.risk < 1 else "all but certain"
        # A route is not free merely because nobody lives to be billed.
        price = "" if plan.risk == 1 and not plan.cost else f"{cost} · "
        lines = [f"{price}⚠️ {who} at risk", f"Chance of a death: {odds}"]
    else:
        lines = [cost if plan.abandoned else f"{cost} · no deaths expected"]
    if plan.unfit and not plan.abandoned:
        lines.append(f"{called(plan.unfit, 'patients')} would stay hurt")
    return lines


def _cost(route: Route) -> str:
    about = "about " if len({trial.cost for trial in route.trials}) > 1 else ""
    return f"; {about}{money.written(route.cost)}" if route.cost else ""


def _verdict(prognosis: Prognosis, advised: str | None = None) -> str:
    """The answer: whether they will die if nothing is done, and otherwise the advised or quickest way to be fit."""
    alone = prognosis.routes[0]
    deaths = sorted(trial.length for trial in alone.trials if trial.died)
    if deaths:
        likelihood = (
            "will"
            if len(deaths) == len(alone.trials)
            else "will probably"
            if 2 * len(deaths) > len(alone.trials)
            else "may"
        )
        cause = mode(trial.cause for trial in alone.trials if trial.died)
        die = f"die of {escape(cause)}" if cause else "die"
        likely = deaths[len(deaths) // 2]
        first = likely if prognosis.first_death is None else prognosis.first_death
        if _within(first) == _within(likely):
            return f"⚠️ {likelihood} {die} {_within(likely)} if nothing is done"
        return f"⚠️ {likelihood} {die} in about {_roughly(likely)} if nothing is done, and {_within(first)} at worst"
    times = {_route_name(route): time for route in prognosis.routes if (time := route.fit_by(0.5)) is not None}
    if not times:
        return "no route makes them fit"
    # Someone whom the advised route does not involve only rests meanwhile.
    taken = _route_name(next((route for route in prognosis.routes if route.kind == advised), alone))
    follows_advice = advised is not None and taken in times
    best = taken if follows_advice else min(times, key=times.__getitem__)
    sure = all(route.fit_by(0.9) == times[best] for route in prognosis.routes if _route_name(route) == best)
    route = escape(best[:1].lower() + best[1:])
    return (
        f"{'fit' if sure else 'probably fit'} {_within(times[best])} ({'' if follows_advice else 'quickest: '}{route})"
    )


def _within(seconds: int) -> str:
    return f"in {_roughly(seconds)}" if seconds else "at once"


def _roughly(seconds: int) -> str:
    """Write a time in the largest unit that fits it twice or exactly, rounded to a whole number."""
    unit = next((unit for unit in (DAY, HOUR, MINUTE) if seconds >= 2 * unit or seconds % unit == 0), 1)
    return counted(round(seconds / DAY), "day") if unit == DAY and seconds else span(round(seconds / unit) * unit, 2)


def _outlook(now: int, route: Route) -> str:
    trials = route.trials
    if any(trial.abandoned for trial in trials):
        return "too much would happen to forecast"
    soon, usual, late = (route.fit_by(share) for share in (0.1, 0.5, 0.9))
    if all(trial.died for trial in trials):
        return "dies"
    if soon is None or usual is None or late is None:
        text = "never fit" if all(trial.stalled or trial.died for trial in trials) else f"over {span(HORIZON)}"
    elif len(trials) == 1:
        text = f"{_roughly(usual)} ({short_stamp(now + usual)})" if usual else "at once"
    elif _roughly(soon) == _roughly(late):
        text = _roughly(usual) if usual else "at once"
    else:
        text = f"{_roughly(soon)} to {_roughly(late)}" if soon else f"within {_roughly(late)}"
    shares = {
        "dies": sum(trial.died for trial in trials),
        "gets worse": sum(trial.worsened and not trial.died for trial in trials),
        "is never fit": sum(trial.fit is None and not trial.died for trial in trials) if usual is not None else 0,
    }
    what, times = next(((what, times) for what, times in shares.items() if times), ("", 0))
    tenths = min(9, max(1, round(10 * times / len(trials))))
    if what == "dies" and 2 * times > len(trials):
        return f"⚠️ dies {tenths} in 10 times"
    return text + (f"; ⚠️ {what}" + ("" if times == len(trials) else f" {tenths} in 10 times") if times else "")
