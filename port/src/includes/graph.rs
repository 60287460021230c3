//! The headers that a driver's file pulls in at one revision.

use std::sync::{Mutex, PoisonError};

use prequel_indexer::Oid;
use prequel_syntax::includes::{self, Include, IncludeLine, SearchPath};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::context::Context;

/// Kbuild and its relatives include these without being asked.
const FORCED: [&str; 2] = ["linux/kconfig.h", "linux/compiler_types.h"];

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub line: IncludeLine,
}

pub struct IncludeGraph {
    root: String,
    pub edges: Vec<Edge>,
}

impl IncludeGraph {
    /// `root` is a file of the driver. Every branch of an `#if` is followed.
    pub fn at(context: &Context, revision: Oid, root: &str) -> Result<Self> {
        let mut first = context
            .driver
            .sources
            .read(root)
            .map_or(Vec::new(), |text| includes::lines(&text));
        first.extend(FORCED.map(|name| IncludeLine {
            include: Include::angled(name),
            range: 0..0,
            conditional: false,
        }));
        let finder = Finder::new(context, revision, root)?;
        let mut seen = FxHashSet::from_iter([root.to_owned()]);
        let mut edges = Vec::new();
        let mut frontier = vec![(root.to_owned(), first)];
        while !frontier.is_empty() {
            let mut unread = Vec::new();
            for (from, lines) in frontier {
                for line in lines {
                    let Some(to) = finder.find(&from, &line.include)? else {
                        continue;
                    };
                    unread.extend(seen.insert(to.clone()).then(|| to.clone()));
                    edges.push(Edge {
                        from: from.clone(),
                        to,
                        line,
                    });
                }
            }
            let read = |path: String| Ok((path.clone(), finder.lines_of(&path)?));
            frontier = unread.into_par_iter().map(read).collect::<Result<_>>()?;
        }
        Ok(Self {
            root: root.to_owned(),
            edges,
        })
    }

    /// The files that are reached along the edges that are `usable`.
    pub fn reached(&self, usable: impl Fn(&Edge) -> bool) -> FxHashSet<&str> {
        self.spread([self.root.as_str()], |edge| {
            usable(edge).then_some((&edge.from, &edge.to))
        })
    }

    /// These files, and all from which one of them is reached.
    pub fn leading_to<'a>(
        &'a self,
        files: impl IntoIterator<Item = &'a str>,
    ) -> FxHashSet<&'a str> {
        self.spread(files, |edge| Some((&edge.to, &edge.from)))
    }

    fn spread<'a>(
        &'a self,
        start: impl IntoIterator<Item = &'a str>,
        step: impl Fn(&'a Edge) -> Option<(&'a String, &'a String)>,
    ) -> FxHashSet<&'a str> {
        let mut next: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for (from, to) in self.edges.iter().filter_map(step) {
            next.entry(from).or_default().push(to);
        }
        let mut pending: Vec<&str> = start.into_iter().collect();
        let mut found = FxHashSet::default();
        while let Some(file) = pending.pop() {
            found.insert(file);
            pending.extend(next.remove(file).unwrap_or_default());
        }
        found
    }
}

/// The `#include` lines of headers by their content, which revisions mostly share.
#[derive(Default)]
pub struct IncludeCache(Mutex<FxHashMap<Oid, Vec<IncludeLine>>>);

impl IncludeCache {
    fn lines_of(&self, context: &Context, blob: Oid) -> Result<Vec<IncludeLine>> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lines) = known().get(&blob) {
            return Ok(lines.clone());
        }
        let lines = match context.index.repo().blob(blob) {
            // The scope has warned of a partial clone.
            Err(prequel_indexer::Error::MissingObject(_)) => Vec::new(),
            text => includes::lines(&text?),
        };
        known().insert(blob, lines.clone());
        Ok(lines)
    }
}

/// Looks for a header where a kernel's compiler would.
struct Finder<'a> {
    context: &'a Context<'a>,
    revision: Oid,
    search: SearchPath,
    /// The public headers. Listing them once beats a walk of the tree for each name.
    public: FxHashMap<String, Oid>,
}

impl<'a> Finder<'a> {
    fn new(context: &'a Context, revision: Oid, root: &str) -> Result<Self> {
        let arch = format!("arch/{}/include", context.driver.architecture);
        let mut public = FxHashMap::default();
        for folder in [&arch, "include"] {
            let files = context.index.repo().files_at(revision, folder)?;
            public.extend(files.into_iter().map(|file| (file.path, file.blob)));
        }
        let mut search = SearchPath::of_kernel(context.driver.architecture, false);
        // Makefiles often add the driver's own folder.
        search.folders.push(
            root.rsplit_once('/')
                .map_or("", |(folder, _)| folder)
                .to_owned(),
        );
        Ok(Self {
            context,
            revision,
            search,
            public,
        })
    }

    fn find(&self, from: &str, include: &Include) -> Result<Option<String>> {
        let exists = |path: &str| {
            let is_public = |path: &str| self.public.contains_key(path);
            // A public header includes nothing else.
            if is_public(from) || is_public(path) {
                return Ok(is_public(path));
            }
            let in_tree = || self.context.index.repo().blob_id_at(self.revision, path);
            Ok(self.context.driver.sources.read(path).is_some() || in_tree()?.is_some())
        };
        let open = |path: &str| {
            exists(path)
                .map(|found| found.then(|| path.to_owned()))
                .transpose()
        };
        self.search.find(include, from, open).transpose()
    }

    fn lines_of(&self, path: &str) -> Result<Vec<IncludeLine>> {
        let context = self.context;
        let blob = match (self.public.get(path), context.driver.sources.read(path)) {
            (Some(&blob), _) => Some(blob),
            (None, Some(own)) => return Ok(includes::lines(&own)),
            (None, None) => context.index.repo().blob_id_at(self.revision, path)?,
        };
        blob.map_or(Ok(Vec::new()), |blob| {
            context.includes.lines_of(context, blob)
        })
    }
}
