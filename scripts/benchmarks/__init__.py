"""The measurements behind docs/performance.md and docs/solving.md."""
