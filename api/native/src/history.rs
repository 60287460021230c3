//! Binds a repository and its index.

use std::path::PathBuf;
use std::sync::OnceLock;

use prequel_indexer::{BuildOptions, Exported, IdFile, Index, Repo, Result, Status};
use pyo3::prelude::*;
use serde::Serialize;

use crate::task::{run_to_python, user_error};

/// An open repository, and its index once that is asked for.
#[pyclass(frozen)]
pub struct Handle {
    repo: Repo,
    index_path: Option<PathBuf>,
    index: OnceLock<Index>,
}

#[derive(Serialize)]
struct Indexed {
    added: u64,
    #[serde(flatten)]
    status: Status,
}

#[derive(Serialize)]
struct IdExport {
    databases: Vec<Exported>,
    warnings: Vec<String>,
}

impl Handle {
    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    pub fn index(&self) -> Result<&Index> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let index = Index::open(&self.repo, self.index_path.as_deref())?;
        Ok(self.index.get_or_init(|| index))
    }
}

#[pymethods]
impl Handle {
    #[new]
    fn new(path: PathBuf, index_path: Option<PathBuf>) -> PyResult<Self> {
        let repo = Repo::open(path).map_err(user_error)?;
        Ok(Self {
            repo,
            index_path,
            index: OnceLock::new(),
        })
    }

    fn build<'py>(
        &self,
        py: Python<'py>,
        range: Option<&str>,
        jobs: Option<usize>,
        rebuild: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        run_to_python(py, progress, |task| -> Result<_> {
            let (range, index) = (self.repo.range(range)?, self.index()?);
            let (_, added) = index.build(&range, BuildOptions { jobs, rebuild }, task)?;
            Ok(Indexed {
                added,
                status: index.status()?,
            })
        })
    }

    fn status<'py>(
        &self,
        py: Python<'py>,
        check: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        run_to_python(py, progress, |task| {
            if check {
                self.index()?.check(task)?;
            }
            self.index()?.status()
        })
    }

    fn releases<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        run_to_python(py, None, |_| self.repo.releases())
    }

    fn export_id_files<'py>(
        &self,
        py: Python<'py>,
        folder: PathBuf,
        range: Option<&str>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        run_to_python(py, progress, |task| -> Result<_> {
            let index = self.index()?;
            let scope = index.ensure(&self.repo.range(range)?, task)?;
            let databases = index.export_id_files(&scope, &folder, task)?;
            Ok(IdExport {
                databases,
                warnings: scope.warnings,
            })
        })
    }
}

#[pyfunction]
fn uses<'py>(py: Python<'py>, id_file: PathBuf, name: &str) -> PyResult<Bound<'py, PyAny>> {
    run_to_python(py, None, |_| IdFile::open(&id_file)?.uses(name))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(uses, module)?)?;
    module.add_class::<Handle>()
}
