//! Reads commit objects.

use encoding_rs::{Encoding, UTF_8};

use super::Objects;
use crate::{Error, Oid, Result};

/// Git's shortest default abbreviation.
const SHORTEST_ID: usize = 7;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Oid,
    pub tree: Oid,
    pub parents: Vec<Oid>,
    /// The author's name.
    pub author: String,
    pub email: String,
    /// When it was committed, in seconds since 1970.
    pub date: i64,
    pub message: String,
}

impl Commit {
    /// The first paragraph on one line, as `git log --format=%s` gives it.
    pub fn subject(&self) -> String {
        let lines: Vec<&str> = self.split().0.lines().map(str::trim_end).collect();
        lines.join(" ")
    }

    pub fn body(&self) -> &str {
        self.split().1
    }

    /// The id, perhaps abbreviated, in the message's "This reverts commit ...".
    pub fn reverted_id(&self) -> Option<&str> {
        let (_, rest) = self.message.split_once("This reverts commit")?;
        let rest = rest.trim_start();
        let digits = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
        (SHORTEST_ID..=2 * Oid::BYTES)
            .contains(&digits)
            .then(|| &rest[..digits])
    }

    fn split(&self) -> (&str, &str) {
        let message = self.message.trim();
        let lines = message.split_inclusive('\n');
        let paragraph = lines.take_while(|line| !line.trim().is_empty());
        let (subject, body) = message.split_at(paragraph.map(str::len).sum());
        (subject, body.trim_start_matches(['\n', '\r']))
    }
}

impl Objects<'_> {
    pub fn commit(&self, id: Oid) -> Result<Commit> {
        parse(id, &self.content(Some(id))?).ok_or(Error::DamagedObject(id))
    }

    /// Several times faster than reading all of the commit.
    pub fn parents(&self, id: Oid) -> Result<Vec<Oid>> {
        let raw = self.content(Some(id))?;
        let mut lines = raw.split(|&byte| byte == b'\n');
        let is_commit = lines.next().is_some_and(|line| line.starts_with(b"tree "));
        let parents = lines.map_while(|line| line.strip_prefix(b"parent "));
        let parents: Option<_> = parents.map(Oid::from_hex).collect();
        parents
            .filter(|_| is_commit)
            .ok_or(Error::DamagedObject(id))
    }
}

fn parse(id: Oid, raw: &[u8]) -> Option<Commit> {
    let blank_line = memchr::memmem::find(raw, b"\n\n").unwrap_or(raw.len());
    let (headers, message) = raw.split_at(blank_line);
    let mut lines = headers.split(|&byte| byte == b'\n');
    // Git records the encoding of a commit that is not in UTF-8.
    let label = lines
        .clone()
        .find_map(|line| line.strip_prefix(b"encoding "));
    let encoding = label.and_then(Encoding::for_label).unwrap_or(UTF_8);
    let decode = |bytes| encoding.decode(bytes).0;
    let mut commit = Commit {
        id,
        tree: Oid::from_hex(lines.next()?.strip_prefix(b"tree ")?)?,
        parents: Vec::new(),
        author: String::new(),
        email: String::new(),
        date: 0,
        message: decode(message.get(2..).unwrap_or_default()).into_owned(),
    };
    for line in lines {
        if let Some(parent) = line.strip_prefix(b"parent ") {
            commit.parents.push(Oid::from_hex(parent)?);
        } else if let Some(author) = line.strip_prefix(b"author ") {
            let author = decode(author);
            let (name, rest) = author.split_once('<').unwrap_or((&author, ""));
            commit.author = name.trim().to_owned();
            commit.email = rest.split('>').next().unwrap_or_default().to_owned();
        } else if let Some(committer) = line.strip_prefix(b"committer ") {
            commit.date = seconds(&decode(committer)).unwrap_or(0);
            break;
        }
    }
    Some(commit)
}

fn seconds(signature: &str) -> Option<i64> {
    let (_, when) = signature.rsplit_once('>')?;
    when.split_whitespace().next()?.parse().ok()
}
