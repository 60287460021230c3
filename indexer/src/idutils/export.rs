//! Writes the postings of a range as `ID` files, in which each "file" is a file change.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::failure;
use super::format::{self, HEADER_BYTES, Header, Link, MOST_LINKS, SEPARATOR};
use crate::monitor::check_cancelled;
use crate::{ChangeId, Index, Monitor, Posting, Result, Scope};

const DATABASES: [(&str, Posting); 3] = [
    ("removed.id", Posting::Removed),
    ("added.id", Posting::Added),
    ("nearby.id", Posting::Nearby),
];

#[derive(Clone, Debug, Serialize)]
pub struct Exported {
    pub path: String,
    pub tokens: u32,
    pub file_changes: u32,
}

/// The part that the three databases have in common.
#[derive(Default)]
struct Links {
    bytes: Vec<u8>,
    count: u32,
    longest: usize,
    /// The change that each file stands for, ascending.
    changes: Vec<ChangeId>,
}

impl Index {
    /// Writes `removed.id`, `added.id` and `nearby.id`. Files are named `COMMIT:PATH`.
    pub fn export_id_files(
        &self,
        scope: &Scope,
        folder: &Path,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Exported>> {
        let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        let real = real.map_err(|error| {
            failure(
                folder,
                format!("{error}; give a folder that you can write to"),
            )
        })?;
        if let Some(other) = DATABASES
            .iter()
            .map(|(name, _)| folder.join(name))
            .find(|path| is_something_else(path))
        {
            return Err(failure(
                &other,
                "exists and is not an ID database; move it, or give another folder",
            ));
        }
        if scope.changes.is_empty()
            || scope.changes.len() as usize + real.iter().count() > MOST_LINKS
        {
            return Err(failure(
                folder,
                "an ID database takes from 1 to 16 million changes to C files; give another --range",
            ));
        }
        let links = self.links(scope, &real, monitor)?;
        let export = |(name, posting)| {
            let (path, draft) = (
                folder.join(name),
                Draft(folder.join(format!(".{name}.{}", std::process::id()))),
            );
            let written = self.write_database(&draft.0, &links, posting, monitor)?;
            let tokens = written.and_then(|tokens| fs::rename(&draft.0, &path).map(|()| tokens));
            let tokens = tokens.map_err(|error| {
                failure(
                    &path,
                    format!("{error}; give a shorter --range or another folder"),
                )
            })?;
            Ok(Exported {
                path: path.display().to_string(),
                tokens,
                file_changes: links.changes.len() as u32,
            })
        };
        DATABASES.into_iter().map(export).collect()
    }

    fn links(&self, scope: &Scope, folder: &Path, monitor: &dyn Monitor) -> Result<Links> {
        let mut links = Links::default();
        for part in folder {
            links.push(part.as_bytes(), links.count.saturating_sub(1), false);
        }
        let parent = links.count - 1;
        for id in &scope.changes {
            monitor.progress(
                "Naming file changes",
                links.changes.len() as u64,
                scope.changes.len(),
            );
            check_cancelled(monitor)?;
            let change = self.change(id)?;
            let name = format!(
                "{:.12}:{}",
                self.commit_id(change.commit)?.to_string(),
                change.path
            );
            links.push(name.as_bytes(), parent, true);
            links.changes.push(id);
        }
        Ok(links)
    }

    /// Gives the number of tokens. The outer error is the index's, the inner the new file's.
    fn write_database(
        &self,
        path: &Path,
        links: &Links,
        posting: Posting,
        monitor: &dyn Monitor,
    ) -> Result<io::Result<u32>> {
        let mut database = Database::begin(path, links);
        self.tokens_with_prefix(posting, "", |token, changes| {
            let files = changes
                .iter()
                .filter_map(|change| links.changes.binary_search(&change).ok());
            let files: Vec<u32> = files.map(|file| file as u32).collect();
            if let Ok(open) = &mut database {
                monitor.progress("Writing tokens", open.header.tokens.into(), 0);
                if let Err(error) = open.add(token, &files) {
                    database = Err(error);
                }
            }
            database.is_ok() && !monitor.cancelled()
        })?;
        check_cancelled(monitor)?;
        Ok(database.and_then(Database::finish))
    }
}

impl Links {
    fn push(&mut self, name: &[u8], parent: u32, is_file: bool) {
        Link {
            name,
            parent,
            is_file,
        }
        .put(&mut self.bytes);
        self.count += 1;
        self.longest = self.longest.max(name.len() + 1);
    }
}

struct Database {
    file: BufWriter<File>,
    header: Header,
    entry: Vec<u8>,
}

impl Database {
    fn begin(path: &Path, links: &Links) -> io::Result<Self> {
        let mut file = BufWriter::new(File::create(path)?);
        for part in [&[0; HEADER_BYTES], &links.bytes[..], SEPARATOR] {
            file.write_all(part)?;
        }
        let links_end = (HEADER_BYTES + links.bytes.len()) as u32;
        let header = Header {
            links: links.count,
            files: links.changes.len() as u32,
            links_offset: HEADER_BYTES as u32,
            tokens_offset: links_end + SEPARATOR.len() as u32,
            end_offset: links_end,
            longest_link: links.longest as u16,
            ..Header::default()
        };
        Ok(Self {
            file,
            header,
            entry: Vec::new(),
        })
    }

    fn add(&mut self, token: &str, files: &[u32]) -> io::Result<()> {
        // `lid` compares bytes as the C library does, and reads a name up to its NUL.
        if files.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Ok(());
        }
        self.entry.clear();
        format::put_token(&mut self.entry, token.as_bytes(), files, self.header.files);
        let (header, length) = (&mut self.header, self.entry.len() as u32);
        header.tokens += 1;
        header.longest_entry = header.longest_entry.max(length + 1);
        header.longest_set = header.longest_entry;
        header.end_offset = (header.end_offset.checked_add(length))
            .filter(|&end| i32::try_from(end).is_ok())
            .ok_or(io::ErrorKind::FileTooLarge)?;
        self.file.write_all(&self.entry)
    }

    fn finish(mut self) -> io::Result<u32> {
        self.file.rewind()?;
        self.file.write_all(&self.header.to_bytes())?;
        self.file.flush()?;
        Ok(self.header.tokens)
    }
}

/// A file that is removed unless it was renamed first.
struct Draft(PathBuf);

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}

fn is_something_else(path: &Path) -> bool {
    let mut header = [0; HEADER_BYTES];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    path.exists() && (read.is_err() || Header::parse(&header).is_none())
}
