//! How many bits a gene takes.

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
    /// How the genes of `shape` are stored.
    #[inline(always)]
    pub fn of(shape: &super::Shape) -> Self {
        shape.width
    }

    pub(super) fn holding(max: usize) -> Self {
        match max {
            0..=0xFF => Self::Byte,
            0x100..=0xFFFF => Self::Short,
            _ => Self::Long,
        }
    }
}
