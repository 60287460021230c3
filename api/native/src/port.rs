//! Binds ports and timelines.

use std::path::PathBuf;

use prequel_indexer::Monitor;
use prequel_port::{Options, Port, PortIssue};
use prequel_reduce::Sources;
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::history::Handle;
use crate::reduce::log_input;
use crate::task::{self, Task};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The options of a port, as `_library/port.py` gives them.
#[derive(FromPyObject)]
pub struct Request {
    pub source: Option<PathBuf>,
    from_revision: Option<String>,
    to_revision: Option<String>,
    exclude: Vec<String>,
    limit: usize,
}

impl Request {
    pub fn options(&self) -> Options {
        Options {
            from: self.from_revision.clone(),
            to: self.to_revision.clone(),
            exclude: self.exclude.clone(),
            limit: self.limit,
            thorough: false,
        }
    }
}

/// Tells Python of a solved issue. Like a progress callback, it cancels the work by raising.
pub fn announce(task: &Task, on_issue: Option<&Py<PyAny>>, issue: &PortIssue) {
    if let Some(on_issue) = on_issue.filter(|_| !task.cancelled()) {
        task.call_python(|py| on_issue.call1(py, (pythonize(py, issue)?,)).map(drop));
    }
}

#[pyfunction]
fn port<'py>(
    handle: &Handle,
    log: &Bound<'py, PyAny>,
    request: Request,
    on_issue: Option<Py<PyAny>>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let input = log_input(log)?;
    task::run_to_python(log.py(), progress, move |task| -> Result<_, Failure> {
        let (log, sources) = (input.read()?, Sources::at(request.source.as_deref())?);
        let port = Port::new(handle.index()?, &log, &sources, &request.options(), task)?;
        Ok(port.report(&mut |issue| announce(task, on_issue.as_ref(), issue))?)
    })
}

/// The reduction, the query of each of its issues, and the versions.
#[pyfunction]
fn reduce<'py>(
    handle: &Handle,
    log: &Bound<'py, PyAny>,
    request: Request,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let input = log_input(log)?;
    task::run_to_python(log.py(), progress, move |task| -> Result<_, Failure> {
        let (log, sources) = (input.read()?, Sources::at(request.source.as_deref())?);
        let port = Port::new(handle.index()?, &log, &sources, &request.options(), task)?;
        let versions = port.versions().clone();
        let (reduction, queries) = port.reduce()?;
        Ok((reduction, queries, versions))
    })
}

#[pyfunction]
fn symbol<'py>(
    py: Python<'py>,
    handle: &Handle,
    name: &str,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    task::run_to_python(py, progress, |task| {
        prequel_port::symbol(handle.index()?, name, task)
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(port, module)?)?;
    module.add_function(wrap_pyfunction!(reduce, module)?)?;
    module.add_function(wrap_pyfunction!(symbol, module)?)
}
