//! Remembers answers by name, for any number of threads.

use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use rustc_hash::FxHashMap;

pub(crate) struct Memo<T>(RwLock<FxHashMap<Box<str>, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone> Memo<T> {
    /// No lock is held during `compute`, so it may ask other questions and use a thread pool.
    pub fn get(&self, key: &str, compute: impl FnOnce() -> T) -> T {
        let Ok(answer) = self.try_get(key, || Ok::<_, std::convert::Infallible>(compute()));
        answer
    }

    /// A failure is not remembered.
    pub fn try_get<E>(&self, key: &str, compute: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = known.get(key) {
            return Ok(answer.clone());
        }
        drop(known);
        let answer = compute()?;
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        Ok(known.entry(key.into()).or_insert(answer).clone())
    }
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
