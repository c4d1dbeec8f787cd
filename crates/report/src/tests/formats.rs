//! Small studies, as each format shows them. The page is tested from end to end.

use archipel_results::Quartiles;
use console::{measure_text_width, strip_ansi_codes};

use super::{Study, runs, unsolved};
use crate::formats::{csv, latex, markdown, terminal, text_chart};
use crate::{Comparison, columns};

/// `b` is four times as quick as `a` on each of so many instances.
fn clear_win(instances: usize) -> Study {
    Study::of_pairs(&vec![[&runs(&[40; 20], 0)[..], &runs(&[10; 20], 0)[..]]; instances])
}

fn table(comparison: &Comparison) -> String {
    strip_ansi_codes(&terminal::render(comparison)).into_owned()
}

#[test]
fn the_table_ends_in_the_finding() {
    let wanted = "\
Results on p0
  algorithm  solved  median evals  median best  expected evals (95%)
  a          20/20   40            0            40 (40–40)
  b          20/20   10            0            10 (10–10)

b is better than a (p < 0.001): a needs 4 times as many expected evaluations (95% interval 4 to 4).
";
    assert_eq!(table(&clear_win(1).compare()), wanted);
}

#[test]
fn three_runs_get_no_printed_interval_but_one_in_csv() {
    let comparison =
        Study::of_pairs(&[[&runs(&[40, 50, 60], 0), &runs(&[9, 10, 11], 0)]]).compare();
    let text = markdown::render(&comparison);
    assert!(!text.contains('–') && text.contains("has no interval"), "{text}");
    assert!(cell(&comparison, "ert_ratio_high").parse::<f64>().unwrap() > 0.2);
}

#[test]
fn without_a_target_only_fitness_is_told() {
    let mut study = Study::new(&["a", "b"]);
    study.has_target = false;
    let text =
        table(&study.add(0, "", &unsolved(&[5.0; 8])).add(1, "", &unsolved(&[4.0; 8])).compare());
    assert!(text.ends_with("in fitness (p < 0.001): its median best is 4 against 5.\n"), "{text}");
    assert!(!text.contains("solved") && !text.contains("expected"), "{text}");
}

#[test]
fn figures_that_point_different_ways_are_marked_and_explained() {
    let (slow, frail) = (runs(&[40; 10], 0), runs(&[10; 9], 1));
    let text = table(&Study::of_pairs(&[[&slow[..], &frail[..]]; 2]).compare());
    assert_eq!(text.matches("better †").count(), 3, "{text}");
    assert!(text.contains("† The verdict and the ERT ratio point different ways"));

    // Half of the runs are a little quicker, and half far slower.
    let (steady, uneven) = (runs(&[10; 20], 0), runs(&[[9, 90]; 10].concat(), 0));
    let text = table(&Study::of_pairs(&[[&steady[..], &uneven[..]]; 2]).compare());
    assert_eq!(text.matches("no evidence †").count(), 3, "{text}");
    assert!(text.contains("† No evidence, although") && !text.contains("different ways"), "{text}");

    // `x=1` is in the best setting, and in the two worst.
    let mut study = Study::new(&["a"]);
    for (label, time) in
        [("1 y=1", 1), ("1 y=2", 8), ("1 y=3", 9), ("2 y=1", 2), ("2 y=2", 3), ("2 y=3", 4)]
    {
        study.add(0, &format!("x={label}"), &runs(&[time], 0));
    }
    let text = table(&study.compare());
    assert!(
        text.contains("x     2     1 †") && text.contains("† The best setting has this value"),
        "{text}"
    );
}

#[test]
fn a_hundred_instances_and_a_long_label_fit_a_screen() {
    let mut comparison = clear_win(100).compare();
    comparison.best_settings[1].label = ["mutation.rate=0.125"; 12].join(" ");
    let text = table(&comparison);
    assert!(text.lines().count() < 24, "{text}");
    assert!(text.lines().all(|line| measure_text_width(line) <= 100), "{text}");
    assert_eq!(csv::render(&comparison).lines().count(), 101);
}

#[test]
fn a_folder_without_runs_says_so() {
    let empty = clear_win(0).compare();
    assert_eq!(table(&empty), "There are no runs to compare.\n");
    assert_eq!(csv::render(&empty).lines().count(), 1);
}

/// A cell of the CSV's first row.
fn cell(comparison: &Comparison, column: &str) -> String {
    let text = csv::render(comparison);
    let mut reader = ::csv::Reader::from_reader(text.as_bytes());
    let place = reader.headers().unwrap().iter().position(|name| name == column).unwrap();
    reader.records().next().unwrap().unwrap()[place].to_owned()
}

