"""The database as a file: creating, migrating, claiming, copying and vacuuming it."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from bot.core.refusal import Refusal
from bot.store import searching

log = logging.getLogger(__name__)

_APPLICATION = int.from_bytes(b"SICK")
# On macOS an ordinary sync leaves the data in the drive's cache. Elsewhere fullfsync does nothing.
DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
# SQLite's own check does not look inside a long value.
_DOCUMENTS = {"campaigns": ("seat", "scene"), "characters": ("body",), "journal": ("entry",), "offers": ("body",)}
_BY_SERVER = {"campaigns", "departures", "deletions", "server_uploads"}


def migrations() -> list[str]:
    scripts = sorted(files("bot.store").joinpath("migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql")]


def migrate(path: Path, scripts: list[str]) -> None:
    """Create the database or bring it up to date. One that holds anything is copied first."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        _create_for_owner(path)
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            version = _version(connection, path)
            if version > len(scripts):
                raise Refusal(
                    f"{path} is in format {version}, from a newer Sickbay. This one reads up to format "
                    f"{len(scripts)}: upgrade it."
                )
            if 0 < version < len(scripts):
                backup(path, path.with_name(f"{path.name}.format-{version}"))
            connection.executescript(f"{DURABLE}; PRAGMA journal_mode = WAL")
            searching.add_functions(connection)
            for script in scripts[version:]:
                connection.executescript(script)


def backup(path: Path, copy: Path, keeping: Callable[[str], bool] | None = None) -> None:
    """Copy the database, even while it is in use. An earlier copy is replaced only once the new one is checked.

    With `keeping`, the copy holds only the servers for which that returns true.
    """
    if not path.is_file():
        raise Refusal(f"There is no database at {path}. Set SICKBAY_DB to the bot's.")
    if copy.resolve() in {path.resolve().with_name(path.resolve().name + end) for end in ("", "-wal", "-shm", ".lock")}:
        raise Refusal(f"{copy} belongs to the database itself. Name another file.")
    if copy.exists():
        with explained(copy), closing(sqlite3.connect(copy)) as earlier:
            _version(earlier, copy)
    partial = copy.with_name(f"{copy.name}.partial")
    with explained(copy), closing(sqlite3.connect(path)) as connection:
        try:
            partial.unlink(missing_ok=True)
            _create_for_owner(partial)
            with closing(sqlite3.connect(partial)) as target:
                if not _copy_and_check(connection, target):
                    kept = f"{copy} is kept as it was" if copy.exists() else "no copy was made"
                    raise Refusal(f"{path} is damaged, so {kept}. Stop the bot, and restore your last good backup.")
                if keeping:
                    _keep_only(target, keeping)
                # The pages were copied whole, with any scraps of erased rows.
                target.execute("VACUUM")
            partial.replace(copy)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Stop any other `serve` or `play` from using a database.

    The lock is SQLite's own, on a file beside the database, so it is released even if the process is killed.
    """
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        beside = Path(f"{path.resolve()}.lock")
        _create_for_owner(beside)
        lock = sqlite3.connect(beside, timeout=0, isolation_level=None)
    with closing(lock):
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise Refusal(f"Another sickbay serve is using {path}, or a sickbay play is. Stop it first.") from None
        yield


def vacuum_if_due(connection: sqlite3.Connection) -> None:
    """Write the file afresh if anything has been erased. No write can happen meanwhile, so play must not be going on.

    `secure_delete` zeroes a row only where it lies. When SQLite moves rows between pages, it leaves
    copies of them in the pages' unused space, and only a vacuum is sure to clear those.
    """
    try:
        if connection.execute("SELECT 1 FROM vacuum_due").fetchall():
            connection.executescript("VACUUM; DELETE FROM vacuum_due; PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.DatabaseError as error:
        log.warning("Scraps of erased data may stay in the database until the next stop or start: %s", error)


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _create_for_owner(path: Path) -> None:
    """Create a file that only its owner can read, unless it exists. SQLite gives -wal and -shm the same mode."""
    with suppress(FileExistsError):
        path.resolve().touch(0o600, exist_ok=False)


def _copy_and_check(source: sqlite3.Connection, target: sqlite3.Connection) -> bool:
    try:
        target.executescript(DURABLE)
        source.backup(target)
        target.execute("PRAGMA journal_mode = DELETE")
        if target.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            return False
        tables = {name for (name,) in target.execute("SELECT name FROM sqlite_master")}
        return not any(
            target.execute(f"SELECT 1 FROM {table} WHERE NOT json_valid({column})").fetchone()
            for table in tables & _DOCUMENTS.keys()
            for column in _DOCUMENTS[table]
        )
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def _keep_only(copy: sqlite3.Connection, keeping: Callable[[str], bool]) -> None:
    copy.create_function("kept", 1, keeping)
    tables = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")} & _BY_SERVER
    erasing = "".join(f"DELETE FROM {table} WHERE NOT kept(server);" for table in tables)
    copy.executescript(f"PRAGMA foreign_keys = ON; {erasing}")


def _version(connection: sqlite3.Connection, path: Path) -> int:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION:
        raise Refusal(f"{path} is some other program's database. Name another file.")
    return int(version)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn an error in using a file into a Refusal of one sentence."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if is_damage(error):
            raise Refusal(f"{path} is damaged, or is no database: restore a backup, or name another file.") from error
        raise Refusal(f"Can't use {path}: {getattr(error, 'strerror', None) or error}.") from error
