#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["matplotlib>=3.10", "numpy>=1.26", "pandas>=2.2"]
# ///
"""Draws the plots of a results folder: `uv run scripts/plot.py DIR`. See docs/plotting.md."""

import sys

from plotting.command import main

if __name__ == "__main__":
    sys.exit(main())
