//! Binds the reduction of build logs.

use std::path::PathBuf;

use prequel_reduce::query::{self, Direction};
use prequel_reduce::{Error, Input, Issue, Sources};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pythonize::pythonize;
use serde::Serialize;

use crate::task;

/// A log as Python gives it: its bytes, its path, or `-` for standard input.
pub fn log_input(log: &Bound<'_, PyAny>) -> PyResult<Input> {
    if let Ok(bytes) = log.cast::<PyBytes>() {
        return Ok(Input::Bytes(bytes.as_bytes().to_vec()));
    }
    let path: PathBuf = log.extract()?;
    Ok(if path.as_os_str() == "-" {
        Input::Stdin
    } else {
        Input::Path(path)
    })
}

#[derive(Serialize)]
struct QueriedIssue {
    #[serde(flatten)]
    issue: Issue,
    query: Option<String>,
}

#[pyfunction]
fn reduce<'py>(
    log: &Bound<'py, PyAny>,
    source: Option<PathBuf>,
    backport: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let input = log_input(log)?;
    let direction = if backport {
        Direction::Backward
    } else {
        Direction::Forward
    };
    let mut reduction = task::run(log.py(), None, move |_| {
        let sources = Sources::at(source.as_deref())?;
        Ok::<_, Error>(prequel_reduce::reduce(&input.read()?, &sources, None))
    })?;
    let issues = reduction.issues.drain(..).map(|issue| QueriedIssue {
        query: query::generate(&issue, direction),
        issue,
    });
    let issues = pythonize(log.py(), &issues.collect::<Vec<_>>())?;
    let result = pythonize(log.py(), &reduction)?;
    result.set_item("issues", issues)?;
    Ok(result)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(reduce, module)?)
}
