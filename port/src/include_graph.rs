//! The headers that a driver's file pulls in from one kernel, in every branch of every `#if`.

use std::sync::Arc;

use prequel_kernel::Kernel;
use prequel_syntax::includes::{self, Include, IncludeLine};
use prequel_syntax::preprocessor::Files;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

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
    /// `own` reads the driver's files, of which `root` is one.
    pub fn of(
        kernel: &Kernel,
        own: &(dyn Fn(&str) -> Option<Arc<[u8]>> + Sync),
        root: &str,
    ) -> Self {
        let mut search = kernel.search_path().clone();
        // Makefiles often add the driver's own folder.
        let folder = root.rsplit_once('/').map_or("", |(folder, _)| folder);
        search.folders.push(folder.to_owned());
        let lines_of = |path: &str| match own(path) {
            Some(text) => Some(includes::lines(&text)),
            None => Some(Files::open(kernel, path)?.directives.includes()),
        };
        let edges_from = |from: String| {
            let forced = FORCED
                .iter()
                .filter(|_| from == root)
                .map(|name| IncludeLine {
                    include: Include::angled(name),
                    range: 0..0,
                    conditional: false,
                });
            let exists = |path: &str| own(path).is_some() || Files::open(kernel, path).is_some();
            let edge = |line: IncludeLine| {
                let to =
                    search.find(&line.include, &from, |it| exists(it).then(|| it.to_owned()))?;
                Some(Edge {
                    from: from.clone(),
                    to,
                    line,
                })
            };
            let lines = lines_of(&from)
                .unwrap_or_default()
                .into_iter()
                .chain(forced);
            lines.filter_map(edge).collect::<Vec<_>>()
        };
        let mut seen = FxHashSet::from_iter([root.to_owned()]);
        let (mut edges, mut unread) = (Vec::new(), vec![root.to_owned()]);
        while !unread.is_empty() {
            let found: Vec<Edge> = unread.into_par_iter().flat_map_iter(edges_from).collect();
            unread = found.iter().map(|edge| edge.to.clone()).collect();
            unread.retain(|path| seen.insert(path.clone()));
            edges.extend(found);
        }
        Self {
            root: root.to_owned(),
            edges,
        }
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
