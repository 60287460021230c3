//! The `ID` databases of GNU idutils: reads those of `mkid`, and writes ones that `lid` reads.

mod export;
mod format;
mod reference;

pub use export::Exported;
pub use reference::{IdFile, Use};

use std::path::Path;

use crate::Error;

fn failure(path: &Path, reason: impl ToString) -> Error {
    Error::IdDatabase {
        path: path.to_owned(),
        reason: reason.to_string(),
    }
}
