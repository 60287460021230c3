//! Follows make from folder to folder, since a compiler's relative paths start where make is.

use std::sync::Arc;

use crate::complaint::Phrase;
use crate::paths::components;

/// Parallel builds keep several folders open. A log that never leaves them must not fill memory.
const MAX_OPEN_FOLDERS: usize = 64;
/// "Directory" in make's languages.
const DIRECTORY_STEMS: [&str; 9] = [
    "director",
    "diretório",
    "répertoire",
    "verzeichnis",
    "katalog",
    "каталог",
    "目录",
    "目錄",
    "ディレクトリ",
];

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct BuildFolder {
    pub path: String,
    /// Since Linux 6.13, the kernel's makefile goes on to the module's folder and compiles there.
    pub is_modules_own: bool,
}

/// The folders that make has entered and not yet left, the latest last.
#[derive(Default)]
pub struct OpenFolders(Vec<Arc<BuildFolder>>);

impl OpenFolders {
    pub fn current(&self) -> Option<&Arc<BuildFolder>> {
        self.0.last()
    }

    /// Takes the line if make enters or leaves a folder in it.
    pub fn read(&mut self, line: &str) -> bool {
        let Some((words, path)) = announcement(line) else {
            return false;
        };
        let open = self.0.iter().rposition(|folder| folder.path == path);
        // In other languages, a folder's second mention is taken for leaving it.
        let leaves = words.contains("leaving") || !words.contains("entering") && open.is_some();
        match open {
            Some(index) if leaves => drop(self.0.remove(index)),
            None if leaves => {}
            _ => self.enter(path),
        }
        true
    }

    fn enter(&mut self, path: String) {
        let from_kernel = self.0.iter().any(|folder| is_kernels(&folder.path));
        let is_modules_own = from_kernel && !is_kernels(&path);
        if self.0.len() == MAX_OPEN_FOLDERS {
            self.0.remove(0);
        }
        self.0.push(Arc::new(BuildFolder {
            path,
            is_modules_own,
        }));
    }
}

/// The words, in lower case, and the folder of `make[1]: Entering directory '/src'`.
fn announcement(line: &str) -> Option<(String, String)> {
    let (_, after) = line.split_once("make")?;
    let after = after.trim_start_matches(|next: char| "[] ".contains(next) || next.is_numeric());
    let phrase = Phrase::new(after.strip_prefix([':', '：'])?);
    let words = phrase.skeleton.to_lowercase();
    let names_folder = DIRECTORY_STEMS.iter().any(|stem| words.contains(stem));
    let path = phrase.quoted.into_iter().next()?;
    (names_folder && !words.contains("***") && path.starts_with('/')).then_some((words, path))
}

/// Whether this is where distributions put a kernel's headers, or is named like a kernel tree.
fn is_kernels(folder: &str) -> bool {
    let parts = components(folder);
    let is_named_so = |name: &&str| *name == "linux" || name.starts_with("linux-");
    let holds_kernels = |pair: &[&str]| matches!(pair, ["lib", "modules"] | ["src", "kernels"]);
    parts.last().is_some_and(is_named_so) || parts.windows(2).any(holds_kernels)
}
