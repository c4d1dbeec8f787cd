//! Run-time choice of vector instructions.
//!
//! A kernel is plain Rust, compiled once for each level. Rust never fuses or reorders
//! floating-point operations, so every level gives the same bits.

use std::sync::LazyLock;

use pulp::Arch;

/// The environment variable that caps the level, and its values from narrowest to widest.
pub const CAP_VARIABLE: (&str, [&str; 3]) = ("ARCHIPEL_SIMD", ["plain", "avx2", "avx512"]);

static ARCH: LazyLock<Arch> = LazyLock::new(|| match std::env::var(CAP_VARIABLE.0).as_deref() {
    Ok("plain") => Arch::Scalar,
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
    _ => Arch::new(),
});

/// The proof that AVX2 may be used, if the level in use includes it.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn avx2() -> Option<pulp::x86::V3> {
    match *ARCH {
        Arch::V3(simd) => Some(simd),
        Arch::V4(simd) => Some(*simd),
        _ => None,
    }
}

/// Call this in a loop whose every pass fills a vector already. It keeps the compiler from
/// vectorising across passes too, which takes slow shuffles.
#[inline(always)]
pub fn keep_passes_apart() {
    std::hint::black_box(());
}

/// Runs `kernel` as compiled for the level in use. Call it through [`vectorised!`](crate::vectorised).
#[inline(always)]
pub fn dispatch<Output>(kernel: impl FnOnce() -> Output) -> Output {
    ARCH.dispatch(kernel)
}

/// Evaluates an expression with the widest vector instructions that the processor has.
///
/// Only inlined code takes part, so mark the functions that it calls `#[inline(always)]`.
#[macro_export]
macro_rules! vectorised {
    ($kernel:expr) => {
        $crate::simd::dispatch(
            #[inline(always)]
            || $kernel,
        )
    };
}
