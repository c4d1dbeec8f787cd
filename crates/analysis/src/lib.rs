//! Archipel's statistics, on plain numbers.
