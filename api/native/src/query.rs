//! Binds the query area.

use std::path::PathBuf;

use prequel_pql::{Options, Query, Result};
use pyo3::prelude::*;

use crate::history::Handle;
use crate::syntax::load_macros;
use crate::task::{run_to_python, user_error};

/// The query's first fault, or `None`.
#[pyfunction]
fn check<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    run_to_python(py, None, |_| -> Result<_> { Ok(Query::parse(text).err()) })
}

#[pyclass(frozen, name = "Query")]
struct Parsed(Query);

#[pymethods]
impl Parsed {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        Query::parse(text).map(Self).map_err(user_error)
    }

    fn run<'py>(
        &self,
        handle: &Bound<'py, Handle>,
        use_index: bool,
        options: &Bound<'py, PyAny>,
        macro_files: Vec<PathBuf>,
        id_file: Option<PathBuf>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, handle) = (handle.py(), handle.get());
        let options = Options {
            macros: load_macros(&macro_files)?,
            id_file,
            ..pythonize::depythonize(options).map_err(user_error)?
        };
        run_to_python(py, progress, |task| {
            let index = use_index.then(|| handle.index()).transpose()?;
            prequel_pql::run(&self.0, handle.repo(), index, &options, task)
        })
    }
}

/// A query's text, from a file in any of the encodings in which editors save it.
#[pyfunction]
fn decode(saved: &[u8]) -> String {
    prequel_syntax::text(&prequel_syntax::decode(saved)).into_owned()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_BYTES", prequel_pql::MAX_QUERY_BYTES)?;
    module.add_class::<Parsed>()?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(decode, module)?)
}
