//! Lends handles that only one thread may use at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;

pub(crate) struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub fn new(first: T) -> Self {
        Self(Mutex::new(vec![first]))
    }

    /// Runs `work` with an idle handle, or with one from `open` when all are lent.
    pub fn with<R>(
        &self,
        open: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let idle = locked(&self.0).pop();
        let mut handle = idle.map_or_else(open, Ok)?;
        let outcome = work(&mut handle);
        locked(&self.0).push(handle);
        outcome
    }
}

/// Locks data that stays valid even if a holder panicked.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
