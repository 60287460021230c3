//! The Python binding: one submodule for each area, converting values and nothing else.

mod audit;
mod building;
mod check;
mod facts;
mod history;
mod json;
mod port;
mod query;
mod reduce;
mod search;
mod syntax;
mod task;

use pyo3::prelude::*;

/// Reading history makes millions of short-lived allocations, on which the C library is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

const AREAS: [(&str, Register); 11] = [
    ("audit", audit::register),
    ("building", building::register),
    ("check", check::register),
    ("facts", facts::register),
    ("history", history::register),
    ("json", json::register),
    ("port", port::register),
    ("query", query::register),
    ("reduce", reduce::register),
    ("search", search::register),
    ("syntax", syntax::register),
];

#[pymodule]
fn _native(root: &Bound<'_, PyModule>) -> PyResult<()> {
    for (name, register) in AREAS {
        let area = PyModule::new(root.py(), name)?;
        register(&area)?;
        root.add_submodule(&area)?;
    }
    Ok(())
}
