//! evaluations.csv. Its columns depend on the whole study, so a journal holds bare numbers.

use std::fmt::Write;

use archipel_core::Description;
use archipel_core::evaluator::Answer;
use archipel_core::kinds::Number;
use archipel_core::solution::{named_values, to_json};

use super::cell::{Cell, cells};
use super::columns::Features;

/// Appends an evaluation as a journal holds it: its number, its island, the kind of its failure,
/// its score and its solution.
pub(crate) fn append_stored(number: u64, island: usize, answer: &Answer, line: &mut String) {
    let kind = answer.score.as_ref().err().and_then(|cause| cause.lines().next());
    let _ = write!(line, "{number},{island},{},", kind.unwrap_or_default().replace(',', ";"));
    for numbers in [answer.score.as_deref().unwrap_or_default(), &answer.solution] {
        for &number in numbers {
            let _ = write!(line, "{} ", Number(number));
        }
        line.push(',');
    }
}

/// A variable that has the name of another column, or of a formula, gets `variable.` in front.
pub(super) fn header(features: &Features) -> Vec<String> {
    let mut names = Vec::from(["run_id", "evaluation", "island"].map(String::from));
    match features.objectives {
        0 | 1 => names.push("fitness".into()),
        count => names.extend((1..=count).map(|number| format!("objective_{number}"))),
    }
    names.extend(features.constraints.then(|| "violation".into()));
    names.extend((1..=features.constraint_values).map(|number| format!("constraint_{number}")));
    names.push("failure".into());
    let own = names.clone();
    names.extend(features.variables.iter().map(|name| {
        let is_taken = own.contains(name) || (features.unnamed_genes && name == "solution");
        let is_formula = name.starts_with(['=', '+', '-', '@']);
        if is_taken || is_formula { format!("variable.{name}") } else { name.clone() }
    }));
    names.extend(features.unnamed_genes.then(|| "solution".into()));
    names
}

/// Appends the cells of a stored line that follow its `run_id`.
pub(super) fn append(line: &str, description: &Description, features: &Features, row: &mut String) {
    let mut parts = line.split(',');
    let [number, island, failure, score, solution] =
        [(); 5].map(|()| parts.next().unwrap_or_default());
    let [score, solution] = [score, solution].map(|text| {
        Vec::from_iter(text.split_whitespace().filter_map(|own| own.parse::<f64>().ok()))
    });
    let _ = write!(row, "{number},{island},");

    let is_scored = score.len() == description.score_length();
    let mut numbers = |values: &[f64], columns: usize| {
        (0..columns).for_each(|index| Cell::fitness(values.get(index).copied()).append_to(row));
    };
    let objectives = description.objectives.as_ref().map_or(1, |all| all.goals.len());
    numbers(score.get(..objectives).unwrap_or_default(), features.objectives.max(1));
    let violation = (is_scored && description.constrained).then(|| description.violation(&score));
    numbers(violation.as_slice(), features.constraints.into());
    numbers(
        if is_scored { description.constraint_values(&score) } else { &[] },
        features.constraint_values,
    );

    let values = named_values(&description.shape, &solution);
    let mut texts = vec![String::new(); 1 + features.variables.len()];
    texts[0] += failure;
    for (name, value) in values.iter().flatten() {
        texts[1 + features.variables.get_index_of(*name).unwrap_or_default()] = value.to_string();
    }
    *row += &cells(texts);
    match values {
        _ if !features.unnamed_genes => {}
        Some(_) => Cell::Empty.append_to(row),
        None => Cell::Quoted(to_json(&description.shape, &solution)).append_to(row),
    }
}
