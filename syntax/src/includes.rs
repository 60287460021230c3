//! The `#include` lines of a file, and where a compiler looks for what they name.

use std::ops::Range;

use crate::condition::tested_name;
use crate::preprocessor::{Directives, Step};

/// What an `#include` names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Include {
    pub name: String,
    /// Written `"name"`, so that the search starts beside the including file.
    pub quoted: bool,
}

impl Include {
    /// Reads `<name>` or `"name"`.
    pub fn parse(written: &str) -> Option<Self> {
        let quoted = written.starts_with('"');
        let (open, close) = if quoted { ('"', '"') } else { ('<', '>') };
        let name = written.strip_prefix(open)?.strip_suffix(close)?.to_owned();
        Some(Self { name, quoted })
    }

    pub fn angled(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            quoted: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IncludeLine {
    pub include: Include,
    /// The whole line, with its line break.
    pub range: Range<usize>,
    /// It is under an `#if` that is no guard, so the compiler may not read it.
    pub conditional: bool,
}

/// The `#include` lines of `src`, in every branch.
pub fn lines(src: &[u8]) -> Vec<IncludeLine> {
    Directives::read(src).includes()
}

impl Directives {
    /// The `#include` lines, in every branch.
    pub fn includes(&self) -> Vec<IncludeLine> {
        let mut found = Vec::new();
        // For each open conditional, whether it or one around it is a real condition.
        let mut open: Vec<bool> = Vec::new();
        for line in &self.lines {
            match &line.step {
                Step::Branch {
                    condition, first, ..
                } => {
                    open.pop_if(|_| !first);
                    let is_real = !first || !condition.as_deref().is_some_and(is_formality);
                    open.push(is_real || open.last() == Some(&true));
                }
                Step::Endif => drop(open.pop()),
                Step::Include { include, .. } => found.push(IncludeLine {
                    include: include.clone(),
                    range: line.range.clone(),
                    conditional: open.last() == Some(&true),
                }),
                _ => {}
            }
        }
        found
    }
}

/// Whether a condition is a guard, or otherwise holds for all kernel C code.
fn is_formality(condition: &str) -> bool {
    match tested_name(condition) {
        Some((name, true)) => name == "__KERNEL__",
        Some((name, false)) => !name.starts_with("CONFIG_"),
        None => false,
    }
}

/// The folders that a compiler searches, as its `-I` options give them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SearchPath {
    pub folders: Vec<String>,
    /// Where `<asm/name.h>` is looked for last. Kbuild generates a wrapper for each such header,
    /// which a tree that was never built lacks.
    pub asm_fallbacks: Vec<String>,
}

impl SearchPath {
    /// The folders that Kbuild gives for an architecture, relative to the top of the kernel.
    pub fn of_kernel(architecture: &str, is_built: bool) -> Self {
        let own = format!("arch/{architecture}/include");
        let folders = vec![
            own.clone(),
            format!("{own}/generated"),
            "include".to_owned(),
            format!("{own}/uapi"),
            format!("{own}/generated/uapi"),
            "include/uapi".to_owned(),
            "include/generated/uapi".to_owned(),
        ];
        let mut asm_fallbacks = Vec::new();
        if !is_built {
            // Before 2008, `include/asm` was a link to the first of these.
            asm_fallbacks.push(format!("include/asm-{architecture}"));
            asm_fallbacks.push("include/asm-generic".to_owned());
            asm_fallbacks.push("include/uapi/asm-generic".to_owned());
        }
        Self {
            folders,
            asm_fallbacks,
        }
    }

    /// Calls `open` with each path at which the file `from` could find the header, in the
    /// compiler's order, and gives its first answer.
    pub fn find<T>(
        &self,
        include: &Include,
        from: &str,
        mut open: impl FnMut(&str) -> Option<T>,
    ) -> Option<T> {
        let mut path = String::with_capacity(128);
        let mut look_in = |folder: &str, name: &str| {
            path.clear();
            path.push_str(folder);
            if !folder.is_empty() && !folder.ends_with('/') {
                path.push('/');
            }
            path.push_str(name);
            if name.contains("./") || name.contains("//") {
                path = normalise(&path);
            }
            open(&path)
        };
        let beside = &from[..from.rfind('/').map_or(0, |slash| slash + 1)];
        let first = include.quoted.then_some(beside);
        let mut folders = first
            .into_iter()
            .chain(self.folders.iter().map(String::as_str));
        let found = folders.find_map(|folder| look_in(folder, &include.name));
        found.or_else(|| {
            let name = include.name.strip_prefix("asm/")?;
            (self.asm_fallbacks.iter()).find_map(|folder| look_in(folder, name))
        })
    }
}

/// The path without `.`, doubled slashes, and each `..` that has a folder before it.
pub fn normalise(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}
