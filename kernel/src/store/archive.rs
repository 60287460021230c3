//! A kernel that is a tar archive.
//!
//! As `tar` does, this leaves decompression to the system's own programs, which run beside it.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::{Command, Stdio};

use prequel_indexer::Monitor;
use prequel_syntax::includes::normalise;

use super::Pack;
use super::cache::{Sink, cached_pack, stamp};
use super::packer::{MAX_FILE_BYTES, is_wanted};
use crate::{Error, Result};

/// The first bytes of each format, and the program that reads it.
const DECOMPRESSORS: [(&[u8], &str); 4] = [
    (b"\xFD7zXZ\0", "xz"),
    (b"\x1F\x8B", "gzip"),
    (b"BZh", "bzip2"),
    (b"\x28\xB5\x2F\xFD", "zstd"),
];

/// An archive that starts with one of these has no folder around the kernel.
const TOP_FOLDERS: [&str; 6] = [
    "Documentation",
    "LICENSES",
    "arch",
    "drivers",
    "include",
    "kernel",
];

pub(crate) fn open_archive(path: &Path, monitor: &dyn Monitor) -> Result<Pack> {
    let file = File::open(path).map_err(|error| Error::unreadable(path, error))?;
    let metadata = file
        .metadata()
        .map_err(|error| Error::unreadable(path, error))?;
    cached_pack(path, stamp(path, &metadata), monitor, |sink| {
        unpack(path, file, sink)
    })
}

fn damaged(path: &Path, reason: impl ToString) -> Error {
    Error::DamagedArchive {
        path: path.to_owned(),
        reason: reason.to_string(),
    }
}

fn unpack(path: &Path, file: File, sink: &mut Sink<'_>) -> Result<()> {
    let mut start = [0; 6];
    file.read_exact_at(&mut start, 0)
        .map_err(|_| damaged(path, "it is empty"))?;
    let format = DECOMPRESSORS
        .iter()
        .find(|(magic, _)| start.starts_with(magic));
    let Some(&(_, program)) = format else {
        return read_tar(path, file, sink);
    };
    let spawned = Command::new(program)
        .arg("-dc")
        .stdin(file)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = spawned.map_err(|_| Error::NoDecompressor {
        path: path.to_owned(),
        program,
    })?;
    // Dropping the pipe ends the program if reading stops early.
    let read = child.stdout.take().map(|pipe| read_tar(path, pipe, sink));
    let output = child
        .wait_with_output()
        .map_err(|error| damaged(path, error))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint
        .trim()
        .lines()
        .next()
        .filter(|_| !output.status.success());
    match (read.transpose(), complaint) {
        (Ok(_) | Err(Error::DamagedArchive { .. }), Some(why)) => Err(damaged(path, why)),
        (read, _) => read.map(drop),
    }
}

fn read_tar(path: &Path, stream: impl Read, sink: &mut Sink<'_>) -> Result<()> {
    let fail = |error: io::Error| damaged(path, error.to_string().escape_debug());
    let mut archive = tar::Archive::new(BufReader::with_capacity(1 << 20, stream));
    let (mut top, mut has_headers) = (None, false);
    for entry in archive.entries().map_err(fail)? {
        let mut entry = entry.map_err(fail)?;
        if !entry.header().entry_type().is_file() || entry.size() > MAX_FILE_BYTES {
            continue;
        }
        let full = normalise(&String::from_utf8_lossy(&entry.path_bytes()));
        let top: &String = top.get_or_insert_with(|| match full.split_once('/') {
            Some((first, _)) if !TOP_FOLDERS.contains(&first) => format!("{first}/"),
            _ => String::new(),
        });
        if let Some(name) = full.strip_prefix(top).filter(|name| is_wanted(name)) {
            let mut text = Vec::with_capacity(entry.size() as usize);
            entry.read_to_end(&mut text).map_err(fail)?;
            has_headers |= name.starts_with("include/");
            sink(name.to_owned(), text)?;
        }
    }
    // The checksum comes last, and a whole archive ends with a second block of zeros.
    if io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(fail)? == 0 {
        return Err(damaged(path, "its end is missing"));
    }
    if !has_headers {
        return Err(Error::NoHeaders(path.to_owned()));
    }
    Ok(())
}
