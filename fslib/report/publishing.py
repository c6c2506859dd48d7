"""Putting the figures where users look for them, in a folder that may also hold their own files."""

from contextlib import suppress
from pathlib import Path
from shutil import copyfile

from fslib.atomic import atomic_path
from fslib.study.records import read_json, write_json

_PUBLISHED = ".published.json"


def publish_figures(drawn: Path, folder: Path) -> None:
    """Copy the files of `drawn` into `folder`, and remove only those that the last report put there."""
    names = sorted(file.relative_to(drawn).as_posix() for file in drawn.rglob("*") if file.is_file())
    listing = folder / _PUBLISHED
    for stale in set(read_json(listing) if listing.exists() else ()).difference(names):
        (folder / stale).unlink(missing_ok=True)
        with suppress(OSError):  # a folder that still holds anything stays
            (folder / stale).parent.rmdir()
    write_json(listing, names)
    for name in names:
        with atomic_path(folder / name) as scratch:
            copyfile(drawn / name, scratch)
