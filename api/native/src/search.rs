//! Binds history search, and the view of one commit.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use prequel_indexer::search::{self, Catalog, FileSummary, Highlighter, Term};
use prequel_indexer::{Error, Index, Oid, Result};
use prequel_port::{Link, commit_url, trailer_links};
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde::Serialize;

use crate::history::Handle;
use crate::task::{run, run_to_python, user_error};

type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// For work of a few milliseconds, which needs no thread of its own.
fn quickly<'py, T: Serialize + Send>(
    py: Python<'py>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Object<'py> {
    Ok(pythonize(py, &py.detach(work).map_err(user_error)?)?)
}

#[pyclass(frozen)]
struct Terms(Vec<Term>);

#[pymethods]
impl Terms {
    #[new]
    #[pyo3(signature = (text, fields = None))]
    fn new(text: &str, fields: Option<Vec<String>>) -> PyResult<Self> {
        let fields = match &fields {
            Some(fields) => fields.iter().map(String::as_str).collect(),
            None => search::COMMIT_FIELDS.to_vec(),
        };
        search::parse(text, &fields).map(Self).map_err(user_error)
    }

    fn to_list<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(pythonize(py, &self.0)?)
    }

    fn folder_depth(&self) -> usize {
        search::folder_depth(&self.0)
    }

    fn headline<'py>(&self, py: Python<'py>, text: &str) -> Object<'py> {
        Ok(pythonize(py, &Highlighter::new(&self.0).headline(text))?)
    }
}

/// Answers from the catalog that the last `prepare` loaded.
#[pyclass(frozen)]
struct Searcher {
    handle: Py<Handle>,
    catalog: RwLock<Option<Arc<Catalog>>>,
    /// Held while loading, so that two callers do not load the same catalog.
    loaded_stamp: Mutex<String>,
}

impl Searcher {
    fn index(&self) -> PyResult<&Index> {
        self.handle.get().index().map_err(user_error)
    }

    fn catalog(&self) -> PyResult<Arc<Catalog>> {
        let catalog = self.catalog.read().unwrap_or_else(PoisonError::into_inner);
        let missing = || user_error(Error::NotIndexed("the repository".to_owned()));
        catalog.clone().ok_or_else(missing)
    }

    fn exporting(&self, catalog: Arc<Catalog>, commits: search::Export, py: Python) -> Export {
        Export {
            handle: self.handle.clone_ref(py),
            catalog,
            commits,
        }
    }
}

#[pymethods]
impl Searcher {
    #[new]
    fn new(handle: Py<Handle>) -> Self {
        Self {
            handle,
            catalog: RwLock::default(),
            loaded_stamp: Mutex::default(),
        }
    }

    fn location(&self) -> &Path {
        self.handle.get().repo().path()
    }

    fn stamp(&self, py: Python) -> PyResult<String> {
        let index = self.index()?;
        Ok(py.detach(|| search::stamp(index)))
    }

    fn prepare(&self, py: Python, progress: Option<Py<PyAny>>) -> PyResult<()> {
        let index = self.index()?;
        run(py, progress, |task| -> Result<()> {
            // Indexing changes the stamp, so it comes before the stamp is taken.
            index.ensure(&index.repo().range(None)?, task)?;
            let mut loaded = self
                .loaded_stamp
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let stamp = search::stamp(index);
            if *loaded != stamp {
                let catalog = Arc::new(Catalog::load(index, task)?);
                *self.catalog.write().unwrap_or_else(PoisonError::into_inner) = Some(catalog);
                *loaded = stamp;
            }
            Ok(())
        })
    }

    fn warnings(&self) -> PyResult<Vec<String>> {
        Ok(self.catalog()?.warnings().to_vec())
    }

    fn commit_count(&self) -> PyResult<u64> {
        Ok(self.catalog()?.commits().len())
    }

