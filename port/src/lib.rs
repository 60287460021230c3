//! Ports a driver. [`port`] is the whole flow; [`Explainer`] is its part that asks history.

mod api_change;
mod bug_report;
mod configs;
mod context;
mod diagnosis;
mod driver;
mod error;
mod examples;
mod explainer;
mod findings;
mod flow;
mod include_graph;
mod inclusion;
mod links;
mod maintainers;
mod report;
mod succession;
mod timeline;
mod versions;

pub use bug_report::BugReport;
pub use diagnosis::check;
pub use error::{Error, Result};
pub use examples::Example;
pub use explainer::{Explainer, Options};
pub use flow::{
    Builder, Built, FileEdit, Files, Indexed, Outcome, Request, Tools, learn, port, real_diff,
};
pub use links::{Link, commit_url, trailer_links};
pub use report::{CommitRef, Excerpt, LostConfig, PortIssue, RankedCommit, Report};
pub use timeline::{Change, Event, EventKind, Timeline, symbol};
pub use versions::{Revision, Versions};
