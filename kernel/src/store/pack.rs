//! Reads a pack: one SQLite file with a kernel's sources, declarations and token index.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use prequel_indexer::Declared;
use rusqlite::{Connection, OpenFlags, OptionalExtension, ToSql};

use super::records::{self, FILE_BITS};
use super::{Lookup, Store};
use crate::memo::locked;
use crate::{Error, Result};

/// Raise it when the tables, the records or what is extracted change. It is in a pack's name.
pub(super) const FORMAT_VERSION: u32 = 3;

pub(super) const SCHEMA: &str = "
    CREATE TABLE origin (fingerprint TEXT NOT NULL);
    CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE);
    CREATE TABLE contents (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE declarations (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL);
    CREATE TABLE postings (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL);
";

pub(crate) struct Pack {
    database: Mutex<Connection>,
    /// `None` for a pack in memory.
    path: Option<PathBuf>,
    /// Tells what the pack was made from.
    pub fingerprint: String,
}

impl Pack {
    pub(super) fn new(database: Connection, path: Option<&Path>) -> Option<Self> {
        let fingerprint =
            database.query_row("SELECT fingerprint FROM origin", [], |row| row.get(0));
        Some(Self {
            fingerprint: fingerprint.ok()?,
            database: Mutex::new(database),
            path: path.map(Path::to_owned),
        })
    }

    /// `None` if there is no such file, or it is not a pack.
    pub(super) fn open(path: &Path) -> Option<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let database = Connection::open_with_flags(path, flags).ok()?;
        // A pack never changes, so one long transaction spares a file lock for each question.
        database.execute_batch("BEGIN").ok()?;
        Self::new(database, Some(path))
    }

    /// Deletes the file, so that the next run makes a sound one.
    fn damaged(&self, reason: impl ToString) -> Error {
        let path = self.path.clone().unwrap_or_default();
        std::fs::remove_file(&path).ok();
        let reason = reason.to_string();
        Error::DamagedCache { path, reason }
    }

    fn ask<T>(&self, question: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        question(&locked(&self.database)).map_err(|error| self.damaged(error))
    }

    fn unsealed(&self, query: &str, key: &dyn ToSql) -> Result<Option<Vec<u8>>> {
        let sealed: Option<Vec<u8>> = self.ask(|database| {
            let mut statement = database.prepare_cached(query)?;
            statement.query_row([key], |row| row.get(0)).optional()
        })?;
        let unseal =
            |sealed: Vec<u8>| records::unseal(&sealed).ok_or_else(|| self.damaged("bad checksum"));
        sealed.map(unseal).transpose()
    }

    fn bucket(&self, table: &str, posting: u64) -> Result<Vec<u8>> {
        let query = format!("SELECT sealed FROM {table} WHERE id = ?");
        let bucket = records::bucket_of(posting) as u32;
        Ok(self.unsealed(&query, &bucket)?.unwrap_or_default())
    }

    fn path_of(&self, file: u32) -> Result<String> {
        self.ask(|database| {
            let mut statement = database.prepare_cached("SELECT path FROM files WHERE id = ?")?;
            statement.query_row([file], |row| row.get(0))
        })
    }

    /// The numbers of the files that hold a name, ascending.
    fn holders(&self, name: &str) -> Result<Vec<u32>> {
        let wanted = records::posting(name.as_bytes());
        let bucket = self.bucket("postings", wanted)?;
        let (mut rest, mut posting, mut files) = (&bucket[..], 0_u64, Vec::new());
        while let Some(step) = records::read_number(&mut rest) {
            posting = posting.wrapping_add(step);
            if posting >> FILE_BITS == wanted >> FILE_BITS {
                files.push((posting - wanted) as u32);
            }
        }
        Ok(files)
    }
}

impl Store for Pack {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let query = "SELECT sealed FROM files JOIN contents USING (id) WHERE path = ?";
        self.unsealed(query, &path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>> {
        // '0' is the character after '/'.
        let query =
            "SELECT path FROM files WHERE path > ?1 || '/' AND path < ?1 || '0' ORDER BY path";
        self.ask(|database| {
            let mut statement = database.prepare_cached(query)?;
            statement.query_map([folder], |row| row.get(0))?.collect()
        })
    }

    fn declared(&self, lookup: Lookup, key: &str) -> Result<Vec<(String, Declared)>> {
        let bucket = self.bucket("declarations", records::posting(key.as_bytes()))?;
        let found = records::read_declared(&bucket, lookup, key);
        let mut found = (found.ok_or_else(|| self.damaged("bad record"))?.into_iter())
            .map(|(file, declared)| Ok((self.path_of(file)?, declared)))
            .collect::<Result<Vec<_>>>()?;
        found.sort_by(|left, right| left.0.cmp(&right.0));
        Ok(found)
    }

    fn users(&self, names: &[&str]) -> Result<Vec<String>> {
        let Some((first, others)) = names.split_first() else {
            return Ok(Vec::new());
        };
        let mut files = self.holders(first)?;
        for name in others {
            let holders = self.holders(name)?;
            files.retain(|file| holders.binary_search(file).is_ok());
        }
        let paths = files.into_iter().map(|file| self.path_of(file));
        let mut paths = paths.collect::<Result<Vec<_>>>()?;
        paths.sort_unstable();
        Ok(paths)
    }
}
