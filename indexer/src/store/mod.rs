//! The index file: one SQLite database, in which every transaction leaves a complete index of
//! some set of commits. Readers never wait for the writer.

pub(crate) mod blocks;
pub(crate) mod codec;
pub(crate) mod keys;
mod place;
pub(crate) mod rows;
pub(crate) mod segments;
mod snapshot;
pub(crate) mod state;

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use roaring::RoaringBitmap;
use rusqlite::{Connection, ErrorCode, OpenFlags};

pub use place::cache_folder;
pub(crate) use place::{IndexFile, WriteLock};
pub(crate) use snapshot::Snapshot;

use crate::pool::{Pool, locked};
use crate::{Error, Result};
use place::FileIdentity;
use state::{Coverage, Outline};

pub const FORMAT_VERSION: i64 = 1;
const APPLICATION_ID: i64 = i32::from_be_bytes(*b"PRQL") as i64;
/// Only recovery after a crash, and the last connection's tidying up, make anyone wait.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Store {
    place: IndexFile,
    identity: Option<FileIdentity>,
    readers: Pool<Connection>,
    latest: Mutex<Option<Arc<Snapshot>>>,
    /// Commits whose headers this process need not ask about again.
    pub headers_read: Mutex<RoaringBitmap>,
}

/// The path is filled in as the error leaves the store.
pub(crate) fn corrupt(reason: impl Into<String>) -> Error {
    Error::CorruptIndex {
        path: PathBuf::new(),
        reason: reason.into(),
    }
}

impl Store {
    /// `None` if nothing has been stored there yet.
    pub fn open(place: &IndexFile) -> Result<Option<Self>> {
        let identity = place.identity();
        if identity.is_none() {
            return Ok(None);
        }
        let opened = connect_to_read(place).and_then(|database| {
            Ok(holds_index(place, &database)?.then(|| Self {
                place: place.clone(),
                identity,
                readers: Pool::new(database),
                latest: Mutex::default(),
                headers_read: Mutex::default(),
            }))
        });
        opened.map_err(|error| explain(place, error))
    }

    pub fn create(place: &IndexFile, _: &WriteLock) -> Result<Self> {
        create_schema(place).map_err(|error| explain(place, error))?;
        Self::open(place)?.ok_or_else(|| Error::ReplacedIndex(place.path.clone()))
    }

    /// Whether the file is still the one that was opened.
    pub fn is_current(&self) -> bool {
        self.place.identity() == self.identity
    }

    pub fn read<R>(&self, work: impl FnOnce(&Connection) -> Result<R>) -> Result<R> {
        let open = || self.still_current(connect_to_read(&self.place));
        (self.readers.with(open, |database| work(database)))
            .map_err(|error| explain(&self.place, error))
    }

    /// Runs `work` in a transaction: either all of it is kept, or none.
    pub fn write<R>(
        &self,
        _: &WriteLock,
        work: impl FnOnce(&Connection) -> Result<R>,
    ) -> Result<R> {
        let attempt = || {
            let mut database = self.still_current(connect(&self.place, OpenFlags::empty()))?;
            database.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536")?;
            let transaction =
                database.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            let outcome = work(&transaction)?;
            transaction.execute("UPDATE generation SET number = number + 1", [])?;
            transaction.commit()?;
            Ok(outcome)
        };
        attempt().map_err(|error| explain(&self.place, error))
    }

