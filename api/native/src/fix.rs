//! Binds the inference of fixes, one round of a port at a time.

use std::path::PathBuf;

use prequel_fix::{Compat, Files};
use prequel_port::{Options, Port};
use prequel_reduce::{Sources, parse_log};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use pythonize::pythonize;

use crate::history::Handle;
use crate::port::{Failure, Request, announce};
use crate::reduce::log_input;
use crate::task::{self, user_error};

#[pyclass(module = "prequel._native.fix")]
struct Patcher {
    inner: prequel_fix::Patcher,
    /// For the ports of later builds, which must be between the same two versions.
    options: Options,
}

#[pymethods]
impl Patcher {
    #[new]
    fn new(
        handle: &Handle,
        log: &Bound<'_, PyAny>,
        request: Request,
        on_issue: Option<Py<PyAny>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let input = log_input(log)?;
        task::run(log.py(), progress, move |task| -> Result<_, Failure> {
            let (log, sources) = (input.read()?, Sources::at(request.source.as_deref())?);
            let mut options = Options {
                thorough: true,
                ..request.options()
            };
            let port = Port::new(handle.index()?, &log, &sources, &options, task)?;
            let report = port.report(&mut |issue| announce(task, on_issue.as_ref(), issue))?;
            options.from = Some(report.versions.source.id.to_string());
            options.to = Some(report.versions.target.id.to_string());
            Ok(Self {
                inner: prequel_fix::Patcher::new(handle.index()?, report, sources, task)?,
                options,
            })
        })
    }

    fn review(
        &mut self,
        py: Python<'_>,
        handle: &Handle,
        log: &[u8],
        folder: PathBuf,
        succeeded: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<bool> {
        task::run(py, progress, |task| -> Result<_, Failure> {
            let (log, sources) = (parse_log(log)?, Sources::open(&folder)?);
            let port = Port::new(handle.index()?, &log, &sources, &self.options, task)?;
            let issues = port.report(&mut |_| ())?.issues;
            Ok(self
                .inner
                .review(handle.index()?, issues, succeeded, task)?)
        })
    }

    fn record_guarded_build(&mut self, succeeded: bool) {
        self.inner.record_guarded_build(succeeded);
    }

    fn confirm_with_coccinelle(
        &mut self,
        py: Python<'_>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        task::run(py, progress, |task| -> Result<_, Failure> {
            self.inner.confirm_with_coccinelle(task);
            Ok(())
        })
    }

    fn files<'py>(&self, py: Python<'py>, compat: Option<&str>) -> PyResult<Bound<'py, PyDict>> {
        let files = PyDict::new(py);
        for (path, text) in self.changed(compat)? {
            files.set_item(path, PyBytes::new(py, &text))?;
        }
        Ok(files)
    }

    fn original(&self, path: &str) -> Option<Vec<u8>> {
        self.inner.original(path)
    }

    fn diff(&self, compat: Option<&str>) -> PyResult<Vec<u8>> {
        Ok(self.inner.diff(&self.changed(compat)?))
    }

    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.inner.outcome())?)
    }
}

impl Patcher {
    fn changed(&self, compat: Option<&str>) -> PyResult<Files> {
        let compat = match compat {
            None => None,
            Some("version") => Some(Compat::Version),
            Some("test") => Some(Compat::Test),
            Some(other) => {
                return Err(user_error(format!(
                    "compat is 'version' or 'test', not '{other}'"
                )));
            }
        };
        self.inner.files(compat).map_err(user_error)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Patcher>()
}
