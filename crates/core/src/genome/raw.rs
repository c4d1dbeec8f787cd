//! The packed form of genomes, for kernels. `archipel` does not export it.
//!
//! A genome is a whole number of [`Block`]s, and whatever follows its last gene is zero.

use bytemuck::{Pod, Zeroable};

use super::{Batch, Shape};

/// One vector register's worth of a genome.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Block(pub [u64; 4]);

/// How a gene is stored: the narrowest type that holds its values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Width {
    /// Packed bits, lowest first.
    Bit = 1,
    /// `u8`.
    Byte = 8,
    /// `u16`.
    Short = 16,
    /// `u32`.
    Long = 32,
    /// `f64`.
    Real = 64,
}

impl Width {
    pub(super) fn holding(max: usize) -> Self {
        match max {
            0..=0xFF => Self::Byte,
            0x100..=0xFFFF => Self::Short,
            _ => Self::Long,
        }
    }

    /// How the genes of `shape` are stored.
    #[inline(always)]
    pub fn of(shape: &Shape) -> Self {
        shape.width
    }
}

/// How many blocks hold one genome.
pub fn stride(shape: &Shape) -> usize {
    (shape.length() * Width::of(shape) as usize).div_ceil(8 * size_of::<Block>()).max(1)
}

/// A type that stores a whole-numbered gene.
pub trait Gene: Pod + Eq + Default + Send {
    /// The gene's value.
    fn index(self) -> usize;
}

macro_rules! genes {
    ($($storage:ty),*) => {$(
        impl Gene for $storage {
            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }
        }
    )*};
}
genes!(u8, u16, u32);

/// Evaluates `$body` with `$gene` naming the [`Gene`] type of a whole-numbered shape.
#[macro_export]
macro_rules! with_gene_type {
    ($shape:expr, $gene:ident => $body:expr) => {
        match $crate::genome::raw::Width::of($shape) {
            $crate::genome::raw::Width::Byte => {
                type $gene = u8;
                $body
            }
            $crate::genome::raw::Width::Short => {
                type $gene = u16;
                $body
            }
            $crate::genome::raw::Width::Long => {
                type $gene = u32;
                $body
            }
            width => unreachable!("{width:?} genes are not whole numbers"),
        }
    };
}

/// Access to a batch's buffer. Slices include each genome's padding.
pub trait Raw {
    /// Every genome, one after another.
    fn buffer<Unit: Pod>(&self) -> &[Unit];
    /// Every genome, one after another.
    fn buffer_mut<Unit: Pod>(&mut self) -> &mut [Unit];
    /// How many units one genome takes.
    fn stride<Unit: Pod>(&self) -> usize;

    /// One genome.
    #[inline(always)]
    fn row<Unit: Pod>(&self, index: usize) -> &[Unit] {
        let stride = self.stride::<Unit>();
        &self.buffer()[index * stride..][..stride]
    }

    /// One genome.
    #[inline(always)]
    fn row_mut<Unit: Pod>(&mut self, index: usize) -> &mut [Unit] {
        let stride = self.stride::<Unit>();
        &mut self.buffer_mut()[index * stride..][..stride]
    }

    /// Each genome.
    #[inline(always)]
    fn rows<Unit: Pod>(&self) -> std::slice::ChunksExact<'_, Unit> {
        self.buffer().chunks_exact(self.stride::<Unit>())
    }
}

impl Raw for Batch {
    #[inline(always)]
    fn buffer<Unit: Pod>(&self) -> &[Unit] {
        bytemuck::cast_slice(&self.blocks[..self.len() * self.stride])
    }

    #[inline(always)]
    fn buffer_mut<Unit: Pod>(&mut self) -> &mut [Unit] {
        let used = self.len() * self.stride;
        bytemuck::cast_slice_mut(&mut self.blocks[..used])
    }

    #[inline(always)]
    fn stride<Unit: Pod>(&self) -> usize {
        self.stride * (size_of::<Block>() / size_of::<Unit>())
    }
}
