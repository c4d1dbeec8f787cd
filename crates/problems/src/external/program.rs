//! The conversation with one process: a line for each genome, and a line for each answer.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use archipel_core::FailureKind;
use crossbeam_channel::RecvTimeoutError;

use super::answer::read_numbers;
use super::command::Launch;
use super::process::{GRACE_PERIOD, Process};

/// How much of a genome or an answer a message shows.
const SHOWN_BYTES: usize = 2000;
const LONGEST_ANSWER: usize = 1 << 16;
/// How often a wait for the end of the output looks whether the process has exited.
const EXIT_POLL: Duration = Duration::from_millis(20);

/// A running program.
pub(super) struct Program {
    pub launch: Arc<Launch>,
    pub process: Arc<Process>,
    pub started: Instant,
    /// Output that has arrived, and has not been taken as an answer.
    unread: Vec<u8>,
    answers: u64,
    slowest_answer: Duration,
}

pub(super) fn clipped(text: &str) -> String {
    let end = text.floor_char_boundary(SHOWN_BYTES);
    format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" })
}

/// A program's output without the codes that would colour a terminal, move its cursor or retitle it.
fn without_escapes(text: &str) -> String {
    let plain = anstream::adapter::strip_str(text).to_string();
    plain.replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "")
}

impl Program {
    pub fn new(launch: Arc<Launch>, process: Arc<Process>) -> Self {
        let (started, slowest_answer) = (Instant::now(), Duration::ZERO);
        Self { launch, process, started, unread: Vec::new(), answers: 0, slowest_answer }
    }

    /// Waits for the next answer. The error says whether the program exited or took too long.
    pub fn answer(&mut self) -> Result<String, FailureKind> {
        let asked = Instant::now();
        let line = self.line(asked + self.launch.timeout)?;
        self.slowest_answer = self.slowest_answer.max(asked.elapsed());
        if self.answers == 0 {
            self.launch.has_answered.store(true, Relaxed);
        }
        self.answers += 1;
        Ok(line)
    }

    fn line(&mut self, deadline: Instant) -> Result<String, FailureKind> {
        let end = loop {
            if let Some(newline) = self.unread.iter().position(|&byte| byte == b'\n') {
                break newline + 1;
            }
            if self.unread.len() > LONGEST_ANSWER {
                break self.unread.len();
            }
            match self.process.output.recv_deadline(deadline.min(Instant::now() + GRACE_PERIOD)) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(RecvTimeoutError::Disconnected) => return Err(FailureKind::Crash),
                // What it has started may hold its output open. Ending that closes it.
                Err(_) if self.process.has_exited() && Instant::now() < deadline => {
                    self.process.end();
                }
                Err(_) if Instant::now() >= deadline => return Err(FailureKind::Timeout),
                Err(_) => {}
            }
        };
        let line = String::from_utf8_lossy(&self.unread[..end]).trim().to_owned();
        self.unread.drain(..end);
        Ok(line)
    }

    /// Output that has arrived although every genome has been answered, in words.
    pub fn unasked_output(&mut self) -> Option<String> {
        self.unread.extend(self.process.output.try_recv().unwrap_or_default());
        let text = String::from_utf8_lossy(&self.unread);
        Some(too_many_lines(text.lines().next()?))
    }

    /// How long to wait for an answer that a stray line at the start would have left to come.
    pub fn patience_at_start(&self) -> Duration {
        // Its first lines may all be stray ones, which tell nothing of its speed.
        if self.answers < 4 { self.launch.timeout } else { self.patience(Duration::from_secs(5)) }
    }

    /// The least wait, and some more for a program that is slow to answer.
    pub fn patience(&self, least: Duration) -> Duration {
        (least + 3 * self.slowest_answer).min(self.launch.timeout)
    }

    /// Closes its input and ends it. If an answer is left over, a stray line was taken for one
    /// earlier, and this says so. Other output at its end is harmless.
    pub fn leftover_answer(&mut self, deadline: Instant) -> Option<String> {
        self.process.close_input();
        let leftover = loop {
            match self.line(deadline.min(Instant::now() + EXIT_POLL)) {
                Ok(line) if read_numbers(&line, &mut Vec::new()) => break Some(line),
                Err(FailureKind::Crash) => break None,
                _ if Instant::now() >= deadline => break None,
                Err(FailureKind::Timeout) if self.process.has_exited() => drop(self.process.end()),
                _ => {}
            }
        };
        self.process.end_by(deadline.min(Instant::now() + GRACE_PERIOD));
        leftover.as_deref().map(too_many_lines)
    }

    /// Ends a program that did not answer, and says what became of it.
    pub fn diagnose(&mut self, silence: FailureKind) -> String {
        if silence == FailureKind::Crash {
            return "stopped before it answered".to_owned();
        }
        let advice = if !self.unread.is_empty() {
            "it must end each answer with a newline"
        } else if self.launch.has_answered.load(Relaxed) {
            "raise `problem.timeout` if it is only slow"
        } else if self.process.has_unread_input() {
            "it has not read its input; raise `problem.timeout` if it is slow to start"
        } else if self.answers_at_end_of_input() {
            "it must flush each answer, as in print(x, flush=True)"
        } else {
            "raise `problem.timeout` if it is only slow"
        };
        // Given time, it would go on to genomes that the next process is asked about.
        self.process.end_by(Instant::now());
        let seconds = self.launch.timeout.as_secs_f64();
        format!("gave no answer within the timeout of {seconds} s; {advice}")
    }

    /// A program that does not flush lets go of its answers when it exits.
    fn answers_at_end_of_input(&mut self) -> bool {
        self.process.close_input();
        self.process.output.recv_timeout(2 * GRACE_PERIOD).is_ok()
    }

    /// A sentence on what the program did.
    pub fn sentence(&self, deed: &str) -> String {
        format!("the program `{}` {deed}", self.launch.words.join(" "))
    }

    /// What the program did, and with which genome.
    pub fn remark(&self, deed: &str, genome: &str) -> String {
        format!("{}\n  genome: {}", self.sentence(deed), clipped(genome))
    }

    /// Ends the program, and says all that is known of its failure.
    pub fn failure(&self, deed: &str, genome: &str) -> String {
        self.remark(deed, genome) + &self.post_mortem()
    }

    /// Ends the program, and gives the lines that follow a message: how it ended, and what it said.
    pub fn post_mortem(&self) -> String {
        let mut lines = String::new();
        if let Some(status) = self.process.end().filter(|status| !status.success()) {
            lines += &format!("\n  it ended with {status}");
        }
        let errors = without_escapes(&self.process.error_output());
        if !errors.is_empty() {
            let indented = errors.replace('\n', "\n    ");
            lines += &format!("\n  the end of its standard error:\n    {indented}");
        }
        lines
    }
}

fn too_many_lines(example: &str) -> String {
    format!(
        "printed more lines than it was asked for, such as {:?}; a stray line gives each later \
         genome the fitness of another, so print notes to standard error",
        clipped(example)
    )
}
