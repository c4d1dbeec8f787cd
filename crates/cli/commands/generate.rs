//! `archipel generate`.

use archipel_core::{Random, derive_seed};
use archipel_problems::formats::write_line;
use archipel_problems::grid::{Game, generate};
use archipel_study::Failure;
use clap::Args;

use super::Exit;
use crate::output;

/// Make puzzles with exactly one solution, one a line
#[derive(Args)]
#[command(
    after_help = "Example:\n  archipel generate futoshiki --size 6 --count 10 --seed 7 > puzzles.txt"
)]
pub struct Generate {
    /// The kind of puzzle
    #[arg(value_parser = ["sudoku", "futoshiki"])]
    kind: String,
    /// The number of rows
    #[arg(long, value_name = "N")]
    size: usize,
    /// How many puzzles
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The same seed gives the same puzzles
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

impl Generate {
    pub fn execute(self) -> Result<Exit, Failure> {
        let game = if self.kind == "sudoku" { Game::Sudoku } else { Game::Futoshiki };
        for index in 0..self.count {
            let puzzle = generate(game, self.size, &mut Random::new(derive_seed(self.seed, index)))
                .map_err(Failure::input)?;
            if !output::print(&(write_line(&puzzle) + "\n"))? {
                break;
            }
        }
        Ok(Exit::Done)
    }
}
