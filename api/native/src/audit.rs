//! Binds the socket audit.

use std::convert::Infallible;

use prequel_sockscan::{Input, Options};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::task;

type Files = Vec<(String, PyBackedBytes)>;

fn inputs(files: &Files) -> Vec<Input<'_>> {
    files
        .iter()
        .map(|(path, bytes)| (&**path, &**bytes))
        .collect()
}

#[pyfunction]
fn scan(
    py: Python<'_>,
    code: Files,
    other: Files,
    indicators: Vec<String>,
    openssl: i64,
    profile: bool,
) -> PyResult<Bound<'_, PyAny>> {
    let options = Options {
        indicators: &indicators,
        openssl,
        profile,
    };
    task::run_to_python(py, None, |_| {
        Ok::<_, Infallible>(prequel_sockscan::scan(
            &inputs(&code),
            &inputs(&other),
            &options,
        ))
    })
}

#[pyfunction]
fn rules(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    Ok(pythonize::pythonize(py, &prequel_sockscan::pages())?)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(scan, module)?)?;
    module.add_function(wrap_pyfunction!(rules, module)?)
}
