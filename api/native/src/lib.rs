//! The Python binding: one submodule for each area, converting values and nothing else.

mod audit;
mod check;
mod history;
mod port;
mod query;
mod reduce;
mod search;
mod syntax;
mod task;

use pyo3::prelude::*;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

const AREAS: [(&str, Register); 8] = [
    ("audit", audit::register),
    ("check", check::register),
    ("history", history::register),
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
