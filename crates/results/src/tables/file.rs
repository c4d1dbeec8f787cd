//! One CSV file, written aside and renamed into place.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use archipel_study::Failure;

use crate::store::Folder;

pub(super) struct CsvFile {
    output: BufWriter<File>,
    aside: PathBuf,
    destination: PathBuf,
}

impl CsvFile {
    pub fn create(folder: &Folder, name: &str) -> Result<Self, Failure> {
        // Its copies are written aside under its plain name.
        let (aside, destination) =
            (folder.aside(&format!("growing.{name}")), folder.path.join(name));
        let file = File::create(&aside).map_err(Failure::file("write", &destination))?;
        Ok(Self { output: BufWriter::with_capacity(1 << 16, file), aside, destination })
    }

    fn attempt(&mut self, act: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), Failure> {
        act(self).map_err(Failure::file("write", &self.destination))
    }

    pub fn write(&mut self, row: &str) -> Result<(), Failure> {
        self.attempt(|file| file.output.write_all(row.as_bytes()))
    }

    /// Waits until it is on the disk. That also reports the errors that NFS keeps for the close.
    pub fn sync(&mut self) -> Result<(), Failure> {
        self.flush()?;
        self.attempt(|file| file.output.get_ref().sync_all())
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.attempt(|file| file.output.flush())
    }

    /// Puts it in place. It must have been synced, or a power cut could leave it empty there.
    pub fn publish(&mut self) -> Result<(), Failure> {
        self.attempt(|file| fs::rename(&file.aside, &file.destination))
    }

    /// Puts a copy in place, and goes on.
    pub fn publish_copy(&mut self, folder: &Folder) -> Result<(), Failure> {
        self.flush()?;
        let written = File::open(&self.aside).map_err(Failure::file("write", &self.destination))?;
        folder.replace(&self.destination, written)
    }
}

impl Drop for CsvFile {
    /// Gives back the room of a file that was never published.
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.aside);
    }
}
