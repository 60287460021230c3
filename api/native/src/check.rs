//! Binds forecasts.

use std::path::PathBuf;

use prequel_check::Request;
use pyo3::prelude::*;

use crate::history::Handle;
use crate::task;

#[pyfunction]
fn check<'py>(
    py: Python<'py>,
    handle: Option<&Handle>,
    source: PathBuf,
    kernels: (String, Vec<String>),
    wants_span: bool,
    floor: Option<String>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (from, to) = kernels;
    let request = Request {
        source,
        from,
        to,
        wants_span,
        floor,
    };
    task::run_to_python(py, progress, |task| {
        prequel_port::check(&request, handle.map(Handle::index).transpose()?, task)
    })
}

/// Whether a name is a path or an installed release, and so needs no repository.
#[pyfunction]
fn names_kernel(spec: &str) -> bool {
    prequel_kernel::Kernel::names_one(spec)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(names_kernel, module)?)
}
