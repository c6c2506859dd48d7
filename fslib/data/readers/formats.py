"""Choosing a file's reader, and refusing what is no table."""

import re
from pathlib import Path

from fslib._base.errors import InputError
from fslib.data import limits
from fslib.data.readers.registry import FORMATS, possible_formats, uncompressed
from fslib.data.spec import Reading
from fslib.data.table import Contents

_FROM_CEL = "holds raw arrays. Make a matrix first with RMA (R's oligo or affy), or take GEO's series matrix"
_FROM_READS = "holds raw reads. Make a count matrix first, with Salmon, or STAR and featureCounts"
_REFUSED = {
    "cel": _FROM_CEL,
    **dict.fromkeys(["fastq", "fq", "bam", "sam", "sra"], _FROM_READS),
    **dict.fromkeys(["zip", "tar", "tgz"], "is an archive. Unpack it, and give the table inside"),
}


def suffix(name: str) -> str:
    return uncompressed(name).rpartition(".")[2]


def read_file(path: Path, source: str, options: Reading) -> Contents:
    """Read the file at `path`, which the user knows as `source`."""
    if path.is_dir():
        raw = [
            _REFUSED[kind] for file in path.iterdir() if (kind := suffix(file.name)) in ("cel", "fastq", "fq")
        ]
        raise InputError(
            f"{source}: {raw[0] if raw else 'is a folder. Give one file that holds the matrix'}."
        )
    if suffix(source) in _REFUSED and not options.format:
        raise InputError(f"{source}: {_REFUSED[suffix(source)]}.")
    content = limits.read_bytes(path, source)
    if limits.is_web_page(content):
        raise InputError(
            f"{source}: is a web page, not data. Download it again, by the link to the raw file."
        )
    if content.startswith(b"version https://git-lfs"):
        raise InputError(f"{source}: is a Git LFS pointer, not data. Run `git lfs pull`.")
    if content.startswith(b"[CEL]") or re.match(rb"@.*\n[ACGTN]+\r?\n\+", content[:10_000]):
        raise InputError(f"{source}: {_FROM_READS if content.startswith(b'@') else _FROM_CEL}.")
    *others, last = possible_formats(source, options.format)
    kind = next((kind for kind in others if re.search(FORMATS[kind].start, content[:2000])), last)
    try:
        return FORMATS.load(kind)(content, source, options)
    except InputError, MemoryError:
        raise
    except Exception as error:  # each format's library has errors of its own for a damaged file
        raise InputError(
            f"{source}: cannot be read in the format {kind!r} ({type(error).__name__}: {error}). Copy or "
            "export it again, or give its `format`."
        ) from error
