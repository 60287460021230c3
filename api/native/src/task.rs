//! Runs native work off the interpreter, so that Python still sees Ctrl-C and progress.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use prequel_indexer::Monitor;
use pyo3::prelude::*;
use serde::Serialize;

pyo3::import_exception!(prequel._errors, PrequelError);

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Parsers recurse, up to their stated depth limits.
const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Task {
    cancelled: AtomicBool,
    latest: Mutex<(String, u64, u64)>,
}

impl Monitor for Task {
    fn progress(&self, stage: &str, done: u64, total: u64) {
        // A report that meets another is dropped: a newer one follows.
        if let Ok(mut latest) = self.latest.try_lock() {
            stage.clone_into(&mut latest.0);
            (latest.1, latest.2) = (done, total);
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl Task {
    fn poll(&self, progress: Option<&Py<PyAny>>) -> PyResult<()> {
        let latest = self
            .latest
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        Python::attach(|py| {
            py.check_signals()?;
            progress.map_or(Ok(()), |report| report.call1(py, latest).map(drop))
        })
    }
}

/// The `PrequelError` that carries this error's message.
pub fn user_error(error: impl Display) -> PyErr {
    PrequelError::new_err(error.to_string())
}

/// Runs `work` on its own thread. An exception from `progress` or from a signal handler cancels
/// the work, and is raised once the work has stopped.
pub fn run<T: Send, E: Display + Send>(
    py: Python<'_>,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(&Task) -> Result<T, E> + Send,
) -> PyResult<T> {
    let task = &Task::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = builder.spawn_scoped(scope, move || {
                let _until_done = running;
                work(task)
            })?;
            let mut watched = Ok(());
            while watched.is_ok()
                && finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout)
            {
                watched = task.poll(progress.as_ref());
            }
            task.cancelled.store(watched.is_err(), Ordering::Relaxed);
            let outcome = worker.join();
            watched?;
            outcome
                .map_err(|_| user_error("internal error; please report it with the input"))?
                .map_err(user_error)
        })
    })
}

/// As [`run`], giving the result as Python dictionaries and lists.
pub fn run_to_python<'py, T: Serialize + Send, E: Display + Send>(
    py: Python<'py>,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(&Task) -> Result<T, E> + Send,
) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, &run(py, progress, work)?)?)
}
