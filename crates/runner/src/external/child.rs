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
    /// On Linux the process dies with the calling thread, even at `kill -9`; so that thread must
    /// last as long as the process is needed.
    pub fn spawn(
        command: &mut Command,
        hang_up: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Arc<Self>> {
        platform::bind_to_us(command);
        let mut alive = locked(&ALIVE);
        let alive = alive.as_mut().ok_or_else(|| io::Error::other("archipel is shutting down"))?;
        let process = Arc::new(Self {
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
            while !platform::has_exited(&mut child) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(1));
            }
            let by_itself = platform::has_exited(&mut child);
            platform::kill(&mut child);
            child.wait().ok().filter(|_| by_itself)
        })
    }
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    pub fn bind_to_us(command: &mut Command) {
        // A group of its own keeps Ctrl-C from it, and lets one signal reach all its children.
        command.process_group(0);
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        // SAFETY: the closure makes one system call and allocates nothing, as is required
        // between fork and exec.
        unsafe {
            command.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
    }

    /// Looks without reaping, so that the group's number cannot pass to a stranger before `kill`.
    pub fn has_exited(child: &mut Child) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(child)), options).map_or(true, |status| status.is_some())
    }

    pub fn kill(child: &mut Child) {
        // It fails only if the group is gone already.
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        let _ = child.kill();
    }
}

#[cfg(not(unix))]
mod platform {
    use std::process::{Child, Command};

    pub fn bind_to_us(_: &mut Command) {}

    pub fn has_exited(child: &mut Child) -> bool {
        !matches!(child.try_wait(), Ok(None))
    }

    pub fn kill(child: &mut Child) {
        let _ = child.kill();
    }
}
