//! Writes a pack from a stream of files.

use prequel_indexer::{Declared, DeclaredKind, FileKind, declared_in};
use prequel_syntax::lexer;
use rayon::prelude::*;
use rusqlite::{Connection, params};
use rustc_hash::FxHashSet;

use super::Pack;
use super::pack::SCHEMA;
use super::records::{self, BUCKETS};
use crate::kernel::is_public;

/// The most that a posting can number.
pub(super) const MAX_FILES: usize = 1 << records::FILE_BITS;
/// The largest of the kernel's own headers has 24 MB.
pub(super) const MAX_FILE_BYTES: u64 = 64 << 20;
/// Files are analysed in parallel once this much has gathered.
const BATCH_BYTES: usize = 8 << 20;

pub(super) struct Packer {
    database: Connection,
    batch: Vec<(u32, String, Vec<u8>)>,
    batch_bytes: usize,
    declarations: Vec<Vec<u8>>,
    postings: Vec<Vec<u64>>,
}

struct Analysed {
    sealed: Vec<u8>,
    /// The encoded declarations, one after another.
    records: Vec<u8>,
    /// The bucket of each, and where it ends.
    ends: Vec<(usize, usize)>,
    postings: Vec<u64>,
}

/// Whether any question about a kernel can need this file.
pub(super) fn is_wanted(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_build_file = name.starts_with("Makefile") || name.starts_with("Kbuild");
    (FileKind::of(path).is_some() || is_build_file || matches!(path, ".config" | "Module.symvers"))
        && !path.starts_with("tools/")
}

/// Whether a file is kernel code that uses the kernel's interfaces.
fn is_user(path: &str) -> bool {
    let others = ["include/", "tools/", "scripts/", "Documentation/"];
    FileKind::of(path).is_some_and(FileKind::is_c)
        && !others.iter().any(|folder| path.starts_with(folder))
}

fn analyse(id: u32, path: &str, text: &[u8]) -> Analysed {
    let declared = match FileKind::of(path) {
        Some(FileKind::Header) if !is_public(path) => Vec::new(),
        Some(kind @ FileKind::Header) => [
            declared_in(kind, text),
            super::generated::declarations(text),
        ]
        .concat(),
        Some(kind) => declared_in(kind, text),
        None if path == "Module.symvers" => symbol_versions(text),
        None => Vec::new(),
    };
    let names = is_user(path).then(|| lexer::identifiers(text).map(records::posting));
    let postings: FxHashSet<u64> = names.into_iter().flatten().collect();
    let (mut encoded, mut ends) = (Vec::new(), Vec::with_capacity(declared.len()));
    for declared in &declared {
        for (lookup, key) in records::keys(declared) {
            records::write_declared(&mut encoded, lookup, id, declared);
            ends.push((
                records::bucket_of(records::posting(key.as_bytes())),
                encoded.len(),
            ));
        }
    }
    Analysed {
        sealed: records::seal(text),
        records: encoded,
        ends,
        postings: postings.into_iter().collect(),
    }
}

/// The lines of Module.symvers, as the `EXPORT_SYMBOL` lines that they came from.
fn symbol_versions(text: &[u8]) -> Vec<Declared> {
    let export = |(line, text): (u32, &str)| {
        let fields: Vec<&str> = text.split('\t').collect();
        let (name, kind) = (
            fields.get(1)?,
            fields.iter().rfind(|it| it.starts_with("EXPORT_"))?,
        );
        // Linux 5.4 had the namespace before the module.
        let namespace = if fields.get(4) == Some(kind) { 2 } else { 4 };
        let text = match fields.get(namespace).filter(|it| !it.is_empty()) {
            Some(namespace) => format!("{kind}({name}, \"{namespace}\")"),
            None => format!("{kind}({name})"),
        };
        Some(Declared {
            kind: DeclaredKind::Export,
            name: (*name).to_owned(),
            container: None,
            text,
            signature: String::new(),
            line,
        })
    };
    let text = String::from_utf8_lossy(text);
    (1..).zip(text.lines()).filter_map(export).collect()
}

