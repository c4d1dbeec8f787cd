//! One child process, started so that it cannot outlive this one.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

/// How long a program gets to clean up and exit once its input is closed.
pub(super) const GRACE_PERIOD: Duration = Duration::from_millis(250);
/// How much of the end of a program's standard error is kept.
const KEPT_ERROR_BYTES: usize = 2000;

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child process, with whatever it starts in turn.
///
/// A thread serves each of its three pipes, so that no full pipe can block either side.
pub(super) struct Process {
    child: Mutex<Child>,
    guard: Mutex<Option<Guard>>,
    /// Set once it has been ended: its exit status, if it exited by itself.
    ended: OnceLock<Option<ExitStatus>>,
    /// Texts for its input, which `None` closes.
    input: Sender<Option<String>>,
    /// The pipe to its input, for as long as that is open.
    input_pipe: Weak<ChildStdin>,
    /// Its standard output, in pieces as they arrive.
    pub output: Receiver<Vec<u8>>,
    /// The end of its standard error, once that is closed.
    error_output: Receiver<Vec<u8>>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let guard = guard(command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let stdin = Arc::new(stdin);
        Ok(Self {
            child: Mutex::new(child),
            guard: Mutex::new(guard),
            ended: OnceLock::new(),
            input_pipe: Arc::downgrade(&stdin),
            input: write_in_background(stdin)?,
            output: read_in_background(stdout)?,
            error_output: keep_tail_in_background(stderr)?,
        })
    }

    /// Writes to its input, without waiting. A failed write shows as the end of its output.
    pub fn send(&self, text: String) {
        let _ = self.input.send(Some(text));
    }

    /// Closes its input, after all that was sent.
    pub fn close_input(&self) {
        let _ = self.input.send(None);
    }

    /// Whether it is known not to have read all that was sent.
    pub fn has_unread_input(&self) -> bool {
        self.input_pipe.upgrade().is_some_and(|pipe| holds_bytes(&pipe))
    }

    pub fn has_exited(&self) -> bool {
        !matches!(locked(&self.child).try_wait(), Ok(None))
    }

    /// Closes its input, and kills it unless it exits within the grace period.
    pub fn end(&self) -> Option<ExitStatus> {
        self.end_by(Instant::now() + GRACE_PERIOD)
    }

    /// Closes its input, and kills it at the deadline. Returns its status if it exited before.
    pub fn end_by(&self, deadline: Instant) -> Option<ExitStatus> {
        self.close_input();
        *self.ended.get_or_init(|| {
            while !self.has_exited() && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(1));
            }
            let mut child = locked(&self.child);
            let by_itself = child.try_wait().ok().flatten();
            drop(locked(&self.guard).take());
            // This fails only on what is gone already.
            let _ = child.kill().and_then(|()| child.wait());
            by_itself
        })
    }

    /// The end of what it wrote to standard error. Ask once, after it has been ended.
    pub fn error_output(&self) -> String {
        let tail = self.error_output.recv_timeout(GRACE_PERIOD).unwrap_or_default();
        String::from_utf8_lossy(tail.trim_ascii()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

fn write_in_background(pipe: Arc<ChildStdin>) -> io::Result<Sender<Option<String>>> {
    let (sender, receiver) = crossbeam_channel::unbounded::<Option<String>>();
    thread::Builder::new().spawn(move || {
        while let Ok(Some(text)) = receiver.recv() {
            if (&*pipe).write_all(text.as_bytes()).is_err() {
                break;
            }
        }
    })?;
    Ok(sender)
}

fn read_in_background(mut pipe: impl Read + Send + 'static) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = crossbeam_channel::bounded(16);
    thread::Builder::new().spawn(move || {
        while let Some(piece) = next_piece(&mut pipe) {
            if sender.send(piece).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

fn keep_tail_in_background(mut pipe: impl Read + Send + 'static) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = crossbeam_channel::bounded(1);
    thread::Builder::new().spawn(move || {
        let mut tail = Vec::new();
        while let Some(piece) = next_piece(&mut pipe) {
            tail.extend(piece);
            tail.drain(..tail.len().saturating_sub(KEPT_ERROR_BYTES));
        }
        let _ = sender.send(tail);
    })?;
    Ok(receiver)
}

/// Waits for more bytes from a pipe. `None` once it is closed.
fn next_piece(pipe: &mut impl Read) -> Option<Vec<u8>> {
    let mut buffer = [0; 8192];
    loop {
        match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return None,
            Ok(length) => return Some(buffer[..length].to_vec()),
        }
    }
}

#[cfg(unix)]
fn holds_bytes(pipe: &ChildStdin) -> bool {
    rustix::io::ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0)
}

#[cfg(not(unix))]
fn holds_bytes(_: &ChildStdin) -> bool {
    false
}

/// The shell that kills a program's process group, at the latest when this is dropped.
struct Guard(Child);

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes its input.
        let _ = self.0.wait();
    }
}

/// Puts the command in a process group with a guard, which kills the group once its input closes.
///
/// That happens however we end, even at `kill -9`, and reaches what the program starts in turn.
/// The group also keeps Ctrl-C from the program.
#[cfg(unix)]
fn guard(command: &mut Command) -> Option<Guard> {
    use std::os::unix::process::CommandExt;

    let mut guard = Command::new("/bin/sh");
    guard.args(["-c", "trap '' HUP INT TERM; read _; kill -KILL 0"]).process_group(0);
    guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let guard = Guard(guard.spawn().ok()?);
    command.process_group(guard.0.id().try_into().ok()?);
    Some(guard)
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Guard> {
    None
}

#[cfg(test)]
mod tests {
    /// No other test of this crate starts a process.
    #[test]
    #[cfg(target_os = "linux")]
    fn a_program_that_cannot_start_leaves_no_child() {
        assert!(super::Process::spawn(&mut super::Command::new("/no/such/program")).is_err());
        let parent = format!("PPid:\t{}", std::process::id());
        let mut children = Vec::new();
        for entry in std::fs::read_dir("/proc").unwrap().flatten() {
            let status = std::fs::read_to_string(entry.path().join("status")).unwrap_or_default();
            children.extend(status.lines().any(|line| line == parent).then_some(status));
        }
        assert!(children.is_empty(), "{children:?}");
    }
}
