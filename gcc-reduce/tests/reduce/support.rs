use std::fs;

use prequel_reduce::{Reduction, Sources, parse_log, reduce};
use tempfile::TempDir;

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub fn reduced(log: impl AsRef<[u8]>) -> Reduction {
    reduce(&parse_log(log.as_ref()).unwrap(), &Sources::none(), None)
}

pub fn reduced_with(log: &str, files: &[(&str, &str)]) -> Reduction {
    let folder = folder(files);
    let sources = Sources::open(folder.path()).unwrap();
    reduce(&parse_log(log.as_bytes()).unwrap(), &sources, None)
}

/// Each issue as `kind name file:line...`.
pub fn outline(reduction: &Reduction) -> Vec<String> {
    let lines = reduction.issues.iter().map(|issue| {
        let places = issue.locations.iter();
        let places: String = places
            .map(|at| format!(" {}:{}", at.file, at.line))
            .collect();
        format!("{} {}{places}", issue.kind, issue.name())
    });
    lines.collect()
}
