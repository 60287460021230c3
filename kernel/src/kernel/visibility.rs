//! Which of a kernel's headers a driver can include.

use rustc_hash::FxHashSet;

use super::Kernel;

/// How likely a header of the kernel is to be the one that the driver's compiler read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Public,
    OwnArchitecture,
    /// Beside some driver, with the name of a header that this one includes.
    Sibling,
    OtherArchitecture,
    Private,
}

/// What decides which headers a driver can include.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    pub architecture: &'a str,
    /// The file names of the private headers that the driver includes.
    pub siblings: &'a FxHashSet<String>,
}

impl Kernel<'_> {
    pub fn viewpoint(&self) -> Viewpoint<'_> {
        Viewpoint {
            architecture: &self.architecture,
            siblings: &self.siblings,
        }
    }

    pub fn can_see(&self, path: &str) -> bool {
        self.viewpoint().can_see(path)
    }
}

impl Viewpoint<'_> {
    pub fn visibility(&self, path: &str) -> Visibility {
        let name = path.rsplit('/').next().unwrap_or(path);
        match architecture_in(path) {
            None if path.starts_with("include/") => Visibility::Public,
            Some(architecture) if architecture == self.architecture => Visibility::OwnArchitecture,
            Some(_) => Visibility::OtherArchitecture,
            None if path.starts_with("tools/") || path.starts_with("scripts/") => {
                Visibility::Private
            }
            None if self.siblings.contains(name) => Visibility::Sibling,
            None => Visibility::Private,
        }
    }

    pub fn can_see(&self, path: &str) -> bool {
        self.visibility(path) <= Visibility::Sibling
    }

    /// Drops what is in headers that the driver cannot have read, unless there is nothing else.
    pub fn keep_visible<T>(&self, found: &mut Vec<T>, path: impl Fn(&T) -> &str) {
        let visibility = |item: &T| self.visibility(path(item));
        let best = found.iter().map(visibility).min();
        let worst_kept = best.max(Some(Visibility::Sibling));
        found.retain(|item| Some(visibility(item)) <= worst_kept);
    }
}

/// Whether a module of some architecture can include this file.
pub(crate) fn is_public(path: &str) -> bool {
    path.starts_with("include/") || architecture_in(path).is_some()
}

/// The architecture that a public header is for. Before 2008 they were in `include/asm-*`.
fn architecture_in(path: &str) -> Option<&str> {
    let modern = path
        .strip_prefix("arch/")
        .filter(|rest| rest.contains("/include/"));
    let (folder, _) = modern
        .or(path.strip_prefix("include/asm-"))?
        .split_once('/')?;
    match folder {
        "generic" => None,
        "i386" | "x86_64" => Some("x86"),
        "ppc" | "ppc64" => Some("powerpc"),
        _ => Some(folder),
    }
}

/// The folder under `arch/` for a release such as `6.12.9-arm64`.
pub fn architecture_of(release: &str) -> &'static str {
    const MARKS: [(&str, &str); 7] = [
        ("arm64", "arm64"),
        ("aarch64", "arm64"),
        ("arm", "arm"),
        ("riscv", "riscv"),
        ("ppc", "powerpc"),
        ("powerpc", "powerpc"),
        ("s390", "s390"),
    ];
    MARKS
        .iter()
        .find(|(mark, _)| release.contains(mark))
        .map_or("x86", |(_, folder)| folder)
}
