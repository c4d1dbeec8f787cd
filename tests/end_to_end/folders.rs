//! Extending, sharding, refusing and auditing a results folder.

use crate::bench::{Bench, SMALL, finish, project};

#[test]
fn an_extension_runs_only_what_is_new() {
    let bench = Bench::new();
    let whole = bench.run(SMALL, "");
    let grown = bench.run(
        SMALL,
        "--search-only --set replicates=3 --set problem.size=12 --set mutation.rate=1.0",
    );
    let notes = bench.call(&format!("run study.toml -o {grown}"), 0).notes;
    assert!(notes.contains("46 runs") && notes.contains("6 from before"), "{notes}");
    bench.assert_same_results(&whole, &grown);
}

#[test]
fn after_any_change_the_files_are_a_fresh_folders_and_going_back_runs_nothing() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    let first = bench.files(&folder);
    for set in [
        "stop.evaluations=2000",
        "stop.evaluations=500",
        "log.history=5",
        "replicates=3",
        "problem.size=8",
        "mutation.rate=0.5",
        "search.method=race",
    ] {
        let fresh = bench.run(SMALL, &format!("--set {set}"));
        let notes = bench.call(&format!("run study.toml -o {folder} --set {set}"), 0).notes;
        let fate = if set.ends_with("=2000") { "under its larger budget" } else { "sets aside" };
        assert!(notes.contains(fate), "{set}: {notes}");
        bench.assert_same_results(&fresh, &folder);
        assert!(bench.call(&format!("verify {folder}"), 0).notes.contains("leaves out"));
    }
    assert!(bench.call(&format!("run study.toml -o {folder}"), 0).notes.contains("0 runs in"));
    let last = bench.files(&folder);
    assert!(first.iter().all(|(name, bytes)| !name.ends_with(".csv") || last[name] == *bytes));
}

#[test]
fn a_larger_budget_takes_the_runs_further_and_sets_none_aside() {
    let bench = Bench::new();
    let study = "replicates = 3\nstop.evaluations = 500\nproblem = { kind = 'onemax', size = 400 }";
    let folder = bench.run(study, "");
    let notes = |sets: &str| bench.call(&format!("run study.toml -o {folder} {sets}"), 0).notes;
    let larger = notes("--set stop.evaluations=900");
    assert!(larger.contains("takes 3 stored runs further"), "{larger}");
    assert!(!larger.contains("sets aside"), "{larger}");
    let fewer = notes("--set stop.evaluations=900 --set replicates=2");
    assert!(fewer.contains("takes 2 stored runs further"), "{fewer}");
    assert!(fewer.contains("sets aside 2 stored runs,"), "{fewer}");
    let back = notes("");
    assert!(back.contains("sets aside 3 stored runs,") && !back.contains("further"), "{back}");
}

#[test]
fn a_renamed_algorithm_keeps_its_runs() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    let fresh = bench.run(&SMALL.replace("algorithm.ring", "algorithm.islands"), "");
    let notes = bench.call(&format!("run study.toml -o {folder}"), 0).notes;
    assert!(notes.contains("0 runs in") && !notes.contains("sets aside"), "{notes}");
    bench.assert_same_results(&fresh, &folder);
    bench.call(&format!("verify {folder}"), 0);
}

#[test]
fn plan_says_that_another_log_makes_the_runs_again_and_an_unfinished_extension_has_no_report() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    let plan = bench.call(&format!("plan study.toml -o {folder} --set log.history=5"), 0).output;
    assert!(
        plan.contains("leaves 52 runs") && plan.contains("made again, as `log.history`"),
        "{plan}"
    );
    assert!(bench.path(&format!("{folder}/report.html")).exists());
    bench.call(&format!("run study.toml -o {folder} --set replicates=9 --shard 1/2"), 0);
    assert!(!bench.path(&format!("{folder}/report.html")).exists());
}

#[test]
fn a_new_instance_keeps_the_runs_of_the_others_whatever_it_does_to_the_ids_of_settings() {
    let bench = Bench::new();
    bench.write(
        "start.csv",
        "instance,solution\nqueens-5,\"[0,1,2,3,4]\"\nsphere-2,\"[1,1]\"\nother,[1]\n",
    );
    let study = "replicates = 2\nstop.evaluations = 60\n[algorithm.started]\ninitial = 'start.csv'\n\
                 [algorithm.memetic]\npreset = 'memetic'\n[algorithm.unlike]\nislands = 2\n\
                 island = [{ elites = 1 }, { mutation.rate = 0.5 }]\n[[problem.instance]]\nkind = 'queens'\nsize = 5\n";
    let folder = bench.run(study, "");
    let fresh = bench.run(&format!("{study}[[problem.instance]]\nkind = 'sphere'\nsize = 2\n"), "");
    let notes = bench.call(&format!("run study.toml -o {folder}"), 0).notes;
    assert!(notes.contains("6 from before") && !notes.contains("sets aside"), "{notes}");
    bench.assert_same_results(&fresh, &folder);
    bench.call(&format!("verify {folder}"), 0);
}

