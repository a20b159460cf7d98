//! The process's CPU time.

use std::time::{Duration, Instant};

use crate::wire::Timing;

pub fn time(work: impl FnOnce()) -> Timing {
    let (started, began) = (Instant::now(), cpu());
    work();
    let (took, wall) = (cpu() - began, started.elapsed());
    Timing { ns: took.as_nanos() as f64, wall_ns: wall.as_nanos() as f64 }
}

/// The smallest step that the clock is seen to take.
pub fn step() -> Duration {
    let steps = std::iter::repeat_with(|| {
        let before = cpu();
        std::iter::repeat_with(cpu).find(|now| *now != before).unwrap() - before
    });
    steps.take(5).min().unwrap()
}

fn cpu() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}
