//! The journals are the truth, and say when they are damaged.

use crate::bench::{Bench, SMALL};

#[test]
fn a_damaged_length_is_reported_and_a_torn_end_is_not() {
    let bench = Bench::new();
    let whole = bench.run(SMALL, "-j 1");
    let mut files = bench.files(&whole).into_iter();
    let (name, journal) = files.find(|(name, _)| name.ends_with(".journal")).unwrap();
    let mut frames = vec!["archipel journal 1\n".len()];
    while let Some(length) = journal[frames[frames.len() - 1]..].first_chunk() {
        frames.push(frames[frames.len() - 1] + 8 + u32::from_le_bytes(*length) as usize);
    }
    let notes_with = |content: &[u8], folder: &str| {
        bench.write(&format!("{folder}/{name}"), content);
        let notes = bench.call(&format!("run study.toml -o {folder}"), 0).notes;
        bench.assert_same_results(&whole, folder);
        notes
    };
    for start in [frames[0], frames[9], frames[frames.len() - 3]] {
        for byte in [start, start + 3] {
            let mut damaged = journal.clone();
            damaged[byte] ^= 0x40;
            let notes = notes_with(&damaged, &format!("damaged{byte}"));
            assert!(notes.contains(&format!("damaged at byte {start}")), "{notes}");
        }
        assert!(!notes_with(&journal[..start + 20], &format!("torn{start}")).contains("damaged"));
    }
    let (mut shortened, last) = (journal.clone(), frames[frames.len() - 2]);
    let length = (journal.len() - last - 8) as u32;
    shortened[last..][..4].copy_from_slice(&(length - 1).to_le_bytes());
    assert!(notes_with(&shortened, "shortened").contains(&format!("damaged at byte {last}")));
}

#[test]
fn the_export_is_the_same_whatever_happened_to_runs_csv() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    bench.call(&format!("export {folder} --ioh first"), 0);
    let path = format!("{folder}/runs.csv");
    let text = bench.read(&path);
    let (header, rows) = text.split_once('\n').unwrap();
    bench.write(&path, format!("{header}\n{}\n", Vec::from_iter(rows.lines().rev()).join("\n")));
    bench.call(&format!("export {folder} --ioh sorted"), 0);
    std::fs::remove_file(bench.path(&path)).unwrap();
    assert!(bench.call(&format!("export {folder} --ioh without"), 0).notes.contains("52 runs"));
    assert!(
        bench.files("first") == bench.files("sorted")
            && bench.files("first") == bench.files("without")
    );
}

#[test]
fn the_export_says_when_it_has_not_every_improvement() {
    let bench = Bench::new();
    let study = "replicates = 1\nproblem = { kind = 'sphere', size = 100 }\nstop = { evaluations = 60000, target = 'none' }\n\
                 defaults = { population = 10 }";
    let folder = bench.run(study, "");
    assert!(
        bench
            .call(&format!("export {folder} --ioh ioh"), 0)
            .notes
            .contains("after their first 512")
    );
}

#[test]
fn another_machines_partial_file_is_left_alone() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    let theirs = format!("{folder}/store/runs.csv.0123456789abcdef.partial");
    bench.write(&theirs, "in use");
    bench.call(&format!("run study.toml -o {folder}"), 0);
    assert_eq!(bench.read(&theirs), "in use");

    let file = std::fs::File::options().write(true).open(bench.path(&theirs)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    bench.call(&format!("run study.toml -o {folder}"), 0);
    assert!(!bench.path(&theirs).exists());
}

#[test]
fn chosen_csv_names_the_settings_that_are_confirmed_and_is_verified() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    let chosen = bench.table(&folder, "chosen");
    assert_eq!(Vec::from_iter(chosen.iter().map(|row| &row["algorithm"])), ["standard", "ring"]);
    for run in bench.table(&folder, "runs").iter().filter(|run| run["phase"] == "confirm") {
        assert!(chosen.iter().any(|row| row.iter().all(|(column, cell)| run[column] == *cell)));
    }
    let path = format!("{folder}/chosen.csv");
    bench.write(&path, bench.read(&path).replace(&chosen[0]["setting"], "s0"));
    assert!(bench.call(&format!("verify {folder}"), 1).notes.contains("chosen.csv"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_does_not_fit_in_memory_fails_with_a_message() {
    let bench = Bench::new();
    bench.write(
        "study.toml",
        "problem = { kind = 'onemax', size = 64 }\ndefaults = { population = 30_000_000 }",
    );
    let mut limited = std::process::Command::new("sh");
    let script = "ulimit -v 1500000; exec \"$0\" run study.toml -o out -j 1";
    limited.args(["-c", script, env!("CARGO_BIN_EXE_archipel")]).current_dir(bench.path(""));
    assert!(crate::bench::finish(&mut limited, 1).notes.contains("out of memory"));
}

#[test]
fn runs_that_only_a_resaved_csv_file_holds_are_not_overwritten() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    std::fs::remove_dir_all(bench.path(&folder).join("store")).unwrap();
    let path = format!("{folder}/runs.csv");
    let resaved = format!("My runs\n\n{}", bench.read(&path).replace(',', ";"));
    bench.write(&path, &resaved);
    assert!(
        bench.call(&format!("run study.toml -o {folder} --set seed=9"), 2).notes.contains("`seed`")
    );
    assert_eq!(bench.read(&path), resaved);
}

#[test]
fn verify_misses_no_column() {
    let bench = Bench::new();
    let folder = bench.run(SMALL, "");
    let rows = bench.table(&folder, "runs").into_iter();
    let rows: String =
        rows.map(|run| format!("{},\"{}\"\n", run["run_id"], run["solution"])).collect();
    bench.write(&format!("{folder}/runs.csv"), format!("run_id,solution\n{rows}"));
    assert!(bench.call(&format!("verify {folder} -j 1"), 1).notes.contains("its columns are not"));
}
