//! Results go to standard output, and everything else to standard error.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use archipel_study::{Failure, Place};
use console::style;

/// Prints results. Returns false if nobody reads them any more, which is no failure.
pub fn print(text: &str) -> Result<bool, Failure> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Failure::work(format!("cannot write to standard output: {error}"))),
    }
}

/// Prints a line for the user. If that fails, there is nowhere left to say so.
pub fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn(warning: &str) {
    note(&format!("{} {warning}", style("warning:").for_stderr().yellow().bold()));
}

/// Prints a failure, with the line of the study that is to blame.
pub fn complain(failure: &Failure) {
    let Some(Place { document, span }) = failure.place.as_ref().filter(|place| place.span.end > 0)
    else {
        let file = failure
            .place
            .as_ref()
            .map(|place| format!("{}: ", place.document.name))
            .unwrap_or_default();
        return note(&format!("{} {file}{failure}", style("error:").for_stderr().red().bold()));
    };
    let snippet = Snippet::source(&document.text)
        .path(&document.name)
        .annotation(AnnotationKind::Primary.span(span.clone()));
    let renderer =
        if console::colors_enabled_stderr() { Renderer::styled() } else { Renderer::plain() };
    note(&renderer.render(&[Level::ERROR.primary_title(&failure.message).element(snippet)]));
}

/// A time in the unit that suits it.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.1 => format!("{:.1} ms", seconds * 1e3),
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86_400.0),
    }
}
