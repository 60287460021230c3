//! What can go wrong when `spatch` is used.

use std::io;
use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum SpatchError {
    #[error("`spatch` is not on the PATH; install Coccinelle (`apt install coccinelle` on Debian)")]
    NotInstalled,
    #[error("{0} are not supported: rules never run code or read other files; remove them")]
    Refused(&'static str),
    #[error("spatch did not finish within {} s", .0.as_secs_f32())]
    TimedOut(Duration),
    #[error("cancelled")]
    Cancelled,
    #[error("spatch failed: {0}")]
    Failed(String),
    #[error("cannot run spatch in a temporary folder: {0}")]
    Io(#[from] io::Error),
}
