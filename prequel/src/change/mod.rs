//! Matches a query against one changed file.

mod alignment;
mod evaluation;
mod fate;
mod finding;
mod pairing;
mod site;
mod version;
mod words;

pub(crate) use finding::Wanted;
pub use site::{Place, Site};

use std::cell::{Cell, OnceCell};

use prequel_indexer::diff::{self, Hunk};
use prequel_syntax::Macros;
use prequel_syntax::types::Definitions;

use self::alignment::Alignment;
use self::evaluation::Evaluation;
use self::version::Version;
use crate::Result;
use crate::coccinelle::Engine;
use crate::language::{Query, Side};

/// The places where `query` finds its change between two versions of a file.
///
/// `headers` declares what the file itself does not; [`prequel_syntax::types::NoDefinitions`]
/// will do when there are none.
pub fn match_change(
    query: &Query,
    before: &[u8],
    after: &[u8],
    headers: &dyn Definitions,
) -> Result<Vec<Site>> {
    match_change_with(None, query, before, after, headers)
}

/// As [`match_change`], with Coccinelle for the patterns that `engine` takes.
pub fn match_change_with(
    engine: Option<&Engine>,
    query: &Query,
    before: &[u8],
    after: &[u8],
    headers: &dyn Definitions,
) -> Result<Vec<Site>> {
    let hunks = diff::hunks(before, after);
    let change = Change::new([before, after], &hunks, [headers; 2], Macros::builtin());
    change.with_engine(engine).sites(query)
}

/// Both versions of a file. Each part of the work on them is done when it is first needed.
pub(crate) struct Change<'a> {
    /// A result rule's pattern matched, but its condition did not hold.
    pub ruled_out: Cell<bool>,
    hunks: &'a [Hunk],
    versions: [Version<'a>; 2],
    alignment: OnceCell<Alignment<'a>>,
    engine: Option<&'a Engine<'a>>,
}

impl<'a> Change<'a> {
    pub fn new(
        sources: [&'a [u8]; 2],
        hunks: &'a [Hunk],
        headers: [&'a dyn Definitions; 2],
        macros: &'a Macros,
    ) -> Self {
        Self {
            ruled_out: Cell::new(false),
            hunks,
            versions: Side::BOTH.map(|side| {
                Version::new(
                    side,
                    sources[side as usize],
                    hunks,
                    headers[side as usize],
                    macros,
                )
            }),
            alignment: OnceCell::new(),
            engine: None,
        }
    }

    pub fn with_engine(self, engine: Option<&'a Engine<'a>>) -> Self {
        Self { engine, ..self }
    }

    pub fn sites(&self, query: &Query) -> Result<Vec<Site>> {
        Evaluation::new(query, self).sites()
    }

    fn version(&self, side: Side) -> &Version<'a> {
        &self.versions[side as usize]
    }

    fn alignment(&self) -> &Alignment<'a> {
        self.alignment
            .get_or_init(|| Alignment::new(&self.versions, self.hunks))
    }
}
