"""The forecast as a picture, sized for a phone: a panel a patient, a line a route."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from bot.engine.calendar import DAY, HOUR, MINUTE, WEEK
from bot.engine.forecast import Prognosis, Route
from bot.engine.text import shorten

_WIDTH, _PANEL, _LEGEND = 720, 330, 56
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 36, 56, 84
_SAMPLES = 150
_PAPER, _INK, _GRID = "#2b2d31", "#f2f3f5", "#4e5058"
# Told apart by thickness as well as by hues that the colour-blind can separate.
_ROUTES = {
    "rest": ("Rest alone", "#e69f00", 10),
    "medic": ("Party medic", "#56b4e9", 6),
    "hospital": ("Hospital", "#f2f3f5", 3),
}


def recovery(prognoses: list[Prognosis], scores: str) -> bytes:
    image = Image.new("RGB", (_WIDTH, _LEGEND + _PANEL * len(prognoses)), _PAPER)
    draw = ImageDraw.Draw(image, "RGBA")
    draw.font = ImageFont.load_default(24)
    kinds = {route.kind for prognosis in prognoses for route in prognosis.routes}
    for position, (label, colour, thickness) in enumerate(style for kind, style in _ROUTES.items() if kind in kinds):
        x = 24 + position * 230
        draw.line((x, 30, x + 40, 30), colour, thickness)
        draw.text((x + 50, 30), label, _INK, anchor="lm")
    for position, prognosis in enumerate(prognoses):
        top = _LEGEND + position * _PANEL
        # The built-in font has only Latin letters. The reply lists the patients in the same order.
        name = shorten(prognosis.name, 24) if prognosis.name.isascii() else f"Patient {position + 1}"
        draw.text((24, top + 22), f"{name}: {scores}", _INK, anchor="lm")
        _panel(draw, prognosis, top + _TOP, top + _PANEL - _BOTTOM)
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _panel(draw: ImageDraw.ImageDraw, prognosis: Prognosis, top: int, bottom: int) -> None:
    ends = [route.fit_by(0.9) or max(trial.last_change for trial in route.trials) for route in prognosis.routes]
    length = max(*ends, MINUTE) * 1.1
    units = (("weeks", WEEK, 6 * WEEK), ("days", DAY, 2 * DAY), ("hours", HOUR, 2 * HOUR), ("minutes", MINUTE, 0))
    label, unit = next((label, unit) for label, unit, least in units if length >= least)

    def point(elapsed: float, points: int) -> tuple[float, float]:
        return _LEFT + (_WIDTH - _LEFT - _RIGHT) * elapsed / length, bottom - (bottom - top) * points / prognosis.full

    for points in {0, prognosis.full // 2, prognosis.full}:
        draw.line((point(0, points), point(length, points)), _GRID, 2)
        draw.text((_LEFT - 12, point(0, points)[1]), str(points), _INK, anchor="rm")
    stride = next(stride for stride in (1, 2, 5, 10, 20, 50) if length / unit / stride <= 7)
    for tick in range(0, int(length / unit) + 1, stride):
        draw.text((point(tick * unit, 0)[0], bottom + 22), str(tick), _INK, anchor="mm")
    draw.text((_WIDTH // 2, bottom + 54), f"{label} from now", _INK, anchor="mm")
    times = [length * sample / _SAMPLES for sample in range(_SAMPLES + 1)]
    for route in prognosis.routes:
        _, colour, thickness = _ROUTES[route.kind]
        low, middle, high = ([point(*pair) for pair in zip(times, edge, strict=True)] for edge in _spread(route, times))
        draw.polygon([*low, *reversed(high)], f"{colour}38")
        draw.line(middle, colour, thickness, joint="curve")


def _spread(route: Route, times: list[float]) -> list[list[int]]:
    """The tenth, middle and ninetieth percentile of the trials at each time."""
    ranked = [sorted(trial.points_at(int(time)) for trial in route.trials) for time in times]
    return [[values[round(share * (len(values) - 1))] for values in ranked] for share in (0.1, 0.5, 0.9)]
