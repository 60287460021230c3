//! Finds a repository's packs.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

/// Each open pack takes a file descriptor. The small ones beyond this hold few objects.
const MOST_PACKS: usize = 32;
/// Repositories can borrow from each other in a circle.
const MOST_FOLDERS: usize = 16;

/// The `.idx` files of the largest packs, the largest first.
pub fn pack_indexes(objects: &Path) -> Vec<PathBuf> {
    let mut folders = vec![objects.to_owned()];
    let mut indexes = Vec::new();
    for position in 0..MOST_FOLDERS {
        let Some(folder) = folders.get(position).cloned() else {
            break;
        };
        let borrowed = fs::read_to_string(folder.join("info/alternates")).unwrap_or_default();
        for line in borrowed.lines().filter(|line| !line.starts_with('#')) {
            let lender = folder.join(line).canonicalize().ok();
            folders.extend(lender.filter(|lender| !folders.contains(lender)));
        }
        let files = fs::read_dir(folder.join("pack"))
            .into_iter()
            .flatten()
            .flatten();
        let paths = files.map(|file| file.path());
        indexes.extend(paths.filter(|path| path.extension().is_some_and(|ending| ending == "idx")));
    }
    indexes.sort_by_cached_key(|path| Reverse(path.metadata().map_or(0, |file| file.len())));
    indexes.truncate(MOST_PACKS);
    indexes
}
