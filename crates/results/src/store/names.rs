//! The names of the files in a folder's `store` directory.

use archipel_study::identity::RunId;

pub const LOCK: &str = "lock";
pub const JOURNAL: &str = ".journal";
pub const CHECKPOINT: &str = ".checkpoint";
pub const PROGRAM: &str = ".program";
pub const PARTIAL: &str = ".partial";

fn hash_of(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16)
}

/// The journal that a file of this name is.
pub fn journal_of(name: &str) -> Option<u64> {
    hash_of(name.strip_suffix(JOURNAL)?)
}

/// The run that a file of this name is the checkpoint of.
pub fn checkpoint_of(name: &str) -> Option<RunId> {
    name.strip_suffix(CHECKPOINT)?.parse().ok()
}

/// Whether a file of this name holds the digests of a fitness program.
pub fn is_program_record(name: &str) -> bool {
    name.strip_suffix(PROGRAM).and_then(hash_of).is_some()
}

/// The name that a file written aside will get, if this is such a file's.
pub fn final_name(name: &str) -> Option<&str> {
    let (name, writer) = name.strip_suffix(PARTIAL)?.rsplit_once('.')?;
    hash_of(writer).map(|_| name)
}
