//! Reads git history and keeps the token-to-change database.
//!
//! [`Repo`] reads a repository. [`Index`] answers from the database (`store`), which `build`
//! fills with what `analysis` finds in each file change.

mod analysis;
mod build;
pub mod diff;
mod error;
mod graph;
mod idutils;
mod index;
mod monitor;
mod oid;
mod pool;
mod release;
mod repo;
pub mod search;
mod store;

pub use analysis::{Declared, DeclaredKind, declared_in};
pub use error::{Error, Result};
pub use graph::CommitNumber;
pub use idutils::{Exported, IdFile, Use};
pub use index::{BuildOptions, DeclarationChange, Index, Posting, Scope, Status};
pub use monitor::{Monitor, Unwatched};
pub use oid::Oid;
pub use release::Release;
pub use repo::{ChangedFile, Commit, CommitRange, FileKind, Pathspecs, Repo, Tag, TreeFile};
pub use roaring::RoaringBitmap;
pub use store::cache_folder;
pub use store::rows::{ChangeId, CommitRecord, FileChange};
