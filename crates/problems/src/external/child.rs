//! Starts the user's processes so that none outlives this one.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

/// How long a program gets to finish by itself once its input is closed.
const FAREWELL: Duration = Duration::from_millis(250);

/// Every process that may be alive. `None` once they have been ended for good.
static ALIVE: Mutex<Option<Vec<Weak<Process>>>> = Mutex::new(Some(Vec::new()));

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child process, with whatever it starts in turn.
pub(super) struct Process {
    child: Mutex<Child>,
    guard: Mutex<Option<Child>>,
    /// Its exit status if it exited by itself, once it has been ended.
    ended: OnceLock<Option<ExitStatus>>,
    /// Closes its input.
    hang_up: Box<dyn Fn() + Send + Sync>,
}

/// Ends every program that an external problem has started, even one that a thread is waiting for.
pub fn end_programs() {
    let alive: Vec<Arc<Process>> =
        locked(&ALIVE).take().iter().flatten().filter_map(Weak::upgrade).collect();
    alive.iter().for_each(|process| (process.hang_up)());
    let deadline = Instant::now() + FAREWELL;
    alive.iter().for_each(|process| _ = process.end_by(deadline));
}

impl Process {
    pub fn spawn(
        command: &mut Command,
        hang_up: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Arc<Self>> {
        let mut alive = locked(&ALIVE);
        let alive = alive.as_mut().ok_or_else(|| io::Error::other("archipel is shutting down"))?;
        let process = Arc::new(Self {
            guard: Mutex::new(guard(command)),
            child: Mutex::new(command.spawn()?),
            ended: OnceLock::new(),
            hang_up: Box::new(hang_up),
        });
        alive.retain(|other| other.strong_count() > 0);
        alive.push(Arc::downgrade(&process));
        Ok(process)
    }

    pub fn child(&self) -> MutexGuard<'_, Child> {
        locked(&self.child)
    }

    /// Closes its input and ends it. Returns its exit status if it exited by itself.
    pub fn end(&self) -> Option<ExitStatus> {
        (self.hang_up)();
        self.end_by(Instant::now() + FAREWELL)
    }

    fn end_by(&self, deadline: Instant) -> Option<ExitStatus> {
        *self.ended.get_or_init(|| {
            let mut child = self.child();
            while matches!(child.try_wait(), Ok(None)) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(1));
            }
            let by_itself = child.try_wait().ok().flatten();
            // Waiting closes the guard's input. These fail only on what is gone already.
            let _ = locked(&self.guard).as_mut().map(Child::wait);
            let _ = child.kill().and_then(|()| child.wait());
            by_itself
        })
    }
}

/// Puts the command in a process group with a guard, which kills the group once its input closes.
///
/// That happens however we end, even at `kill -9`, and reaches what the program starts in turn.
/// The group also keeps Ctrl-C from the program.
#[cfg(unix)]
fn guard(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let mut guard = Command::new("/bin/sh");
    guard.args(["-c", "trap '' HUP INT TERM; read _; kill -KILL 0"]).process_group(0);
    let guard =
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    command.process_group(guard.id().try_into().ok()?);
    Some(guard)
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Child> {
    None
}
