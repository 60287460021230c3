//! The condition that tells a kernel with the new form of an API from one with the old.

use prequel_kernel::{Kernel, header_for};
use prequel_syntax::{DeclarationKind, Version};
use serde::Deserialize;

use super::habits::Style;
use super::probe::{Probe, is_kbuild, telling_header};
use super::{Draft, Task, Work};
use crate::migration::{Api, Trouble};

pub const VERSION_CODE: &str = "LINUX_VERSION_CODE";
/// Older kernels may be built with a compiler that has no `__has_include`.
const GCC_5_ERA: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compat {
    /// Compare `LINUX_VERSION_CODE` with the release that made the change.
    Version,
    /// Ask the preprocessor, or the compiler from Kbuild.
    Test,
    /// Compare versions where the release is known, and otherwise ask.
    Auto,
}

#[derive(Debug, thiserror::Error)]
pub enum GuardError {
    #[error(
        "no Linux release is known for the change to {0}, and no compile test can show it, so it \
         cannot be guarded; fetch the repository's tags"
    )]
    NoRelease(String),
    #[error(
        "compile tests need a Kbuild file or Makefile that sets obj-m, and the source folder has \
         none; use --compat"
    )]
    NoKbuildFile,
    #[error("--compat-test would overwrite {0} in the source folder; rename that file")]
    TestsFileExists(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// True on kernels that take the new code.
    pub holds: String,
    pub fails: String,
    /// The first release with the newer form, if the condition compares versions.
    pub version: Option<Version>,
    /// Only the two kernels are known, so those between them may be on either side.
    pub is_guessed: bool,
    pub(super) is_backport: bool,
    pub(super) comment: Option<String>,
    pub(super) probe: Option<Probe>,
}

impl Guard {
    pub fn is_compile_test(&self) -> bool {
        self.probe.is_some()
    }

    pub(super) fn new(
        draft: &Draft,
        compat: Compat,
        task: &Task,
        work: &Work,
    ) -> Result<Self, GuardError> {
        let migration = task.migration;
        let can_run_tests = || work.build_files.values().any(|text| is_kbuild(text));
        let wants_test = match compat {
            // A vendor's version number says nothing of what it has backported.
            _ if task.old.is_vendor() || task.new.is_vendor() => true,
            Compat::Version => false,
            Compat::Test => true,
            Compat::Auto if draft.original(&draft.tests_file()).is_some() => true,
            Compat::Auto => migration.since.is_none() && can_run_tests(),
        };
        let is_release_known = migration.since.is_some() && !wants_test;
        let by_macro = || Self::by_preprocessor(compat, task, work).filter(|_| !is_release_known);
        let by_probe = || Probe::new(task, work).map(Self::by_probe);
        let floor = task.floor.or(draft.habits.floor);
        let can_ask = compat == Compat::Auto && floor.is_none_or(|it| it.numbers()[0] >= GCC_5_ERA);
        let by_header = || Self::by_header(task, work).filter(|_| can_ask);
        let guard = by_macro()
            .or_else(|| by_header().filter(|_| !is_release_known))
            .or_else(|| by_probe().filter(|_| wants_test))
            .or_else(|| Self::by_version(task, draft.habits.style))
            .or_else(by_probe);
        // Few projects cite the commit at a guard, so that is left to those who ask for a kind.
        let cited = migration.commit.as_ref().filter(|_| compat != Compat::Auto);
        let comment = cited.map(|commit| {
            let subject = commit
                .subject
                .replace(char::is_control, " ")
                .replace("*/", "* /")
                .replace("/*", "/ *");
            format!("/* commit {:.12} (\"{subject}\") */", commit.id)
        });
        let guard = guard.ok_or_else(|| GuardError::NoRelease(migration.api.to_string()))?;
        Ok(Self { comment, ..guard })
    }

    fn of(holds: String, fails: String) -> Self {
        Self {
            holds,
            fails,
            version: None,
            is_guessed: false,
            is_backport: false,
            comment: None,
            probe: None,
        }
    }

    fn by_test(test: String, passes_on_new: bool) -> Self {
        match passes_on_new {
            true => Self::of(test.clone(), format!("!{test}")),
            false => Self::of(format!("!{test}"), test),
        }
    }

    fn by_probe(probe: Probe) -> Self {
        let guard = Self::by_test(format!("defined({})", probe.name), probe.passes_on_new);
        Self {
            probe: Some(probe),
            ..guard
        }
    }

    /// The preprocessor can ask for a header, which needs no new file.
    fn by_header(task: &Task, work: &Work) -> Option<Self> {
        let (header, is_in_new) = telling_header(task, work)?;
        let test = format!("__has_include(<{header}>)");
        Some(Self::by_test(test, is_in_new))
    }

    /// A macro that is gone can be asked about directly, below its own header. An include that is
    /// added for the new code could come before that header.
    fn by_preprocessor(compat: Compat, task: &Task, work: &Work) -> Option<Self> {
        let api = &task.migration.api;
        let is_macro = |kernel: &Kernel| {
            let found = api.declarations(kernel);
            !found.is_empty()
                && found
                    .iter()
                    .all(|found| found.declaration.kind == DeclarationKind::Macro)
        };
        let is_lost = matches!(api, Api::Name(_)) && is_macro(task.old) && !api.is_in(task.new);
        let is_in_place = match work.wants.carried {
            // Carried code includes that header first, if both kernels have it.
            Some(_) => {
                compat == Compat::Auto
                    && header_for(api, task.old).is_some_and(|it| task.new.header(&it).is_some())
            }
            None => super::headers::names_no_new_header(work),
        };
        (is_lost && is_in_place && task.migration.trouble == Trouble::Changed)
            .then(|| Self::by_test(format!("defined({})", api.name()), false))
    }

    fn by_version(task: &Task, style: Style) -> Option<Self> {
        let (old, new) = (task.old.version(), task.new.version());
        let is_backport = old.zip(new).is_some_and(|(old, new)| new < old);
        let (older, newer) = if is_backport { (new, old) } else { (old, new) };
        // Two stable kernels of one series differ only in their last number.
        let bound = newer.map(|newer| {
            match older.is_some_and(|older| older.release() == newer.release()) {
                true => newer,
                false => newer.release(),
            }
        });
        let is_between = |since: &Version| {
            older.is_none_or(|older| older.code() < since.code())
                && newer.is_none_or(|newer| since.code() <= newer.code())
        };
        let known = task.migration.since.filter(is_between);
        let version = known
            .or(task.migration.broken_by.filter(is_between))
            .or(bound)?;
        let (since, until) = (style.test(version, true), style.test(version, false));
        let guard = if is_backport {
            Self::of(until, since)
        } else {
            Self::of(since, until)
        };
        Some(Self {
            version: Some(version),
            is_guessed: known.is_none(),
            is_backport,
            ..guard
        })
    }
}
