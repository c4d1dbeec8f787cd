//! Genomes: their shape, the flat batches that hold them, and views of one.

mod batch;
mod diversity;
mod drawing;
pub mod raw;
mod shape;
mod variable;
mod view;
mod width;

pub use batch::{Batch, gather};
pub use diversity::{distance, diversity};
pub use drawing::repair;
pub(crate) use drawing::{randomise, redraw};
pub use shape::{Genes, Shape};
pub use variable::{Variable, choice_among, options};
pub use view::{Genome, GenomeMut};
