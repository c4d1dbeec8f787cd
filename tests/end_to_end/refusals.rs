//! Bad input exits with 2, names the cause and the line, and writes nothing.

use crate::bench::Bench;

#[track_caller]
fn assert_refused(study: &str, line: usize, cause: &str) {
    let bench = Bench::new();
    bench.write("study.toml", study);
    let notes = bench.call("run study.toml", 2).notes;
    assert!(notes.contains(cause) && notes.contains(&format!("study.toml:{line}:")), "{notes}");
    assert!(!bench.path("results").exists());
}

#[test]
fn a_bad_key_of_an_algorithm() {
    for (key, cause) in [
        ("populaton = 5", "did you mean `population`?"),
        ("selection = 'turnament'", "did you mean `tournament`?"),
        ("selection = { kind = 'tournament', sise = 2 }", "did you mean `size`?"),
        ("preset = 'memtic'", "did you mean `memetic`?"),
        ("mutation.rate = 1.5", "from 0 to 1"),
        ("mutation.rate = [0.5, nan]", "from 0 to 1"),
        ("islands = 101", "islands"),
        ("elites = 100", "elites"),
        ("crossover = 'uniform'", "the genome is a permutation"),
        ("mutation = 'flip'", "it needs bits"),
        ("local_search = 'rebuild'", "a Sudoku or a Futoshiki"),
        ("selection = { kind = 'roulette', weights = 'fitness' }", "maximising"),
        ("population = []", "empty"),
        ("population = 1e12", "limit"),
        ("migration.topology = 'hypercube'\nislands = 6", "try 4 or 8"),
        ("migration.count = 30\nislands = 4", "members"),
        ("population = ", "string"),
    ] {
        assert_refused(
            &format!("[problem]\nkind = 'queens'\nsize = 8\n[algorithm.a]\n{key}"),
            5,
            cause,
        );
    }
}

#[test]
fn a_bad_problem() {
    for (kind, key, cause) in [
        ("queens", "size = 2", "no solution"),
        ("queens", "size = [8, 3]", "no solution"),
        ("onemax", "size = 1e11", "limit"),
        ("sudoku", "instances = ['absent.txt']", "absent.txt"),
        (
            "sudoku",
            "puzzles = ['1..1............']",
            "the 1 at row 1, column 1 and the 1 at row 1, column 4",
        ),
    ] {
        assert_refused(&format!("[problem]\nkind = '{kind}'\n{key}"), 3, cause);
    }
    assert_refused("[problem]\nkind = 'sodoku'", 2, "did you mean `sudoku`?");
}

#[test]
fn absurd_sizes_name_their_limit() {
    let bench = Bench::new();
    let deep = format!("[algorithm.a]\npopulation = {}1{}", "[".repeat(50), "]".repeat(50));
    let grid = "[algorithm.a]\nmutation.rate = { from = 0, to = 1, steps = 9999 }\ncrossover.rate = { from = 0, to = 1, steps = 9999 }";
    for (top, rest) in
        [("replicates = 1e9", ""), ("", "[algorithm.a]\npopulation = 1e7"), ("", &deep), ("", grid)]
    {
        bench
            .write("study.toml", format!("{top}\n[problem]\nkind = 'sphere'\nsize = 1000\n{rest}"));
        assert!(bench.call("run study.toml", 2).notes.contains("limit"), "{top}{rest}");
    }
}

#[test]
fn bad_arguments() {
    let bench = Bench::new();
    for (arguments, cause) in [
        ("run absent.toml", "absent.toml"),
        ("run --set populaton=5", "did you mean `population`?"),
        ("run --set algorithm.rong.islands=2", "did you mean `ring`?"),
        ("run --shard 0/2", "shard"),
        ("compare .", "results folder"),
        ("solve queens 3", "no solution"),
        ("generate sudoku --size 7", "no boxes"),
    ] {
        assert!(bench.call(arguments, 2).notes.contains(cause), "{arguments}");
    }
    assert!(bench.files("").is_empty());
}