#[test]
fn a_study_with_another_seed_or_problem_is_refused_with_the_difference() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    let before = bench.files(&folder);
    for (set, difference) in [
        ("seed=8", "`seed` is 7 there and 8 here"),
        ("problem.fitness=conflicts", "problem.fitness"),
        ("problem.size=9", "is gone"),
    ] {
        let notes = bench.call(&format!("run study.toml -o {folder} --set {set}"), 2).notes;
        assert!(notes.contains(difference), "{notes}");
    }
    assert!(before == bench.files(&folder));
}

#[test]
fn a_folder_needs_no_original_puzzle_and_refuses_a_changed_one() {
    let bench = Bench::new();
    bench.write("puzzle.txt", "1...............");
    let folder = bench.run("[problem]\nkind = 'sudoku'\ninstances = ['puzzle.txt']", "");
    bench.write("puzzle.txt", "2...............");
    assert!(
        bench.call(&format!("run study.toml -o {folder}"), 2).notes.contains("puzzle has changed")
    );
    bench.call(&format!("verify {folder}"), 0);
    std::fs::remove_dir_all(bench.path(&folder).join("instances")).unwrap();
    bench.call(&format!("verify {folder}"), 1);
}

#[test]
fn a_strange_or_later_folder_is_left_whole() {
    let bench = Bench::new();
    let later = bench.run(SMALL, "");
    let manifest = format!("{later}/manifest.toml");
    bench.write(&manifest, bench.read(&manifest).replace("format = 2", "format = 99"));
    for name in ["model.checkpoint", "lock", "my.journal", "a.partial"] {
        bench.write(&format!("{name}/runs.csv"), "mine");
        bench.write(&format!("{name}/store/{name}"), "mine");
    }
    for folder in [&later, "model.checkpoint", "lock", "my.journal", "a.partial"] {
        let before = bench.files(folder);
        bench.call(&format!("run study.toml -o {folder}"), 2);
        assert!(before == bench.files(folder));
    }
}

#[test]
fn shards_and_rival_runs_give_the_bytes_of_one_run() {
    let bench = Bench::new();
    let whole = bench.run(SMALL, "");
    let commands = ["a --shard 1/3", "a --shard 2/3", "b --shard 3/3", "c", "c"];
    std::thread::scope(|scope| {
        for mut command in commands.map(|rest| bench.command(&format!("run study.toml -o {rest}")))
        {
            scope.spawn(move || finish(&mut command, 0));
        }
    });
    bench.copy("b", "a");
    assert!(bench.call("run study.toml -o a", 0).notes.contains("32 from before"));
    bench.assert_same_results(&whole, "a");
    bench.assert_same_results(&whole, "c");
}

#[test]
fn verify_catches_a_doctored_cell_and_replay_repeats_a_run() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "--set log.history=none");
    let run = bench.table(&folder, "runs").pop().unwrap();
    bench.call(&format!("replay {folder} {} -o again", run["run_id"]), 0);
    assert_eq!(bench.table("again", "runs"), std::slice::from_ref(&run));
    assert_eq!((bench.table("again", "history").len() - 1).to_string(), run["generations"]);

    bench.call(&format!("verify {folder}"), 0);
    let path = format!("{folder}/runs.csv");
    let unsolved =
        bench.table(&folder, "runs").into_iter().find(|run| run["solved"] == "false").unwrap();
    bench.write(
        &path,
        bench.read(&path).replacen(
            &format!("{},false,", unsolved["seed"]),
            &format!("{},true,", unsolved["seed"]),
            1,
        ),
    );
    assert!(bench.call(&format!("verify {folder}"), 1).notes.contains("`solved`"));
}

/// The folder is a promise: it is never written again, and a later format gets one beside it.
#[test]
fn a_folder_of_format_one_opens() {
    let bench = Bench::new();
    bench.copy(project("tests/format-1"), "old");
    let before = bench.files("old");
    assert!(bench.call("compare old", 0).output.contains("ring"));
    assert!(bench.call("verify old", 0).output.contains("12 solutions rescored"));
    assert!(bench.call("export old --ioh ioh", 0).notes.contains("12 runs"));
    let data = bench.files("ioh").into_iter().filter(|(name, _)| name.ends_with(".dat"));
    assert_eq!(
        data.map(|(_, bytes)| String::from_utf8(bytes)
            .unwrap()
            .matches("evaluations raw_y")
            .count())
            .sum::<usize>(),
        12
    );
    assert!(before == bench.files("old"));
}
