"""Shipped, read-only files: rule tables, help pages and sample parties."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def read(path: str) -> str:
    return files(__name__).joinpath(path).read_text(encoding="utf-8")


@cache
def tables(path: str) -> dict[str, Any]:
    """A TOML file's contents. They are read once and shared, so they must not be changed."""
    return tomllib.loads(read(path))
