//! Archipel's built-in problems and their file formats.
