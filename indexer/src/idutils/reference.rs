//! What an `ID` file says about the tree that it was made from.

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use prequel_syntax::{LineIndex, TokenKind, lexer};
use rayon::prelude::*;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::failure;
use super::format::{self, Header, Link, SEPARATOR};
use crate::{Index, Posting, Result};

const UNREADABLE: &str = "not an ID database of idutils 4, or a damaged one; make it with `mkid`";
const LONGEST_PATH: usize = 4096;

pub struct IdFile {
    path: PathBuf,
    bytes: Vec<u8>,
    tokens: Range<usize>,
    /// As `mkid` saw them, from the root of the file system.
    files: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Use {
    /// Relative to the `ID` file's folder, where it is below that.
    pub file: String,
    /// `None` if the file cannot be read now.
    pub line: Option<u32>,
    pub text: Option<String>,
}

impl IdFile {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| {
            failure(
                path,
                format!("{error}; run `mkid` in a source tree to make an ID file"),
            )
        })?;
        let (tokens, files) = parse(&bytes).ok_or_else(|| failure(path, UNREADABLE))?;
        Ok(Self {
            path: path.to_owned(),
            bytes,
            tokens,
            files,
        })
    }

    /// The lines of code that name `token`, by file and line.
    pub fn uses(&self, token: &str) -> Result<Vec<Use>> {
        let real = self.path.canonicalize().unwrap_or_default();
        let folder = real.parent().unwrap_or(&real);
        let mut files: Vec<_> = self
            .holders(token)?
            .iter()
            .map(|file| &self.files[file as usize])
            .collect();
        files.sort_unstable();
        let by_file = files.par_iter().flat_map_iter(|file| {
            let shown = file
                .strip_prefix(folder)
                .unwrap_or(file)
                .display()
                .to_string();
            uses_in(file, shown, token)
        });
        Ok(by_file.collect())
    }

    /// Drops those of `candidates` whose file is in the reference tree and lacks `token` there,
    /// unless the token is near the change itself. A file that held the token only at some other
    /// time is dropped too, so unlike [`Index::may_hold`] this can lose a match.
    pub fn narrow(
        &self,
        index: &Index,
        token: &str,
        candidates: &RoaringBitmap,
    ) -> Result<RoaringBitmap> {
        let holders = self.holders(token)?;
        let mut by_name: FxHashMap<Option<&OsStr>, Vec<u32>> = FxHashMap::default();
        for (number, file) in (0..).zip(&self.files) {
            by_name.entry(file.file_name()).or_default().push(number);
        }
        let kept = index.changes_where(candidates, |path| {
            let namesakes = by_name
                .get(&Path::new(path).file_name())
                .into_iter()
                .flatten();
            let mut copies = namesakes
                .filter(|&&file| self.files[file as usize].ends_with(path))
                .peekable();
            copies.peek().is_none() || copies.any(|&file| holders.contains(file))
        })?;
        Ok(kept | (index.postings(Posting::Nearby, token)? & candidates))
    }

    fn holders(&self, token: &str) -> Result<RoaringBitmap> {
        let tokens = &self.bytes[self.tokens.clone()];
        let holders = format::find_token(tokens, token.as_bytes(), self.files.len() as u32);
        holders
            .map(RoaringBitmap::from_iter)
            .ok_or_else(|| failure(&self.path, UNREADABLE))
    }
}

/// Where the tokens are, with the separators around them, and the files.
fn parse(bytes: &[u8]) -> Option<(Range<usize>, Vec<PathBuf>)> {
    let header = Header::parse(bytes)?;
    let start = (header.tokens_offset as usize).checked_sub(SEPARATOR.len())?;
    let tokens = start..header.end_offset as usize + SEPARATOR.len();
    bytes
        .get(tokens.clone())
        .filter(|tokens| tokens.starts_with(SEPARATOR) && tokens.ends_with(SEPARATOR))?;

    let mut rest = bytes.get(header.links_offset as usize..start)?;
    let (mut paths, mut files) = (Vec::<PathBuf>::new(), Vec::new());
    for number in 0..header.links {
        let link = Link::take(&mut rest)?;
        let parent = if link.parent == number {
            Path::new("")
        } else {
            paths.get(link.parent as usize)?
        };
        let path = parent.join(OsStr::from_bytes(link.name));
        if path.as_os_str().len() > LONGEST_PATH {
            return None;
        }
        files.extend(link.is_file.then(|| path.clone()));
        paths.push(path);
    }
    (files.len() == header.files as usize).then_some((tokens, files))
}

fn uses_in(file: &Path, shown: String, token: &str) -> Vec<Use> {
    let Some(saved) = file.is_file().then(|| std::fs::read(file).ok()).flatten() else {
        return vec![Use {
            file: shown,
            line: None,
            text: None,
        }];
    };
    let source = prequel_syntax::decode(&saved);
    let lines = LineIndex::new(&source);
    let mentions = lexer::tokens(&source).filter(|found| match (found.kind, found.text(&source)) {
        (TokenKind::Identifier, name) | (TokenKind::HeaderName, [_, name @ .., _]) => {
            name == token.as_bytes()
        }
        _ => false,
    });
    let mut numbers: Vec<u32> = mentions
        .map(|found| lines.line(found.range.start))
        .collect();
    numbers.dedup();
    let as_use = |line| {
        let text = prequel_syntax::text(&source[lines.range(line)]);
        let text = text.trim_start_matches('\u{feff}').trim().to_owned();
        Use {
            file: shown.clone(),
            line: Some(line),
            text: Some(text),
        }
    };
    numbers.into_iter().map(as_use).collect()
}
