//! `solve` and `generate`.

use std::fs::File;

use crate::bench::{Bench, finish, number, project, rows};

fn digits(solution: &str) -> Vec<usize> {
    solution.trim_matches(['[', ']']).split(',').map(|digit| digit.parse().unwrap()).collect()
}

#[test]
fn generated_sudokus_are_solved_in_order_and_by_the_rules() {
    let bench = Bench::new();
    let puzzles = bench.call("generate sudoku --size 9 --count 30 --seed 3", 0).output;
    bench.write("puzzles.txt", &puzzles);
    let input = File::open(bench.path("puzzles.txt")).unwrap();
    let answers =
        rows(&finish(bench.command("solve sudoku - --format csv").stdin(input), 0).output);
    assert_eq!(answers.len(), 30);
    for (puzzle, answer) in puzzles.lines().zip(&answers) {
        let grid = digits(&answer["solution"]);
        assert!(
            puzzle
                .bytes()
                .zip(&grid)
                .all(|(given, &digit)| given == b'.' || usize::from(given - b'0') == digit)
        );
        let units = |cell: usize| [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
        let held: std::collections::BTreeSet<_> =
            (0..81).flat_map(|cell| units(cell).map(|unit| (unit, grid[cell]))).collect();
        assert_eq!(held.len(), 27 * 9);
    }
    let by_logic = answers.iter().filter(|answer| answer["evaluations"] == "0").count();
    assert!((1..30).contains(&by_logic));
}

#[test]
fn printed_grids_read_back_and_windows_files_read_alike() {
    for (kind, size) in [("sudoku", 6), ("sudoku", 12), ("futoshiki", 7)] {
        let bench = Bench::new();
        let puzzles = bench.call(&format!("generate {kind} --size {size} --count 3"), 0).output;
        let windows = format!("\u{feff}My puzzles\r\n\r\n{}", puzzles.replace('\n', " \r\n"));
        bench.write("plain.txt", &puzzles);
        bench.write(
            "windows.txt",
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        bench.write("drawn.txt", bench.call(&format!("solve {kind} plain.txt"), 0).output);
        let [plain, windows, drawn] = ["plain", "windows", "drawn"]
            .map(|name| bench.call(&format!("solve {kind} {name}.txt --format line"), 0).output);
        assert!(plain.lines().count() == 3 && plain == windows && plain == drawn);
    }
}

#[test]
fn at_its_limit_solve_says_so_and_marks_the_conflicts() {
    let bench = Bench::new();
    let mut command = bench.command("solve sudoku --preset sudoku-lottery --evaluations 500");
    let printed = finish(command.arg(project("configs/puzzles/sudoku-9x9.txt")), 1).output;
    assert!(
        printed.contains("not solved after 500 evaluations") && printed.matches('*').count() > 2
    );
}

#[test]
fn queens_are_placed_by_a_seeded_search() {
    let bench = Bench::new();
    let board = |size: usize, seed| {
        let answer =
            rows(&bench.call(&format!("solve queens {size} --seed {seed} --format csv"), 0).output)
                .remove(0);
        let columns = digits(&answer["solution"]);
        assert!(columns.len() == size && number(&answer, "best") == 0.0);
        assert!(
            (0..size)
                .all(|a| (0..a).all(|b| ![0, a - b].contains(&columns[a].abs_diff(columns[b]))))
        );
        columns
    };
    (4..12).for_each(|size| drop(board(size, 1)));
    assert_eq!(board(500, 1), board(500, 1));
    assert_ne!(board(500, 1), board(500, 2));
}

#[test]
fn a_bad_puzzle_stops_everything_and_is_named_by_file_and_line() {
    let bench = Bench::new();
    bench.write("puzzles.txt", "1...............\n1..1............\n");
    let printed = bench.call("solve sudoku puzzles.txt", 2);
    assert!(printed.output.is_empty() && printed.notes.contains("puzzles.txt:2: givens clash"));
}

#[test]
fn memetic_finds_the_shortest_tour_of_a_lattice() {
    let bench = Bench::new();
    let cities: String = (0..64)
        .map(|city| format!("{} {} {}\n", city + 1, city * 27 % 64 / 8 * 10, city * 27 % 8 * 10))
        .collect();
    bench.write(
        "lattice.tsp",
        format!("TYPE: TSP\nDIMENSION: 64\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{cities}"),
    );
    let study = "replicates = 3\n[problem]\nkind = 'tsp'\ninstances = ['lattice.tsp']\n[algorithm.a]\npreset = 'memetic'";
    assert!(bench.table(&bench.run(study, ""), "runs").iter().all(|run| run["best"] == "640"));
}

#[test]
fn the_sudokus_that_the_manual_shows_on_one_line_are_one_puzzle() {
    let (bench, page) =
        (Bench::new(), std::fs::read_to_string(project("docs/formats.md")).unwrap());
    let table = page.lines().skip_while(|line| !line.starts_with("| One line")).skip(2);
    let examples: Vec<&str> = table.map_while(|row| row.split('`').nth(1)).collect();
    bench.write("examples.txt", examples.join("\n"));
    assert_eq!(
        bench.call("solve sudoku examples.txt --format line", 0).output,
        "1234341223414123\n".repeat(5)
    );
}
