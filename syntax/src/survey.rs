//! Parses whole folders, and counts what could not be parsed.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use walkdir::WalkDir;

use crate::items::{self, ItemKind};
use crate::{LineIndex, Macros, Tree, decode};

/// How much of a line is quoted.
const MAX_QUOTED_BYTES: usize = 160;

#[derive(Debug, thiserror::Error)]
pub enum SurveyError {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("cancelled")]
    Cancelled,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Count {
    pub items: u64,
    pub errors: u64,
}

#[derive(Debug, Serialize)]
pub struct Unparsed {
    pub file: String,
    pub kind: ItemKind,
    /// Where the item starts.
    pub item_line: u32,
    /// Where the first error is, and the text of that line.
    pub line: u32,
    pub text: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Survey {
    pub files: u64,
    pub bytes: u64,
    pub items: u64,
    pub errors: u64,
    pub kinds: BTreeMap<ItemKind, Count>,
    /// Branches such as `#if 0`. They are not parsed, and are not among the items.
    pub inactive: u64,
    pub unparsed: Vec<Unparsed>,
}

/// The given files, and the `.c` and `.h` files under the given folders, in order.
pub fn c_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, SurveyError> {
    let mut files = Vec::new();
    for root in paths {
        for entry in WalkDir::new(root).sort_by_file_name() {
            let entry = entry.map_err(|error| SurveyError::Unreadable {
                path: error.path().unwrap_or(root).to_owned(),
                source: error
                    .into_io_error()
                    .unwrap_or_else(|| io::Error::other("a link loop")),
            })?;
            let is_c = entry
                .path()
                .extension()
                .is_some_and(|end| end == "c" || end == "h");
            if entry.path().is_file() && (is_c || entry.depth() == 0) {
                files.push(entry.into_path());
            }
        }
    }
    Ok(files)
}

/// Parses `files` on all cores. `proceed` is called before each, and stops the work with `false`.
pub fn survey(
    files: &[PathBuf],
    macros: &Macros,
    proceed: impl Fn() -> bool + Sync,
) -> Result<Survey, SurveyError> {
    let surveys = files.par_iter().map(|path| {
        if !proceed() {
            return Err(SurveyError::Cancelled);
        }
        let unreadable = |source| SurveyError::Unreadable {
            path: path.clone(),
            source,
        };
        Ok(survey_file(
            path,
            &decode(&std::fs::read(path).map_err(unreadable)?),
            macros,
        ))
    });
    surveys.try_reduce(Survey::default, |first, second| Ok(first.merge(second)))
}

fn survey_file(path: &Path, src: &[u8], macros: &Macros) -> Survey {
    let mut survey = Survey {
        files: 1,
        bytes: src.len() as u64,
        ..Survey::default()
    };
    let lines = std::cell::LazyCell::new(|| LineIndex::new(src));
    for item in items::split(src) {
        if item.kind == ItemKind::Inactive {
            survey.inactive += 1;
            continue;
        }
        let error = Tree::parse(src, &item, macros).error();
        survey.count(
            item.kind,
            Count {
                items: 1,
                errors: error.is_some().into(),
            },
        );
        if let Some(offset) = error {
            let line = lines.line(offset);
            let text = src[lines.range(line)].trim_ascii();
            survey.unparsed.push(Unparsed {
                file: path.to_string_lossy().into_owned(),
                kind: item.kind,
                item_line: item.line,
                line,
                text: String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED_BYTES)])
                    .into_owned(),
            });
        }
    }
    survey
}

impl Survey {
    fn count(&mut self, kind: ItemKind, more: Count) {
        let count = self.kinds.entry(kind).or_default();
        count.items += more.items;
        count.errors += more.errors;
        self.items += more.items;
        self.errors += more.errors;
    }

    fn merge(mut self, other: Self) -> Self {
        self.files += other.files;
        self.bytes += other.bytes;
        self.inactive += other.inactive;
        other
            .kinds
            .into_iter()
            .for_each(|(kind, count)| self.count(kind, count));
        self.unparsed.extend(other.unparsed);
        self
    }
}
