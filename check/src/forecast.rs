//! From the complaints of the rules to the issues that are the new kernel's doing.

use std::collections::BTreeSet;

use prequel_kernel::{Driver, Found, Kernel};
use prequel_reduce::{Issue, Kind};
use prequel_syntax::conditionals::{self, Conditional};
use prequel_syntax::includes::Include;
use prequel_syntax::lexer;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::complaint::{Cause, Complaint, Gravity, Proof};
use crate::flips::{Flip, flips};
use crate::grouping;
use crate::reading::Reading;
use crate::rules::{self, Linking, setup};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Forecast {
    /// `None` if that depends on the issues in `unsure`, or on what could not be read.
    pub builds: Option<bool>,
    /// As a log would give them. Some draw only a compiler's warning.
    pub issues: Vec<Issue>,
    /// Issues in code that is compiled only if a test holds whose outcome is not known.
    pub unsure: Vec<Issue>,
    /// What could not be told, and why.
    pub notes: Vec<String>,
}

/// A driver between two kernels.
pub struct Pair<'a> {
    pub new: Reading<'a>,
    pub old_kernel: &'a Kernel<'a>,
    /// The driver with only the options that the new Kbuild still passes on.
    pub as_written: &'a Driver,
    pub linking: Linking,
    old: Reading<'a>,
}

impl<'a> Pair<'a> {
    /// Calls `work` with the driver read on both kernels.
    pub fn with<T>(
        driver: &Driver,
        old: &Kernel<'_>,
        new: &Kernel<'_>,
        work: impl FnOnce(&Pair<'_>) -> T,
    ) -> T {
        // A learnt build would stand for both kernels.
        let mut as_written = driver.clone();
        as_written.forget_build();
        // Dropped options are one issue. All else is judged as it will be once that is fixed.
        let driver = as_written.clone().keeping_old_variables();
        let (before, after) = rayon::join(
            || Reading::new(&driver, old, new),
            || Reading::new(&driver, new, old),
        );
        work(&Pair {
            linking: Linking::of(&after),
            new: after,
            old_kernel: old,
            as_written: &as_written,
            old: before,
        })
    }

    pub fn old(&self) -> &Reading<'a> {
        &self.old
    }
}

/// What `new` breaks in a driver that builds on `old`.
pub fn detect(driver: &Driver, old: &Kernel<'_>, new: &Kernel<'_>) -> Forecast {
    Pair::with(driver, old, new, |pair| pair.forecast(&flips(pair)))
}

