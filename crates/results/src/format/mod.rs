//! What is on the disk, as types of their own, so that the engine's types are free to change.
//!
//! They are written in postcard's encoding, which names nothing: a changed field or a changed order
//! of fields makes every stored folder unreadable. New data goes into a new variant of
//! [`journal::Entry`], after the existing ones. Only [`convert`] knows both sides.

pub mod checkpoint;
pub mod convert;
pub mod hashes;
pub mod journal;

/// The layout of a results folder. A release that changes it must migrate the earlier ones.
pub const FORMAT: u32 = 1;

/// Seeded results repeat within one engine version. It goes up in a release that changes them.
pub const ENGINE: u32 = 1;
