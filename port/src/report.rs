//! What history says about each issue of a failed build.

use prequel_indexer::Oid;
use prequel_indexer::diff::DiffHunk;
use prequel_reduce::Issue;
use serde::Serialize;

use crate::examples::Example;
use crate::links::Link;
use crate::timeline::Event;
use crate::versions::Versions;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub versions: Versions,
    pub issues: Vec<PortIssue>,
    pub lost_configs: Vec<LostConfig>,
    pub message_count: usize,
    pub ignored: Vec<prequel_reduce::Ignored>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PortIssue {
    #[serde(flatten)]
    pub issue: Issue,
    pub query: Option<String>,
    pub api_commit: Option<CommitRef>,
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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CommitRef {
    pub id: Oid,
    pub subject: String,
    pub author: String,
    pub date: i64,
    /// The first release that has the commit.
    pub release: Option<String>,
    pub url: Option<String>,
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
