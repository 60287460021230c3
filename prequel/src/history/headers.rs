//! What the headers of a file declare, in the very revision of that file.
//!
//! The file's `#include` lines are followed through the commit's tree, nearest first and only
//! until a name is found. That needs no index, so types are the same with and without one.

use std::cell::{OnceCell, RefCell};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use memchr::memmem;
use prequel_indexer::{Oid, Repo};
use prequel_syntax::includes::{self, Include, SearchPath};
use prequel_syntax::types::Definitions;
use prequel_syntax::{Declaration, DeclarationKind, declarations};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Side;

/// How many headers are read for one file before a name is given up as unknown.
const MAX_HEADERS: usize = 400;
const MAX_CACHED_BYTES: usize = 128 << 20;
/// Whose `asm` headers stand in for a file outside `arch/`.
const ARCHITECTURES: [&str; 2] = ["x86", "arm"];

/// Headers by their content, since neighbouring commits share nearly all of theirs.
#[derive(Default)]
pub(super) struct HeaderCache(Mutex<(FxHashMap<Oid, Arc<Header>>, usize)>);

struct Header {
    src: Vec<u8>,
    includes: OnceLock<Vec<Include>>,
    declarations: OnceLock<Vec<Declaration>>,
}

impl HeaderCache {
    fn get(&self, repo: &Repo, blob: Oid) -> Option<Arc<Header>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(header) = lock().0.get(&blob) {
            return Some(header.clone());
        }
        // A header that a partial clone lacks leaves types unknown, which is no error.
        let src = repo.blob(blob).ok()?;
        let mut cache = lock();
        if cache.1 > MAX_CACHED_BYTES {
            *cache = Default::default();
        }
        cache.1 += src.len();
        let header = Arc::new(Header {
            src,
            includes: OnceLock::new(),
            declarations: OnceLock::new(),
        });
        cache.0.insert(blob, header.clone());
        Some(header)
    }
}

pub(super) struct Headers<'a> {
    repo: &'a Repo,
    cache: &'a HeaderCache,
    change: (Oid, Side),
    revision: OnceCell<Option<Oid>>,
    path: &'a str,
    src: &'a [u8],
    search: OnceCell<SearchPath>,
    walk: RefCell<Walk>,
}

/// A breadth-first walk over `#include` lines, taken only as far as look-ups have needed.
#[derive(Default)]
struct Walk {
    found: Vec<(String, Oid)>,
    /// How many of `found` have had their own includes followed; `None` before the file's own.
    followed: Option<usize>,
    /// The first place of each header that has been looked for.
    tried: FxHashSet<String>,
    seen: FxHashSet<Oid>,
}

impl<'a> Headers<'a> {
    pub fn new(
        repo: &'a Repo,
        cache: &'a HeaderCache,
        change: (Oid, Side),
        path: &'a str,
        src: &'a [u8],
    ) -> Self {
        Self {
            repo,
            cache,
            change,
            revision: OnceCell::new(),
            path,
            src,
            search: OnceCell::new(),
            walk: RefCell::default(),
        }
    }

    fn revision(&self) -> Option<Oid> {
        *self.revision.get_or_init(|| match self.change {
            (commit, Side::After) => Some(commit),
            (commit, Side::Before) => self.repo.commit(commit).ok()?.parents.first().copied(),
        })
    }

    /// The header of this number in the walk.
    fn nth(&self, number: usize) -> Option<Oid> {
        let walk = &mut *self.walk.borrow_mut();
        while number >= walk.found.len() && walk.found.len() < MAX_HEADERS {
            let mut wanted = Vec::new();
            match walk.followed.replace(walk.found.len()) {
                None => wanted.extend(
                    includes(self.src)
                        .iter()
                        .map(|written| self.places(written, self.path)),
                ),
                Some(followed) if followed == walk.found.len() => return None,
                Some(followed) => {
                    for (path, header) in walk.found[followed..]
                        .iter()
                        .filter_map(|(path, blob)| Some((path, self.cache.get(self.repo, *blob)?)))
                    {
                        let written = header.includes.get_or_init(|| includes(&header.src));
                        wanted.extend(written.iter().map(|written| self.places(written, path)));
                    }
                }
            }
            wanted.retain(|places| walk.tried.insert(places[0].clone()));
            let mut found = self.locate(wanted)?;
            found.retain(|(_, blob)| walk.seen.insert(*blob));
            walk.found.extend(found);
        }
        walk.found.get(number).map(|(_, blob)| *blob)
    }

