//! Genomes: their shape, the flat batches that hold them, and views of one.

mod batch;
mod diversity;
mod drawing;
pub mod raw;
mod shape;
mod view;

pub use batch::Batch;
pub use diversity::diversity;
pub use drawing::repair;
pub(crate) use drawing::{randomise, redraw};
pub use shape::{Genes, Shape};
pub use view::{Genome, GenomeMut};
