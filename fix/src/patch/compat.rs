//! Turns a patch into one that leaves the driver building on both kernels.

use prequel_port::PortIssue;
use prequel_reduce::Sources;

use super::guards::{self, Guard};
use super::probe::{self, Probe, TESTS_FILE};
use super::{Files, Patcher};
use crate::code::KernelVersion;
use crate::evidence::mentions;
use crate::{Error, Result, edit};

const SHORT_ID: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compat {
    /// Compare `LINUX_VERSION_CODE` with the release that made the change.
    Version,
    /// Ask the compiler, from Kbuild.
    Test,
}

impl Patcher {
    /// The changed files with old and new code side by side.
    pub(super) fn guarded(&self, compat: Compat) -> Result<Files> {
        let (mut guards, mut probes) = (Vec::new(), Vec::<&Probe>::new());
        for (job, applied) in self.applied().filter(|(_, applied)| !applied.suits_both) {
            let guard = match (compat, &applied.probe) {
                (Compat::Version, _) => self.version_guard(&job.issue)?,
                (Compat::Test, Some(probe)) => {
                    probes.extend(
                        probes
                            .iter()
                            .all(|known| known.name != probe.name)
                            .then_some(probe),
                    );
                    probe.guard(comment(&job.issue))
                }
                (Compat::Test, None) => return Err(Error::NoCompileTest(job.issue.issue.name())),
            };
            guards.push((applied, guard));
        }
        let guard_file = |(path, text): (&String, &Vec<u8>)| {
            let own = guards.iter().flat_map(|(applied, guard)| {
                applied.touched_in(path).map(move |lines| (lines, guard))
            });
            (
                path.clone(),
                guards::guard_file(&self.original[path], text, &own.collect::<Vec<_>>()),
            )
        };
        let mut files: Files = self.changed.iter().map(guard_file).collect();
        if !probes.is_empty() {
            files.extend(with_tests(&self.sources, &probes)?);
        }
        Ok(files)
    }

    fn version_guard(&self, issue: &PortIssue) -> Result<Guard> {
        let commits = issue
            .steps
            .iter()
            .map(|step| &step.commit)
            .chain(&issue.api_commit);
        let releases = commits
            .filter_map(|commit| commit.release.as_deref())
            .chain(issue.new_form_since.as_deref());
        let newer = &self.report.versions.newer().name;
        let version = (releases
            .filter_map(KernelVersion::parse)
            .max()
            .or_else(|| KernelVersion::parse(newer)))
        .ok_or_else(|| Error::NoRelease(issue.issue.name()))?;
        let (since, until) = (
            format!("LINUX_VERSION_CODE >= {version}"),
            format!("LINUX_VERSION_CODE < {version}"),
        );
        let (condition, negation) = if self.is_backport() {
            (until, since)
        } else {
            (since, until)
        };
        Ok(Guard {
            condition,
            negation,
            comment: comment(issue),
        })
    }
}

fn comment(issue: &PortIssue) -> Option<String> {
    let commit = issue.api_commit.as_ref()?;
    let subject = commit.subject.replace(char::is_control, " ");
    Some(format!(
        "commit {} (\"{subject}\")",
        &commit.id.to_string()[..SHORT_ID]
    ))
}

/// The tests, and each Kbuild file with the lines that run them.
fn with_tests(sources: &Sources, probes: &[&Probe]) -> Result<Files> {
    if sources.read(TESTS_FILE).is_some() {
        return Err(Error::TestsFileExists(TESTS_FILE));
    }
    let is_read_by_kbuild = |path: &&str| match path.rsplit('/').next() {
        Some("Makefile") => sources
            .read(&format!("{}Kbuild", path.trim_end_matches("Makefile")))
            .is_none(),
        name => name == Some("Kbuild"),
    };
    let extended = |path: &str| {
        let mut text = sources
            .read(path)
            .filter(|text| mentions(text, "obj-"))?
            .to_vec();
        let lines = probe::kbuild_lines(probes, path.matches('/').count());
        text.extend(lines.replace('\n', edit::line_ending(&text)).bytes());
        Some((path.to_owned(), text))
    };
    let mut files: Files = sources
        .files()
        .filter(is_read_by_kbuild)
        .filter_map(extended)
        .collect();
    if files.is_empty() {
        return Err(Error::NoKbuildFile);
    }
    files.insert(
        TESTS_FILE.to_owned(),
        probe::tests_file(probes).into_bytes(),
    );
    Ok(files)
}
