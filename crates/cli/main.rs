//! The `archipel` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    archipel::main_with(archipel::Registry::default())
}
