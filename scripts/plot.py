#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["matplotlib>=3.10", "numpy>=1.26", "pandas>=2.2"]
# ///
"""Draws the plots of a results folder: `uv run scripts/plot.py DIR`. See docs/plotting.md."""

import sys
from pathlib import Path

# The plots are pure Python, so the checkout's package serves without being built.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "crates" / "python"))

from archipel.plotting.command import main

if __name__ == "__main__":
    sys.exit(main())