    /// For each header, the first of its places that the revision has.
    fn locate(&self, wanted: Vec<Vec<String>>) -> Option<Vec<(String, Oid)>> {
        let (revision, mut found) = (self.revision()?, Vec::new());
        let mut pending: Vec<_> = wanted.into_iter().map(Vec::into_iter).collect();
        while !pending.is_empty() {
            let tries = pending
                .into_iter()
                .filter_map(|mut places| Some((places.next()?, places)));
            let (paths, others): (Vec<_>, Vec<_>) = tries.unzip();
            let blobs = self.repo.blob_ids_at(revision, &paths).ok()?;
            pending = Vec::new();
            for ((path, blob), others) in paths.into_iter().zip(blobs).zip(others) {
                match blob {
                    Some(blob) => found.push((path, blob)),
                    None => pending.push(others),
                }
            }
        }
        Some(found)
    }

    /// Where a compiler would look for a header, in order.
    fn places(&self, include: &Include, includer: &str) -> Vec<String> {
        let mut places = Vec::new();
        let search = self.search.get_or_init(|| search_path(self.path));
        search.find(include, includer, |path| {
            places.push(path.to_owned());
            None::<()>
        });
        places
    }

    /// The wanted declarations of the nearest header that has any. It must spell all of `words`.
    fn nearest(&self, words: &[&str], wanted: impl Fn(&Declaration) -> bool) -> Vec<Declaration> {
        let finders: Vec<_> = words.iter().map(memmem::Finder::new).collect();
        let headers = (0..)
            .map_while(|number| self.nth(number))
            .filter_map(|blob| self.cache.get(self.repo, blob));
        let mut declared = headers
            .filter(|header| {
                finders
                    .iter()
                    .all(|finder| finder.find(&header.src).is_some())
            })
            .map(|header| {
                let all = header
                    .declarations
                    .get_or_init(|| declarations::of_file(&header.src));
                all.iter()
                    .filter(|declaration| wanted(declaration))
                    .cloned()
                    .collect::<Vec<_>>()
            });
        declared.find(|found| !found.is_empty()).unwrap_or_default()
    }
}

impl Definitions for Headers<'_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        use DeclarationKind::{Enum, Member, Struct};
        self.nearest(&[name], |found| {
            found.name == name && !matches!(found.kind, Member | Struct | Enum)
        })
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        self.members(tag)
            .into_iter()
            .find(|member| member.name == name)
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        let words: Vec<_> = tag.split('.').collect();
        self.nearest(&words, |found| {
            found.kind == DeclarationKind::Member && found.container.as_deref() == Some(tag)
        })
    }
}

fn includes(src: &[u8]) -> Vec<Include> {
    let lines = includes::lines(src).into_iter();
    lines.map(|line| line.include).collect()
}

/// A commit does not tell the options that a file was compiled with, so this has the kernel's own
/// folders, likeliest first, and then each folder above the file.
fn search_path(path: &str) -> SearchPath {
    let own = path
        .strip_prefix("arch/")
        .and_then(|rest| rest.split('/').next());
    let architectures = || own.into_iter().chain(ARCHITECTURES);
    let mut folders = vec!["include".to_owned(), "include/uapi".to_owned()];
    folders.extend(architectures().map(|name| format!("arch/{name}/include")));
    for (end, _) in path.rmatch_indices('/') {
        folders.extend([path[..end].to_owned(), format!("{}/include", &path[..end])]);
    }
    folders.push(String::new());
    let fallbacks = architectures().chain(["generic"]);
    SearchPath {
        folders,
        asm_fallbacks: fallbacks
            .map(|name| format!("include/asm-{name}"))
            .collect(),
    }
}
