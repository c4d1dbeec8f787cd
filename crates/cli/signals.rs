//! What Ctrl-C and SIGTERM do.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use archipel_runner::Failure;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::commands::Exit;

fn unhandled(error: std::io::Error) -> Failure {
    Failure::work(format!("cannot handle signals: {error}"))
}

/// For a command with work to save: the signals set the flag that is returned.
pub fn request_stop() -> Result<Arc<AtomicBool>, Failure> {
    let requested = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register(signal, requested.clone()).map_err(unhandled)?;
    }
    // Caught, a file-size limit is a failed write like a full disk, and not the process's death.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(unhandled)?;
    Ok(requested)
}

/// For any other command: the signals end the process at once.
pub fn exit_at_once() -> Result<(), Failure> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted as i32,
            Arc::new(AtomicBool::new(true)),
        )
        .map_err(unhandled)?;
    }
    Ok(())
}
