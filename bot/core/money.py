"""Amounts of money, as people type them and as they are shown."""

import re
from decimal import Decimal

from bot.core import limits
from bot.core.refusal import Refusal
from bot.core.text import fold, shorten

_AMOUNT = re.compile(
    r"(?P<sign>[+-]?)(?P<before>[km]?cr\.?)?(?P<later_sign>[+-]?)"
    r"(?P<whole>[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15})?(?:\.(?P<part>[0-9]{1,6}))?"
    r"(?P<after>[km])?(?:cr|credits?)?"
)
_TIMES = {"k": 1000, "m": 1_000_000}


def parse(typed: str, option: str) -> int:
    """Whole credits, which may be negative: `Cr2,500`, `2500`, `2.5k` or `MCr1`."""
    # A space between figures stands for a comma, so that `1 500` is read and `1 5` is not.
    match = _AMOUNT.fullmatch(re.sub(r"(?<=[0-9]) (?=[0-9])", ",", fold(typed)).replace(" ", ""))
    if not match or not (match["whole"] or match["part"]) or (match["sign"] and match["later_sign"]):
        raise Refusal(f"I can't read “{shorten(typed, 40)}” as credits. Give {option} such as 2500, Cr2,500 or 2.5k.")
    times = _TIMES.get((match["before"] or "c")[0], 1) * _TIMES.get(match["after"], 1)
    amount = Decimal(f"{(match['whole'] or '0').replace(',', '')}.{match['part'] or 0}") * times
    # 2.000 is two thousand in much of the world.
    if amount % 1 or (times == 1 and len(match["part"] or "") == 3):
        raise Refusal(f"{option} must be in whole credits, such as 2500, 2,500 or 2.5k.")
    if amount > limits.CREDITS:
        raise Refusal(f"{option} can be at most {written(limits.CREDITS)}.")
    return -int(amount) if "-" in (match["sign"], match["later_sign"]) else int(amount)


def written(amount: int) -> str:
    return f"−Cr{-amount:,}" if amount < 0 else f"Cr{amount:,}"
