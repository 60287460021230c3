//! Binds ports and timelines.

use std::path::PathBuf;

use prequel_indexer::Monitor;
use prequel_port::{
    Builder, Built, Explainer, FileEdit, Files, Indexed, Options, PortIssue, Request, Tools,
};
use prequel_reduce::Sources;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use pythonize::{depythonize, pythonize};

use crate::history::Handle;
use crate::reduce::log_input;
use crate::task::{self, Task};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

impl Indexed for Handle {
    fn index(&self) -> prequel_indexer::Result<&prequel_indexer::Index> {
        self.index()
    }
}

/// Builds through `_library/build.py`. Like a progress callback, that cancels the work by raising.
struct PythonBuilder<'b> {
    task: &'b Task,
    builder: Py<PyAny>,
}

impl Builder for PythonBuilder<'_> {
    fn build(&self, kernel: &str, files: &Files) -> Option<Built> {
        let mut result = None;
        self.task.call_python(|py| {
            let changes = PyDict::new(py);
            for (path, text) in files {
                changes.set_item(path, PyBytes::new(py, text))?;
            }
            let built = self
                .builder
                .bind(py)
                .call_method1("build", (kernel, changes))?;
            if !built.is_none() {
                result = Some(Built {
                    log: built.getattr("log")?.extract()?,
                    succeeded: built.getattr("status")?.extract::<i32>()? == 0,
                    folder: built.getattr("folder")?.extract()?,
                });
            }
            Ok(())
        });
        result
    }
}

/// Runs `work` with what a port needs, made of Python's objects.
fn with_tools<T>(
    task: &Task,
    handle: Option<&Handle>,
    builder: Option<Py<PyAny>>,
    on_issue: Option<Py<PyAny>>,
    work: impl FnOnce(Tools<'_>) -> prequel_port::Result<T>,
) -> prequel_port::Result<T> {
    let builder = builder.map(|builder| PythonBuilder { task, builder });
    let announce = |issue: &PortIssue| {
        if let Some(on_issue) = on_issue.as_ref().filter(|_| !task.cancelled()) {
            task.call_python(|py| on_issue.call1(py, (pythonize(py, issue)?,)).map(drop));
        }
    };
    work(Tools {
        clone: handle.map(|handle| handle as &dyn Indexed),
        builder: builder.as_ref().map(|builder| builder as &dyn Builder),
        monitor: task,
        announce: &announce,
    })
}

/// A file's path, old content and new content.
type Change = (String, Option<Vec<u8>>, Vec<u8>);

/// The report, the patch, its changes, and the files after each fix.
type Ported<'py> = (
    Bound<'py, PyAny>,
    Vec<u8>,
    Vec<Change>,
    Vec<(String, Files)>,
);

#[pyfunction]
fn port<'py>(
    handle: Option<&Handle>,
    log: Option<&Bound<'py, PyAny>>,
    source: Option<PathBuf>,
    request: &Bound<'py, PyAny>,
    builder: Option<Py<PyAny>>,
    on_issue: Option<Py<PyAny>>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Ported<'py>> {
    let (py, input) = (request.py(), log.map(log_input).transpose()?);
    let request = Request {
        source,
        ..depythonize(request)?
    };
    let outcome = task::run(py, progress, move |task| {
        let log = input.map(|input| input.read()).transpose()?;
        with_tools(task, handle, builder, on_issue, |tools| {
            prequel_port::port(&request, log, tools)
        })
    })?;
    let edits = outcome
        .edits
        .into_iter()
        .map(|edit| (edit.path, edit.old, edit.new));
    Ok((
        pythonize(py, &outcome.report)?,
        outcome.diff,
        edits.collect(),
        outcome.steps,
    ))
}

/// The diff of changes whose paths start at `folder`.
#[pyfunction]
fn diff(py: Python<'_>, folder: PathBuf, changes: Vec<Change>) -> PyResult<Vec<u8>> {
    let edits = changes
        .into_iter()
        .map(|(path, old, new)| FileEdit { path, old, new });
    let edits: Vec<FileEdit> = edits.collect();
    task::run(py, None, |_| {
        prequel_port::real_diff(&folder, &edits).map(|diff| diff.text)
    })
}

#[pyfunction]
fn learn(
    handle: Option<&Handle>,
    source: Option<PathBuf>,
    request: &Bound<'_, PyAny>,
    progress: Option<Py<PyAny>>,
) -> PyResult<String> {
    let (py, request) = (
        request.py(),
        Request {
            source,
            ..depythonize(request)?
        },
    );
    task::run(py, progress, |task| {
        with_tools(task, handle, None, None, |tools| {
            prequel_port::learn(&request, tools)
        })
    })
}

/// The reduction, the query of each of its issues, and the versions.
#[pyfunction]
fn reduce<'py>(
    handle: &Handle,
    log: &Bound<'py, PyAny>,
    source: Option<PathBuf>,
    from: Option<String>,
    to: Option<String>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let input = log_input(log)?;
    task::run_to_python(log.py(), progress, move |task| -> Result<_, Failure> {
        let (log, sources) = (input.read()?, Sources::at(source.as_deref())?);
        let options = Options {
            from,
            to,
            ..Options::default()
        };
        let explainer = Explainer::new(handle.index()?, &log, &sources, &options, task)?;
        let (reduction, queries) = explainer.reduce(&log, &sources)?;
        Ok((reduction, queries, explainer.versions().clone()))
    })
}

/// `kernel` is the reporter's, if the user has named it.
#[pyfunction]
fn bug_report<'py>(
    py: Python<'py>,
    log: &[u8],
    source: Option<PathBuf>,
    kernel: Option<String>,
) -> PyResult<Bound<'py, PyAny>> {
    task::run_to_python(py, None, move |_| -> Result<_, Failure> {
        let mut log = prequel_reduce::parse_log(log)?;
        log.kernel = kernel.or(log.kernel);
        let sources = Sources::at(source.as_deref())?;
        Ok(prequel_port::BugReport::read(&log, &sources))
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
    module.add_function(wrap_pyfunction!(diff, module)?)?;
    module.add_function(wrap_pyfunction!(bug_report, module)?)?;
    module.add_function(wrap_pyfunction!(learn, module)?)?;
    module.add_function(wrap_pyfunction!(reduce, module)?)?;
    module.add_function(wrap_pyfunction!(symbol, module)?)
}