    /// Empties the write-ahead log, so that the one file can be copied. If a reader is still
    /// using the log, the last connection to close does this instead.
    pub fn settle(&self, _: &WriteLock) -> Result<()> {
        let attempt = || {
            let database = connect(&self.place, OpenFlags::empty())?;
            database.busy_timeout(Duration::from_millis(500))?;
            Ok(database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
        };
        attempt().map_err(|error| explain(&self.place, error))
    }

    /// The state as of now. It is loaded again only after a write.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.read(|database| {
            let _consistent = database.unchecked_transaction()?;
            let mut select = database.prepare_cached("SELECT number FROM generation")?;
            let generation = select.query_row([], |row| row.get(0))?;
            let mut latest = locked(&self.latest);
            match &*latest {
                Some(snapshot) if snapshot.generation >= generation => Ok(Arc::clone(snapshot)),
                _ => Ok(Arc::clone(
                    latest.insert(Arc::new(Snapshot::load(database, generation)?)),
                )),
            }
        })
    }

    /// Ids from one file mean nothing in another.
    fn still_current(&self, database: Result<Connection>) -> Result<Connection> {
        if !self.is_current() {
            return Err(Error::ReplacedIndex(self.place.path.clone()));
        }
        database
    }
}

fn connect(place: &IndexFile, flags: OpenFlags) -> Result<Connection> {
    let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(&place.path, flags)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    Ok(database)
}

/// Even a reader creates files beside the index. Where it cannot, and no writer has left a log,
/// the index is read as a file that does not change.
fn connect_to_read(place: &IndexFile) -> Result<Connection> {
    let mut database = connect(place, OpenFlags::empty())?;
    if let Err(error) = database.query_row("PRAGMA user_version", [], |_| Ok(())) {
        use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
        let cannot_write = matches!(
            error.sqlite_error_code(),
            Some(CannotOpen | ReadOnly | DiskFull | SystemIoFailure)
        );
        let has_log = place
            .sibling("-wal")
            .metadata()
            .is_ok_and(|log| log.len() > 0);
        if !cannot_write || has_log {
            return Err(error.into());
        }
        let bytes = place.path.as_os_str().as_bytes().iter();
        let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        database = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    }
    database.set_prepared_statement_cache_capacity(64);
    Ok(database)
}

/// False for an empty database, and an error for anything but an index that this release reads.
fn holds_index(place: &IndexFile, database: &Connection) -> Result<bool> {
    let _consistent = database.unchecked_transaction()?;
    let number = |sql| database.query_row(sql, [], |row| row.get::<_, i64>(0));
    let path = place.path.clone();
    match (
        number("PRAGMA application_id")?,
        number("PRAGMA user_version")?,
    ) {
        (APPLICATION_ID, FORMAT_VERSION) => Ok(true),
        (APPLICATION_ID, version) if version > FORMAT_VERSION => {
            Err(Error::NewerIndex { path, version })
        }
        (APPLICATION_ID, _) => Err(corrupt("it has no format version")),
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(false),
        _ => Err(Error::NotAnIndex(path)),
    }
}

fn create_schema(place: &IndexFile) -> Result<()> {
    let mut database = connect(place, OpenFlags::SQLITE_OPEN_CREATE)?;
    database.execute_batch("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL")?;
    let transaction =
        database.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
    transaction.execute_batch(include_str!("schema.sql"))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    Outline::default().save(&transaction)?;
    Coverage::default().save(&transaction)?;
    Ok(transaction.commit()?)
}

/// Turns SQLite's errors into ones that name the file and what to do about it.
fn explain(place: &IndexFile, error: Error) -> Error {
    let path = place.path.clone();
    let error = match error {
        Error::Sqlite(error) => error,
        Error::CorruptIndex { reason, .. } => return Error::CorruptIndex { path, reason },
        Error::NotAnIndex(_) if place.is_default => {
            return explain(place, corrupt("it has another format"));
        }
        other => return other,
    };
    let reason = error.to_string();
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Error::DiskFull(path),
        Some(ErrorCode::NotADatabase) => explain(place, Error::NotAnIndex(path)),
        Some(
            ErrorCode::CannotOpen
            | ErrorCode::ReadOnly
            | ErrorCode::PermissionDenied
            | ErrorCode::DatabaseBusy
            | ErrorCode::FileLockingProtocolFailed
            | ErrorCode::OutOfMemory,
        ) => Error::UnusableIndex { path, reason },
        // The statements are fixed, so a lost table, row or type is damage too.
        _ => Error::CorruptIndex { path, reason },
    }
}
