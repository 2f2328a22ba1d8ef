"""The one error that users see."""


class Refusal(Exception):
    """A command that will not be carried out. It changed nothing, and `text` says what to do instead.

    `figures` holds whatever comes from a sheet or a timer, so that it can be kept from players when it
    is an NPC's. `remedy` is a button's label and the options that would get past the refusal.
    """

    def __init__(self, text: str, *, figures: str = "", remedy: tuple[str, dict[str, object]] | None = None) -> None:
        super().__init__(text)
        self.text = text
        self.figures = figures
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.text} {self.figures}".strip()


class NeedsReferee(Refusal):
    """A refusal that a referee's approval would lift."""


ANYWAY: tuple[str, dict[str, object]] = ("Do it anyway", {"force": True})
