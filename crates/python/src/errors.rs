//! The engine's failures as Python exceptions.

use archipel_study::{Failure, Fault, Place};
use pyo3::PyErr;

pyo3::import_exception!(archipel, StudyError);
pyo3::import_exception!(archipel, RunError);
pyo3::import_exception!(archipel._errors, FruitlessError);

/// Advice that the engine words for the command, and the same for `archipel.run`.
const IN_PYTHON: [(&str, &str); 4] = [
    ("--allow-program", "allow_program=True"),
    ("--allow-changed-program", "allow_changed_program=True"),
    ("another folder with -o", "another folder with `out`"),
    ("[problem] needs a `kind`:", "[problem] needs a function as `fitness`, or a `kind`:"),
];

pub fn exception(failure: Failure) -> PyErr {
    let reword = |message: String, (flag, argument): &(&str, &str)| message.replace(flag, argument);
    let message = IN_PYTHON.iter().fold(failure.message, reword);
    let message = message + &failure.place.as_ref().map(location).unwrap_or_default();
    match failure.fault {
        Fault::Input => StudyError::new_err(message),
        Fault::Work => RunError::new_err(message),
        Fault::Fruitless => FruitlessError::new_err(message),
    }
}

/// A further line for a message, with the line of the study that is to blame.
fn location(Place { document, span }: &Place) -> String {
    let index = document.text[..span.start].matches('\n').count();
    match document.text.lines().nth(index).filter(|_| span.end > 0) {
        Some(line) => format!("\n  at {}:{}: {:.200}", document.name, index + 1, line.trim()),
        None => format!("\n  in {}", document.name),
    }
}
