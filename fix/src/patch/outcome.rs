//! The finished patch, and what to say of each issue.

use prequel_port::Report;
use serde::Serialize;

use super::job::{Applied, Job, State};
use super::{Compat, Files, Patcher, unified};
use crate::Result;
use crate::model::{Fix, Refusal, Status};

#[derive(Debug, Serialize)]
pub struct Outcome {
    /// With the issues that rebuilds brought to light.
    pub report: Report,
    /// One for each issue of the report.
    pub fixes: Vec<Fix>,
    pub rules: String,
    pub builds: Option<bool>,
}

impl Patcher {
    /// The new content of each file that the patch changes or adds.
    pub fn files(&self, compat: Option<Compat>) -> Result<Files> {
        compat.map_or_else(|| Ok(self.changed.clone()), |compat| self.guarded(compat))
    }

    /// The user's version of a file, as it was read.
    pub fn original(&self, path: &str) -> Option<Vec<u8>> {
        self.original
            .get(path)
            .cloned()
            .or_else(|| self.sources.read(path))
            .map(|text| text.to_vec())
    }

    pub fn diff(&self, files: &Files) -> Vec<u8> {
        files
            .iter()
            .flat_map(|(path, text)| unified::unified(path, self.original(path).as_deref(), text))
            .collect()
    }

    /// Every rule, in the order in which they must be applied.
    pub fn rules(&self) -> String {
        let section = |(job, applied): (&Job, &Applied)| {
            let mut lines = vec![job.issue.issue.summary.clone()];
            lines.extend(applied.support.map(|support| {
                format!(
                    "Agrees with {} of {} sites.",
                    support.agreeing, support.sites
                )
            }));
            lines.extend(
                applied
                    .commits
                    .iter()
                    .map(|commit| format!("{:.12} {}", commit.id, commit.subject)),
            );
            let comments: String = lines
                .iter()
                .map(|line| format!("// {}\n", line.replace(char::is_control, " ")))
                .collect();
            comments + &applied.rules.join("\n")
        };
        self.applied().map(section).collect::<Vec<_>>().join("\n")
    }

    pub fn outcome(&self) -> Outcome {
        let is_shown = |job: &&Job| {
            !job.is_late || !matches!(job.state, State::Idle) || self.cover_of(job).is_some()
        };
        let jobs = self.jobs.iter().filter(is_shown);
        Outcome {
            report: Report {
                issues: jobs.clone().map(|job| job.issue.clone()).collect(),
                ..self.report.clone()
            },
            fixes: jobs.map(|job| self.fix_of(job)).collect(),
            rules: self.rules(),
            builds: self.last_build.as_ref().map(|build| build.succeeded),
        }
    }

    fn fix_of(&self, job: &Job) -> Fix {
        let applied = match &job.state {
            State::Refused(refusal) => return refusal.clone().into(),
            State::Withdrawn(reason) => return Refusal::from(reason).into(),
            _ => job.applied().or_else(|| self.cover_of(job)),
        };
        let Some(applied) = applied else {
            return Refusal::from("The source folder has no code to change where the log points.")
                .into();
        };
        let is_compiled = self.last_build.as_ref().is_some_and(|build| {
            build.succeeded
                || applied
                    .touched
                    .iter()
                    .all(|(path, _)| build.read_through.contains(path))
        });
        Fix {
            status: if is_compiled {
                Status::Compiled
            } else {
                Status::Unchecked
            },
            rule: Some(applied.rules.join("\n")),
            support: applied.support,
            commits: applied.commits.clone(),
            diff: Some(prequel_indexer::text::decode(&applied.diff).into()),
            reason: None,
            alternatives: Vec::new(),
            coccinelle: applied.coccinelle,
        }
    }

    /// The fix of another issue that left nothing of this one.
    fn cover_of(&self, job: &Job) -> Option<&Applied> {
        let does_the_same = |other: &Job| {
            let (own, other) = (&job.issue, &other.issue);
            let (value, header) = (&own.issue.details.value, &own.header);
            own.issue.kind == other.issue.kind
                && (value.is_some() && *value == other.issue.details.value
                    || header.is_some() && *header == other.header)
        };
        let cover = self
            .applied()
            .find(|(other, applied)| applied.touches(&job.reported) || does_the_same(other));
        cover.map(|(_, applied)| applied)
    }
}
