//! Where things are in a results folder, whether it is ours, and how files are replaced.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use archipel_study::{Failure, identity};

use super::names::{LOCK, PARTIAL, checkpoint_of, final_name, is_program_record, journal_of};
use crate::format::FORMAT;

/// The directory of the copies of a study's files.
pub(super) const COPIES: &str = "instances";
const STORE: &str = "store";

/// Another machine's partial file is left alone until it is this old.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// A results folder, which need not exist yet.
#[derive(Debug, Clone)]
pub struct Folder {
    /// Where it is.
    pub path: PathBuf,
    /// Marks our partial files: a hash of the machine's name, then a random number.
    writer: String,
    /// Whether it will be thrown away, so that no write need wait for the disk.
    pub is_scratch: bool,
}

/// The names in a directory, which has none if it does not exist.
pub(super) fn names_in(directory: &Path) -> Result<Vec<String>, Failure> {
    let name =
        |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    match fs::read_dir(directory).and_then(|entries| entries.map(name).collect()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        names => names.map_err(Failure::file("read", directory)).map_err(Failure::before_work),
    }
}

pub(super) fn check_format(format: u32, file: &Path) -> Result<(), Failure> {
    if format <= FORMAT {
        return Ok(());
    }
    let file = file.display();
    Err(Failure::input(format!(
        "{file} has format version {format}, and this archipel reads up to {FORMAT}; update archipel"
    )))
}

impl Folder {
    /// The folder at a path.
    pub fn new(path: &Path) -> Self {
        let machine = identity::hash([gethostname::gethostname().to_string_lossy()]) as u32;
        let process = RandomState::new().hash_one(std::process::id()) as u32;
        Self {
            path: path.to_owned(),
            writer: format!("{machine:08x}{process:08x}"),
            is_scratch: false,
        }
    }

    /// The directory of the journals and checkpoints.
    pub fn store(&self) -> PathBuf {
        self.path.join(STORE)
    }

    /// What it holds, apart from what file systems and file managers leave everywhere.
    pub fn contents(&self) -> Result<Vec<String>, Failure> {
        let mut names = names_in(&self.path)?;
        names.retain(|name| !name.starts_with('.') && name != "lost+found");
        names.sort_unstable();
        Ok(names)
    }

    /// Refuses a folder without our manifest, unless it is empty or shards have begun on it.
    pub(super) fn expect_no_stranger(&self) -> Result<(), Failure> {
        // In this order, as a shard may be creating the store right now.
        let contents = self.contents()?;
        let stored = if self.store().is_dir() { names_in(&self.store())? } else { Vec::new() };
        // An empty store or a lock proves nothing, so then there must be nothing to lose.
        let is_new = contents.iter().all(|name| [STORE, COPIES].contains(&name.as_str()))
            && (contents.is_empty() || self.store().is_dir())
            && stored.iter().all(|name| name == LOCK || is_program_record(name));
        let is_ours = |name: &String| {
            journal_of(name).is_some()
                || checkpoint_of(name).is_some()
                || final_name(name).is_some()
        };
        if is_new || stored.iter().any(is_ours) {
            return Ok(());
        }
        let (path, first) = (self.path.display(), contents.first().map_or(STORE, String::as_str));
        Err(Failure::input(format!(
            "{path} is not a results folder of archipel, and holds `{first}`; choose another with -o"
        )))
    }

    /// Makes the folder and its store, if they are not there.
    pub fn create(&self) -> Result<(), Failure> {
        fs::create_dir_all(self.store()).map_err(Failure::file("create", &self.path))
    }

    /// Claims the right to write the CSV files until the file is dropped, unless another run has it.
    pub fn try_lock(&self) -> Result<Option<File>, Failure> {
        let path = self.store().join(LOCK);
        // Windows locks no file that is open only for appending.
        let file = File::options()
            .read(true)
            .write(true)
            .truncate(false)
            .create(true)
            .open(&path)
            .map_err(Failure::file("write", &path))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // A shard may be writing a checkpoint or its program's digests right now.
            Ok(()) => self.discard(|name| {
                self.leftover_of(name)
                    .is_some_and(|name| checkpoint_of(name).is_none() && !is_program_record(name))
            }),
            // Where locks don't work, two runs only waste time: each writes aside and renames.
            Err(TryLockError::Error(_)) => {}
        }
        Ok(Some(file))
    }

    /// The name that a partial file was to get, if the holder of the lock may take it for a leftover.
    ///
    /// A lock may hold on one machine only, so another machine's file may still be in use.
    pub(super) fn leftover_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let final_name = final_name(name)?;
        let is_from_here = name[final_name.len() + 1..].starts_with(&self.writer[..8]);
        let age = || fs::metadata(self.store().join(name)).ok()?.modified().ok()?.elapsed().ok();
        (is_from_here || age().is_some_and(|age| age > ABANDONED_AFTER)).then_some(final_name)
    }

    /// Makes the renames in the folder survive a power cut, where the system can sync a directory.
    pub(crate) fn sync(&self) {
        if !self.is_scratch {
            let _ = File::open(&self.path).and_then(|directory| directory.sync_all());
        }
    }

    /// Removes leftovers from the store. One that stays only takes up room.
    pub(super) fn discard(&self, is_leftover: impl Fn(&str) -> bool) {
        for name in
            names_in(&self.store()).unwrap_or_default().iter().filter(|name| is_leftover(name))
        {
            let _ = fs::remove_file(self.store().join(name));
        }
    }

    /// The path of the report.
    pub fn report(&self) -> PathBuf {
        self.path.join("report.html")
    }

    /// Removes a report that is about to be outdated.
    pub fn discard_report(&self) {
        let _ = fs::remove_file(self.report());
    }

    /// Where a process writes a file before it renames it into place.
    pub(crate) fn aside(&self, name: &str) -> PathBuf {
        self.store().join(format!("{name}.{}{PARTIAL}", self.writer))
    }

    /// Replaces a file in one step, so that nobody sees half of it.
    pub fn replace(&self, path: &Path, mut content: impl Read) -> Result<(), Failure> {
        let aside = self.aside(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut write = || {
            let mut file = File::create(&aside)?;
            io::copy(&mut content, &mut file)?;
            if !self.is_scratch {
                file.sync_data()?;
            }
            fs::rename(&aside, path)
        };
        write().map_err(Failure::file("write", path)).inspect_err(|_| drop(fs::remove_file(&aside)))
    }
}
