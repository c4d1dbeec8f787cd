"""Keeps the measured tables of a Markdown page up to date."""

import re
from collections.abc import Mapping
from pathlib import Path

MARKED_TABLE = re.compile(r"(<!-- table: (\w+) -->\n)((?:\|.*\n)*)")


def write_tables(page: Path, tables: Mapping[str, str]) -> None:
    """Replace each table that follows a comment with its name. Other tables stay as they are."""
    text = page.read_text(encoding="utf-8")
    text = MARKED_TABLE.sub(lambda found: found[1] + tables.get(found[2], found[3]), text)
    page.write_text(text, encoding="utf-8")
