"""The real service and SQLite behind the local table, for tests that need no Discord."""

from random import Random

import data
from bot.engine.dice import Dice
from bot.service import Service
from bot.store.store import Store
from bot.table.table import Table


class Local:
    @classmethod
    async def open(cls, path, seed=1):
        self = cls()
        self.path = path
        self.store = await Store.open(path, remember=True)
        self.dice = Dice(Random(seed))
        self.table = Table(Service(self.store, self.dice, logged=False), self.dice)
        return self

    async def say(self, line):
        return await self.table.say(line)

    async def play(self, script):
        """Every line must be accepted. Returns the last answer."""
        answer = None
        for line in script.strip().split("\n"):
            answer = await self.say(line) or answer
            assert answer is None or answer.ok, f"{line}\n{answer.reply.text}"
        return answer

    async def sample(self, rules):
        await self.play(data.read(f"samples/{rules}.play"))

    async def text(self, script):
        return (await self.play(script)).reply.text.replace("\xa0", " ")

    async def refusal(self, line):
        """The line must be refused, and change nothing."""
        before = await self.stored()
        answer = await self.say(line)
        assert not answer.ok, f"{line}\n{answer.reply.text}"
        assert await self.stored() == before
        return answer.reply.text

    async def snapshot(self):
        return await self.table.service.snapshot(self.table.caller())

    async def character(self, name):
        return (await self.snapshot())["party"][name]

    async def stored(self):
        record = await self.store.load("table")
        if record is None:
            return None
        return record.campaign.scene.stored(), [one.stored() for one in record.campaign.characters.values()]

    @property
    def labels(self):
        return [button.label for button in self.table.buttons]