impl Pair<'_> {
    pub fn forecast(&self, flips: &[Flip]) -> Forecast {
        let paths: Vec<&String> = self.new.files.keys().collect();
        let in_code: Vec<_> = paths
            .par_iter()
            .flat_map_iter(|path| self.proven(path))
            .collect();
        let mut complaints = setup::complaints(self);
        let lost: Vec<String> = (complaints.iter().map(Complaint::cause))
            .filter(|cause| cause.kind == Kind::MissingHeader)
            .filter_map(|cause| self.old_kernel.header(&cause.symbol))
            .collect();
        // Whatever takes a lost header's place will bring back what it declared.
        let follows_from_header = |cause: &Cause| {
            (cause.kind == Kind::MissingInclude && !lost.is_empty())
                || cause
                    .details
                    .declared_in
                    .as_ref()
                    .is_some_and(|path| lost.contains(path))
        };
        complaints.extend(
            in_code
                .into_iter()
                .filter(|it| !follows_from_header(it.cause())),
        );
        for complaint in &mut complaints {
            self.blame_flip(complaint, flips);
        }
        complaints.extend(rules::variables::complaints(self));
        let (mut sure, mut unsure) = (Vec::new(), Vec::new());
        let mut undecided = FxHashMap::default();
        for complaint in complaints {
            match self.doubt(&complaint, &mut undecided) {
                None => sure.push(complaint),
                Some(doubt) => unsure.push(complaint.with_advice(&doubt)),
            }
        }
        let fails = |all: &[Complaint]| all.iter().any(|it| it.gravity == Gravity::Error);
        let unread: Vec<_> = paths
            .iter()
            .filter(|path| self.new.expanded(path).is_none())
            .collect();
        let (unreached, mut lacking): (Vec<_>, Vec<_>) =
            (self.unread_headers().into_iter()).partition(|name| setup::is_own(self, name));
        lacking.retain(|name| !name.contains('/'));
        let is_open =
            fails(&unsure) || !unread.is_empty() || !unreached.is_empty() || paths.is_empty();
        let mut notes = self.notes(&lacking, &unreached);
        notes.extend(unread.iter().map(|path| {
            format!("{path} was not checked: a macro call in it is never closed, or is too large.")
        }));
        Forecast {
            builds: if fails(&sure) {
                Some(false)
            } else {
                (!is_open).then_some(true)
            },
            issues: grouping::issues(&self.new, sure),
            unsure: grouping::issues(&self.new, unsure),
            notes,
        }
    }

    /// The complaints about a file that the old kernel does not draw, each with one cause.
    fn proven(&self, path: &str) -> Vec<Complaint> {
        let mut complaints = rules::complaints(self, path);
        let open = complaints
            .iter()
            .filter(|it| it.proof == Proof::AbsentBefore);
        let offsets: FxHashSet<usize> = open.map(|it| it.offset).collect();
        let mut before = match offsets.is_empty() {
            true => Vec::new(),
            false => rules::baseline(self.old(), path, &offsets),
        };
        before.sort_by_key(|it| it.offset);
        complaints.retain_mut(|complaint| {
            let changed = complaint
                .causes
                .iter()
                .position(|cause| self.has_changed(cause));
            let is_same = |old: &Complaint| {
                old.gravity >= complaint.gravity
                    && old.causes.iter().any(|it| {
                        complaint
                            .causes
                            .iter()
                            .any(|own| own.symbol == it.symbol && own.kind == it.kind)
                    })
            };
            let from_here = &before[before.partition_point(|it| it.offset < complaint.offset)..];
            let mut here = from_here
                .iter()
                .take_while(|it| it.offset == complaint.offset);
            let is_new = complaint.proof == Proof::Given || !here.any(is_same);
            complaint.causes.swap(0, changed.unwrap_or(0));
            is_new
        });
        complaints
    }

    fn has_changed(&self, cause: &Cause) -> bool {
        let signatures = |kernel: &Kernel<'_>| -> Vec<String> {
            let mut found = match &cause.container {
                Some(tag) => kernel.members(tag),
                None => kernel.declared(&cause.symbol),
            };
            found.retain(|it| it.declaration.name == cause.symbol);
            found
                .iter()
                .map(|it: &Found| it.declaration.signature())
                .collect()
        };
        signatures(self.old_kernel) != signatures(self.new.kernel)
    }

    /// Code that a flipped test has brought to life is not to blame for failing.
    fn blame_flip(&self, complaint: &mut Complaint, flips: &[Flip]) {
        let (file, offset) = (&complaint.file, complaint.offset);
        let through = complaint.cause().details.through_macro.as_ref();
        let explains = |flip: &&Flip| {
            let is_inside = flip
                .ranges
                .iter()
                .any(|(path, range)| path == file && range.contains(&offset));
            (is_inside && !self.old().is_live(file, offset))
                || through.is_some_and(|name| flip.macros.contains(name))
        };
        if let Some(flip) = flips.iter().find(explains) {
            (complaint.file, complaint.offset) = (flip.file.clone(), flip.cause.offset);
            complaint.causes = vec![flip.cause.clone()];
        }
    }

    /// Why the code of a complaint may not be compiled at all. Code under the kernel's own options
    /// counts as compiled, since some configuration has it.
    fn doubt(
        &self,
        complaint: &Complaint,
        undecided: &mut FxHashMap<String, Vec<Conditional>>,
    ) -> Option<String> {
        let file = self.new.files.get(&complaint.file)?;
        let is_configured = self.new.kernel.configuration().is_some();
        let is_option = |name: &[u8]| {
            name.starts_with(b"CONFIG_") || name.starts_with(b"IS_") || name == b"defined"
        };
        let is_vague = |condition: &&String| {
            let mut names =
                lexer::identifiers(condition.as_bytes()).filter(|name| !is_option(name));
            is_configured
                || names.any(|name| {
                    !self
                        .new
                        .view
                        .is_macro(&file.unit, &String::from_utf8_lossy(name))
                })
        };
        let around = (undecided.entry(complaint.file.clone()))
            .or_insert_with(|| conditionals::of(&file.live))
            .iter()
            .filter(|it| it.range().contains(&complaint.offset));
        let mut conditions = around
            .flat_map(|it| &it.branches)
            .filter_map(|branch| branch.condition.as_ref());
        if let Some(condition) = conditions.find(is_vague) {
            return Some(format!(
                "Whether this code is compiled depends on `#if {}`, whose outcome is not known.",
                condition.trim()
            ));
        }
        (is_configured && !self.new.is_certain(&complaint.file)).then(|| {
            format!(
                "Whether {} is compiled depends on a test whose outcome is not known.",
                complaint.file
            )
        })
    }

    /// The headers that are not found, though the new kernel is not to blame.
    fn unread_headers(&self) -> BTreeSet<String> {
        let is_unread = |(file, offset, it): &(String, usize, Include)| {
            self.new.is_certain(file) && setup::is_generated(self, file, *offset, &it.name)
        };
        let unread = setup::unfound(&self.new).into_iter().filter(is_unread);
        unread.map(|(.., include)| include.name).collect()
    }

    fn notes(&self, lacking: &[String], unreached: &[String]) -> Vec<String> {
        let mut notes = Vec::new();
        if self.new.files.is_empty() {
            notes.push("No C file of a module was found; give the folder that has its Kbuild file or Makefile.".to_owned());
        }
        if !lacking.is_empty() {
            notes.push(format!(
                "The driver lacks {}, which its build may generate, so the tests that depend on that are undecided. Run its configure step first.",
                lacking.join(", ")
            ));
        }
        if !unreached.is_empty() {
            notes.push(format!(
                "The include path could not be worked out for the driver's {}, so the code that relies on that was not checked. `prequel port` runs the real build.",
                unreached.join(", ")
            ));
        }
        if self.new.kernel.configuration().is_none() {
            notes.push("The kernel has no configuration, so the code under every CONFIG_ option was checked.".to_owned());
        }
        notes
    }
}
