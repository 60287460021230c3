//! Explains each porting issue from history: the API change and its best examples.

mod api_change;
mod configs;
mod context;
mod diagnosis;
mod driver;
mod error;
mod examples;
mod findings;
mod headers;
mod holder;
mod includes;
mod likeness;
mod links;
mod maintainers;
mod port;
mod report;
mod succession;
mod timeline;
mod versions;

pub use error::{Error, Result};
pub use examples::Example;
pub use links::{Link, commit_url, trailer_links};
pub use port::{Options, Port};
pub use report::{CommitRef, Excerpt, LostConfig, PortIssue, RankedCommit, Report};
pub use timeline::{Change, Event, EventKind, Timeline, symbol};
pub use versions::{Revision, Versions};
