//! What a query gives: ranked commits, and an account of the search.

use std::collections::BTreeMap;
use std::ops::Range;

use prequel_indexer::Oid;
use prequel_indexer::diff::DiffHunk;
use prequel_syntax::LineIndex;
use serde::Serialize;

use super::{EngineChoice, FileMatch};
use crate::{Place, RuleSummary};

/// The most characters of matched code that a result repeats.
const MAX_QUOTED_CHARS: usize = 400;

#[derive(Debug, Serialize)]
pub struct Results {
    /// The best first.
    pub commits: Vec<CommitResult>,
    /// Whether a higher limit could give more commits.
    pub more: bool,
    /// Which stage left nothing, if there are no commits.
    pub why_empty: Option<String>,
    pub explanation: Explanation,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Explanation {
    pub engine: EngineChoice,
    pub rules: Vec<RuleSummary>,
    /// What the index was asked, each with the file changes that this left for its rule.
    pub plan: Vec<Stage>,
    pub stages: Vec<Stage>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Stage {
    pub name: String,
    /// A number of file changes.
    pub left: u64,
}

#[derive(Debug, Serialize)]
pub struct CommitResult {
    pub id: Oid,
    pub subject: String,
    pub author: String,
    pub date: i64,
    /// Not known without an index.
    pub release: Option<String>,
    pub score: f64,
    /// The paths of `matches`.
    pub files: Vec<String>,
    /// The best example first.
    pub matches: Vec<FileResult>,
}

#[derive(Debug, Serialize)]
pub struct FileResult {
    pub path: String,
    pub old_path: Option<String>,
    pub sites: Vec<SiteResult>,
    pub hunks: Vec<DiffHunk>,
}

#[derive(Debug, Serialize)]
pub struct SiteResult {
    pub rule: String,
    pub before: Option<PlaceResult>,
    pub after: Option<PlaceResult>,
    pub bindings: BTreeMap<String, String>,
    pub types_known: bool,
}

#[derive(Debug, Serialize)]
pub struct PlaceResult {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    /// The first line of the matched code.
    pub text: String,
    pub marks: Vec<Mark>,
}

/// The code under one run of marked tokens.
#[derive(Debug, Serialize)]
pub struct Mark {
    pub line: u32,
    pub column: u32,
    pub text: String,
}

impl FileResult {
    pub(super) fn new(path: String, old_path: Option<String>, found: FileMatch) -> Self {
        let hunks = found.display();
        let sides = [&found.before, &found.after].map(|src| (src.as_slice(), LineIndex::new(src)));
        let sites = found.sites.into_iter().map(|site| SiteResult {
            rule: site.rule,
            before: site.before.map(|place| PlaceResult::new(&place, &sides[0])),
            after: site.after.map(|place| PlaceResult::new(&place, &sides[1])),
            bindings: site
                .bindings
                .into_iter()
                .map(|(name, code)| (name, shortened(&code)))
                .collect(),
            types_known: site.types_known,
        });
        Self {
            path,
            old_path,
            sites: sites.collect(),
            hunks,
        }
    }
}

impl PlaceResult {
    fn new(place: &Place, (src, lines): &(&[u8], LineIndex)) -> Self {
        let quote = |bytes: Range<usize>| {
            shortened(prequel_syntax::text(&src[bytes]).replace('\r', "").trim())
        };
        let marks = place.marked.iter().map(|bytes| Mark {
            line: lines.line(bytes.start),
            column: lines.column(bytes.start),
            text: quote(bytes.clone()),
        });
        Self {
            line: place.lines.start,
            column: lines.column(place.bytes.start),
            end_line: place.lines.end - 1,
            text: quote(place.bytes.start..place.bytes.end.min(lines.range(place.lines.start).end)),
            marks: marks.collect(),
        }
    }
}

fn shortened(code: &str) -> String {
    match code.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &code[..end]),
        None => code.to_owned(),
    }
}
