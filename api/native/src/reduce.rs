//! Binds the reduction of build logs.

use std::path::PathBuf;

use prequel_reduce::{Error, Input, Sources};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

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

#[pyfunction]
fn reduce<'py>(log: &Bound<'py, PyAny>, source: Option<PathBuf>) -> PyResult<Bound<'py, PyAny>> {
    let input = log_input(log)?;
    task::run_to_python(log.py(), None, move |_| {
        let sources = Sources::at(source.as_deref())?;
        Ok::<_, Error>(prequel_reduce::reduce(&input.read()?, &sources, None))
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(reduce, module)?)
}