#[test]
fn csv_leaves_empty_what_cannot_be_known() {
    let comparison =
        Study::of_pairs(&[[&runs(&[10; 8], 0), &unsolved(&[f64::INFINITY; 8])]]).compare();
    let columns =
        ["ert_ratio", "ert_ratio_low", "median_best", "a12", "overall_verdict", "baseline_ert"];
    assert_eq!(
        columns.map(|column| cell(&comparison, column)),
        ["inf", "", "", "0.0", "worse", "10.0"]
    );
    assert!(table(&comparison).contains("b          0/8       0/8     -             infeasible"));
}

#[test]
fn names_stay_text_in_every_format() {
    let mut study = clear_win(1);
    let names = ["[*a], \"b\"", r"1. 5%_|\&<`x`--"];
    study
        .algorithms
        .iter_mut()
        .zip(names)
        .for_each(|(algorithm, name)| algorithm.name = name.into());
    let comparison = study.compare();
    assert_eq!(["baseline", "algorithm"].map(|column| cell(&comparison, column)), names);

    let markdown = markdown::render(&comparison);
    assert!(
        markdown.contains(r#"1\. 5%\_\|\\\&\<\`x\`-\- is better than \[\*a\], "b""#),
        "{markdown}"
    );

    let latex = latex::render(&comparison);
    assert!(latex.contains(r"{[}{*}a], \texttt{\char34}b\texttt{\char34} & 20/20"), "{latex}");
    assert!(latex.contains(r"5\%\_\textbar{}\textbackslash{}\&\textless{}\textasciigrave{}x"));
    assert!(!latex.contains("--"));
}

#[test]
fn latex_tables_have_captions_labels_a_winner_and_room_for_long_names() {
    let mut study = clear_win(25);
    study.algorithms[0].name = "x".repeat(90);
    let latex = latex::render(&study.compare());
    assert_eq!(latex.matches(r"\caption{").count(), latex.matches(r"\begin{tabular}").count());
    for part in [
        r"\label{tab:archipel-overall}",
        r"\label{tab:archipel-results-2}",
        r"\selectfont b}",
        "em}l",
    ] {
        assert!(latex.contains(part), "{part} in {latex}");
    }
    assert!(!latex.contains(&"x".repeat(40)) && !latex.contains(r"\selectfont x"));
}

/// The text chart of two medians, each given as evaluations and fitness.
fn chart(curves: [&[(u64, f64)]; 2]) -> String {
    let setting = |series: usize| {
        let point = |&(count, median): &(u64, f64)| {
            (count, Quartiles { lower: median, median, upper: median })
        };
        (["a", "b"][series], curves[series].iter().map(point).collect())
    };
    strip_ansi_codes(&text_chart::chart(&clear_win(2).compare(), (0..2).map(setting))).into_owned()
}

#[test]
fn the_chart_shows_both_curves_where_they_overlap() {
    let chart = chart([&[(1, 7.0), (100, 3.0), (1000, 3.0)], &[(1, 7.0), (10, 0.0), (1000, 0.0)]]);
    let lines: Vec<&str> = chart.lines().collect();
    assert_eq!(lines[0], "Median best fitness on p0   * a   o b");
    assert_eq!(lines[1], format!("  7 ┤{}{}", "*o".repeat(12), "*".repeat(23)));
    assert_eq!(lines[5], format!("    │{}{}", " ".repeat(47), "*".repeat(25)));
    assert_eq!(lines[8], format!("  0 ┤{}{}", " ".repeat(24), "o".repeat(48)));
    let labels: Vec<&str> = lines[10].split_whitespace().collect();
    assert_eq!(labels, ["1", "10", "100", "1k", "evaluations"]);
}

#[test]
fn a_single_point_can_be_drawn_and_an_infeasible_one_cannot() {
    assert_eq!(chart([&[(1, 7.0)], &[(1, 7.0)]]).lines().count(), 4);
    assert_eq!(chart([&[(1, f64::INFINITY)], &[]]), "");
}

#[test]
fn columns_align_by_display_width() {
    let rows = [&["数独", "x"][..], &["a", "yy", ""], &["abc"]];
    let rows = rows.map(|row| row.iter().map(|&cell| cell.to_owned()).collect());
    assert_eq!(columns(&rows), "数独  x\na     yy\nabc\n");
}
