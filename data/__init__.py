"""Shipped, read-only files: rule tables, help pages and sample parties."""

from importlib.resources import files


def read(path: str) -> str:
    return files(__name__).joinpath(path).read_text(encoding="utf-8")
