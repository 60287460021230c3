//! Reads git history and keeps the token-to-change database.

pub mod diff;
mod error;
mod graph;
mod monitor;
mod oid;
mod pool;
mod repo;
pub mod text;

pub use error::{Error, Result};
pub use graph::CommitNumber;
pub use monitor::{Monitor, Unwatched};
pub use oid::Oid;
pub use repo::{ChangedFile, Commit, CommitRange, FileKind, Pathspecs, Repo, Tag, TreeFile};
pub use roaring::RoaringBitmap;