impl Packer {
    pub fn new(database: Connection) -> rusqlite::Result<Self> {
        // The file gets its name only when it is whole, so it needs no journal.
        database.execute_batch(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN",
        )?;
        database.execute_batch(SCHEMA)?;
        Ok(Self {
            database,
            batch: Vec::new(),
            batch_bytes: 0,
            declarations: vec![Vec::new(); BUCKETS],
            postings: vec![Vec::new(); BUCKETS],
        })
    }

    /// Of two files with one path, the first counts.
    pub fn add(&mut self, path: String, text: Vec<u8>) -> rusqlite::Result<()> {
        let query = "INSERT OR IGNORE INTO files (path) VALUES (?)";
        if self.database.prepare_cached(query)?.execute([&path])? > 0 {
            self.batch_bytes += text.len();
            self.batch
                .push((self.database.last_insert_rowid() as u32, path, text));
        }
        if self.batch_bytes >= BATCH_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        let batch = std::mem::take(&mut self.batch);
        self.batch_bytes = 0;
        let analyse = |(id, path, text): (u32, String, Vec<u8>)| (id, analyse(id, &path, &text));
        let analysed: Vec<_> = batch.into_par_iter().map(analyse).collect();
        let mut add_content = self
            .database
            .prepare("INSERT INTO contents VALUES (?, ?)")?;
        for (id, file) in analysed {
            add_content.execute(params![id, file.sealed])?;
            let mut start = 0;
            for (bucket, end) in file.ends {
                self.declarations[bucket].extend_from_slice(&file.records[start..end]);
                start = end;
            }
            for posting in file.postings {
                self.postings[records::bucket_of(posting)].push(posting | u64::from(id));
            }
        }
        Ok(())
    }

    pub fn finish(mut self, fingerprint: &str) -> rusqlite::Result<Connection> {
        self.flush()?;
        let postings = self.postings.into_par_iter().map(|mut postings| {
            postings.sort_unstable();
            let (mut steps, mut previous) = (Vec::new(), 0);
            for posting in postings {
                records::write_number(&mut steps, posting - previous);
                previous = posting;
            }
            steps
        });
        write_buckets(&self.database, "postings", postings)?;
        write_buckets(&self.database, "declarations", self.declarations)?;
        (self.database).execute("INSERT INTO origin VALUES (?)", [fingerprint])?;
        self.database.execute_batch("COMMIT")?;
        Ok(self.database)
    }
}

fn write_buckets(
    database: &Connection,
    table: &str,
    buckets: impl IntoParallelIterator<Item = Vec<u8>>,
) -> rusqlite::Result<()> {
    let mut insert = database.prepare(&format!("INSERT INTO {table} VALUES (?, ?)"))?;
    let seal = |bucket: Vec<u8>| (!bucket.is_empty()).then(|| records::seal(&bucket));
    let sealed: Vec<_> = buckets.into_par_iter().map(seal).collect();
    for (id, sealed) in (0_u32..).zip(sealed).filter(|(_, it)| it.is_some()) {
        insert.execute(params![id, sealed])?;
    }
    Ok(())
}

pub(crate) fn pack_in_memory(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Pack {
    let pack = || {
        let mut packer = Packer::new(Connection::open_in_memory()?)?;
        let mut digest = 0_u64;
        for (path, text) in files.into_iter().take(MAX_FILES - 1) {
            let hashes = [records::hash(path.as_bytes()), records::hash(&text)];
            digest =
                digest.wrapping_add(records::hash(hashes.map(u64::to_le_bytes).as_flattened()));
            packer.add(path, text)?;
        }
        packer.finish(&format!("{digest:016x}"))
    };
    let pack = pack().ok().and_then(|database| Pack::new(database, None));
    pack.expect("a database in memory fails only when memory runs out")
}
