"""Writing the signatures' records out as the files that users read."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from fslib.atomic import write_text
from fslib.signature.model import Model
from fslib.study import signature_files as files
from fslib.study.records import read_json, write_json, write_table


def publish_signatures(records: dict[str, list[str]], summary_path: str) -> None:
    """`records` lists each data set's own record, then that of any validation."""
    # Only folders that a run has made are cleared, so a copy kept under another name is safe.
    earlier = read_json(files.PUBLISHED) if Path(files.PUBLISHED).exists() else []
    for name in {*earlier, *records}:
        _remove_files(Path(files.FOLDER, name))
    write_json(files.PUBLISHED, list(records))
    rows = [{"dataset": name} | _publish(Path(files.FOLDER, name), paths) for name, paths in records.items()]
    write_table(summary_path, files.SUMMARY, rows)


def _publish(folder: Path, paths: list[str]) -> dict[str, Any]:
    records = [read_json(path) for path in paths]
    for record in records:
        for name, rows in record["tables"].items():
            write_table(folder / f"{name}.tsv", files.TABLES[name] or list(rows[0]), rows)
    if stored := records[0]["model"]:
        Model.model_validate(stored).save(folder / files.MODEL)
    lines = [records[0]["verdict"], *(line for record in records for line in record["warnings"])]
    write_text(folder / files.VERDICT, "".join(f"{line}\n" for line in lines))
    return {key: value for record in records for key, value in record["summary"].items()}


def _remove_files(folder: Path) -> None:
    """Remove what an earlier run wrote here. Whatever else is in the folder stays."""
    for name in (files.VERDICT, files.MODEL, *(f"{table}.tsv" for table in files.TABLES)):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
