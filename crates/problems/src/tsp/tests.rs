//! Tour lengths and moves against plain sums.

use archipel_core::Random;
use archipel_core::search::Move;

use super::*;
use crate::testing::{assert_deltas, assert_scores};

fn scattered(cities: usize) -> Tsp {
    let mut random = Random::new(cities as u64);
    let mut text =
        format!("TYPE: TSP\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n");
    for city in 1..=cities {
        writeln!(text, "{city} {} {}", random.below(1000), random.below(1000)).unwrap();
    }
    Tsp::new(read_tsplib(&text).unwrap())
}

#[test]
fn a_tour_is_as_long_as_its_rounded_legs() {
    for cities in [3, 50, MOST_TABULATED + 1] {
        let tsp = scattered(cities);
        assert_scores(&tsp, |tour| {
            let point =
                |stop: usize| tsp.map.coordinates().unwrap()[tour[stop % cities] as usize - 1];
            let leg = |(a, b): ([f64; 2], [f64; 2])| (a[0] - b[0]).hypot(a[1] - b[1]).round();
            (0..cities).map(|stop| leg((point(stop), point(stop + 1)))).sum()
        });
    }
}

#[test]
fn every_offered_move_and_kick_is_priced_exactly() {
    for cities in [3, 4, 5, 8, 60] {
        let draw = |moves: &dyn Moves, random: &mut Random| -> Move {
            let (neighbourhood, mut offered) = (moves.neighbourhood().unwrap(), Vec::new());
            neighbourhood.around(random.below(cities), &mut offered);
            offered.push(neighbourhood.kick(random));
            offered[random.below(offered.len())]
        };
        assert_deltas(&scattered(cities), draw, |_, batch| batch.get(0).check().unwrap());
    }
}
