"""Released names that have moved. Nothing in Sickbay imports them from here."""

import asyncio

from cogs.jobs import Jobs, log

__all__ = ["Errands", "log"]


class Errands(Jobs[str]):
    """Jobs by server."""

    def ask(self, server: str, *, hurry: bool = False) -> None:
        super().ask(server, hurry=hurry)

    def catch_up(self, server: str) -> asyncio.Future[None] | None:
        return super().catch_up(server)

    def progressed(self, server: str) -> None:
        super().progressed(server)
