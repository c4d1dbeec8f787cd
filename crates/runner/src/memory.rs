//! Keeps large runs within the machine's memory, as a failed allocation would end the process.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use archipel_core::genome::raw::genome_bytes;
use archipel_islands::Model;
use archipel_study::{Failure, Run};
use sysinfo::System;

use crate::function::locked;

/// A run that needs less is not counted.
const LARGE: u64 = 32 << 20;
/// About what a gene takes as text, on its way to a program.
const BYTES_A_SHOWN_GENE: usize = 40;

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
    // A noisy solution is scored again in one batch, of which the function gets a copy of its own.
    let description = model.problem().describe();
    let copy = genome_bytes(&description.shape) + BYTES_A_SHOWN_GENE * description.shape.length();
    let at_end = u128::from(description.reevaluate.unwrap_or(0)) * copy as u128;
    u64::try_from(model.memory_bytes() + at_end).unwrap_or(u64::MAX)
}

/// The machine's memory and swap, or the limit of the container or the job.
fn capacity() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let machine = system.total_memory().saturating_add(system.total_swap());
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
    // A system that does not tell reports 0.
    limit.into_iter().chain([machine]).filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

/// The least limit on the memory of a process's control groups and of those above them.
/// Slurm sets `--mem` on the job's group, and the process is in a group below that.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (tree, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| std::fs::read_to_string(tree.join(group).join(file)).ok();
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| read(group)?.trim().parse::<u64>().ok()).min()
    };
    groups.lines().filter_map(limit_of).min()
}

impl MemoryBudget {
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
            let mut reserved = locked(&self.reserved);
            // What the others have reserved, they may not have allocated yet.
            let total = reserved.saturating_add(bytes);
            if total <= *self.capacity.get_or_init(capacity) && can_allocate(total) {
                *reserved = total;
                return Ok(Some(Reservation { budget: self, bytes }));
            }
            if *reserved == 0 {
                return Err(Failure::work(format!(
                    "out of memory: {} needs about {} MB, which is more than this process can get. \
                     Lower its population or `reevaluate`, or give it more memory",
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
            *locked(&self.budget.reserved) -= self.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_of_a_job_holds_for_the_groups_below_it() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job_7/memory.max", "4000\n"),
            ("slurm/job_7/step_0/memory.max", "max\n"),
            ("memory/slurm/memory.limit_in_bytes", "3000\n"),
        ] {
            std::fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(file), limit).unwrap();
        }
        let limit = |groups| cgroup_limit(groups, root.path());
        assert_eq!(limit("0::/slurm/job_7/step_0/task_0\n"), Some(4000));
        assert_eq!(limit("5:cpu:/slurm/job_7\n4:memory:/slurm/job_8\n0::/\n"), Some(3000));
        assert_eq!(limit("0::/user\n"), None);
    }
}
