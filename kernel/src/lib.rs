//! A kernel in any of its forms, a driver, and the code that is live between them.
//!
//! [`Kernel`] answers questions about one kernel, whether `store` reads it from git, a folder or
//! an archive. [`Driver`] knows what Kbuild compiles, and its [`View`] of a kernel tells which of
//! that code a compiler reads.

mod driver;
mod error;
mod interface;
mod kernel;
mod memo;
mod store;

pub use driver::{Compilation, Driver, View, compilations};
pub use error::{Error, Result};
pub use interface::{Api, has_same_members, header_for, signature, typing};
pub use kernel::{
    Definition, Evidence, Export, Found, Kernel, Viewpoint, Visibility, architecture_of,
    included_as, lost_variables,
};
pub use prequel_indexer::{Monitor, Unwatched};

/// The folder that holds all that Prequel caches for this user.
pub fn cache_folder() -> Result<std::path::PathBuf> {
    prequel_indexer::cache_folder().map_err(|_| Error::NoCacheFolder)
}
