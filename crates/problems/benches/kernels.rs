//! Each kernel on one generation of 256 genomes: `cargo bench -p archipel-problems`.

use std::sync::Arc;

use archipel_core::genome::Batch;
use archipel_core::operators::{Context, Mating};
use archipel_core::{Problem, Random, testing};
use archipel_problems::KINDS;
use divan::Bencher;

const MEMBERS: usize = 256;

fn main() {
    divan::main();
}

fn problem(text: &str) -> (Arc<dyn Problem>, Batch) {
    let problem = testing::problem(KINDS, text);
    let batch = testing::random_batch(&problem.describe().shape, MEMBERS, &mut Random::new(1));
    (problem, batch)
}

#[divan::bench(items_count = MEMBERS, args = [
    "onemax size=1024",
    "trap size=1024",
    "queens size=128 fitness=conflicts",
    "queens size=128 fitness=pairs",
    "queens size=1000",
    "rastrigin size=32",
    "futoshiki puzzles=4:0,0,0,2,0,4,0,0,1,0,0,0,4,0,0L,0,",
    "sudoku puzzles=1256..........37.......21...4.13.2...9.......7.1.28.4...648...9.3..9.............",
])]
fn score(bencher: Bencher, text: &str) {
    let ((problem, batch), mut scores) = (problem(text), [0.0; MEMBERS]);
    bencher.bench_local(|| problem.score(&batch, &mut scores));
}

#[divan::bench(items_count = MEMBERS, args = ["tournament", "roulette", "rank", "truncation"])]
fn select(bencher: Bencher, text: &str) {
    let ((problem, batch), mut costs) = (problem("rastrigin size=32"), [0.0; MEMBERS]);
    problem.score(&batch, &mut costs).unwrap();
    let selection = testing::selection(text, &*problem).unwrap();
    let (mut context, mut parents) = (Context::new(&*problem, 1), [0; 2 * MEMBERS]);
    bencher.bench_local(|| selection.select(&costs, &mut parents, &mut context));
}

#[divan::bench(items_count = MEMBERS, args = [
    "uniform on onemax size=1024",
    "one_point on onemax size=1024",
    "order on queens size=128",
    "order on queens size=1000",
    "pmx on queens size=128",
    "edge on queens size=128",
    "sbx on rastrigin size=32",
])]
fn cross(bencher: Bencher, text: &str) {
    let (name, subject) = text.split_once(" on ").unwrap();
    let (problem, parents) = problem(subject);
    let crossover = testing::crossover(name, &*problem).unwrap();
    let mating = |child| Mating::new(child, MEMBERS - 1 - child, child);
    let matings: Vec<Mating> = (0..MEMBERS).map(mating).collect();
    let (mut context, mut children) = (Context::new(&*problem, 1), parents.clone());
    bencher.bench_local(|| crossover.cross(&parents, &matings, &mut children, &mut context));
}

#[divan::bench(items_count = MEMBERS, args = [
    "flip on onemax size=1024",
    "swap on queens size=128",
    "gaussian on rastrigin size=32",
    "polynomial on rastrigin size=32",
])]
fn mutate(bencher: Bencher, text: &str) {
    let (name, subject) = text.split_once(" on ").unwrap();
    let (problem, mut children) = problem(subject);
    let mutation = testing::mutation(name, &*problem).unwrap();
    let mut context = Context::new(&*problem, 1);
    bencher.bench_local(|| mutation.mutate(&mut children, &mut context));
}
