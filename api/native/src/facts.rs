//! Binds the table of facts.

use prequel_fix::{Api, facts};
use prequel_kernel::Kernel;
use pyo3::prelude::*;

use crate::task;

fn parse(api: String) -> PyResult<Api> {
    Api::try_from(api).map_err(task::user_error)
}

/// The whole table, oldest release first.
#[pyfunction]
fn releases(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    Ok(pythonize::pythonize(py, &facts::releases())?)
}

/// What the headers of two kernels show to have happened between them.
#[pyfunction]
fn survey<'py>(py: Python<'py>, older: &str, newer: &str) -> PyResult<Bound<'py, PyAny>> {
    task::run_to_python(py, None, |task| -> prequel_kernel::Result<_> {
        let (older, newer) = (Kernel::open(older, task)?, Kernel::open(newer, task)?);
        Ok(facts::survey(&older, &newer))
    })
}

/// A kernel's version, and how it declares each of these APIs.
#[pyfunction]
fn forms<'py>(py: Python<'py>, kernel: &str, apis: Vec<String>) -> PyResult<Bound<'py, PyAny>> {
    let apis: Vec<Api> = apis.into_iter().map(parse).collect::<PyResult<_>>()?;
    task::run_to_python(py, None, |task| -> prequel_kernel::Result<_> {
        let kernel = Kernel::open(kernel, task)?;
        let forms = apis.iter().map(|api| facts::form_in(api, &kernel));
        Ok((kernel.version(), forms.collect::<Vec<_>>()))
    })
}

/// For each API, how many of a source tree's C files outside `arch/` have its names.
#[pyfunction]
fn users(py: Python<'_>, kernel: &str, apis: Vec<String>) -> PyResult<Vec<usize>> {
    let apis: Vec<Api> = apis.into_iter().map(parse).collect::<PyResult<_>>()?;
    task::run(py, None, |task| -> prequel_kernel::Result<_> {
        let kernel = Kernel::open(kernel, task)?;
        let is_driver = |path: &&String| path.ends_with(".c") && !path.starts_with("arch/");
        let count = |api: &Api| {
            let paths = kernel.users(&api.telling_names());
            paths.iter().filter(is_driver).count()
        };
        Ok(apis.iter().map(count).collect())
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(releases, module)?)?;
    module.add_function(wrap_pyfunction!(survey, module)?)?;
    module.add_function(wrap_pyfunction!(users, module)?)?;
    module.add_function(wrap_pyfunction!(forms, module)?)
}
