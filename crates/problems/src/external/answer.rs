//! Reading a program's answer.

/// Reads the numbers of a line into `numbers`, and says whether the line is one or more numbers.
///
/// Spaces or commas separate them, and brackets may enclose them.
pub(super) fn read_numbers(line: &str, numbers: &mut Vec<f64>) -> bool {
    numbers.clear();
    let enclosed = |open, close| line.strip_prefix(open)?.strip_suffix(close);
    let inside = enclosed('[', ']').or_else(|| enclosed('(', ')')).unwrap_or(line);
    // Python prints a tuple of one as `(1.5,)`.
    let inside = inside.trim_end().strip_suffix(',').unwrap_or(inside);
    for field in inside.split(',') {
        if field.trim().is_empty() {
            return false;
        }
        for word in field.split_whitespace() {
            // JavaScript's JSON writes `null` for a number that is not finite, and Python `None` for none.
            match word.parse() {
                Ok(number) => numbers.push(number),
                Err(_) if matches!(word, "null" | "None") => numbers.push(f64::NAN),
                Err(_) => return false,
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_with_or_without_brackets() {
        let mut numbers = Vec::new();
        for line in ["1.5 -2", "1.5,-2", "[1.5, -2.0]", "(1.5, -2e0)", "[ 1.5 -2. ]", "1.5\t-2,"] {
            assert!(read_numbers(line, &mut numbers), "{line}");
            assert_eq!(numbers, [1.5, -2.0]);
        }
        assert!(read_numbers("[NaN, -Infinity, null]", &mut numbers));
        assert!(numbers.len() == 3 && numbers.iter().all(|number| !number.is_finite()));
        for line in ["", "[]", "1,,2", "[1, 2", "loss 3", "1;2"] {
            assert!(!read_numbers(line, &mut numbers), "{line}");
        }
    }
}
