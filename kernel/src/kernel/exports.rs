//! What a kernel lets modules link to.

use serde::{Deserialize, Serialize};

use super::Kernel;
use crate::store::Lookup;

const SYMBOL_VERSIONS: &str = "Module.symvers";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Export {
    pub gpl_only: bool,
    /// What `MODULE_IMPORT_NS` must name. It starts with `module:` for an export to named modules.
    pub namespace: Option<String>,
}

impl Export {
    /// Reads a line such as `EXPORT_SYMBOL_NS_GPL(dma_buf_get, "DMA_BUF")`.
    fn parse(line: &str) -> Option<Self> {
        let (called, arguments) = line.strip_suffix(')')?.split_once('(')?;
        let second = arguments
            .split_once(',')
            .map(|(_, second)| second.trim().trim_matches('"'));
        let is_for_modules = called.contains("_FOR_");
        let prefix = if is_for_modules { "module:" } else { "" };
        Some(Self {
            gpl_only: called.contains("_GPL") || is_for_modules,
            namespace: second.map(|name| format!("{prefix}{name}")),
        })
    }
}

impl Kernel<'_> {
    /// How a name is exported, by Module.symvers or else by its `EXPORT_SYMBOL` line. History
    /// knows only the exports that an indexed commit added, changed or removed.
    pub fn export(&self, name: &str) -> Option<Export> {
        let exports = self.look_up(Lookup::Export, name);
        let is_built = self.lists_exports();
        let (_, line) = (exports.iter())
            .filter(|(path, _)| (path == SYMBOL_VERSIONS) == is_built && self.is_compiled(path))
            .min_by_key(|(path, _)| path.starts_with("arch/"))?;
        Export::parse(&line.text)
    }

    /// Whether it has Module.symvers, so that a name with no export certainly cannot be linked to.
    pub fn lists_exports(&self) -> bool {
        self.file(SYMBOL_VERSIONS)
            .is_some_and(|text| !text.is_empty())
    }

    /// The source files that export a name.
    pub(super) fn exporters(&self, name: &str) -> Vec<String> {
        let mut exports = self.look_up(Lookup::Export, name).to_vec();
        if exports.is_empty() {
            exports = self.or_nothing(self.store.search_exports(name));
        }
        let mut paths: Vec<String> = exports.into_iter().map(|(path, _)| path).collect();
        paths.retain(|path| path != SYMBOL_VERSIONS && self.is_compiled(path));
        paths.dedup();
        paths
    }

    fn is_compiled(&self, path: &str) -> bool {
        let below = path
            .strip_prefix("arch/")
            .and_then(|rest| rest.split_once('/'));
        below.is_none_or(|(folder, _)| folder == self.architecture) && !path.starts_with("tools/")
    }
}
