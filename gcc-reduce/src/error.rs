//! What can go wrong with a log or a source folder.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {name}: {cause}; give a build log, or - for standard input")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name} is compressed; unpack it first, as in `{tool} LOG | gcc-reduce -`")]
    Compressed { name: String, tool: &'static str },
    #[error("{name} is empty; compilers write to standard error, so use `make 2>&1 | tee LOG`")]
    Empty { name: String },
    #[error(
        "{name} has no compiler, linker or modpost messages; capture the whole failing build, \
         as in `make -k 2>&1 | tee LOG`"
    )]
    NoMessages { name: String },
    #[error(
        "{name} has no compiler messages, but says that they are in {make_log}; give that file"
    )]
    LogElsewhere { name: String, make_log: String },
    #[error("cannot read the source folder {}: {cause}; give the folder that holds the driver's C files", .path.display())]
    SourceFolder { path: PathBuf, cause: io::Error },
    #[error("the source folder {} has more than {limit} files; give the driver's own folder", .path.display())]
    TooManyFiles { path: PathBuf, limit: usize },
    #[error("{} is over {megabytes} MB, which is more than can be checked without a compiler; split it, or let `prequel port` build the driver", .path.display())]
    FileTooLarge { path: PathBuf, megabytes: u64 },
}
