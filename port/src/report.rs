//! The report of a port: each issue, with what history says of it and its fix.

use prequel_fix::facts::{self, Dates};
use prequel_fix::{Api, Brief, Citation, Migration, Safety, Support, Trouble};
use prequel_indexer::Oid;
use prequel_indexer::diff::DiffHunk;
use prequel_kernel::{Evidence, Kernel};
use prequel_reduce::Issue;
use prequel_reduce::query::{self, Direction};
use prequel_syntax::Version;
use serde::Serialize;

use crate::examples::Example;
use crate::links::Link;
use crate::timeline::Event;
use crate::versions::Versions;

#[derive(Debug, Serialize)]
pub struct Report {
    pub versions: Versions,
    pub issues: Vec<PortIssue>,
    pub lost_configs: Vec<LostConfig>,
    pub message_count: usize,
    pub ignored: Vec<prequel_reduce::Ignored>,
    pub warnings: Vec<String>,
    pub evidence: EvidenceUsed,
    /// The old kernel, and then each target.
    pub kernels: Vec<KernelResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Patch>,
}

impl Report {
    /// Adds the port from this report's target to the next.
    pub(crate) fn continued_by(mut self, mut next: Self) -> Self {
        self.versions.target = next.versions.target;
        // What was left for one kernel shows again on the next, and is still one cause.
        next.issues
            .retain(|issue| !self.issues.iter().any(|known| known.is_still(issue)));
        self.issues.append(&mut next.issues);
        self.lost_configs.append(&mut next.lost_configs);
        self.message_count += next.message_count;
        self.ignored.append(&mut next.ignored);
        self.warnings.append(&mut next.warnings);
        self.kernels.extend(next.kernels.pop());
        if next.evidence.level < self.evidence.level {
            self.evidence = next.evidence;
        }
        self
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub fixed: usize,
    pub review: usize,
    pub left: usize,
}

#[derive(Debug, Serialize)]
pub struct EvidenceUsed {
    pub level: Evidence,
    /// What would give more.
    pub more: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct KernelResult {
    pub name: String,
    pub builds: Option<bool>,
}

#[derive(Debug, Serialize)]
pub struct Patch {
    /// With U+FFFD for bytes that are not UTF-8. `Outcome::diff` is exact.
    pub diff: String,
    pub rules: String,
    pub files: Vec<String>,
    pub builds: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Compiled,
    Unchecked,
    Refused,
}

/// Another way to make the change: one that the user can pick, or only what some authors did.
#[derive(Clone, Debug, Serialize)]
pub struct Alternative {
    pub before: String,
    pub after: String,
    pub sites: usize,
    pub commits: Vec<Citation>,
    pub way: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fix {
    pub id: String,
    pub status: Status,
    pub safety: Option<Safety>,
    pub way: Option<String>,
    pub basis: Option<String>,
    pub check: Option<String>,
    pub rule: Option<String>,
    pub support: Option<Support>,
    pub commits: Vec<Citation>,
    pub diff: Option<String>,
    /// The same edit as it is in the patch.
    pub guarded_diff: Option<String>,
    pub reason: Option<String>,
    pub alternatives: Vec<Alternative>,
    pub brief: Option<Brief>,
    /// Whether Coccinelle, given the rule, makes the same edit. `None` if it was not run.
    pub coccinelle: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PortIssue {
    #[serde(flatten)]
    pub issue: Issue,
    pub query: Option<String>,
    /// Its id is cut short, and it has no author or date, if only the table of facts knows it.
    pub api_commit: Option<CommitRef<String>>,
    /// The declaration that the driver was written for.
    pub source_declaration: Option<String>,
    /// The declaration in the target; for a name that is gone, that of its replacement.
    pub target_declaration: Option<String>,
    /// What the target has in place of a name that is gone, after every step.
    pub replacement: Option<String>,
    /// What to include, for a missing include or a header that moved.
    pub header: Option<String>,
    /// The changes that lead from the source's form to the target's, in that order.
    pub steps: Vec<Event>,
    pub old_form_stops: Option<String>,
    pub new_form_since: Option<String>,
    pub subsystem: Option<String>,
    pub links: Vec<Link>,
    pub commits: Vec<RankedCommit>,
    /// Every file change that was seen to match, best first.
    #[serde(skip)]
    pub examples: Vec<Example>,
    /// The target that first showed it.
    pub kernel: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl PortIssue {
    fn is_still(&self, later: &Self) -> bool {
        let left = |issue: &Self| {
            let fix = issue.fix.as_ref().filter(|fix| fix.safety.is_none())?;
            Some(fix.id.clone())
        };
        let is_at_same_places = self.issue.locations == later.issue.locations;
        left(self).is_some_and(|id| {
            Some(&id) == left(later).as_ref() && (!id.is_empty() || is_at_same_places)
        })
    }

    /// The issue as it stands with no history.
    pub(crate) fn unexplained(issue: Issue, direction: Direction) -> Self {
        Self {
            query: query::generate(&issue, direction).filter(|_| !issue.lacks_container()),
            issue,
            api_commit: None,
            source_declaration: None,
            target_declaration: None,
            replacement: None,
            header: None,
            steps: Vec::new(),
            old_form_stops: None,
            new_form_since: None,
            subsystem: None,
            links: Vec::new(),
            commits: Vec::new(),
            examples: Vec::new(),
            kernel: String::new(),
            fix: None,
        }
    }

    /// The name that history's steps lead to.
    pub(crate) fn last_successor(&self) -> Option<&str> {
        self.steps.last()?.replaced_by.as_deref()
    }

    /// Says what to use, which only the migration knows, so that the advice and the patch agree.
    pub(crate) fn advise(
        &mut self,
        migration: &Migration,
        replacement: Option<&str>,
        [source, target]: [&Kernel; 2],
    ) {
        let dates = facts::dates(
            &migration.api,
            migration.trouble,
            replacement,
            [source, target],
        );
        let api = &migration.api;
        if migration.trouble == Trouble::Unreached || matches!(api, Api::Header(_)) {
            self.header = replacement.map(str::to_owned);
        }
        let replacement = replacement.filter(|_| migration.trouble != Trouble::Unreached);
        if self
            .last_successor()
            .is_some_and(|name| Some(name) != replacement)
        {
            // The later steps and the date are those of another name.
            self.steps.retain(|step| step.name == api.name());
            for step in self.steps.iter_mut().filter(|it| it.replaced_by.is_some()) {
                step.replaced_by = replacement.map(str::to_owned);
            }
            self.new_form_since = None;
        }
        let named = |name: &str| [api.sibling(name), Api::named(name)];
        let declared = replacement.into_iter().flat_map(named);
        let mut declared = declared.flat_map(|it| it.declarations(target));
        if replacement.is_some() || self.replacement.is_some() || self.target_declaration.is_none()
        {
            let is_own = migration.replacement.is_none() || migration.trouble == Trouble::Unreached;
            let own = migration.now.clone().filter(|_| is_own);
            self.target_declaration = declared.next().map(|it| it.declaration.text).or(own);
        }
        self.source_declaration = self.source_declaration.take().or(migration.was.clone());
        self.replacement = replacement.map(str::to_owned);
        self.date(migration, &dates);
    }

    /// The table of facts comes before a history, whose dates are only as exact as its tags.
    fn date(&mut self, migration: &Migration, dates: &Dates) {
        let tag = |release: Option<Version>| release.map(|release| format!("v{release}"));
        let is_known = |own: &CommitRef<String>| {
            (migration.commit.as_ref()).is_none_or(|cited| cited.id == own.id)
        };
        if let Some(commit) = &migration.commit
            && !self.api_commit.as_ref().is_some_and(is_known)
        {
            let release = tag(dates.old_stops.or(migration.since));
            self.old_form_stops.clone_from(&release);
            self.api_commit = Some(CommitRef {
                id: commit.id.clone(),
                subject: commit.subject.clone(),
                author: migration.author.clone().unwrap_or_default(),
                date: migration.date.unwrap_or_default(),
                release,
                url: None,
            });
        }
        self.old_form_stops = tag(dates.old_stops).or(self.old_form_stops.take());
        self.new_form_since = tag(dates.new_since).or(self.new_form_since.take());
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CommitRef<Id = Oid> {
    pub id: Id,
    pub subject: String,
    pub author: String,
    pub date: i64,
    /// The first release that has the commit.
    pub release: Option<String>,
    pub url: Option<String>,
}

impl CommitRef {
    pub(crate) fn cited(self) -> CommitRef<String> {
        CommitRef {
            id: self.id.to_string(),
            subject: self.subject,
            author: self.author,
            date: self.date,
            release: self.release,
            url: self.url,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct RankedCommit {
    #[serde(flatten)]
    pub commit: CommitRef,
    pub score: f64,
    /// The files that were seen to match, best first.
    pub files: Vec<String>,
    pub reason: String,
    /// Commits with the same number show the same fix.
    pub group: usize,
    pub example: Option<Excerpt>,
    pub links: Vec<Link>,
}

/// The hunks of one file that show the fix.
#[derive(Clone, Debug, Serialize)]
pub struct Excerpt {
    pub path: String,
    pub hunks: Vec<DiffHunk>,
}

/// A `CONFIG_` symbol that the driver tests and the target lacks.
#[derive(Clone, Debug, Serialize)]
pub struct LostConfig {
    pub symbol: String,
    pub file: String,
    pub line: u32,
    pub replacement: Option<String>,
    pub commit: Option<CommitRef>,
}
