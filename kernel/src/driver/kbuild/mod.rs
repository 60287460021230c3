//! Reads a driver's build files as Kbuild would, without running anything.
//!
//! What only a shell could tell is marked in the text of a value, and so spreads to all that is
//! made from it.

mod functions;
mod make;

use std::collections::{BTreeMap, BTreeSet};

use prequel_syntax::includes::normalise;

use self::make::Make;
use super::flags::Flags;
use super::units::Unit;
use super::{Driver, ROOT, folder_of, own_path, rooted};
use crate::Kernel;

/// Stands for text that is not known.
pub(super) const UNKNOWN: char = '\u{1}';
/// Marks a word that is there only if an unknown condition holds.
pub(super) const DOUBTFUL: char = '\u{2}';

/// How deeply folders and composite objects may be nested.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub(super) struct Plan {
    pub files: BTreeSet<String>,
    pub units: BTreeMap<String, Unit>,
    /// The options that the first build file gives to every unit.
    pub common_flags: Flags,
    /// Some objects are named, or their sources written, by a program that was not run.
    pub has_unknown_objects: bool,
}

/// `paths` are the driver's files that may count.
pub(super) fn read(driver: &Driver, paths: &[&str], kernel: Option<&Kernel<'_>>) -> Plan {
    let mut reader = Reader {
        start: Make::new(driver, paths, kernel),
        paths,
        reads_old_variables: driver.keeps_old_variables
            || kernel.and_then(|it| it.reads_build_variable("EXTRA_CFLAGS")) != Some(false),
        plan: Plan::default(),
        visited: BTreeSet::new(),
    };
    let is_build_file =
        |path: &&&str| matches!(path.rsplit('/').next(), Some("Kbuild" | "Makefile"));
    let mut folders: Vec<&str> = paths
        .iter()
        .filter(is_build_file)
        .map(|it| folder_of(it))
        .collect();
    folders.sort_by_key(|folder| folder.len());
    // The module is often in a folder below a Makefile that only calls others.
    let mut modules: Vec<String> = Vec::new();
    for folder in folders {
        let is_inside = |module: &String| rooted(folder).starts_with(&format!("{module}/"));
        if !modules.iter().any(is_inside) && reader.folder(folder, folder, &[], true, 0) {
            modules.push(rooted(folder));
        }
    }
    reader.plan
}

struct Reader<'a> {
    start: Make<'a>,
    paths: &'a [&'a str],
    reads_old_variables: bool,
    plan: Plan,
    visited: BTreeSet<String>,
}

impl Reader<'_> {
    /// Says whether the folder has something to build. `top` is the folder given to Kbuild as `M`.
    fn folder(
        &mut self,
        folder: &str,
        top: &str,
        inherited: &[String],
        certain: bool,
        depth: usize,
    ) -> bool {
        let in_folder = |name: &str| normalise(&format!("./{folder}/{name}"));
        let file = ["Kbuild", "Makefile"]
            .map(in_folder)
            .into_iter()
            .find(|it| self.has(it));
        let Some(file) = file.filter(|it| depth < MAX_DEPTH && self.visited.insert(it.clone()))
        else {
            return false;
        };
        let mut make = self.start.clone();
        make.read_as_kbuild(&file, top);
        let goals = make.words(&["obj-m", "obj-y", "lib-y"]);
        if goals.is_empty() {
            return false;
        }
        let passed_down = [inherited, &make.options(&["subdir-ccflags-y"])].concat();
        let mut common = make.options(&[
            "NOSTDINC_FLAGS",
            "LINUXINCLUDE",
            "KBUILD_CPPFLAGS",
            "KBUILD_CFLAGS",
        ]);
        common.extend(passed_down.iter().cloned());
        common.extend(make.options(&["ccflags-y", "CFLAGS_MODULE", "KCFLAGS", "KCPPFLAGS"]));
        if self.reads_old_variables {
            common.extend(make.options(&["EXTRA_CFLAGS"]));
        }
        let flags_of = |words: &[String]| Flags::parse(words, |given| likely_places(given, top));
        if self.plan.files.is_empty() {
            self.plan.common_flags = flags_of(&common);
        }
        self.plan.files.extend(make.files_read.iter().cloned());
        let mut pending: Vec<_> = goals
            .into_iter()
            .map(|goal| (goal, certain, true))
            .collect();
        while let Some((marked, certain, may_be_composite)) = pending.pop() {
            let certain = certain && !marked.contains(DOUBTFUL);
            let object = marked.replace(DOUBTFUL, "");
            if object.ends_with('/') {
                self.folder(&in_folder(&object), top, &passed_down, certain, depth + 1);
                continue;
            }
            let stem = object.strip_suffix(".o").unwrap_or(&object);
            let lists = ["objs", "y", "m"].map(|ending| format!("{stem}-{ending}"));
            let parts = make.words(&lists.each_ref().map(String::as_str));
            if may_be_composite && !parts.is_empty() {
                pending.extend(parts.into_iter().map(|part| (part, certain, false)));
                continue;
            }
            self.plan.has_unknown_objects |= object.contains(UNKNOWN);
            let source = format!("{stem}.c");
            let source =
                own_path(&normalise(&source)).map_or_else(|| in_folder(&source), str::to_owned);
            if self.has(&source) {
                let name = object.rsplit('/').next().unwrap_or_default();
                let own = make.options(&[&format!("CFLAGS_{object}"), &format!("CFLAGS_{name}")]);
                let flags = flags_of(&[&common[..], &own].concat());
                let unit = self
                    .plan
                    .units
                    .entry(source)
                    .or_insert(Unit { flags, certain });
                unit.certain |= certain;
            } else {
                self.plan.has_unknown_objects |= make.has_rule_for(&source);
            }
        }
        true
    }

    fn has(&self, path: &str) -> bool {
        self.paths.binary_search(&path).is_ok()
    }
}

/// A relative path is the kernel's before 6.13 and the module's since, so both are tried.
fn places(given: &str, top: &str) -> Vec<String> {
    match given.rfind(ROOT) {
        Some(start) => vec![normalise(&given[start..])],
        None if given.starts_with('/') => Vec::new(),
        None => vec![
            normalise(given),
            normalise(&format!("{}/{given}", rooted(top))),
        ],
    }
}

/// In `$(TOP)/include`, a variable from the caller or a shell is the module's folder or the
/// driver's top as a rule.
fn likely_places(given: &str, top: &str) -> Vec<String> {
    // A variable that only the caller sets is empty here, which leaves a path from `/`.
    if given.contains(ROOT) || !given.starts_with([UNKNOWN, '/']) {
        return places(given, top);
    }
    let below = given.trim_start_matches(UNKNOWN);
    let inside = |folder| normalise(&format!("{}{below}", rooted(folder)));
    [top, ""].map(inside).into()
}
