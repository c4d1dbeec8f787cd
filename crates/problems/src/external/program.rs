//! The conversation with one process: a line for each genome, a line for each answer.
//!
//! Three threads serve its pipes, so that no full pipe can block either side.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use archipel_core::Error;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::Launch;
use super::child::Process;

/// How much of the program's standard error, and of a genome or an answer, a message shows.
const SHOWN: usize = 2000;
const LONGEST_ANSWER: usize = 1 << 16;

pub(super) struct Program {
    process: Arc<Process>,
    /// Text for its input, or `None` to close that.
    questions: Sender<Option<String>>,
    output: Receiver<Vec<u8>>,
    /// The end of its standard error, once that is closed.
    complaints: Receiver<Vec<u8>>,
    /// Output that is not yet a whole line.
    unread: Vec<u8>,
    has_answered: bool,
}

fn clipped(text: &str) -> String {
    let end = text.floor_char_boundary(SHOWN);
    format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" })
}

impl Program {
    /// `genome` is the first that it will be asked about, for the message if it cannot start.
    pub fn start(launch: &Launch, genome: &str) -> Result<Self, Error> {
        Self::spawn(launch).map_err(|error| {
            let name = &launch.command[0];
            let advice = if name.contains(' ') {
                "; there is no shell, so list each argument on its own"
            } else if launch.folder.join(name).is_file() {
                "; to run a file, write ./ before it, or name its interpreter first"
            } else {
                ""
            };
            Error::new(format!(
                "cannot start the program `{name}`: {error}{advice}\n  genome: {}",
                clipped(genome)
            ))
        })
    }

    fn spawn(launch: &Launch) -> io::Result<Self> {
        let (name, folder) =
            (Path::new(&launch.command[0]), std::path::absolute(launch.folder.join("."))?);
        let mut command = Command::new(if name.components().count() > 1 {
            folder.join(name)
        } else {
            name.to_owned()
        });
        command
            .args(&launch.command[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());

        let (questions, asked) = crossbeam_channel::unbounded::<Option<String>>();
        let closer = questions.clone();
        let process = Process::spawn(&mut command, move || drop(closer.send(None)))?;
        let mut input = process.child().stdin.take();
        thread::Builder::new().spawn(move || {
            for text in asked {
                // A failed write shows as the end of its output.
                input = input.zip(text).and_then(|(mut input, text)| {
                    input.write_all(text.as_bytes()).ok().map(|()| input)
                });
            }
        })?;

        let (speaker, output) = crossbeam_channel::bounded(16);
        let stdout = process.child().stdout.take();
        thread::Builder::new()
            .spawn(move || drain(stdout, |bytes| speaker.send(bytes.to_vec()).is_ok()))?;
        let (complainer, complaints) = crossbeam_channel::bounded(1);
        let stderr = process.child().stderr.take();
        thread::Builder::new().spawn(move || {
            let mut tail = Vec::new();
            drain(stderr, |bytes| {
                tail.extend(bytes);
                tail.drain(..tail.len().saturating_sub(SHOWN));
                true
            });
            let _ = complainer.send(tail);
        })?;
        Ok(Self { process, questions, output, complaints, unread: Vec::new(), has_answered: false })
    }

    /// Asks for each genome's fitness. After a failure the program is gone.
    pub fn ask(
        &mut self,
        genomes: &[String],
        scores: &mut [f64],
        launch: &Launch,
    ) -> Result<(), Error> {
        self.expect_silence().map_err(|cause| self.fail(cause, &genomes[0], launch))?;
        let _ = self.questions.send(Some(genomes.join("\n") + "\n"));
        for (genome, score) in genomes.iter().zip(scores) {
            *score =
                self.answer(launch.timeout).map_err(|cause| self.fail(cause, genome, launch))?;
        }
        self.expect_silence().map_err(|cause| self.fail(cause, &genomes[genomes.len() - 1], launch))
    }

    /// A line too many would give every later genome another's fitness.
    fn expect_silence(&mut self) -> Result<(), String> {
        self.unread.extend(self.output.try_iter().take(1).flatten());
        match String::from_utf8_lossy(&self.unread).lines().next() {
            None => Ok(()),
            Some(extra) => Err(format!(
                "printed more lines than it was asked for, such as {:?}; print notes to standard error",
                clipped(extra)
            )),
        }
    }

    fn answer(&mut self, timeout: Duration) -> Result<f64, String> {
        let deadline = Instant::now() + timeout;
        let end = loop {
            match self.unread.iter().position(|&byte| byte == b'\n') {
                Some(end) => break end + 1,
                None if self.unread.len() > LONGEST_ANSWER => break self.unread.len(),
                None => {}
            }
            match self.output.recv_deadline(deadline) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err("stopped before it answered".into());
                }
                Err(RecvTimeoutError::Timeout) => {
                    let flush = "it must end each answer with a newline and flush it, as in print(x, flush=True)";
                    let advice = if self.has_answered {
                        "raise `problem.timeout` if it is only slow"
                    } else {
                        flush
                    };
                    return Err(format!(
                        "gave no answer within the timeout of {} s; {advice}",
                        timeout.as_secs_f64()
                    ));
                }
            }
        };
        let line = String::from_utf8_lossy(&self.unread[..end]);
        let answer = match line.trim().parse::<f64>() {
            Ok(fitness) if fitness.is_finite() => Ok(fitness),
            Ok(_) => Err(format!(
                "answered {:?}, but a fitness must be finite; use a large penalty",
                line.trim()
            )),
            Err(_) => Err(format!("answered {:?}, which is no number", clipped(line.trim()))),
        };
        self.unread.drain(..end);
        self.has_answered = true;
        answer
    }

    fn fail(&mut self, cause: String, genome: &str, launch: &Launch) -> Error {
        let mut message = format!(
            "the program `{}` {cause}\n  genome: {}",
            launch.command.join(" "),
            clipped(genome)
        );
        if let Some(status) = self.process.end().filter(|status| !status.success()) {
            message += &format!("\n  it ended with {status}");
        }
        let complaints =
            self.complaints.recv_timeout(Duration::from_millis(200)).unwrap_or_default();
        if !complaints.trim_ascii().is_empty() {
            let text = String::from_utf8_lossy(complaints.trim_ascii()).replace('\n', "\n    ");
            message += &format!("\n  the end of its standard error:\n    {text}");
        }
        Error::new(message)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.process.end();
    }
}

/// Reads a pipe until it closes or `take` returns false.
fn drain(pipe: Option<impl Read>, mut take: impl FnMut(&[u8]) -> bool) {
    let (Some(mut pipe), mut buffer) = (pipe, [0; 8192]) else { return };
    loop {
        match pipe.read(&mut buffer) {
            Ok(length) if length > 0 && take(&buffer[..length]) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
