//! The user's own options for `sbatch`, less those that would break a chain of jobs.

use archipel_study::Failure;

/// The short options of `sbatch` that take no value, so that more may follow in the same word.
const SWITCHES: &str = "hHOQsvVW";

/// What the user wants of `sbatch`.
#[derive(Debug, PartialEq)]
pub struct SbatchOptions {
    /// The options that every job gets.
    pub common: Vec<String>,
    /// The value of `--array`, which only the arrays of shards get.
    pub array: String,
}

impl SbatchOptions {
    /// Sorts the words after `--`. `default_array` is what the environment sets, if anything.
    pub fn parse(
        words: &[String],
        default_array: Option<String>,
        shards: usize,
    ) -> Result<Self, Failure> {
        let mut common = Vec::new();
        let mut array = default_array;
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut value_of_array = |attached: Option<&str>| {
                let value = attached.or_else(|| words.next().map(String::as_str));
                value.map(str::to_owned).ok_or_else(|| Failure::input("--array needs a value"))
            };
            if let Some(option) = word.strip_prefix("--") {
                let (name, value) = match option.split_once('=') {
                    Some((name, value)) => (name, Some(value)),
                    None => (option, None),
                };
                // sbatch accepts any beginning of a name that no other option shares.
                let is = |full: &str, shortest| name.len() >= shortest && full.starts_with(name);
                if is("array", 2) {
                    array = Some(value_of_array(value)?);
                } else if is("test-only", 2) || is("wrap", 2) {
                    return Err(Failure::input(format!(
                        "with --{name}, sbatch would not run the study; --dry-run prints the jobs"
                    )));
                } else if !is("quiet", 2) {
                    // `--quiet` is left out, as it hides the id that the next job has to wait for.
                    common.push(word.clone());
                }
            } else if let Some(letters) = word.strip_prefix('-') {
                let mut rest = letters.trim_start_matches(|letter| SWITCHES.contains(letter));
                let switches = letters[..letters.len() - rest.len()].replace('Q', "");
                if let Some(value) = rest.strip_prefix('a') {
                    array = Some(value_of_array(Some(value).filter(|value| !value.is_empty()))?);
                    rest = "";
                }
                if !switches.is_empty() || !rest.is_empty() {
                    common.push(format!("-{switches}{rest}"));
                }
            } else {
                common.push(word.clone());
            }
        }
        Ok(Self { common, array: checked_array(array.as_deref().unwrap_or_default(), shards)? })
    }
}

/// Completes a bare throttle such as `%2`, and refuses task numbers that are no shards.
fn checked_array(array: &str, shards: usize) -> Result<String, Failure> {
    let (tasks, _throttle) = array.split_once('%').unwrap_or((array, ""));
    if tasks.is_empty() {
        return Ok(format!("1-{shards}{array}"));
    }
    for part in tasks.split(',') {
        let (range, _step) = part.split_once(':').unwrap_or((part, ""));
        let is_shard = |task: &str| task.parse().is_ok_and(|task| (1..=shards).contains(&task));
        if !range.split('-').all(is_shard) {
            return Err(Failure::input(format!(
                "--array={array} does not fit --shards {shards}, whose tasks are 1-{shards}; \
                 to run at most N at once, write --array=%N"
            )));
        }
    }
    Ok(array.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<(String, String), Failure> {
        let words: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
        SbatchOptions::parse(&words, None, 4).map(|found| (found.common.join(" "), found.array))
    }

    #[test]
    fn every_spelling_of_array_and_quiet_is_taken_out() {
        for (line, common, array) in [
            ("--time 5 --qos=low -A team -JQa", "--time 5 --qos=low -A team -JQa", "1-4"),
            ("--array=1-4%2 --quiet -c 2", "-c 2", "1-4%2"),
            ("--arr %3 --qui --account=a", "--account=a", "1-4%3"),
            ("-a 2,4 -Q", "", "2,4"),
            ("-HQa1-4:2%1 -Qc2", "-H -c2", "1-4:2%1"),
        ] {
            assert_eq!(parse(line).unwrap(), (common.into(), array.into()), "{line}");
        }
    }

    #[test]
    fn options_that_cannot_work_are_refused() {
        for line in ["--array=0-3", "-a1-5%2", "--array=x", "--array", "--test-only", "--wrap=ls"] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
