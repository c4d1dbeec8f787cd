//! Archipel.
