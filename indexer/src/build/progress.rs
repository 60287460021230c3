//! Adds up progress that threads make in fractions of a unit.

use std::sync::Mutex;

use crate::Monitor;
use crate::pool::locked;

pub(super) struct Progress<'job> {
    monitor: &'job dyn Monitor,
    stage: &'static str,
    done: Mutex<f64>,
    total: u64,
}

impl<'job> Progress<'job> {
    pub fn new(monitor: &'job dyn Monitor, stage: &'static str, total: usize) -> Self {
        let total = total as u64;
        monitor.progress(stage, 0, total);
        Self {
            monitor,
            stage,
            done: Mutex::new(0.0),
            total,
        }
    }

    pub fn advance(&self, units: f64) {
        let mut done = locked(&self.done);
        *done += units;
        self.monitor.progress(
            self.stage,
            (done.round() as u64).min(self.total),
            self.total,
        );
    }
}
