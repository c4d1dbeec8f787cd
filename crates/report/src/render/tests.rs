//! Small results folders, as each format shows them.

use std::fs;

use crate::{Comparison, Design, compare};
use console::{measure_text_width, strip_ansi_codes};

use super::{Format, columns, comparison, convergence, sentence::findings};

/// Each run's evaluations to the target, or 0 for one that gave up at 1,000.
type Times<'a> = &'a [u64];

const FAST: Times = &[10; 8];
const SLOW: Times = &[40; 8];
const NEVER: Times = &[0; 8];

/// Compares two algorithms on instances given as the baseline's times and the other's.
fn compared(names: [&str; 2], instances: &[[Times; 2]], has_target: bool) -> Comparison {
    let folder = tempfile::tempdir().unwrap();
    let quoted = names.map(|name| format!("\"{}\"", name.replace('"', "\"\"")));
    let mut runs =
        "run_id,phase,algorithm,setting,label,instance,solved,best,evaluations,generations\n"
            .to_owned();
    let mut timing = "run_id,seconds\n".to_owned();
    for (instance, sides) in instances.iter().enumerate() {
        for (side, times) in sides.iter().enumerate() {
            for &time in *times {
                let (best, spent) = if time == 0 { (5 - side, 1000) } else { (0, time) };
                let solved = if has_target { (time > 0).to_string() } else { String::new() };
                let (id, name) = (runs.len(), &quoted[side]);
                runs += &format!("r{id},search,{name},s,,p{instance},{solved},{best},{spent},9\n");
                timing += &format!("r{id},{}\n", spent * [1, 2][side]);
            }
        }
    }
    let [first, second] = quoted;
    let curves = format!(
        "phase,algorithm,setting,instance,evaluations,median\n\
         search,{first},s,p0,1,7\nsearch,{first},s,p0,100,3\nsearch,{first},s,p0,1000,3\n\
         search,{second},s,p0,1,7\nsearch,{second},s,p0,10,0\nsearch,{second},s,p0,1000,0\n"
    );
    for (file, text) in [("runs.csv", runs), ("timing.csv", timing), ("curves.csv", curves)] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let design = Design {
        maximise: false,
        evaluation_limit: Some(1000),
        generation_limit: None,
        replicates: 8,
        confirm_replicates: None,
        judged_instances: instances.len(),
        planned_runs: 0,
        axes: names.map(|name| (name.to_owned(), Vec::new())).to_vec(),
    };
    compare(folder.path(), &design, None).unwrap()
}

fn a_and_b(instances: &[[Times; 2]]) -> Comparison {
    compared(["a", "b"], instances, true)
}

fn finding(instances: &[[Times; 2]]) -> String {
    findings(&a_and_b(instances)).concat()
}

fn plain(compared: &Comparison, format: Format) -> String {
    strip_ansi_codes(&comparison(compared, format)).into_owned()
}

#[test]
fn the_table_ends_in_the_finding() {
    let wanted = "\
Results on p0
  algorithm  solved  median evals  median best  expected evals (95%)
  a          8/8     40            0            40 (40–40)
  b          8/8     10            0            10 (10–10)

b is better than a (p < 0.001): a needs 4 times as many expected evaluations (95% interval 4 to 4).
";
    assert_eq!(plain(&a_and_b(&[[SLOW, FAST]]), Format::Table), wanted);
}

#[test]
fn a_finding_claims_no_more_than_was_shown() {
    let fast_but_frail: Times = &[10, 10, 10, 10, 10, 10, 10, 0];
    for (sides, wanted) in [
        ([FAST, SLOW], "b is worse than a (p < 0.001): b needs 4 times as many"),
        (
            [NEVER, FAST],
            "b is better than a (p < 0.001): it solved 8 of 8 runs against 0 of 8, so no",
        ),
        (
            [FAST, NEVER],
            "b is worse than a (p < 0.001): it solved 0 of 8 runs against 8 of 8, so no",
        ),
        (
            [NEVER, NEVER],
            "in fitness (p < 0.001): neither solved a run, and its median best is 4 against 5.",
        ),
        (
            [SLOW, fast_but_frail],
            "b is better than a in a typical run (p = 0.0056), although b needs 3.8 times",
        ),
        ([FAST, FAST], "There is no evidence that b differs from a (p = 1); in these runs"),
        (
            [&[40], &[10]],
            "a needs 4 times as many expected evaluations (too few runs for an interval)",
        ),
        ([FAST, &[10, 0, 0, 0, 0, 0, 0, 0]], "with no upper end)"),
    ] {
        let finding = finding(&[sides]);
        assert!(finding.contains(wanted), "{finding}");
    }
}

#[test]
fn without_a_target_only_fitness_is_told() {
    let text = plain(&compared(["a", "b"], &[[NEVER, NEVER]], false), Format::Table);
    assert!(text.ends_with("in fitness (p < 0.001): its median best is 4 against 5.\n"), "{text}");
    assert!(!text.contains("solved") && !text.contains("expected"), "{text}");
}

