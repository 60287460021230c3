//! Names the files of a patch as `git apply` and `patch` take them, for neither follows a link.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use prequel_fix::unified;

use super::FileEdit;
use crate::{Error, Result};

pub struct RealDiff {
    pub text: Vec<u8>,
    pub files: Vec<String>,
    /// Where to apply it, if links lead out of the driver's folder.
    pub folder: Option<PathBuf>,
}

pub fn real_diff(source: &Path, edits: &[FileEdit]) -> Result<RealDiff> {
    let source = source.canonicalize().unwrap_or_else(|_| source.to_owned());
    let mut by_file = BTreeMap::new();
    for edit in edits {
        let first = by_file
            .entry(real(&source.join(&edit.path)))
            .or_insert(edit);
        if first.new != edit.new {
            return Err(Error::LinksDiffer(first.path.clone(), edit.path.clone()));
        }
    }
    let holds_all = |folder: &&Path| by_file.keys().all(|file| file.starts_with(folder));
    let top = source.ancestors().find(holds_all).unwrap_or(&source);
    let mut named: Vec<(String, &FileEdit)> = (by_file.iter())
        .map(|(file, edit)| {
            let path = file.strip_prefix(top).unwrap_or(file);
            (path.to_string_lossy().into_owned(), *edit)
        })
        .collect();
    named.sort_by(|left, right| left.0.cmp(&right.0));
    let diff_of =
        |(path, edit): &(String, &FileEdit)| unified(path, edit.old.as_deref(), &edit.new);
    Ok(RealDiff {
        text: named.iter().flat_map(diff_of).collect(),
        files: named.into_iter().map(|(path, _)| path).collect(),
        folder: (top != source).then(|| top.to_owned()),
    })
}

/// A new file does not exist yet, but its folder may be a link.
fn real(file: &Path) -> PathBuf {
    let in_real_folder = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    (file.canonicalize().ok())
        .or_else(in_real_folder)
        .unwrap_or_else(|| file.to_owned())
}
