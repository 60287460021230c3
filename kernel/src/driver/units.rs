//! Which C files are compiled into the module, and with what options.

use std::collections::BTreeMap;

use prequel_syntax::{DeclarationKind, ItemKind, declarations, includes, items};

use super::flags::Flags;
use super::kbuild::{self, Plan};
use super::{Driver, folder_of};
use crate::Kernel;

/// A folder with more C files than this is a kernel tree, not one driver.
const MAX_DRIVER_FILES: usize = 5000;
/// Only a C library has these.
const USER_SPACE_HEADERS: [&str; 5] = ["stdio.h", "stdlib.h", "unistd.h", "sys/ioctl.h", "fcntl.h"];

#[derive(Clone, Debug, Default)]
pub(super) struct Unit {
    pub flags: Flags,
    /// It is compiled whatever the unknown conditions of the build files come to.
    pub certain: bool,
}

impl Driver {
    /// The Kbuild files and Makefiles that Kbuild reads, with those that they include.
    pub fn build_files(&self) -> Vec<String> {
        self.plan(None).files.into_iter().collect()
    }

    /// The sorted `.c` files that Kbuild compiles under some configuration.
    pub fn units(&self) -> Vec<String> {
        self.plan(None).units.into_keys().collect()
    }

    /// Whether the folder has far more C files than any one driver.
    pub fn is_kernel_tree(&self) -> bool {
        self.paths()
            .iter()
            .filter(|path| path.ends_with(".c"))
            .count()
            > MAX_DRIVER_FILES
    }

    pub(super) fn plan(&self, kernel: Option<&Kernel<'_>>) -> Plan {
        let mut paths = self.paths();
        paths.retain(|path| !self.left_out.iter().any(|folder| path.starts_with(folder)));
        if self.is_kernel_tree() {
            paths.retain(|path| self.named.iter().any(|it| folder_of(it) == folder_of(path)));
        }
        let mut plan = kbuild::read(self, &paths, kernel);
        if plan.units.is_empty() || plan.has_unknown_objects {
            let unit = Unit {
                certain: plan.files.is_empty(),
                flags: plan.common_flags.clone(),
            };
            for path in paths.iter().filter(|path| self.may_be_unit(path)) {
                plan.units
                    .entry((*path).to_owned())
                    .or_insert_with(|| unit.clone());
            }
        }
        for path in self
            .named
            .iter()
            .filter(|it| it.ends_with(".c") && self.file(it).is_some())
        {
            let flags = nearest(&plan.units, path)
                .map_or(&plan.common_flags, |unit| &unit.flags)
                .clone();
            plan.units.insert(
                path.clone(),
                Unit {
                    flags,
                    certain: true,
                },
            );
        }
        if let Some(build) = &self.build {
            for (path, unit) in &mut plan.units {
                if let Some(real) = nearest(&build.units, path) {
                    unit.flags = real.flags.clone();
                }
            }
            plan.units.extend(build.units.clone());
        }
        plan
    }

    fn may_be_unit(&self, path: &str) -> bool {
        let is_c = path.ends_with(".c") && !path.ends_with(".mod.c");
        is_c && self
            .file(path)
            .is_some_and(|file| !is_user_space(&file.readable()))
    }
}

/// The unit itself, or else the one whose path starts most like it.
fn nearest<'u>(units: &'u BTreeMap<String, Unit>, path: &str) -> Option<&'u Unit> {
    let shared = |other: &str| {
        other
            .bytes()
            .zip(path.bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let closest = || {
        units
            .iter()
            .max_by_key(|(other, _)| shared(other))
            .map(|(_, unit)| unit)
    };
    units.get(path).or_else(closest)
}

fn is_user_space(text: &[u8]) -> bool {
    let lines = includes::lines(text);
    let always = |names: &[&str]| {
        lines
            .iter()
            .any(|line| !line.conditional && names.contains(&&*line.include.name))
    };
    let has_main = || {
        let functions = items::split(text)
            .into_iter()
            .filter(|it| it.kind == ItemKind::Function);
        let mut declared = functions.flat_map(|item| declarations::of_item(text, &item));
        declared.any(|found| found.kind == DeclarationKind::Function && found.name == "main")
    };
    !always(&["linux/module.h"]) && (always(&USER_SPACE_HEADERS) || has_main())
}
