//! Reads a log for a user, who is told when there is nothing in it to reduce.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use crate::{Error, Log, parse_log};

const COMPRESSED: [(&[u8], &str); 5] = [
    (b"\x1f\x8b", "zcat"),
    (b"\xfd7zXZ", "xzcat"),
    (b"\x28\xb5\x2f\xfd", "zstdcat"),
    (b"BZh9", "bzcat"),
    (b"PK\x03\x04", "unzip -p"),
];

#[derive(Clone, Debug)]
pub enum Input {
    Path(PathBuf),
    Bytes(Vec<u8>),
    Stdin,
}

impl Input {
    /// As [`parse_log`], but a log without a single message is an error.
    pub fn read(&self) -> Result<Log, Error> {
        match self {
            Self::Path(path) => read_named(File::open(path), path.display().to_string()),
            Self::Bytes(bytes) => read_named(Ok(bytes.as_slice()), "the log".into()),
            Self::Stdin => read_named(Ok(io::stdin().lock()), "standard input".into()),
        }
    }
}

fn read_named(opened: io::Result<impl Read>, name: String) -> Result<Log, Error> {
    let unreadable = |cause| Error::Unreadable {
        name: name.clone(),
        cause,
    };
    let mut reader = BufReader::new(opened.map_err(unreadable)?);
    let start = reader.fill_buf().map_err(unreadable)?;
    if start.is_empty() {
        return Err(Error::Empty { name });
    }
    if let Some((_, tool)) = COMPRESSED
        .iter()
        .find(|(magic, _)| start.starts_with(magic))
    {
        return Err(Error::Compressed { name, tool });
    }
    let log = parse_log(reader).map_err(unreadable)?;
    match &log.make_log {
        _ if log.message_count > 0 => Ok(log),
        Some(make_log) => Err(Error::LogElsewhere {
            name,
            make_log: make_log.clone(),
        }),
        None => Err(Error::NoMessages { name }),
    }
}
