//! A kernel's headers: which exist, what `#include` finds, and their directives.

use std::sync::Arc;

use prequel_syntax::includes::{Include, SearchPath};
use prequel_syntax::preprocessor::{Directives, Files, Source};
use rustc_hash::FxHashSet;

use super::Kernel;

/// Where a configured kernel has its `CONFIG_` symbols, now and before 2.6.33.
const CONFIGURATIONS: [&str; 2] = ["include/generated/autoconf.h", "include/linux/autoconf.h"];

impl Kernel<'_> {
    /// The path of the file that `#include <included>` finds.
    pub fn header(&self, included: &str) -> Option<String> {
        let existing = |path: &str| self.public().get(path).cloned();
        (self.search_path()).find(&Include::angled(included), "", existing)
    }

    /// The sorted paths of the headers that a module can include.
    pub fn public_headers(&self) -> Vec<String> {
        let headers = self.public().iter().filter(|path| path.ends_with(".h"));
        let mut headers: Vec<_> = headers.filter(|path| self.can_see(path)).cloned().collect();
        headers.sort_unstable();
        headers
    }

    pub fn search_path(&self) -> &SearchPath {
        self.search.get_or_init(|| {
            let wrappers = format!("arch/{}/include/generated/", self.architecture);
            let is_built = self.public().iter().any(|path| path.starts_with(&wrappers));
            SearchPath::of_kernel(&self.architecture, is_built)
        })
    }

    /// The header with the `CONFIG_` symbols, if the kernel is configured.
    pub fn configuration(&self) -> Option<Arc<Source>> {
        CONFIGURATIONS
            .iter()
            .find_map(|path| Files::open(self, path))
    }

    fn public(&self) -> &FxHashSet<String> {
        self.public.get_or_init(|| {
            let own = self.files_below(&format!("arch/{}/include", self.architecture));
            own.into_iter().chain(self.files_below("include")).collect()
        })
    }
}

impl Files for Kernel<'_> {
    fn open(&self, path: &str) -> Option<Arc<Source>> {
        // Most paths that a search tries do not exist, and the listing says so at once.
        let in_architecture = || {
            path.strip_prefix("arch/")?
                .strip_prefix(&*self.architecture)
        };
        let is_listed = path.starts_with("include/")
            || in_architecture().is_some_and(|rest| rest.starts_with("/include/"));
        if is_listed && !self.public().contains(path) {
            return None;
        }
        self.sources.get(path, || {
            Some(Arc::new(Source {
                path: path.into(),
                directives: Directives::read(&self.file(path)?),
                is_own: false,
            }))
        })
    }
}

/// What an `#include` line calls the file at `path`.
pub fn included_as(path: &str) -> &str {
    let below = path
        .strip_prefix("include/")
        .or_else(|| Some(path.rsplit_once("/include/")?.1));
    let Some(name) = below else {
        return path.rsplit('/').next().unwrap_or(path);
    };
    let generated = name.strip_prefix("generated/");
    let name = generated.filter(|rest| rest.contains('/')).unwrap_or(name);
    name.strip_prefix("uapi/").unwrap_or(name)
}
