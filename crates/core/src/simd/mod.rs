//! Run-time choice of vector instructions.
//!
//! A kernel is compiled once for each level. Rust never fuses or reorders floating-point
//! operations, so every level gives the same bits.

mod transpose;

use std::sync::LazyLock;

use fearless_simd::Level;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Simd;
pub use fearless_simd::{
    dispatch as dispatch_with_token, f64x4, f64x8, prelude, u8x32, u8x64, u64x4,
};
pub use transpose::transpose;

/// The environment variable that caps the level, and its values from narrowest to widest.
pub const CAP_VARIABLE: (&str, [&str; 3]) = ("ARCHIPEL_SIMD", ["plain", "avx2", "avx512"]);

static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var(CAP_VARIABLE.0).as_deref() {
    Ok("plain") => Level::baseline(),
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
    _ => Level::new(),
});

/// The level in use. Its AVX-512 includes the extensions that came with Ice Lake and Zen 4.
#[inline(always)]
pub fn level() -> Level {
    *LEVEL
}

/// Call this in a loop whose every pass fills a vector already. It keeps the compiler from
/// vectorising across passes too, which takes slow shuffles.
#[inline(always)]
pub fn keep_passes_apart() {
    std::hint::black_box(());
}

/// `length` items of a buffer, which grows if it must. They start at a cache line, and their values
/// are left-overs.
#[inline(always)]
pub fn room<Item: Copy + Default>(buffer: &mut Vec<Item>, length: usize) -> &mut [Item] {
    const LINE: usize = align_of::<crate::genome::raw::CacheLine>();
    if buffer.len() < length + LINE {
        buffer.resize(length + LINE, Item::default());
    }
    let skipped = buffer.as_ptr().addr().wrapping_neg() % LINE / size_of::<Item>();
    &mut buffer[skipped..skipped + length]
}

/// Runs `kernel` as compiled for the level in use. Call it through [`vectorised!`](crate::vectorised).
#[inline(always)]
pub fn dispatch<Output>(kernel: impl FnOnce() -> Output) -> Output {
    match level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => simd.vectorize(kernel),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => simd.vectorize(kernel),
        _ => apart(kernel),
    }
}

/// Keeps the plain kernel out of its caller, whose registers it would crowd.
#[inline(never)]
fn apart<Output>(kernel: impl FnOnce() -> Output) -> Output {
    kernel()
}

/// Evaluates an expression with the widest vector instructions that the processor has.
///
/// Only inlined code takes part, so mark the functions that it calls `#[inline(always)]`. Where the
/// compiler does not find the vectors itself, `vectorised!(simd => …)` gives the level's token, for
/// the vector types of [`fearless_simd`].
#[macro_export]
macro_rules! vectorised {
    ($simd:ident => $kernel:expr) => {
        $crate::simd::dispatch_with_token!($crate::simd::level(), $simd => $kernel)
    };
    ($kernel:expr) => {
        $crate::simd::dispatch(
            #[inline(always)]
            || $kernel,
        )
    };
}

/// A loop of at most 8 passes, written out, so that the arrays that it indexes can stay in registers.
#[macro_export]
macro_rules! unrolled {
    (for $index:ident in 0..$count:ident $body:block) => {
        $crate::unrolled!($index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident, $count:ident, $body:block, $($pass:literal)*) => {{
        const { assert!($count <= 8) };
        $(if $pass < $count {
            let $index: usize = $pass;
            $body
        })*
    }};
}
