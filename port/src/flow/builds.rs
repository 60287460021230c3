//! What the builds of a draft have shown, and what the report must say of them.

use prequel_fix::{Basis, Guard};
use prequel_reduce::{Issue, Kind, Location};

use super::Built;
use super::job::{Job, Places, State, meet, places_of};
use super::patcher::Patcher;

pub struct LastBuild {
    succeeded: bool,
    last_words: String,
}

/// The lines that lead up to make's first complaint. Each make above it only repeats that.
fn last_words(log: &str) -> String {
    const SHOWN: usize = 3;
    let lines: Vec<&str> = log.lines().filter(|it| !it.trim().is_empty()).collect();
    let complaint = lines.iter().position(|line| line.contains(": *** "));
    let said = &lines[..complaint.map_or(lines.len(), |at| at + 1)];
    let last = said[said.len().saturating_sub(SHOWN)..].iter();
    let short: Vec<String> = last.map(|line| format!("{:.200}", line.trim())).collect();
    short.join(" / ")
}

impl Patcher<'_, '_> {
    /// Whether a compiler has read this file through. One that is not C has no units, and counts.
    pub fn was_read(&self, path: &str) -> bool {
        let units = self
            .draft()
            .map(|draft| draft.units_of(path))
            .unwrap_or_default();
        match units.is_empty() {
            true => !self.read_through.is_empty(),
            false => units.iter().any(|unit| self.read_through.contains(unit)),
        }
    }

    pub fn record(&mut self, built: &Built, issues: &[Issue]) {
        let had_flags = self.last_build.is_some()
            || self.order.is_empty() && self.driver.built_against().is_some();
        let before = self.driver.units();
        let mut compiled = self.driver.learn_from_build(&built.log, &built.folder);
        // A silent build shows what it compiled by the objects that it leaves.
        let has_object = |unit: &String| built.folder.join(unit).with_extension("o").exists();
        compiled.extend(self.driver.units().into_iter().filter(has_object));
        let units_with = |is_fatal: bool| -> Vec<String> {
            let own = issues.iter().filter(|issue| {
                matches!(issue.kind, Kind::MissingHeader | Kind::BuildSetup) == is_fatal
            });
            let paths = own.flat_map(places_of).map(|(path, _)| path);
            paths
                .flat_map(|path| {
                    self.draft()
                        .map(|draft| draft.units_of(&path))
                        .unwrap_or_default()
                })
                .collect()
        };
        compiled.extend(units_with(false).into_iter().filter(|unit| {
            issues
                .iter()
                .flat_map(places_of)
                .any(|(path, _)| path == *unit)
        }));
        let stopped = if built.succeeded {
            Vec::new()
        } else {
            units_with(true)
        };
        self.read_through.extend(compiled);
        self.read_through.retain(|unit| !stopped.contains(unit));
        let text = String::from_utf8_lossy(&built.log);
        self.last_build = Some(LastBuild {
            succeeded: built.succeeded,
            last_words: last_words(&text),
        });
        if !built.succeeded && (!had_flags || before != self.driver.units()) {
            self.review();
        }
    }

    /// An issue in the branch that a guard keeps for old kernels is that guard's fault.
    pub fn doubt_compile_tests(&mut self, issues: &mut Vec<Issue>) {
        let Some(draft) = &self.draft else { return };
        let mut doubted = Vec::new();
        issues.retain(|issue| {
            let aside = (issue.locations.iter()).filter(|it| draft.sets_aside(&it.file, it.line));
            let original = |it: &Location| {
                let lines = draft.line_map(&it.file).backward(&(it.line..it.line + 1));
                (it.file.clone(), lines)
            };
            let places: Places = aside.map(original).collect();
            let is_to_blame = |job: &Job| {
                !job.needs_version_guard
                    && job.applied().is_some_and(|own| {
                        own.guard.as_ref().is_some_and(Guard::is_compile_test)
                            && meet(&own.touched, &places)
                    })
            };
            let culprit = self.jobs.iter().position(is_to_blame);
            doubted.extend(culprit);
            culprit.is_none()
        });
        for job in doubted {
            self.jobs[job].needs_version_guard = true;
        }
    }

    /// A build that succeeds says nothing unless it compiled something.
    pub fn builds(&self) -> Option<bool> {
        let last = self.last_build.as_ref()?;
        (!last.succeeded || !self.read_through.is_empty()).then_some(last.succeeded)
    }

    /// Tells why the user's own ways were not made, where another was.
    fn own_ways_passed_over(&self, job: &Job) -> Vec<String> {
        let (Some(migration), Some(applied), Some(start)) =
            (&job.migration, job.applied(), self.start())
        else {
            return Vec::new();
        };
        let task = self.task(job, migration, &[]);
        let own = (migration.ways.iter())
            .filter(|it| it.basis == Basis::User && applied.way.basis != Basis::User);
        let reasons = own.filter_map(|way| start.objection(&task, way));
        reasons
            .map(|it| format!("your rule for {} was not used. {}", migration.api, it.0))
            .collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let is_left =
            |job: &Job| matches!(job.state, State::Refused(_)) && !job.is_cured && !job.is_silent;
        let mut warnings = Vec::from_iter(self.last_build.as_ref().and_then(|last| match last.succeeded {
            true if self.read_through.is_empty() => Some("the build succeeded but compiled none of the driver's files, so it shows nothing; check the build command".to_owned()),
            false if !self.jobs.iter().any(is_left) => Some(format!("the build fails, and not with a compiler's message that is left: {}", last.last_words)),
            _ => None,
        }));
        warnings.extend(
            self.jobs
                .iter()
                .flat_map(|job| self.own_ways_passed_over(job)),
        );
        let versions = &self.finder.pair.versions;
        let is_guessed = |job: &&Job| {
            job.applied()
                .and_then(|own| own.guard.as_ref())
                .is_some_and(|guard| guard.is_guessed)
        };
        let guessed: Vec<String> = self
            .jobs
            .iter()
            .filter(is_guessed)
            .map(|job| job.issue.issue.name())
            .collect();
        warnings.extend((!guessed.is_empty()).then(|| {
            format!(
                "the version guards for {} are known to hold only for {} and {}, since the release that made each change is unknown; --compat-test serves the kernels between them too",
                guessed.join(", "), versions.source.name, versions.target.name
            )
        }));
        warnings
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failed_build_is_quoted_where_it_first_went_wrong() {
        let log = "  LD a.ko\n  BTF a.ko\n\nno DWARF\nmake[2]: *** [a.ko] Error 1\n\
                   make[1]: *** [modules] Error 2\nmake: *** [all] Error 2\n";
        assert_eq!(
            super::last_words(log),
            "BTF a.ko / no DWARF / make[2]: *** [a.ko] Error 1"
        );
    }
}
