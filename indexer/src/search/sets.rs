//! Turns one term into the set that it stands for, and remembers recent ones.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use lru::LruCache;
use regex::{Regex, RegexBuilder};
use roaring::{MultiOps, RoaringBitmap};

use super::Catalog;
use super::terms::{Field, MAX_VALUES, Term};
use crate::pool::locked;
use crate::store::rows;
use crate::{CommitNumber, Index, Posting, Result};

const REMEMBERED_TERMS: NonZeroUsize = NonZeroUsize::new(2048).unwrap();

#[derive(Default)]
pub(super) struct TermSet {
    /// For all but paths.
    pub commits: RoaringBitmap,
    /// For paths, their ids; for identifiers, the file changes.
    pub files: RoaringBitmap,
    /// For words: the commits that have them in the subject.
    in_subject: RoaringBitmap,
    /// For a word that may be a hash: the commit that has this id, if any does.
    with_id: Option<RoaringBitmap>,
}

impl TermSet {
    /// How far a word puts a commit down the list. Its own id counts for more than any subject.
    pub fn penalty(&self, commit: CommitNumber) -> usize {
        let has_other_id = (self.with_id.as_ref()).is_some_and(|named| !named.contains(commit));
        usize::from(!self.in_subject.contains(commit)) + usize::from(has_other_id) * MAX_VALUES
    }
}

/// Paging and narrowing a search repeat most of its terms.
pub(super) struct Recent(Mutex<LruCache<Term, Arc<TermSet>>>);

impl Default for Recent {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(REMEMBERED_TERMS)))
    }
}

impl Catalog {
    /// What the term matches, whether or not it is negated.
    pub(super) fn set_of(&self, index: &Index, term: &Term) -> Result<Arc<TermSet>> {
        if let Some(set) = locked(&self.recent.0).get(term) {
            return Ok(Arc::clone(set));
        }
        let set = Arc::new(self.look_up(index, term)?);
        locked(&self.recent.0).put(term.clone(), Arc::clone(&set));
        Ok(set)
    }

    fn look_up(&self, index: &Index, term: &Term) -> Result<TermSet> {
        let (values, mut set) = (&term.values, TermSet::default());
        match term.field {
            Field::Message => return with_words(index, term),
            Field::Added => return with_tokens(index, Posting::Added, values),
            Field::Removed => return with_tokens(index, Posting::Removed, values),
            Field::Near => return with_tokens(index, Posting::Nearby, values),
            Field::Path => set.files = positions_matching(&self.files.paths, values),
            Field::Author => set.commits = self.by_authors(&self.columns.folded_names, values),
            Field::ExactAuthor => set.commits = self.by_authors(&self.columns.author_names, values),
            Field::Release => {
                let named = values
                    .iter()
                    .filter_map(|value| self.releases.named_by(value));
                set.commits = named.flatten().map(|at| &self.releases.commits[at]).union();
            }
            Field::Other(_) => {}
        }
        Ok(set)
    }

    fn by_authors(&self, names: &[String], patterns: &[String]) -> RoaringBitmap {
        let pattern = wildcards(patterns);
        let wanted: Vec<bool> = names.iter().map(|name| pattern.is_match(name)).collect();
        let commits = (0..).zip(&self.columns.authors);
        commits
            .filter(|&(_, &author)| wanted[author as usize])
            .map(|(commit, _)| commit)
            .collect()
    }
}

/// Matches whole texts against patterns in which only `*` and `?` are special.
pub(super) fn wildcards(patterns: &[String]) -> Regex {
    let translate = |pattern: &String| {
        let part = |part: &str| {
            part.split('?')
                .map(regex::escape)
                .collect::<Vec<_>>()
                .join(".")
        };
        // An open end is left unanchored, which lets the search skip ahead or stop early.
        let start = if pattern.starts_with('*') { "" } else { "^" };
        let end = if pattern.ends_with('*') { "" } else { "$" };
        let parts: Vec<_> = pattern.trim_matches('*').split('*').map(part).collect();
        format!("{start}{}{end}", parts.join(".*"))
    };
    let alternatives: Vec<_> = patterns.iter().map(translate).collect();
    RegexBuilder::new(&alternatives.join("|"))
        .dot_matches_new_line(true)
        .build()
        .expect("escaped, and no longer than search text may be")
}

fn positions_matching(texts: &[String], patterns: &[String]) -> RoaringBitmap {
    let pattern = wildcards(patterns);
    let matching = (0..).zip(texts).filter(|(_, text)| pattern.is_match(text));
    matching.map(|(position, _)| position).collect()
}

fn with_words(index: &Index, term: &Term) -> Result<TermSet> {
    // Values hold only word characters, spaces and a last `*`, so quoting them is enough.
    let quote = |value: &String| match value.strip_suffix('*') {
        Some(prefix) => format!("\"{prefix}\"*"),
        None => format!("\"{value}\""),
    };
    let any = term
        .values
        .iter()
        .map(quote)
        .collect::<Vec<_>>()
        .join(" OR ");
    index.read(|database| {
        let mut select = database.prepare_cached("SELECT rowid FROM messages(?)")?;
        let mut matching = |query: &str| -> Result<RoaringBitmap> {
            let numbers = select.query_map([query], |row| row.get::<_, u32>(0))?;
            Ok(numbers.collect::<Result<_, _>>()?)
        };
        let mut set = TermSet {
            commits: matching(&any)?,
            in_subject: matching(&format!("subject: ({any})"))?,
            ..TermSet::default()
        };
        if let Some(hash) = &term.commit {
            let named = RoaringBitmap::from_iter(rows::number_by_prefix(database, hash)?);
            set.commits |= &named;
            set.in_subject |= &named;
            set.with_id = Some(named);
        }
        Ok(set)
    })
}

fn with_tokens(index: &Index, posting: Posting, values: &[String]) -> Result<TermSet> {
    let mut changes = RoaringBitmap::new();
    for value in values {
        match value.strip_suffix('*') {
            Some(prefix) => index.tokens_with_prefix(posting, prefix, |_, more| {
                changes |= more;
                true
            })?,
            None => changes |= index.postings(posting, value)?,
        }
    }
    Ok(TermSet {
        commits: index.commits_of(&changes)?,
        files: changes,
        ..TermSet::default()
    })
}
