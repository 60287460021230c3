//! A kernel that is a folder: installed headers, or a source tree.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use prequel_indexer::Monitor;
use walkdir::{DirEntry, WalkDir};

use super::Pack;
use super::cache::{cached_pack, stamp};
use super::packer::{MAX_FILE_BYTES, MAX_FILES, is_wanted};
use crate::{Error, Result};

/// The folders that make up one kernel.
pub(crate) struct Layout {
    /// The folder that was built in, and then the one with the sources if that is another.
    layers: Vec<PathBuf>,
    pub has_sources: bool,
}

impl Layout {
    pub fn of(folder: &Path) -> Result<Self> {
        fs::read_dir(folder).map_err(|error| Error::unreadable(folder, error))?;
        let mut layers = vec![folder.to_owned()];
        layers.extend(shared_folder(folder)?.filter(|shared| shared != folder));
        let has = |path: &str| layers.iter().any(|layer| layer.join(path).exists());
        if !has("include") {
            return Err(Error::NoHeaders(folder.to_owned()));
        }
        let has_sources = layers.iter().any(|layer| holds_sources(layer));
        let is_prepared = has("include/generated/autoconf.h") || has("include/linux/autoconf.h");
        if !has_sources && !is_prepared && (has("scripts") || has(".config")) {
            return Err(Error::Unprepared(folder.to_owned()));
        }
        Ok(Self {
            layers,
            has_sources,
        })
    }

    /// The folder of `arch/` that has generated headers.
    pub fn built_architecture(&self) -> Option<OsString> {
        let mut folders = fs::read_dir(self.layers[0].join("arch")).ok()?.flatten();
        folders
            .find(|it| it.path().join("include/generated").is_dir())
            .map(|it| it.file_name())
    }
}

/// Debian's `-common` folder, or the source of a kernel that was built with `O=`. The Makefile of
/// the other folder only includes the one that is there.
fn shared_folder(folder: &Path) -> Result<Option<PathBuf>> {
    let makefile = fs::read_to_string(folder.join("Makefile")).unwrap_or_default();
    let included = makefile.lines().find_map(|line| {
        let path = line
            .strip_prefix("include ")?
            .trim()
            .strip_suffix("/Makefile")?;
        (!path.contains('$')).then(|| folder.join(path))
    });
    let Some(common) = included else {
        let linked = folder.join("source").canonicalize().ok();
        return Ok(linked.filter(|source| source.join("include").is_dir()));
    };
    // Packages that were unpacked somewhere else still lie side by side.
    let beside = folder.with_file_name(common.file_name().unwrap_or_default());
    let found = [&beside, &common]
        .into_iter()
        .find(|it| *it != folder && it.join("include").is_dir());
    match found.and_then(|found| found.canonicalize().ok()) {
        None => Err(Error::NoCommonHeaders {
            folder: folder.to_owned(),
            common,
        }),
        found => Ok(found),
    }
}

/// Packages of headers have a few C files too, but none in these folders.
fn holds_sources(folder: &Path) -> bool {
    let mut entries = ["mm", "fs", "net", "lib", "sound", "drivers"]
        .into_iter()
        .flat_map(|name| WalkDir::new(folder.join(name)))
        .flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|ending| ending == "c"))
}

pub(crate) fn open_folder(layout: &Layout, monitor: &dyn Monitor) -> Result<Pack> {
    let origin = &layout.layers[0];
    let (mut files, mut fingerprint) = (Vec::new(), 0_u64);
    let built_for = layout.built_architecture().filter(|_| !layout.has_sources);
    for layer in &layout.layers {
        let name_of =
            |entry: &DirEntry| Some(entry.path().strip_prefix(layer).ok()?.to_str()?.to_owned());
        let walk = WalkDir::new(layer)
            .follow_links(true)
            .min_depth(1)
            .into_iter();
        // A link that leads nowhere is common in packages of headers, and harmless.
        for entry in walk
            .filter_entry(|it| is_worth_entering(it, built_for.as_deref()))
            .flatten()
            .take(MAX_FILES)
        {
            if entry.file_type().is_file()
                && let Some(name) = name_of(&entry).filter(|name| is_wanted(name))
                && let Ok(metadata) = entry.metadata()
                && metadata.len() <= MAX_FILE_BYTES
            {
                fingerprint = fingerprint.wrapping_add(stamp(entry.path(), &metadata));
                files.push((name, entry.into_path()));
            }
        }
    }
    if !files.iter().any(|(name, _)| name.starts_with("include/")) {
        return Err(Error::NoHeaders(origin.clone()));
    }
    cached_pack(origin, fingerprint, monitor, |sink| {
        files.into_iter().try_for_each(|(name, path)| {
            sink(
                name,
                fs::read(&path).map_err(|error| Error::unreadable(&path, error))?,
            )
        })
    })
}

/// Headers that are configured for one architecture are of no use for the others.
fn is_worth_entering(entry: &DirEntry, architecture: Option<&OsStr>) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_skipped = match entry.depth() {
        1 => ["tools", "source", "build", "Documentation"].contains(&&*name),
        2 if entry.path().parent().is_some_and(|it| it.ends_with("arch")) => {
            architecture.is_some_and(|own| own != entry.file_name())
        }
        // One empty file for each option, and links back into the tree.
        2 => entry.path().ends_with("include/config") || entry.path().ends_with("scripts/dtc"),
        _ => false,
    };
    !entry.file_type().is_dir() || !(is_skipped || name.starts_with('.'))
}
