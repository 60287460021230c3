//! What an example does at its sites, read from the source's side to the target's.

use std::ops::Range;

use prequel_indexer::diff::Hunk;
use prequel_pql::Site;
use prequel_syntax::{
    Declaration, DeclarationKind, TokenKind, declarations, is_keyword, items, lexer,
};
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::driver::{Names, names_in};

/// The part that a name plays in code. Local variables play none that matters here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TermKind {
    Call,
    Member,
    Constant,
    Type,
    Header,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub name: String,
    pub role: TermKind,
}

#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// What the best site's hunks have only on the target's side.
    pub gained: Vec<Term>,
    /// Those hunks have no code on the target's side.
    pub only_deletes: bool,
    /// The lines in those hunks.
    pub lines: usize,
    /// The file defines or exports the name, so it shows the provider's change and not a user's.
    pub provides: bool,
    /// The function that the site binds as `Callback` has another type afterwards.
    pub retypes_callback: bool,
    /// The names in the item around the site.
    pub item_names: Names,
    pub file_names: Names,
}

impl Edit {
    pub fn of(
        context: &Context,
        [before, after]: [&[u8]; 2],
        hunks: &[Hunk],
        site: &Site,
        name: &str,
    ) -> Self {
        let (own, other) = context.oriented(before, after);
        let sides = |hunk: &Hunk| context.oriented(hunk.old_bytes.clone(), hunk.new_bytes.clone());
        let hunks: Vec<&Hunk> = site.hunks.iter().map(|&number| &hunks[number]).collect();
        let had: FxHashSet<Term> = hunks
            .iter()
            .flat_map(|hunk| terms(own, sides(hunk).0))
            .collect();
        let mut gained: Vec<Term> = hunks
            .iter()
            .flat_map(|hunk| terms(other, sides(hunk).1))
            .collect();
        gained.retain(|term| !had.contains(term));
        gained.sort();
        gained.dedup();
        let place = match (&site.before, &site.after) {
            (Some(place), _) => &before[place.item.clone()],
            (None, Some(place)) => &after[place.item.clone()],
            (None, None) => &[],
        };
        let is_code = |token: lexer::Token| token.kind != TokenKind::Comment;
        Self {
            gained,
            only_deletes: !hunks
                .iter()
                .any(|hunk| lexer::tokens_in(other, sides(hunk).1).any(is_code)),
            lines: hunks
                .iter()
                .map(|hunk| hunk.old.len() + hunk.new.len())
                .sum(),
            provides: provides(own, name),
            retypes_callback: site.bindings.get("Callback").is_some_and(|callback| {
                let signature = |source| {
                    declarations_of(source, callback)
                        .next()
                        .map(|found| found.signature())
                };
                signature(before) != signature(after)
            }),
            item_names: names_in(place),
            file_names: names_in(own),
        }
    }
}

fn terms(source: &[u8], range: Range<usize>) -> Vec<Term> {
    let tokens: Vec<_> = lexer::tokens_in(source, range)
        .filter(|token| token.kind != TokenKind::Comment)
        .collect();
    let text = |position: usize| {
        tokens
            .get(position)
            .map_or(&b""[..], |token| token.text(source))
    };
    let role = |position: usize| {
        let word = text(position);
        match (
            tokens[position].kind,
            text(position.wrapping_sub(1)),
            text(position + 1),
        ) {
            (TokenKind::HeaderName, ..) => Some(TermKind::Header),
            (kind, ..) if kind != TokenKind::Identifier || is_keyword(word) => None,
            (_, b"." | b"->", _) => Some(TermKind::Member),
            (_, b"struct" | b"union" | b"enum", _) => Some(TermKind::Type),
            (_, _, b"(") => Some(TermKind::Call),
            _ if word.ends_with(b"_t") => Some(TermKind::Type),
            _ if word.contains(&b'_') || !word.iter().any(u8::is_ascii_lowercase) => {
                Some(TermKind::Constant)
            }
            _ => None,
        }
    };
    let term = |position: usize| {
        let role = role(position)?;
        let name = String::from_utf8_lossy(text(position))
            .trim_matches(['<', '>', '"'])
            .to_owned();
        Some(Term { name, role })
    };
    (0..tokens.len()).filter_map(term).collect()
}

fn provides(source: &[u8], name: &str) -> bool {
    use DeclarationKind::{Export, Function, Macro, Struct};
    declarations_of(source, name)
        .any(|found| matches!(found.kind, Export | Function | Macro | Struct))
}

fn declarations_of<'a>(source: &'a [u8], name: &'a str) -> impl Iterator<Item = Declaration> + 'a {
    let mention = memchr::memmem::Finder::new(name);
    items::split(source)
        .into_iter()
        .filter(move |item| mention.find(&source[item.range.clone()]).is_some())
        .flat_map(|item| declarations::of_item(source, &item))
        .filter(move |found| found.name == name)
}
