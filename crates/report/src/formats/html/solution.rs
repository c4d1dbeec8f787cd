//! The best solution, drawn as suits its problem.

use archipel_problems::formats::Puzzle;
use maud::{Markup, html};
use plotters::prelude::*;

use super::axis::extremes;
use super::canvas::{self, Area, Drawn, INK, WIDTH, centred, figure, outline, picture};
use super::text::{MOST_ROWS, left_out, preformatted};
use crate::document::numbers;
use crate::solution::{Drawing, DrawnSolution};

/// The side of a square picture's content, and the room around it.
const SIDE: i32 = WIDTH as i32 - 2 * MARGIN;
const MARGIN: i32 = 150;
const TOP: i32 = 20;
const SIZE: (u32, u32) = (WIDTH, (SIDE + 2 * TOP) as u32);

/// On a larger board the squares are too small to show.
const LARGEST_CHEQUERED: usize = 32;
/// On a longer tour the cities would hide the edges.
const MOST_MARKED_CITIES: usize = 500;
const MOST_CHARACTERS: usize = 1500;

const SHADE: RGBColor = RGBColor(226, 226, 226);

pub(super) fn best_solution(instance: &str, best: &DrawnSolution, measure: &str) -> Markup {
    let (content, key) = match &best.drawing {
        Drawing::Grid { puzzle, cells } => {
            (picture(SIZE, |area| grid(area, puzzle, cells)), " Givens are shaded.")
        }
        Drawing::Board(columns) => (picture(SIZE, |area| board(area, columns)), ""),
        Drawing::Tour(cities) => (picture(SIZE, |area| tour(area, cities)), ""),
        Drawing::Named(values) => (named(values), ""),
        Drawing::Text(text) => (preformatted(text, MOST_CHARACTERS, "runs.csv has all"), ""),
    };
    let DrawnSolution { algorithm, run, fitness, .. } = best;
    let fitness = if fitness.is_finite() {
        format!("Its {measure} is {}.", numbers::significant(*fitness, 10))
    } else {
        "It is not feasible.".to_owned()
    };
    figure(instance, &format!("From {algorithm}, in run {run}. {fitness}{key}"), content)
}

/// Where a point of the unit square lies.
fn place(x: f64, y: f64) -> (i32, i32) {
    let scale = |share: f64| (share * f64::from(SIDE)).round() as i32;
    (MARGIN + scale(x), TOP + scale(y))
}

fn grid(area: &Area, puzzle: &Puzzle, cells: &[f64]) -> Drawn {
    let size = puzzle.size;
    let at = |column: f64, row: f64| place(column / size as f64, row / size as f64);
    let centre = |cell: usize| ((cell % size) as f64 + 0.5, (cell / size) as f64 + 0.5);
    // A Futoshiki's cells stand apart, to leave room for its signs.
    let reach = if puzzle.boxes.is_some() { 0.5 } else { 0.33 };
    let text = centred((1.5 * reach * f64::from(SIDE) / size as f64) as u32, INK);
    for (cell, digit) in cells.iter().enumerate() {
        let (x, y) = centre(cell);
        let corners = [at(x - reach, y - reach), at(x + reach, y + reach)];
        if puzzle.givens[cell] != 0 {
            area.draw(&Rectangle::new(corners, SHADE.filled()))?;
        }
        area.draw(&outline(corners, INK.stroke_width(2)))?;
        area.draw(&Text::new(digit.to_string(), at(x, y), &text))?;
    }
    if let Some((rows, columns)) = puzzle.boxes {
        for top in (0..size).step_by(rows) {
            for left in (0..size).step_by(columns) {
                let (bottom, right) = ((top + rows) as f64, (left + columns) as f64);
                let corners = [at(left as f64, top as f64), at(right, bottom)];
                area.draw(&outline(corners, INK.stroke_width(7)))?;
            }
        }
    }
    for &(smaller, greater) in &puzzle.less_than {
        let (from, to) = (centre(smaller), centre(greater));
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let point = |along: f64, aside: f64| {
            at(from.0 + along * across + aside * down, from.1 + along * down + aside * across)
        };
        let sign = [point(0.57, -0.1), point(0.43, 0.0), point(0.57, 0.1)];
        area.draw(&PathElement::new(sign, INK.stroke_width(5)))?;
    }
    Ok(())
}

fn board(area: &Area, columns: &[f64]) -> Drawn {
    let size = columns.len();
    let at = |column: f64, row: f64| place(column / size as f64, row / size as f64);
    if size <= LARGEST_CHEQUERED {
        for square in (0..size * size).filter(|square| (square / size + square % size) % 2 == 1) {
            let (x, y) = ((square % size) as f64, (square / size) as f64);
            area.draw(&Rectangle::new([at(x, y), at(x + 1.0, y + 1.0)], SHADE.filled()))?;
        }
    }
    let radius = (SIDE / 3 / size as i32).max(3);
    for (row, column) in columns.iter().enumerate() {
        area.draw(&Circle::new(at(column + 0.5, row as f64 + 0.5), radius, INK.filled()))?;
    }
    area.draw(&outline([place(0.0, 0.0), place(1.0, 1.0)], INK.stroke_width(3)))
}

fn tour(area: &Area, cities: &[[f64; 2]]) -> Drawn {
    let [(left, right), (bottom, top)] =
        [0, 1].map(|axis| extremes(cities.iter().map(|city| city[axis])));
    // One scale for both directions, so that distances look as they are.
    let span = (right - left).max(top - bottom).max(f64::MIN_POSITIVE);
    let (middle_x, middle_y) = (left.midpoint(right), bottom.midpoint(top));
    let at = |&[x, y]: &[f64; 2]| place(0.5 + (x - middle_x) / span, 0.5 - (y - middle_y) / span);
    let closed: Vec<_> = cities.iter().chain(cities.first()).map(at).collect();
    area.draw(&PathElement::new(closed, canvas::colour(0).stroke_width(3)))?;
    if cities.len() <= MOST_MARKED_CITIES {
        cities.iter().try_for_each(|city| area.draw(&Circle::new(at(city), 5, INK.filled())))?;
    }
    Ok(())
}

fn named(values: &[(String, String)]) -> Markup {
    html! {
        table {
            tr { th { "variable" } th { "value" } }
            @for (name, value) in values.iter().take(MOST_ROWS) {
                tr { td.long { (name) } td.long { (value) } }
            }
        }
        (left_out(values.len(), MOST_ROWS, "variable", "runs.csv has all"))
    }
}
