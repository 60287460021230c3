//! The terms that one and the same file of a commit must satisfy.

use roaring::RoaringBitmap;

use super::Catalog;
use super::files::File;
use super::terms::{Field, Term};
use crate::{Index, Result};

#[derive(Default)]
pub(super) struct FileFilter {
    paths: Option<Admitted>,
    changes: Option<Admitted>,
}

/// A set of ids, spread out, since it is asked about for every file of every candidate.
struct Admitted {
    listed: Vec<bool>,
    /// Whether the listed ids are the ones kept out.
    inverted: bool,
}

impl Catalog {
    pub(super) fn file_filter(&self, index: &Index, terms: &[Term]) -> Result<FileFilter> {
        let on_files = terms.iter().filter(|term| term.is_on_files());
        let (paths, changes): (Vec<_>, _) = on_files.partition(|term| term.field == Field::Path);
        Ok(FileFilter {
            paths: self.admitted_by(index, &paths)?,
            changes: self.admitted_by(index, &changes)?,
        })
    }

    fn admitted_by(&self, index: &Index, terms: &[&Term]) -> Result<Option<Admitted>> {
        let (mut wanted, mut unwanted) = (None::<RoaringBitmap>, RoaringBitmap::new());
        for term in terms {
            let ids = &self.set_of(index, term)?.files;
            match &mut wanted {
                _ if term.negated => unwanted |= ids,
                Some(wanted) => *wanted &= ids,
                None => wanted = Some(ids.clone()),
            }
        }
        Ok((!terms.is_empty()).then(|| match wanted {
            Some(wanted) => Admitted::new(&(wanted - unwanted), false),
            None => Admitted::new(&unwanted, true),
        }))
    }
}

impl FileFilter {
    pub fn is_active(&self) -> bool {
        self.paths.is_some() || self.changes.is_some()
    }

    #[inline]
    pub fn admits(&self, file: &File) -> bool {
        self.paths.as_ref().is_none_or(|paths| paths.has(file.path))
            && self
                .changes
                .as_ref()
                .is_none_or(|changes| changes.has(file.change))
    }
}

impl Admitted {
    fn new(ids: &RoaringBitmap, inverted: bool) -> Self {
        let mut listed = vec![false; ids.max().map_or(0, |last| last as usize + 1)];
        ids.iter().for_each(|id| listed[id as usize] = true);
        Self { listed, inverted }
    }

    #[inline]
    fn has(&self, id: u32) -> bool {
        (self.listed.get(id as usize) == Some(&true)) != self.inverted
    }
}
