//! Runs the binary in a scratch folder, and reads what it wrote.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub type Row = BTreeMap<String, String>;

/// Two algorithms, a grid, `[confirm]` and every log, in a few milliseconds.
pub const SMALL: &str = r#"
seed = 7
replicates = 4
[problem]
kind = "queens"
size = [8, 12]
[stop]
evaluations = 1009
[log]
islands = true
migrations = true
[defaults]
population = 24
elites = 0.2
mutation.rate = [0.5, 1.0]
[algorithm.standard]
[algorithm.ring]
islands = 3
migration = { interval = 4, count = 1 }
[confirm]
replicates = 5
"#;

pub struct Bench {
    folder: tempfile::TempDir,
    serial: Cell<u32>,
}

pub struct Printed {
    pub output: String,
    pub notes: String,
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Runs a command to its end, which must have this exit status.
#[track_caller]
pub fn finish(command: &mut Command, status: i32) -> Printed {
    let done = command.output().unwrap();
    let [output, notes] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(done.status.code(), Some(status), "{command:?}\n{notes}");
    Printed { output, notes }
}

impl Bench {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), serial: Cell::new(0) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_archipel"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    #[track_caller]
    pub fn call(&self, arguments: &str, status: i32) -> Printed {
        finish(&mut self.command(arguments), status)
    }

    /// Writes the study to `study.toml`, runs it in a new folder, and returns that folder's name.
    #[track_caller]
    pub fn run(&self, study: &str, flags: &str) -> String {
        let folder = format!("results{}", self.serial.replace(self.serial.get() + 1));
        self.write("study.toml", study);
        self.call(&format!("run study.toml -o {folder} {flags}"), 0);
        folder
    }

    pub fn table(&self, folder: &str, name: &str) -> Vec<Row> {
        rows(&self.read(&format!("{folder}/{name}.csv")))
    }

    /// Every file under a folder, by its path from there.
    pub fn files(&self, folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.folder.path().join(folder)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            match fs::read(entry.path()) {
                Ok(content) => drop(files.insert(name, content)),
                Err(_) => files.extend(
                    self.files(entry.path())
                        .into_iter()
                        .map(|(inner, content)| (format!("{name}/{inner}"), content)),
                ),
            }
        }
        files
    }

    pub fn copy(&self, from: impl AsRef<Path>, to: &str) {
        self.files(from)
            .iter()
            .for_each(|(name, content)| self.write(&format!("{to}/{name}"), content));
    }

    /// Fails unless every CSV file but `timing.csv` is the same in both folders.
    #[track_caller]
    pub fn assert_same_results(&self, expected: &str, found: &str) {
        let [expected, found] = [expected, found].map(|folder| {
            let mut files = self.files(folder);
            files.retain(|name, _| name.ends_with(".csv") && name != "timing.csv");
            files
        });
        assert!(expected.contains_key("runs.csv") && expected.keys().eq(found.keys()));
        for (name, content) in &expected {
            assert!(found[name] == *content, "{name} differs");
        }
    }
}
