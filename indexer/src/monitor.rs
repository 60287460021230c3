//! How long work reports its progress and learns that it should stop.

/// Watches long work. Called from any thread, and often, so both methods must be cheap.
pub trait Monitor: Sync {
    /// `done` of `total` units of `stage` are finished. A `total` of 0 means unknown.
    fn progress(&self, stage: &str, done: u64, total: u64);

    fn cancelled(&self) -> bool;
}

/// For callers that neither watch nor cancel.
pub struct Unwatched;

impl Monitor for Unwatched {
    fn progress(&self, _stage: &str, _done: u64, _total: u64) {}

    fn cancelled(&self) -> bool {
        false
    }
}

pub(crate) fn check_cancelled(monitor: &dyn Monitor) -> crate::Result<()> {
    if monitor.cancelled() {
        return Err(crate::Error::Cancelled);
    }
    Ok(())
}
