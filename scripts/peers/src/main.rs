//! `peers WORKLOAD GENERATIONS` evolves 256 members on one thread, and prints its evaluations.

mod fitness;
mod order;
mod with_genetic_algorithm;
mod with_radiate;

const MEMBERS: usize = 256;
const ELITES: usize = 2;
const TOURNAMENT: usize = 3;
const CROSSOVER_RATE: f32 = 0.9;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [workload, generations] = &arguments[..] else { panic!("give a workload and generations") };
    let evolve = match workload.as_str() {
        "onemax" => with_genetic_algorithm::one_max,
        "queens" => with_genetic_algorithm::queens,
        "sudoku" => with_genetic_algorithm::sudoku,
        "rastrigin" => with_radiate::rastrigin,
        _ => panic!("unknown workload {workload}"),
    };
    evolve(generations.parse().expect("generations must be a whole number"));
    println!("{}", fitness::evaluations());
}
