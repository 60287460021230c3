//! Keeps one pack for each folder or archive, and makes it again when that changes.

use std::fs::{self, File, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use prequel_indexer::Monitor;
use rusqlite::Connection;

use super::Pack;
use super::pack::FORMAT_VERSION;
use super::packer::{MAX_FILES, Packer};
use super::records::hash;
use crate::{Error, Result, cache_folder};

/// Ten times a kernel of 2026. It stops an archive that unpacks without end.
const MAX_BYTES: u64 = 16 << 30;

/// A source tree's pack takes half a gigabyte, and each upgrade brings another.
const KEPT_UNUSED: Duration = Duration::from_secs(60 * 24 * 60 * 60);

/// Takes one of a kernel's files.
pub(super) type Sink<'a> = dyn FnMut(String, Vec<u8>) -> Result<()> + 'a;

/// Changes whenever the file does.
pub(super) fn stamp(path: &Path, file: &Metadata) -> u64 {
    let name = hash(path.as_os_str().as_bytes()).cast_signed();
    let size = file.size().cast_signed();
    let numbers = [
        name,
        size,
        file.mtime(),
        file.mtime_nsec(),
        file.ctime(),
        file.ctime_nsec(),
    ];
    hash(numbers.map(i64::to_le_bytes).as_flattened())
}

/// The pack of `origin`. `fill` is called only if the cached one has another fingerprint.
pub(super) fn cached_pack(
    origin: &Path,
    fingerprint: u64,
    monitor: &dyn Monitor,
    fill: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<Pack> {
    let fingerprint = format!("{fingerprint:016x}");
    let name = origin.file_name().unwrap_or_default().to_string_lossy();
    let folder = cache_folder()?.join("kernels");
    let stem = format!("{name:.60}-{:016x}", hash(origin.as_os_str().as_bytes()));
    let file = |ending: &str| folder.join(format!("{stem}.v{FORMAT_VERSION}.{ending}"));
    let (path, partial) = (file("pack"), file("partial"));
    remove_abandoned(&folder);
    let current = || Pack::open(&path).filter(|pack| pack.fingerprint == fingerprint);
    if let Some(pack) = current() {
        // A cache that cannot be written is never cleared either.
        _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        return Ok(pack);
    }
    let unwritable = |reason: &dyn ToString| Error::UnwritableCache {
        path: path.clone(),
        reason: reason.to_string(),
    };
    let lock = fs::create_dir_all(&folder).and_then(|()| File::create(file("lock")));
    let lock = lock.map_err(|error| unwritable(&error))?;
    let stage = format!("Reading {name}");
    while matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        check_cancelled(monitor)?;
        monitor.progress(&stage, 0, 0);
        std::thread::sleep(Duration::from_millis(50));
    }
    // Whoever held the lock may have made it.
    if let Some(pack) = current() {
        return Ok(pack);
    }
    fs::remove_file(&partial).ok();
    remove_unused(&folder);
    let write = || {
        let packer = Connection::open(&partial).and_then(Packer::new);
        let mut packer = packer.map_err(|error| unwritable(&error))?;
        let (mut files, mut bytes) = (0, 0);
        fill(&mut |path, text| {
            check_cancelled(monitor)?;
            (files, bytes) = (files + 1, bytes + text.len() as u64);
            if files >= MAX_FILES || bytes > MAX_BYTES {
                let (path, limit) = (origin.to_owned(), "a million files and 16 GB");
                return Err(Error::TooLarge { path, limit });
            }
            monitor.progress(&stage, files as u64, 0);
            packer.add(path, text).map_err(|error| unwritable(&error))
        })?;
        drop(
            packer
                .finish(&fingerprint)
                .map_err(|error| unwritable(&error))?,
        );
        fs::rename(&partial, &path).map_err(|error| unwritable(&error))
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))?;
    current().ok_or_else(|| unwritable(&"it cannot be read back"))
}

/// Removes the half-written packs of killed runs. A live run holds its pack's lock.
fn remove_abandoned(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for path in entries.map(|entry| entry.path()) {
        if path.extension() == Some("partial".as_ref())
            && let Ok(lock) = File::create(path.with_extension("lock"))
            && lock.try_lock().is_ok()
        {
            _ = fs::remove_file(path);
        }
    }
}

fn remove_unused(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let idle = (entry.metadata().ok()).and_then(|file| file.modified().ok()?.elapsed().ok());
        if entry.path().extension() == Some("pack".as_ref()) && idle > Some(KEPT_UNUSED) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn check_cancelled(monitor: &dyn Monitor) -> Result<()> {
    if monitor.cancelled() {
        return Err(prequel_indexer::Error::Cancelled.into());
    }
    Ok(())
}