#[test]
fn mixed_verdicts_are_all_counted() {
    assert_eq!(
        finding(&[[SLOW, FAST], [SLOW, SLOW], [FAST, NEVER], [NEVER, NEVER]]),
        "b is better than a on 2 of 4 instances and worse on 1, with no evidence on 1. \
         On the 2 that both solved, a needs 2 times as many expected evaluations \
         (geometric mean; 95% interval 2 to 2). On 1, only a solved a run. \
         On 1 that neither solved, the tests compare best fitness."
    );
}

#[test]
fn a_finding_carries_its_caveats() {
    let mut compared = a_and_b(&[[SLOW, FAST]]);
    (compared.unequal_costs, compared.unconfirmed, compared.unfinished) = (true, true, true);
    assert!(plain(&compared, Format::Table).contains("s/run"));
    assert!(findings(&compared)[0].ends_with(
        "In seconds, a takes 2 times as long. This is unconfirmed: the same runs chose the best \
         settings. The study is not finished."
    ));
}

#[test]
fn a_hundred_instances_and_a_long_label_fit_a_screen() {
    let mut compared = a_and_b(&[[SLOW, FAST]; 100]);
    compared.best_settings[1].label = ["mutation.rate=0.125"; 12].join(" ");
    let text = plain(&compared, Format::Table);
    assert!(text.lines().count() < 20, "{text}");
    assert!(text.lines().all(|line| measure_text_width(line) <= 100), "{text}");
    assert_eq!(plain(&compared, Format::Csv).lines().count(), 101);
}

#[test]
fn a_folder_without_runs_says_so() {
    let empty = a_and_b(&[]);
    assert_eq!(plain(&empty, Format::Table), "There are no runs to compare.\n");
    assert_eq!(plain(&empty, Format::Csv).lines().count(), 1);
    assert_eq!(convergence(&empty), "");
}

#[test]
fn csv_leaves_empty_what_cannot_be_known() {
    let text = plain(&a_and_b(&[[FAST, NEVER]]), Format::Csv);
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let cell = |name| rows[1][rows[0].iter().position(|&heading| heading == name).unwrap()];
    let got = ["ert_ratio", "ert_ratio_low", "a12", "verdict", "baseline_ert"].map(cell);
    assert_eq!(got, ["inf", "", "0.0", "worse", "10.0"]);
}

#[test]
fn names_stay_text_in_every_format() {
    let compared = compared(["[*a], \"b\"", r"1. 5%_|\&<`x`--"], &[[SLOW, FAST]], true);
    let csv = plain(&compared, Format::Csv);
    let row = ::csv::Reader::from_reader(csv.as_bytes()).into_records().next().unwrap().unwrap();
    assert_eq!((&row[0], &row[2]), (r"1. 5%_|\&<`x`--", "[*a], \"b\""));

    let markdown = plain(&compared, Format::Markdown);
    assert!(
        markdown.contains(r#"1\. 5%\_\|\\\&\<\`x\`-\- is better than \[\*a\], "b""#),
        "{markdown}"
    );

    let latex = plain(&compared, Format::Latex);
    assert!(latex.contains(r"{[}{*}a], \texttt{\char34}b\texttt{\char34} & 8/8"), "{latex}");
    assert!(latex.contains(r"5\%\_\textbar{}\textbackslash{}\&\textless{}\textasciigrave{}x"));
    assert!(!latex.contains("--"));
}

#[test]
fn the_chart_shows_both_curves_where_they_overlap() {
    let chart = convergence(&a_and_b(&[[SLOW, FAST]; 2]));
    let chart = strip_ansi_codes(&chart);
    let lines: Vec<&str> = chart.lines().collect();
    assert_eq!(lines[0], "Median best fitness on p0   * a   o b");
    assert_eq!(lines[1], format!("  7 ┤{}{}", "*o".repeat(12), "*".repeat(23)));
    assert_eq!(lines[5], format!("    │{}{}", " ".repeat(47), "*".repeat(25)));
    assert_eq!(lines[8], format!("  0 ┤{}{}", " ".repeat(24), "o".repeat(48)));
    let labels: Vec<&str> = lines[10].split_whitespace().collect();
    assert_eq!(labels, ["1", "10", "100", "1k", "evaluations"]);
}

#[test]
fn a_single_point_can_be_drawn() {
    let mut compared = a_and_b(&[[SLOW, FAST]]);
    compared.best_settings.iter_mut().for_each(|best| best.outcomes[0].curve.truncate(1));
    assert_eq!(convergence(&compared).lines().count(), 4);
}

#[test]
fn columns_align_by_display_width() {
    let rows = [&["数独", "x"][..], &["a", "yy", ""], &["abc"]];
    let rows = rows.map(|row| row.iter().map(|&cell| cell.to_owned()).collect());
    assert_eq!(columns(&rows), "数独  x\na     yy\nabc\n");
}
