//! `verify` and `replay`, which work from a results folder alone.

mod archive;
mod files;
mod repeat;
mod replay;
mod rescore;
mod verify;

pub use verify::Verification;
