//! Binds the syntax area.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use prequel_indexer::Monitor;
use prequel_syntax::{Macros, survey};
use pyo3::prelude::*;

use crate::task;

/// The built-in macros, and those of the user's files.
pub fn load_macros(files: &[PathBuf]) -> PyResult<Macros> {
    let mut macros = Macros::default();
    for path in files {
        let shown = path.display();
        let unreadable = |error| task::user_error(format!("cannot read {shown}: {error}"));
        let added = macros.extend(&std::fs::read(path).map_err(unreadable)?);
        added.map_err(|error| task::user_error(format!("{shown}: {error}")))?;
    }
    Ok(macros)
}

#[pyfunction]
fn parse(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    macro_files: Vec<PathBuf>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'_, PyAny>> {
    let macros = load_macros(&macro_files)?;
    task::run_to_python(py, progress, |task| {
        let files = survey::c_files(&paths)?;
        let started = AtomicU64::new(0);
        survey::survey(&files, &macros, || {
            let done = started.fetch_add(1, Ordering::Relaxed);
            task.progress("Parsing files", done, files.len() as u64);
            !task.cancelled()
        })
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(parse, module)?)
}
