//! Explains issues from history: the commit that changed the API, its steps, and the best examples.

use std::sync::OnceLock;

use prequel_fix::{Api, Citation};
use prequel_indexer::{Index, Monitor, Oid, Pathspecs, Posting};
use prequel_kernel::Kernel;
use prequel_reduce::{Issue, Log, Reduction, Sources};

use crate::Result;
use crate::api_change::ApiChange;
use crate::configs::lost_configs;
use crate::context::Context;
use crate::diagnosis::{Diagnoser, Diagnosis};
use crate::driver::Driver;
use crate::examples::Effort;
use crate::findings::{Findings, query_for};
use crate::links::Elixir;
use crate::maintainers::Maintainers;
use crate::report::{LostConfig, PortIssue};
use crate::succession::{Succession, follow};
use crate::timeline::{Event, Space, Story, Subject};
use crate::versions::{Revision, Versions, check_direction};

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

pub struct Explainer<'a> {
    context: Context<'a>,
    versions: Versions,
    warnings: Vec<String>,
    limit: usize,
    effort: Effort,
    maintainers: OnceLock<Maintainers>,
    elixir: Option<Elixir>,
}

impl<'a> Explainer<'a> {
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
        let mut warnings = std::mem::take(&mut scope.warnings);
        let ends = [versions.source.id, versions.target.id];
        let mut context = Context::new(
            index,
            monitor,
            scope,
            ends,
            versions.direction,
            Driver::new(sources, &[], kernel),
        );
        let reduce = |kernel: &Kernel| prequel_reduce::reduce(log, sources, Some(kernel)).issues;
        let issues = context.ask(context.target, reduce)?;
        context.driver = Driver::new(sources, &issues, kernel);
        let doubt = check_direction(&context, &versions, &issues)?;
        warnings.extend(versions.warning.clone().or(doubt));
        let mut releases = index.releases()?.into_iter();
        let release = releases
            .find(|release| release.commit == context.target)
            .map(|release| release.name);
        let elixir = Elixir::of(index.repo(), context.target, release.as_deref());
        let effort = match options.thorough && options.limit > 0 {
            true => Effort::THOROUGH,
            false => Effort::for_commits(options.limit),
        };
        Ok(Self {
            context,
            versions,
            warnings,
            limit: options.limit,
            effort,
            maintainers: OnceLock::new(),
            elixir,
        })
    }

    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The old kernel and the new.
    pub(crate) fn kernels(&self) -> Result<(Kernel<'a>, Kernel<'a>)> {
        let at = |revision: &Revision| self.context.kernel_at(revision.id, &revision.name);
        Ok((at(&self.versions.source)?, at(&self.versions.target)?))
    }

    /// A log's issues as they are diagnosed, and the query of each.
    pub fn reduce(&self, log: &Log, sources: &Sources) -> Result<(Reduction, Vec<Option<String>>)> {
        let ((old, new), driver) = (&self.kernels()?, &prequel_kernel::Driver::read(sources));
        let mut reduction = prequel_reduce::reduce(log, sources, Some(new));
        let diagnoses = Diagnoser { driver, old, new }.diagnose(reduction.issues, &|_, _| true);
        if let Some(error) = old.failure().or_else(|| new.failure()) {
            return Err(error.into());
        }
        let query = |found: &Diagnosis| {
            query_for(&self.context, &found.issue, found.header.as_deref())
                .filter(|_| found.has_history(old))
        };
        let queries = diagnoses.iter().map(query).collect();
        reduction.issues = diagnoses.into_iter().map(|found| found.issue).collect();
        reduction.warnings.extend_from_slice(&self.warnings);
        Ok((reduction, queries))
    }

    pub(crate) fn lost_configs(&self) -> Result<Vec<LostConfig>> {
        lost_configs(&self.context)
    }

    /// Adds the subsystem, and a link to what the issue says to use.
    pub(crate) fn link(&self, issue: &mut PortIssue) {
        let read = || Maintainers::at(self.context.index.repo(), self.versions.newer().id);
        let maintainers = self.maintainers.get_or_init(read);
        issue.subsystem = issue
            .steps
            .iter()
            .find_map(|step| maintainers.subsystem(&step.path));
        let name = issue.replacement.as_ref().or(issue.issue.symbol.as_ref());
        let name = name.filter(|_| issue.target_declaration.is_some());
        issue.links.extend(
            self.elixir
                .as_ref()
                .zip(name)
                .map(|(elixir, name)| elixir.name(name)),
        );
    }

    /// The revision next to the change that still has the driver's form of the API.
    pub(crate) fn brink(&self, issue: &PortIssue) -> Result<Option<Kernel<'a>>> {
        let index = self.context.index;
        let commit = match (issue.api_commit.as_ref()).and_then(|it| Oid::from_hex(&it.id)) {
            Some(commit) if self.context.is_backport() => Some(commit),
            Some(commit) => index.repo().commit(commit)?.parents.first().copied(),
            None => None,
        };
        commit
            .map(|id| self.context.kernel_at(id, &id.to_string()))
            .transpose()
    }

    /// How many changes between the two versions were near all these names.
    pub(crate) fn popularity(&self, names: &[&str]) -> Result<u64> {
        let mut changes = self.context.scope.changes.clone();
        for name in names {
            changes &= self.context.index.postings(Posting::Nearby, name)?;
        }
        Ok(changes.len())
    }

    /// Changes to lines that name the API. A query asks for one kind of edit, and the authors may
    /// have made another.
    pub(crate) fn changes_near(&self, api: &Api, most: usize) -> Result<Vec<prequel_fix::Example>> {
        let (context, index) = (&self.context, self.context.index);
        let (posting, _) = context.oriented(Posting::Removed, Posting::Added);
        let mut ids = index.postings(posting, api.name())? & &context.scope.changes;
        if let Some(container) = api.container() {
            ids = index.may_hold(container, &ids)?;
        }
        let mut examples = Vec::new();
        for id in ids
            .iter()
            .step_by((ids.len() as usize).div_ceil(most).max(1))
        {
            let change = index.change(id)?;
            let read = |blob: Option<_>| index.repo().blob(blob?).ok().map(Into::into);
            if let Some((older, newer)) = read(change.old_blob).zip(read(change.new_blob)) {
                let (before, after) = context.oriented(older, newer);
                let commit = index.commit(change.commit)?;
                examples.push(prequel_fix::Example {
                    path: change.path,
                    commit: Some(Citation {
                        id: commit.id.to_string(),
                        subject: commit.subject,
                    }),
                    before,
                    after,
                    lines: Vec::new(),
                });
            }
        }
        Ok(examples)
    }

    /// Adds the commits that made the change, their releases, and the examples.
    pub(crate) fn explain(&self, found: &mut PortIssue) -> Result<()> {
        let (context, issue, header) = (&self.context, &found.issue, found.header.as_deref());
        let mut change = ApiChange::behind(context, issue)?;
        let findings = Findings::of(context, issue, header, &change, self.effort, self.limit)?;
        let mut succession = Succession::default();
        if let Some(successor) = findings.successor {
            if let Some(step) = change.steps.first_mut() {
                step.replaced_by = Some(successor.name().to_owned());
            }
            succession = follow(context, successor, Space::of_issue(issue), self.effort)?;
            change.steps.append(&mut succession.steps);
        }
        (found.old_form_stops, found.new_form_since) =
            self.releases(&change, &succession, header)?;
        (found.query, found.commits) = (findings.query, findings.commits);
        (found.examples, found.steps) = (findings.examples, change.steps);
        found.api_commit = change.event.map(|event| event.commit.cited());
        // These are of the typedef, where that is what changed.
        (found.source_declaration, found.target_declaration) =
            (change.source_declaration, change.target_declaration);
        Ok(())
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

    pub(crate) fn unexplained_warning(&self, issues: &[PortIssue]) -> Option<String> {
        let versions = &self.versions;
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
}
