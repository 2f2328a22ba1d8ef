"""/odds and /forecast in words."""

from fractions import Fraction

from bot.engine.calendar import short_stamp, span
from bot.engine.dice import Modifier, nonzero
from bot.engine.events import Step
from bot.engine.forecast import HORIZON, Prognosis, Route
from bot.engine.odds import Odds
from bot.engine.state import Character
from bot.engine.text import counted
from bot.present import rolls
from bot.present.markup import bold, escape
from bot.present.phrases import explanation
from bot.present.reply import Reply

_MOST_STEPS = 8


def odds_card(subject: str, odds: Odds) -> Reply:
    check = odds.check
    assert check.target
    terms = [(term.sign, term.label + (f" × {term.times}" if term.times != 1 else "")) for term in check.pool.terms]
    thrown = f"{check.take} taken" if check.take else rolls.summed(terms)
    working = rolls.modified(thrown, (*nonzero(Modifier(check.pool.flat)), *check.modifiers))
    lines = [
        f"{working} against {rolls.aim(check.target.number, check.target.under, check.difficulty)}",
        "",
        f"Success: {_chance(odds.success)}",
    ]
    unit = odds.grading.unit if odds.grading else ""
    for steps, chance in enumerate(odds.steps[:_MOST_STEPS], start=1):
        lines.append(f"{counted(steps, unit) if unit.islower() else f'{unit} {steps}'} or more: {_chance(chance)}")
    if odds.botch is not None:
        lines.append(f"Botch: {_chance(odds.botch)}")
    if odds.taken is not None:
        enough = "enough" if odds.taken >= check.target.number else "not enough"
        lines.append(f"Taking 10 makes {odds.taken}: {bold(enough)}")
    elif odds.grading and odds.grading.takes_barred:
        lines.append("Nobody can take 10 under pressure.")
    if odds.grading and odds.grading.stakes:
        lines.append(odds.grading.stakes)
    if odds.grading and odds.grading.outcomes:
        lines.append(escape(explanation(map(Step.of, odds.grading.outcomes))) + ".")
    return Reply(f"{percent(odds.success)} {escape(subject)}", lines)


def no_check_card(subject: str, risky: bool) -> Reply:
    line = "It rolls no check because it can't help, and it can do harm." if risky else "There is no check to fail."
    return Reply(f"No check {escape(subject)}", [line])


def percent(chance: Fraction) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    if 0 < chance < Fraction(1, 1000):
        return "Under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "Over 99.9%"
    return f"{float(chance):.1%}".replace(".0%", "%")


def route_name(route: Route) -> str:
    return {"rest": "Rest alone", "hospital": "Hospital"}.get(route.kind, f"Care by {route.medic}")


def forecast_card(now: int, prognoses: list[Prognosis], left_out: int, doctor: str) -> Reply:
    lines = []
    for prognosis in prognoses:
        lines += ["", bold(escape(prognosis.name))]
        lines += [f"{escape(route_name(route))}: {_outlook(now, route)}" for route in prognosis.routes]
    if left_out:
        lines += ["", f"{left_out} more are hurt. Give who to see one of them."]
    footer = f"The hospital has a doctor with {doctor}."
    if trials := [len(route.trials) for each in prognoses for route in each.routes if len(route.trials) > 1]:
        footer += f" A range holds 8 in 10 of at least {min(trials)} trials."
    return Reply("When they will be fit again", lines, footer)


def nothing_to_forecast(asked: list[Character]) -> Reply:
    lines = []
    for character in asked:
        if character.dead:
            lines.append(f"{escape(character.name)} is dead. /help topic:death says what can still be done.")
        elif character.frozen is not None:
            lines.append(f"{escape(character.name)} is frozen, and won't change until /berth wake.")
    return Reply("There is no healing to forecast", lines or ["Nobody you asked about is hurt."])


def _chance(chance: Fraction) -> str:
    exact = f" ({chance.numerator} in {chance.denominator:,})" if 1 < chance.denominator < 10**7 else ""
    return bold(percent(chance)) + exact


def _outlook(now: int, route: Route) -> str:
    trials = route.trials
    if any(trial.abandoned for trial in trials):
        return bold("too much would happen to forecast")
    soon, usual, late = (route.fit_by(share) for share in (0.1, 0.5, 0.9))
    if soon is None or usual is None or late is None:
        text = bold("never fit" if all(trial.stalled or trial.died for trial in trials) else f"over {span(HORIZON)}")
    elif soon == late:
        text = f"{bold(span(usual, 2) if usual else 'at once')} ({short_stamp(now + usual)})"
    else:
        spread = f"{span(soon, 2)} to {span(late, 2)}" if soon else f"within {span(late, 2)}"
        text = f"{bold(spread)}, usually {span(usual, 2) if usual else 'at once'}"
    deaths = sorted(trial.last_change for trial in trials if trial.died) or [0]
    shares = {
        f"dies after about {span(deaths[len(deaths) // 2], 1)}": sum(trial.died for trial in trials),
        "gets worse": sum(trial.worsened and not trial.died for trial in trials),
        "is never fit": sum(trial.fit is None and not trial.died for trial in trials) if usual is not None else 0,
    }
    for what, times in shares.items():
        if times:
            text += f"; ⚠️ {what}" + (
                "" if times == len(trials) else f" in {max(1, 100 * times // len(trials))}% of trials"
            )
    return text
