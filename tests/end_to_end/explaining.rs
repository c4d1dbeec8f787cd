//! `archipel explain`, and the islands on the page.

use crate::bench::Bench;
use crate::report_page::instance_data;

const RING: &str = "replicates = 8\n[problem]\nkind = 'onemax'\nsize = 200\n[stop]\nevaluations = 3000\n\
                    [defaults]\npopulation = 40\nislands = 4\n[algorithm.ring]\nmigration.interval = 3\n";

/// What the command prints, without the breaks of its lines.
fn explain(bench: &Bench, arguments: &str) -> String {
    let output = bench.call(&format!("explain {arguments}"), 0).output;
    output.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_tells(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

#[test]
fn a_stored_run_and_a_repeated_one_agree_with_the_logs() {
    let bench = Bench::new();
    let plain = bench.run(RING, "");
    let logged = bench.run(RING, "--set log.migrations=true");
    for run in &bench.table(&plain, "runs")[..2] {
        let told = explain(&bench, &format!("{plain} {}", run["run_id"]));
        assert_tells(
            &told,
            &format!(
                "Island {} found the best solution, of fitness {},",
                run["found_on"], run["best"]
            ),
        );
        assert_tells(&told, &format!("began on island {},", run["origin"]));
        assert_tells(&told, &format!("took {} migration", run["route"].matches('>').count()));

        let mut arrivals = bench.table(&logged, "migrations");
        arrivals.retain(|row| row["run_id"] == run["run_id"]);
        let descendants =
            || arrivals.iter().filter_map(|row| row["descendants"].parse::<u64>().ok());
        assert_tells(&told, &format!("Of {} migrants,", arrivals.len()));
        assert_tells(
            &told,
            &format!("the lines of {} of", descendants().filter(|&count| count > 0).count()),
        );
    }
}

#[test]
fn a_run_is_told_under_the_present_name_of_its_algorithm() {
    let bench = Bench::new();
    let folder = bench.run(RING, "");
    bench.write("study.toml", RING.replace("algorithm.ring", "algorithm.circle"));
    bench.call(&format!("run study.toml -o {folder}"), 0);
    let id = &bench.table(&folder, "runs")[0]["run_id"];
    assert_tells(&explain(&bench, &format!("{folder} {id}")), &format!("Run {id}: circle on "));
}

#[test]
fn it_says_what_migration_gained_and_that_origins_stay_at_home_without_it() {
    let bench = Bench::new();
    let folder = bench.run(
        &format!("{RING}[algorithm.apart]\nmigration = 'none'\n[algorithm.one]\nislands = 1"),
        "",
    );
    let told = explain(&bench, &folder);
    assert_tells(
        &told,
        "ring - Migration helped (p < 0.001): a run beat one of the same islands without it (apart) 100%",
    );
    assert_tells(&told, "apart - In 0 of 8 runs, the best solution descends from a migrant");
    assert_tells(&told, "the best members of the 4 islands had 4 origins. - No member migrated.");

    let page = bench.read(&format!("{folder}/report.html"));
    assert!(page.contains("<li>Migration helped"));
    let settings = &instance_data(&page, 0)["settings"];
    let edges = settings[0]["islands"]["edges"].as_array().unwrap();
    assert_eq!(Vec::from_iter(edges.iter().map(|edge| edge["to"].as_u64().unwrap())), [1, 2, 3, 0]);
    assert!(
        settings[1]["islands"]["islands"][3]["origin"]
            .as_array()
            .unwrap()
            .iter()
            .all(|origin| origin == 3)
    );
    assert!(settings[2]["islands"].is_null());

    let alone = &bench.table(&folder, "runs")[16]["run_id"];
    assert_tells(&bench.call(&format!("explain {folder} {alone}"), 2).notes, "only one island");
    assert_tells(
        &bench.call(&format!("explain {folder} r00"), 2).notes,
        "does not store a run r00",
    );
}

#[cfg(unix)]
#[test]
fn a_program_is_not_called_for_the_first_run_nor_without_leave() {
    let bench = Bench::new();
    bench.write("score.sh", "echo >> starts; while read line; do echo ${#line}; done");
    let study = "replicates = 2\n[problem]\nkind = 'external'\ncommand = ['sh', 'score.sh']\ngoal = 'minimize'\n\
                 genome = { kind = 'integers', length = 6, min = 0, max = 20 }\n[stop]\nevaluations = 200\n\
                 [algorithm.a]\npopulation = 20\nislands = 2\nmigration = { interval = 2, count = 1 }";
    let folder = bench.run(study, "");
    let (starts, runs) = (bench.read("starts"), bench.table(&folder, "runs"));
    assert_tells(&explain(&bench, &folder), "took a resident's place");
    assert_tells(
        &bench.call(&format!("compare {folder} --format html"), 0).output,
        "took a resident's place",
    );
    let second = format!("{folder} {}", runs[1]["run_id"]);
    let refused = bench.call(&format!("explain {second}"), 0);
    assert!(refused.output.contains("found the best") && refused.notes.contains("--allow-program"));
    assert_eq!(bench.read("starts"), starts);
    assert_tells(&explain(&bench, &format!("{second} --allow-program")), "took a resident's place");
}

/// The slow island makes 3 generations, in which the quick one makes hundreds.
#[test]
fn islands_out_of_step_are_shown_between_the_generations_of_the_slowest() {
    let study = "replicates = 1\n[problem]\nkind = 'rastrigin'\nsize = 10\n[stop]\nevaluations = 8000\n\
                 [log]\nmigrations = true\n[algorithm.a]\nislands = 2\nmigration.interval = 40\n\
                 island = [{ population = 200, share = 1 }, { population = 10, share = 9 }]";
    let bench = Bench::new();
    let folder = bench.run(study, "");
    let times = |folder: &str| {
        let data = instance_data(&bench.read(&format!("{folder}/report.html")), 0);
        let times = data["settings"][0]["islands"]["evaluations"].as_array().unwrap();
        Vec::from_iter(times.iter().map(|time| time.as_u64().unwrap()))
    };
    let shown = times(&folder);
    assert!(shown.array_windows().all(|[a, b]| a < b && *b <= a + a / 8 + 10), "{shown:?}");
    assert_eq!(shown, times(&bench.run(study, "-j 1")));

    let arrival: u64 = bench.table(&folder, "migrations")[0]["evaluations"].parse().unwrap();
    let before = shown.iter().rfind(|&&time| time <= arrival).unwrap();
    let told = explain(&bench, &folder).replace(',', "");
    assert_tells(
        &told,
        &format!("first met after {before} evaluations the islands still differed"),
    );
    assert!(!bench.call("plan study.toml", 0).notes.contains("Migration never happens"));
}
