"""Temporary results folders."""

import os
import shutil
import tempfile
from pathlib import Path


def folder_for(out: str | os.PathLike[str] | None) -> Path:
    """The user's folder, or else a new temporary one."""
    path = tempfile.mkdtemp(prefix="archipel-") if out is None else out
    return Path(path).expanduser().absolute()


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def has_work(folder: Path) -> bool:
    """Whether it holds a run, or a part of one."""
    stored = [path for path in folder.glob("store/*") if path.suffix not in (".program", ".json")]
    return any(path.stat().st_size for path in stored)


def pack(folder: Path) -> dict[str, bytes]:
    """Each of its files, by its path within it. The report is large, and can be made again."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "report.html"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpack(files: dict[str, bytes]) -> Path:
    folder = folder_for(None)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
