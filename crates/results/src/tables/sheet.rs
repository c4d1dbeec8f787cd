//! One CSV file, written aside and renamed into place.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use archipel_study::Failure;

/// Texts as CSV cells, quoted where they need it, each followed by a comma.
pub fn cells<Text: AsRef<str>>(texts: impl IntoIterator<Item = Text>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    // Writing to memory cannot fail.
    texts.into_iter().for_each(|text| drop(writer.write_field(text.as_ref())));
    let _ = writer.write_field("");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

pub(super) struct Sheet {
    output: BufWriter<File>,
    aside: PathBuf,
    destination: PathBuf,
}

impl Sheet {
    pub fn create(aside: PathBuf, destination: PathBuf, header: &str) -> Result<Self, Failure> {
        let file = File::create(&aside).map_err(Failure::file("write", &destination))?;
        let mut sheet =
            Self { output: BufWriter::with_capacity(1 << 16, file), aside, destination };
        sheet.line(format_args!("{header}"))?;
        Ok(sheet)
    }

    fn attempt(&mut self, act: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), Failure> {
        act(self).map_err(Failure::file("write", &self.destination))
    }

    pub fn line(&mut self, cells: fmt::Arguments<'_>) -> Result<(), Failure> {
        self.attempt(|sheet| writeln!(sheet.output, "{cells}"))
    }

    /// Writes whole lines, each behind the same leading cells.
    pub fn prefixed(&mut self, prefix: &str, lines: &str) -> Result<(), Failure> {
        let mut parts = lines.split_inclusive('\n').flat_map(|line| [prefix, line]);
        self.attempt(|sheet| parts.try_for_each(|part| sheet.output.write_all(part.as_bytes())))
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.attempt(|sheet| sheet.output.flush())
    }

    pub fn publish(&mut self) -> Result<(), Failure> {
        self.attempt(|sheet| fs::rename(&sheet.aside, &sheet.destination))
    }

    pub fn publish_copy(&mut self) -> Result<(), Failure> {
        self.flush()?;
        let name = self.aside.file_name().unwrap_or_default().display();
        let copy = self.aside.with_file_name(format!("copy.{name}"));
        let published = self.attempt(|sheet| {
            fs::copy(&sheet.aside, &copy).and_then(|_| fs::rename(&copy, &sheet.destination))
        });
        published.inspect_err(|_| drop(fs::remove_file(&copy)))
    }
}

impl Drop for Sheet {
    /// Gives back the room of a file that was never published.
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.aside);
    }
}
