//! Append-only files of entries, each framed by its length and checksum.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use archipel_study::{Failure, Study};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::{self, Folder};
use super::names::{JOURNAL, journal_of};
use crate::format::answers::{Answers, Probe};
use crate::format::hashes::fingerprint;
use crate::format::journal::{Entry, Header, Location};
use crate::format::run::StoredRun;
use crate::format::{ENGINE, FORMAT};

/// A journal's first line is this and the format's number.
const SIGNATURE: &str = "archipel journal ";
const FRAME_HEAD: usize = 8;
/// A thousand shards leave a thousand journals, more than a process may have open.
const MOST_OPEN: usize = 128;

pub(super) fn path_of(store: &Path, journal: u64) -> PathBuf {
    store.join(format!("{journal:016x}{JOURNAL}"))
}

/// The value's length and CRC-32, as little-endian 32-bit numbers, and then the value.
pub(super) fn frame(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(value, vec![0; FRAME_HEAD]).map_err(io::Error::other)?;
    let (head, body) = bytes.split_at_mut(FRAME_HEAD);
    head[..4].copy_from_slice(&u32::try_from(body.len()).map_err(io::Error::other)?.to_le_bytes());
    head[4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    Ok(bytes)
}

/// Reads a frame into `bytes`, and returns its value unless it is torn or damaged.
pub(super) fn unframe<T: DeserializeOwned>(
    input: &mut impl Read,
    bytes: &mut Vec<u8>,
) -> io::Result<Option<T>> {
    bytes.clear();
    input.take(FRAME_HEAD as u64).read_to_end(bytes)?;
    let &[length, checksum] = bytes.as_chunks().0 else { return Ok(None) };
    input.take(u32::from_le_bytes(length).into()).read_to_end(bytes)?;
    let body = bytes
        .get(FRAME_HEAD..)
        .filter(|body| crc32fast::hash(body) == u32::from_le_bytes(checksum));
    Ok(body.and_then(|body| postcard::from_bytes(body).ok()))
}

/// The journals of a store, oldest first.
pub(super) fn list(store: &Path) -> Result<Vec<u64>, Failure> {
    let mut journals: Vec<u64> =
        folder::names_in(store)?.iter().filter_map(|name| journal_of(name)).collect();
    journals.sort_unstable();
    Ok(journals)
}

/// Visits a journal's entries up to the first that is not whole. A torn end is what a kill leaves
/// and is passed over in silence; for any other damage, a warning is returned.
pub(super) fn scan(
    store: &Path,
    journal: u64,
    mut visit: impl FnMut(Location, Entry),
) -> Result<Option<String>, Failure> {
    let path = path_of(store, journal);
    let unreadable = Failure::file("read", &path);
    let file = File::open(&path).map_err(&unreadable)?;
    // Only what is there now, as a shard may be appending.
    let length = file.metadata().map_err(&unreadable)?.len();
    let mut input = BufReader::with_capacity(1 << 16, file.take(length));
    let mut bytes = Vec::new();
    input.by_ref().take(64).read_until(b'\n', &mut bytes).map_err(&unreadable)?;
    let format = str::from_utf8(&bytes)
        .ok()
        .and_then(|line| line.strip_prefix(SIGNATURE)?.trim_end().parse().ok());
    let mut offset = 0;
    if let Some(format) = format {
        folder::check_format(format, &path)?;
        offset = bytes.len() as u64;
        while let Some(entry) = unframe(&mut input, &mut bytes).map_err(&unreadable)? {
            visit(Location { journal, offset }, entry);
            offset += bytes.len() as u64;
        }
    }
    // A power cut can leave zeros where the last writes should be.
    let is_end = input.bytes().all(|byte| matches!(byte, Ok(0)));
    let is_torn = is_end && (format.is_none() || is_cut_short(&bytes));
    Ok((!is_torn).then(|| {
        format!("{} is damaged at byte {offset}; the runs after that are not read", path.display())
    }))
}

/// Whether the bytes are the start of a frame whose rest was never written.
///
/// A frame with a damaged length may seem so too, but its entry is then whole or makes no sense.
fn is_cut_short(frame: &[u8]) -> bool {
    /// More zeros than a whole entry ends with.
    const UNWRITTEN: usize = 16;
    let zeros = frame.iter().rev().take_while(|&&byte| byte == 0).count();
    let length = frame.first_chunk().map(|&length| u32::from_le_bytes(length) as usize);
    if zeros < UNWRITTEN && length.is_some_and(|length| FRAME_HEAD + length == frame.len()) {
        return false;
    }
    let written = if zeros >= UNWRITTEN { &frame[..frame.len() - zeros] } else { frame };
    let body = written.get(FRAME_HEAD..).unwrap_or_default();
    matches!(postcard::from_bytes::<Entry>(body), Err(postcard::Error::DeserializeUnexpectedEnd))
}

/// This process's journal, which is created at its first entry.
pub struct Journal {
    /// Unique to this process, and later than those of earlier ones.
    id: u64,
    header: Header,
    pub(super) path: PathBuf,
    pub(super) folder: Folder,
    /// After one failed write, no other is tried: it would stand behind a torn entry.
    file: Mutex<Result<Option<(File, u64)>, Failure>>,
}

impl Journal {
    /// A new journal for a study's runs.
    pub fn of(folder: &Folder, study: &Study) -> Self {
        let header = Header { engine: ENGINE, fingerprint: fingerprint(&study.setup.resolved) };
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let id = seconds << 31 | RandomState::new().hash_one(std::process::id()) >> 33;
        let path = path_of(&folder.store(), id);
        Self { id, header, path, folder: folder.clone(), file: Mutex::new(Ok(None)) }
    }

    /// Stores a finished run.
    pub fn append_run(&self, record: StoredRun) -> Result<Location, Failure> {
        self.append(&Entry::of_run(record).map_err(Failure::file("write", &self.path))?)
    }

    /// Stores some answers of a user's function.
    pub fn append_answers(&self, answers: Answers) -> Result<(), Failure> {
        self.append(&Entry::Answers(answers)).map(drop)
    }

    /// Stores a probe.
    pub fn append_probe(&self, probe: Probe) -> Result<(), Failure> {
        self.append(&Entry::Probe(Box::new(probe))).map(drop)
    }

    /// Takes back its answers and probes for good.
    pub fn forget_own_answers(&self) -> Result<(), Failure> {
        self.append(&Entry::ForgetAnswers(vec![self.id])).map(drop)
    }

    pub(crate) fn append(&self, entry: &Entry) -> Result<Location, Failure> {
        let bytes = frame(entry).map_err(Failure::file("write", &self.path))?;
        self.with_file(|open| {
            let (file, end) = match open {
                Some(open) => open,
                None => open.insert(self.create()?),
            };
            file.write_all(&bytes)?;
            let offset = std::mem::replace(end, *end + bytes.len() as u64);
            Ok(Location { journal: self.id, offset })
        })
    }

    /// Waits until all that was appended is on the disk.
    pub fn sync(&self) -> Result<(), Failure> {
        self.with_file(|open| {
            let open = open.as_ref().filter(|_| !self.folder.is_scratch);
            open.map_or(Ok(()), |(file, _)| file.sync_data())
        })
    }

    fn with_file<T>(
        &self,
        act: impl FnOnce(&mut Option<(File, u64)>) -> io::Result<T>,
    ) -> Result<T, Failure> {
        let mut state = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let done = act(state.as_mut().map_err(|failure| failure.clone())?);
        done.map_err(Failure::file("write", &self.path))
            .inspect_err(|failure| *state = Err(failure.clone()))
    }

    fn create(&self) -> io::Result<(File, u64)> {
        let mut start = format!("{SIGNATURE}{FORMAT}\n").into_bytes();
        start.extend(frame(&Entry::Header(self.header.clone()))?);
        let mut file = fs::OpenOptions::new().write(true).create_new(true).open(&self.path)?;
        file.write_all(&start)?;
        Ok((file, start.len() as u64))
    }
}

/// Reads single entries back.
pub(super) struct Reader {
    store: PathBuf,
    /// Each open journal and its position.
    open: HashMap<u64, (BufReader<File>, u64)>,
    bytes: Vec<u8>,
}

impl Reader {
    pub fn new(store: PathBuf) -> Self {
        Self { store, open: HashMap::new(), bytes: Vec::new() }
    }

    pub fn read(&mut self, location: Location) -> Result<Entry, Failure> {
        let entry = self.try_read(location).map_err(|error| self.failure(location, error))?;
        entry.ok_or_else(|| self.changed(location))
    }

    fn try_read(&mut self, Location { journal, offset }: Location) -> io::Result<Option<Entry>> {
        let (mut input, position) = match self.open.remove(&journal) {
            Some(open) => open,
            None => (BufReader::new(File::open(path_of(&self.store, journal))?), 0),
        };
        input.seek_relative(offset as i64 - position as i64)?;
        let entry = unframe(&mut input, &mut self.bytes)?;
        if self.open.len() < MOST_OPEN {
            self.open.insert(journal, (input, offset + self.bytes.len() as u64));
        }
        Ok(entry)
    }

    pub fn changed(&self, location: Location) -> Failure {
        self.failure(location, "it was changed while in use")
    }

    fn failure(&self, location: Location, cause: impl std::fmt::Display) -> Failure {
        Failure::file("read", &path_of(&self.store, location.journal))(cause)
    }
}
