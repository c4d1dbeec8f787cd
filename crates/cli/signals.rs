//! What Ctrl-C and SIGTERM do.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use archipel_study::Failure;
use signal_hook::consts::{SIGABRT, SIGINT, SIGTERM};
use signal_hook::flag;

use crate::commands::Exit;
use crate::output;

fn unhandled(error: std::io::Error) -> Failure {
    Failure::work(format!("cannot handle signals: {error}"))
}

/// Where an allocation fails, Rust prints its size and aborts. This makes that an ordinary failure,
/// with exit status 1 and no core dump.
pub fn fail_on_abort() -> Result<(), Failure> {
    exit_on(SIGABRT, Exit::Failed)
}

fn exit_on(signal: c_int, exit: Exit) -> Result<(), Failure> {
    let always = Arc::new(AtomicBool::new(true));
    flag::register_conditional_shutdown(signal, exit as i32, always).map(drop).map_err(unhandled)
}

/// How long a command gets to save its work.
const PATIENCE: Duration = Duration::from_millis(900);
/// The same for a job, for which nobody waits and whose disk may be slow.
const JOB_PATIENCE: Duration = Duration::from_secs(3);

pub fn no_progress() -> Failure {
    Failure::work("Interrupted before anything could be stored. Give the job more time")
}

/// For a command with work to save: the signals set the flag that is returned.
///
/// If it is still busy a moment later, as with the CSV files of a huge folder, the process ends.
/// A results folder survives that as it does a kill.
///
/// `required` is the flag of a job that must have stored something to be worth queueing again.
pub fn request_stop(required: Option<Arc<AtomicBool>>) -> Result<Arc<AtomicBool>, Failure> {
    let requested = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register(signal, requested.clone()).map_err(unhandled)?;
    }
    // Caught, a file-size limit is a failed write like a full disk, and not the process's death.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(unhandled)?;
    let watched = requested.clone();
    let watch = move || {
        while !watched.load(Relaxed) {
            thread::sleep(Duration::from_millis(25));
        }
        thread::sleep(if required.is_some() { JOB_PATIENCE } else { PATIENCE });
        if required.is_some_and(|has_stored| !has_stored.load(Relaxed)) {
            output::complain(&no_progress());
            std::process::exit(Exit::Failed as i32);
        }
        output::note(
            "Interrupted. Finished runs are kept, but the CSV files may lack some. Run the same command again to go on.",
        );
        std::process::exit(Exit::Interrupted as i32);
    };
    thread::Builder::new().spawn(watch).map_err(unhandled)?;
    Ok(requested)
}

/// For any other command: the signals end the process at once.
pub fn exit_at_once() -> Result<(), Failure> {
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| exit_on(signal, Exit::Interrupted))
}
