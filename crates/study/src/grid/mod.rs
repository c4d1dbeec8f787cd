//! From an algorithm's table to its settings.
//!
//! `layers` merges the defaults, the preset and the algorithm's own keys. `axes` finds the points of
//! the merged table, or `sampling` draws some. `resolution` turns a point into flat parameters, and
//! `exclusion` may drop it. `expansion` leads these steps.

mod axes;
mod exclusion;
mod expansion;
mod layers;
mod migration;
mod parameters;
mod resolution;
mod sampling;

pub(crate) use expansion::{Expander, Expansion};
pub(crate) use layers::{Layered, Layers};
pub(crate) use resolution::Resolver;