    fn version<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(pythonize(py, &self.catalog()?.version())?)
    }

    fn release_names<'py>(&self, py: Python<'py>, value: &str) -> Object<'py> {
        Ok(pythonize(py, &self.catalog()?.release_names(value))?)
    }

    fn find<'py>(
        &self,
        terms: &Terms,
        order: &Bound<'py, PyAny>,
        count: usize,
        facet_size: usize,
    ) -> Object<'py> {
        let (catalog, index, py) = (self.catalog()?, self.index()?, order.py());
        let order = depythonize(order).map_err(user_error)?;
        quickly(py, || {
            catalog.find(index, &terms.0, order, count, facet_size)
        })
    }

    fn describe<'py>(&self, py: Python<'py>, terms: &Terms, ids: Vec<String>) -> Object<'py> {
        let (catalog, index) = (self.catalog()?, self.index()?);
        let ids: Vec<_> = ids.iter().filter_map(Oid::from_hex).collect();
        quickly(py, || catalog.describe(index, &terms.0, &ids))
    }

    fn complete<'py>(&self, py: Python<'py>, prefix: &str, limit: usize) -> Object<'py> {
        let (catalog, index) = (self.catalog()?, self.index()?);
        quickly(py, || catalog.complete(index, prefix, limit))
    }

    fn export(&self, py: Python) -> PyResult<Export> {
        let catalog = self.catalog()?;
        let commits = py.detach(|| catalog.export());
        Ok(self.exporting(catalog, commits, py))
    }

    fn export_since(&self, version: &Bound<'_, PyAny>) -> PyResult<Option<Export>> {
        let (catalog, index, py) = (self.catalog()?, self.index()?, version.py());
        let version = depythonize(version)?;
        let commits = py
            .detach(|| catalog.export_since(index, &version))
            .map_err(user_error)?;
        Ok(commits.map(|commits| self.exporting(catalog, commits, py)))
    }
}

#[pyclass(frozen)]
struct Export {
    handle: Py<Handle>,
    catalog: Arc<Catalog>,
    commits: search::Export,
}

#[pymethods]
impl Export {
    fn __len__(&self) -> usize {
        self.commits.count()
    }

    fn documents<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        count: usize,
        progress: Option<Py<PyAny>>,
    ) -> Object<'py> {
        run_to_python(py, progress, |task| {
            let index = self.handle.get().index()?;
            self.catalog
                .documents(index, &self.commits, start, count, task)
        })
    }
}

#[pyclass(frozen)]
struct CommitView {
    handle: Py<Handle>,
    view: search::CommitView,
}

#[derive(Serialize)]
struct CommitDetail<'a> {
    id: Oid,
    subject: String,
    body: &'a str,
    author: &'a str,
    date: i64,
    release: Option<String>,
    url: Option<String>,
    parents: &'a [Oid],
    links: Vec<Link>,
    files: Vec<FileSummary>,
}

#[pymethods]
impl CommitView {
    #[new]
    fn new(py: Python, handle: Py<Handle>, id: &str) -> PyResult<Self> {
        let repo = handle.get().repo();
        let view = py.detach(|| search::CommitView::new(repo, repo.resolve(id)?));
        Ok(Self {
            view: view.map_err(user_error)?,
            handle,
        })
    }

    fn detail<'py>(&self, py: Python<'py>, count_all: bool) -> Object<'py> {
        let (handle, commit) = (self.handle.get(), &self.view.commit);
        // A commit can be read before there is an index.
        let release = || {
            let index = handle.index().ok()?;
            index.release_of(index.number_of(commit.id).ok()??).ok()?
        };
        quickly(py, || {
            Ok(CommitDetail {
                id: commit.id,
                subject: commit.subject(),
                body: commit.body(),
                author: &commit.author,
                date: commit.date,
                release: release(),
                url: (handle.repo().remote_url()).and_then(|remote| commit_url(&remote, commit.id)),
                parents: &commit.parents,
                links: trailer_links(&commit.message),
                files: self.view.files(count_all)?,
            })
        })
    }

    fn diffs<'py>(
        &self,
        py: Python<'py>,
        offset: usize,
        limit: usize,
        lines: usize,
    ) -> Object<'py> {
        quickly(py, || self.view.diffs(offset, limit, lines))
    }
}

#[pyfunction]
fn resolve<'py>(py: Python<'py>, handle: &Handle, revision: &str) -> Object<'py> {
    quickly(py, || handle.repo().resolve(revision))
}

#[pyfunction]
fn words(text: &str) -> String {
    search::words::normalize(text)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("FOLDER_DEPTHS", search::FOLDER_DEPTHS.collect::<Vec<_>>())?;
    module.add_class::<Terms>()?;
    module.add_class::<Searcher>()?;
    module.add_class::<Export>()?;
    module.add_class::<CommitView>()?;
    module.add_function(wrap_pyfunction!(resolve, module)?)?;
    module.add_function(wrap_pyfunction!(words, module)?)
}
