//! One port: from a build log and two versions to a report.

use prequel_indexer::{Index, Monitor, Pathspecs};
use prequel_reduce::{Issue, Log, Reduction, Sources};

use crate::Result;
use crate::api_change::ApiChange;
use crate::configs::lost_configs;
use crate::context::Context;
use crate::diagnosis::{Diagnosis, diagnose};
use crate::driver::Driver;
use crate::examples::Effort;
use crate::findings::{Findings, query_for};
use crate::headers::Headers;
use crate::links::Elixir;
use crate::maintainers::Maintainers;
use crate::report::{PortIssue, Report};
use crate::succession::{Succession, follow};
use crate::timeline::{Event, Space, Story, Subject};
use crate::versions::{Versions, check_direction};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The version that the driver was written for; chosen if `None`.
    pub from: Option<String>,
    /// The version that it failed against; taken from the log if `None`.
    pub to: Option<String>,
    /// Pathspecs of files whose changes are hidden.
    pub exclude: Vec<String>,
    /// Commits for each issue; 0 for all.
    pub limit: usize,
    /// Read as many examples as inferring a rule needs.
    pub thorough: bool,
}

pub struct Port<'a> {
    context: Context<'a>,
    versions: Versions,
    reduction: Reduction,
    limit: usize,
    effort: Effort,
}

impl<'a> Port<'a> {
    /// Indexes the range between the two versions, if that has not been done.
    pub fn new(
        index: &'a Index,
        log: &Log,
        sources: &'a Sources,
        options: &Options,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let excluded = Pathspecs::new(&options.exclude)?;
        let kernel = log.kernel.as_deref();
        let versions = Versions::settle(
            index.repo(),
            options.from.as_deref(),
            options.to.as_deref(),
            kernel,
        )?;
        let mut scope = index.ensure(&versions.range(), monitor)?;
        scope.changes -= index.changes_matching(&excluded, &scope.changes)?;
        let warnings = std::mem::take(&mut scope.warnings);
        let ends = [versions.source.id, versions.target.id];
        let mut context = Context::new(
            index,
            monitor,
            scope,
            ends,
            versions.direction,
            Driver::new(sources, &[], kernel),
        );
        let mut reduction = prequel_reduce::reduce(log, sources, Some(&Headers::new(&context)));
        reduction.warnings.extend(warnings);
        context.driver = Driver::new(sources, &reduction.issues, kernel);
        let doubt = check_direction(&context, &versions, &reduction.issues)?;
        reduction
            .warnings
            .extend(versions.warning.clone().or(doubt));
        let effort = match options.thorough && options.limit > 0 {
            true => Effort::THOROUGH,
            false => Effort::for_commits(options.limit),
        };
        Ok(Self {
            context,
            versions,
            reduction,
            limit: options.limit,
            effort,
        })
    }

    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    /// The issues as the two versions' headers correct them, and the query of each.
    pub fn reduce(mut self) -> Result<(Reduction, Vec<Option<String>>)> {
        let diagnoses = diagnose(&self.context, self.reduction.issues)?;
        let query = |found: &Diagnosis| query_for(&self.context, &found.issue, found.header());
        let queries = diagnoses.iter().map(query).collect();
        self.reduction.issues = diagnoses.into_iter().map(|found| found.issue).collect();
        Ok((self.reduction, queries))
    }

