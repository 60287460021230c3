//! Runs native work off the interpreter, so that Python still sees Ctrl-C and progress.

use std::fmt::Display;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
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
    /// What Python raised, which cancels the work.
    raised: OnceLock<PyErr>,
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
        self.raised.get().is_some()
    }
}

impl Task {
    /// Calls into Python from the work. An exception cancels it.
    pub fn call_python(&self, call: impl FnOnce(Python<'_>) -> PyResult<()>) {
        if let Err(error) = Python::attach(call) {
            self.raised.get_or_init(|| error);
        }
    }

    fn poll(&self, progress: Option<&Py<PyAny>>) {
        let latest = self
            .latest
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        self.call_python(|py| {
            py.check_signals()?;
            progress.map_or(Ok(()), |report| report.call1(py, latest).map(drop))
        });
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
    let task = Task::default();
    let outcome = py.detach(|| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = builder.spawn_scoped(scope, || {
                let _until_done = running;
                work(&task)
            })?;
            while !task.cancelled()
                && finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout)
            {
                task.poll(progress.as_ref());
            }
            worker
                .join()
                .map_err(|_| user_error("internal error; please report it with the input"))
        })
    });
    match task.raised.into_inner() {
        Some(raised) => Err(raised),
        None => outcome?.map_err(user_error),
    }
}

/// As [`run`], giving the result as Python dictionaries and lists.
pub fn run_to_python<'py, T: Serialize + Send, E: Display + Send>(
    py: Python<'py>,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(&Task) -> Result<T, E> + Send,
) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, &run(py, progress, work)?)?)
}
