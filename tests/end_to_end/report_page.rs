//! report.html, for each kind of study.

use crate::bench::{Bench, SMALL, project};

fn page(study: &str) -> String {
    let bench = Bench::new();
    let folder = bench.run(study, "");
    bench.read(&format!("{folder}/report.html"))
}

/// The page has these parts, in this order.
#[track_caller]
fn assert_shows(page: &str, parts: &[&str]) {
    let mut rest = page;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("`{part}` is missing or out of order"))
            .1;
    }
}

/// The picture under the first caption after this text.
fn picture_after<'a>(page: &'a str, text: &str) -> &'a str {
    let rest = page.split_once(text).unwrap().1;
    &rest[rest.find("<svg").unwrap()..rest.find("</svg>").unwrap()]
}

#[test]
fn run_leaves_the_page_that_compare_prints() {
    let bench = Bench::new();
    bench.write("study.toml", SMALL);
    let notes = bench.call("run study.toml -o out --set defaults.population=[24,30]", 0).notes;
    assert!(notes.contains("report.html"), "{notes}");
    let page = bench.read("out/report.html");
    assert_eq!(bench.call("compare out --format html", 0).output, page);
    assert_shows(
        &page,
        &[
            "class=\"verdict\"",
            "Best settings",
            "Overall on 2 instances",
            "Runs solved, pooled over instances",
            "Convergence",
            "Diversity",
            "The grid of standard",
            "The effect of population",
            "The best solution found",
            "migration = { interval = 4, count = 1 }",
            "archipel run study.toml --set 'defaults.population=[24,30]'",
        ],
    );
    assert_eq!(picture_after(&page, "The best solution found").matches("<circle").count(), 8);
    assert!(["<script", "<link", "src=", "url(", "NaN"].iter().all(|part| !page.contains(part)));
}

#[test]
fn names_stay_text_in_tables_and_pictures() {
    let sizes = "size = [4, 5, 6, 7, 8, 9]";
    let page = page(&format!(
        "replicates = 2 # </pre><i>\n[problem]\nkind = 'queens'\n{sizes}\n[stop]\nevaluations = 200\n\
         [algorithm.plain]\n[algorithm.'<i>&amp;']\nislands = [2, 4]"
    ));
    assert!(!page.contains("<i>") && page.contains("# &lt;/pre&gt;&lt;i&gt;"));
    assert!(picture_after(&page, "<figcaption>Mean ranks").contains("&lt;i&gt;&amp;amp;"));
    assert!(page.contains("Only the first 4 of 6 instances are drawn"));
}

#[test]
fn one_algorithm_that_solves_nothing_still_has_its_pictures() {
    let page = page(
        "replicates = 3\n[problem]\nkind = 'onemax'\nsize = 300\n[stop]\nevaluations = 200\n\
         [algorithm.alone]\npopulation = [10, 20]\nselection.size = [2, 4]",
    );
    assert_shows(
        &page,
        &["alone solved 0 of 3 runs", "Convergence", "None of these runs solved", "<pre>["],
    );
    assert_eq!(picture_after(&page, "The grid of alone").matches('%').count(), 4);
}

#[test]
fn a_tour_and_a_puzzle_are_drawn_from_the_folder_alone() {
    let bench = Bench::new();
    bench.write("cities.tsp", std::fs::read(project("tests/golden/scattered.tsp")).unwrap());
    let folder = bench.run("replicates = 2\n[problem]\nkind = 'tsp'\ninstances = ['cities.tsp']\n[stop]\nevaluations = 300", "");
    std::fs::remove_file(bench.path("cities.tsp")).unwrap();
    let page = bench.call(&format!("compare {folder} --format html"), 0).output;
    let cities = bench.table(&folder, "runs")[0]["solution"].split(',').count();
    assert_eq!(picture_after(&page, "The best solution found").matches("<circle").count(), cities);
    assert!(!page.contains("Runs solved"));

    bench.copy(project("tests/format-1"), "released");
    let page = bench.call("compare released --format html", 0).output;
    let digits =
        picture_after(&page, "The best solution found").lines().filter(|line| line.len() == 1);
    assert_eq!(digits.collect::<String>(), "3142241313244231");
    assert!(page.contains("does not keep the study as it was written"));
}

#[test]
fn several_objectives_show_fronts_and_hypervolumes() {
    let page = page(
        "replicates = 3\n[problem]\nkind = 'dtlz2'\nsize = 5\n[stop]\nevaluations = 600\n[algorithm.a]\npopulation = 20",
    );
    assert_eq!(page.matches("<figcaption>Fronts").count(), 3);
    assert!(page.contains("median hypervolume") && !page.contains("The best solution found"));
}

#[cfg(unix)]
#[test]
fn named_values_are_listed_and_failures_are_told() {
    let bench = Bench::new();
    bench.write(
        "score.sh",
        "while read line; do case $line in *'<b>'*) echo 1;; *) echo nan;; esac; done",
    );
    let study = "replicates = 2\n[problem]\nkind = 'external'\ncommand = ['sh', 'score.sh']\ngoal = 'minimize'\n\
                 on_failure = 'worst'\nvariables = { teeth = { min = 7, max = 8, integer = true }, tag = ['<b>', 'c'] }\n\
                 [stop]\nevaluations = 20\n[algorithm.a]\npopulation = 10";
    let page = bench.read(&format!("{}/report.html", bench.run(study, "")));
    assert_shows(
        &page,
        &["failed in 2 runs", "Its fitness is 1.", ">tag<", ">&lt;b&gt;<", ">teeth<"],
    );
}