    /// Explains every issue, and tells `solved` of each in turn.
    pub fn report(mut self, solved: &mut dyn FnMut(&PortIssue)) -> Result<Report> {
        let diagnoses = diagnose(&self.context, std::mem::take(&mut self.reduction.issues))?;
        let (repo, total) = (self.context.index.repo(), diagnoses.len() as u64);
        let maintainers = Maintainers::at(repo, self.versions.newer().id);
        let elixir = Elixir::of(repo, self.context.target, self.target_release()?.as_deref());
        let mut issues = Vec::new();
        for diagnosis in diagnoses {
            self.context
                .monitor
                .progress("Searching history", issues.len() as u64, total);
            let mut issue = self.explain(diagnosis)?;
            issue.subsystem = issue
                .steps
                .iter()
                .find_map(|step| maintainers.subsystem(&step.path));
            let name = issue.replacement.as_ref().or(issue.issue.symbol.as_ref());
            let name = name.filter(|_| issue.target_declaration.is_some());
            issue.links.extend(
                elixir
                    .as_ref()
                    .zip(name)
                    .map(|(elixir, name)| elixir.name(name)),
            );
            solved(&issue);
            issues.push(issue);
        }
        let Reduction {
            message_count,
            ignored,
            mut warnings,
            ..
        } = self.reduction;
        warnings.extend(unexplained_warning(&self.versions, &issues));
        let lost_configs = lost_configs(&self.context)?;
        Ok(Report {
            versions: self.versions,
            issues,
            lost_configs,
            message_count,
            ignored,
            warnings,
        })
    }

    fn explain(&self, diagnosis: Diagnosis) -> Result<PortIssue> {
        let context = &self.context;
        let issue = &diagnosis.issue;
        let mut change = ApiChange::behind(context, issue)?;
        let findings = Findings::of(
            context,
            issue,
            diagnosis.header(),
            &change,
            self.effort,
            self.limit,
        )?;
        let mut succession = Succession::default();
        if let Some(successor) = findings.successor {
            if let Some(step) = change.steps.first_mut() {
                step.replaced_by = Some(successor.name().to_owned());
            }
            succession = follow(context, successor, Space::of_issue(issue), self.effort)?;
            change.steps.append(&mut succession.steps);
        }
        let (old_form_stops, new_form_since) =
            self.releases(&change, &succession, diagnosis.header())?;
        let moved_header = match &succession.last {
            Some(Subject::Header(name)) => Some(name.clone()),
            _ => None,
        };
        Ok(PortIssue {
            query: findings.query,
            api_commit: change.event.map(|event| event.commit),
            source_declaration: change.source_declaration,
            target_declaration: succession.declaration.or(change.target_declaration),
            replacement: succession.last.map(|last| last.name().to_owned()),
            header: diagnosis
                .include
                .map(|include| include.header)
                .or(moved_header),
            steps: change.steps,
            old_form_stops,
            new_form_since,
            subsystem: None,
            links: Vec::new(),
            commits: findings.commits,
            examples: findings.examples,

            issue: diagnosis.issue,
        })
    }

    /// The first release without the older form, and the first with the newer. A newer form that
    /// was there at the start of the range has none.
    fn releases(
        &self,
        change: &ApiChange,
        succession: &Succession,
        include: Option<&str>,
    ) -> Result<(Option<String>, Option<String>)> {
        let context = &self.context;
        let arrival = match include {
            Some(header) => {
                let story = Story::of(context, &Subject::Header(header.to_owned()), Space::File)?;
                story.gain(context).cloned()
            }
            None if succession.last.is_some() => succession.arrival.clone(),
            None => change.arrival.clone(),
        };
        let release = |event: Option<&Event>| event.and_then(|event| event.commit.release.clone());
        Ok(context.oriented(release(change.event.as_ref()), release(arrival.as_ref())))
    }

    fn target_release(&self) -> Result<Option<String>> {
        let mut releases = self.context.index.releases()?.into_iter();
        Ok(releases
            .find(|release| release.commit == self.context.target)
            .map(|release| release.name))
    }
}

fn unexplained_warning(versions: &Versions, issues: &[PortIssue]) -> Option<String> {
    let is_unexplained = |issue: &&PortIssue| {
        issue.query.is_some() && issue.api_commit.is_none() && issue.header.is_none()
    };
    let names: Vec<_> = issues
        .iter()
        .filter(is_unexplained)
        .map(|issue| Issue::name(&issue.issue))
        .collect();
    (!names.is_empty() && versions.source.chosen_because.is_some()).then(|| {
        format!(
            "no change to {} was found since {}; give --from the version that the driver was written \
             for, which for a backport is newer than the target",
            names.join(", "),
            versions.source.name
        )
    })
}
