//! Keeps large runs within the machine's memory, as a failed allocation would end the process.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use archipel_islands::Model;
use archipel_study::{Failure, Run};
use sysinfo::System;

/// A run that needs less is not counted.
const LARGE: u64 = 32 << 20;

/// The memory that the large runs in progress share.
#[derive(Default)]
pub(crate) struct MemoryBudget {
    capacity: OnceLock<u64>,
    reserved: Mutex<u64>,
}

/// A run's share, which it gives back when dropped.
pub(crate) struct Reservation<'a> {
    budget: &'a MemoryBudget,
    bytes: u64,
}

/// About the most memory that a run takes.
pub(crate) fn bytes_of(model: &Model) -> u64 {
    u64::try_from(model.memory_bytes()).unwrap_or(u64::MAX)
}

/// The machine's memory and swap, or the container's limit.
fn capacity() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let machine = system.total_memory().saturating_add(system.total_swap());
    let container =
        system.cgroup_limits().map(|own| own.total_memory.saturating_add(own.free_swap));
    // A system that does not tell reports 0.
    container.into_iter().chain([machine]).filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

impl MemoryBudget {
    fn reserved(&self) -> MutexGuard<'_, u64> {
        self.reserved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until there is room for a run, and fails if there never will be. `None` if stopped.
    pub fn reserve(
        &self,
        run: &Run<'_>,
        model: &Model,
        stop: &AtomicBool,
    ) -> Result<Option<Reservation<'_>>, Failure> {
        let bytes = bytes_of(model);
        if bytes < LARGE {
            return Ok(Some(Reservation { budget: self, bytes: 0 }));
        }
        while !stop.load(Relaxed) {
            let mut reserved = self.reserved();
            // What the others have reserved, they may not have allocated yet.
            let total = reserved.saturating_add(bytes);
            if total <= *self.capacity.get_or_init(capacity) && can_allocate(total) {
                *reserved = total;
                return Ok(Some(Reservation { budget: self, bytes }));
            }
            if *reserved == 0 {
                return Err(Failure::work(format!(
                    "out of memory: {} needs about {} MB, which is more than this process can get. \
                     Lower its population, or give it more memory",
                    run.title(),
                    bytes.div_ceil(1_000_000)
                )));
            }
            drop(reserved);
            std::thread::sleep(Duration::from_millis(25));
        }
        Ok(None)
    }
}

/// Asks for the bytes without touching them, which shows a limit such as `ulimit -v`.
fn can_allocate(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let fits = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&probe);
    fits
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        if self.bytes > 0 {
            *self.budget.reserved() -= self.bytes;
        }
    }
}
