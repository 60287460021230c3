//! Reads search text into terms. Back ends see only the terms, never a user's punctuation.

use serde::Serialize;

use super::{BadSearch, FOLDER_DEPTHS, words};

const MAX_CHARACTERS: usize = 1000;
pub(super) const MAX_VALUES: usize = 32;
/// A shorter prefix stands for a large part of the vocabulary.
pub(super) const MIN_PREFIX: usize = 3;
const SHORTEST_HASH: usize = 7;
const LONGEST_ABBREVIATION: usize = 16;
const CITING_WORDS: [&str; 8] = [
    "commit", "upstream", "fixes", "this", "reverts", "cherry", "picked", "from",
];
const CITING_MARKS: [char; 7] = ['(', ')', '[', ']', '.', ',', ':'];

/// The fields that commits are searched by.
pub const COMMIT_FIELDS: [&str; 6] = ["added", "removed", "near", "path", "author", "release"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    /// Values are words or phrases in lower case. A single word may end in `*`.
    Message,
    /// Values are identifiers or included headers, and may end in `*`.
    Added,
    Removed,
    Near,
    /// Values are patterns for a whole path, with `*` and `?`.
    Path,
    /// Values are such patterns for a folded name.
    Author,
    /// Values are such patterns for a whole name, as it is spelt.
    ExactAuthor,
    Release,
    /// A field of the caller's. Values are as typed.
    #[serde(untagged)]
    Other(String),
}

/// A condition that holds if any of its values matches. A result satisfies every term.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Term {
    pub field: Field,
    pub negated: bool,
    pub values: Vec<String>,
    /// For a word that may be a hash: the commit whose id starts so matches too.
    pub commit: Option<String>,
}

impl Term {
    pub(super) fn is_on_files(&self) -> bool {
        matches!(
            self.field,
            Field::Added | Field::Removed | Field::Near | Field::Path
        )
    }
}

/// Parses search text. `name:value` is a filter only for the given `fields`, since subjects
/// such as "spi: fix" are pasted often.
pub fn parse(text: &str, fields: &[&str]) -> Result<Vec<Term>, BadSearch> {
    if text.chars().count() > MAX_CHARACTERS {
        return Err(BadSearch(format!(
            "it is over {MAX_CHARACTERS} characters; shorten it"
        )));
    }
    let pieces = split(text, is_space);
    let values = pieces.iter().map(|piece| piece.split(',').count());
    if values.sum::<usize>() > MAX_VALUES {
        let advice = "drop some, or quote them as one phrase";
        return Err(BadSearch(format!(
            "it has over {MAX_VALUES} words; {advice}"
        )));
    }
    let mut terms = Vec::new();
    for piece in without_citation(pieces) {
        terms.extend(term(piece, fields)?);
    }
    if terms.is_empty() && !text.trim().is_empty() {
        return Err(BadSearch(
            "it has only punctuation; give a word or a filter".into(),
        ));
    }
    Ok(terms)
}

/// The depth of the folders that are counted: one below the deepest that a `path:` names.
pub fn folder_depth(terms: &[Term]) -> usize {
    let wanted = terms
        .iter()
        .filter(|term| term.field == Field::Path && !term.negated);
    let depth_of = |pattern: &String| pattern.split('/').count();
    let named = wanted.filter_map(|term| term.values.iter().map(depth_of).min());
    (named.max().unwrap_or(0) + 1).clamp(*FOLDER_DEPTHS.start(), *FOLDER_DEPTHS.end())
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”')
}

/// Splits outside quotes. A quote that is still being typed runs to the end.
fn split(text: &str, at: impl Fn(char) -> bool) -> Vec<&str> {
    let mut quoted = false;
    let pieces = text.split(|c| {
        quoted ^= is_quote(c);
        !quoted && at(c)
    });
    pieces.filter(|piece| !piece.is_empty()).collect()
}

fn term(piece: &str, fields: &[&str]) -> Result<Option<Term>, BadSearch> {
    // `->member` and `--option` are words.
    let negation = piece
        .strip_prefix('-')
        .filter(|rest| !rest.starts_with(['-', '>']));
    let (negated, piece) = (negation.is_some(), negation.unwrap_or(piece));
    let filter = piece
        .split_once(':')
        .map(|(name, values)| (name.to_lowercase(), values))
        .filter(|(name, _)| fields.contains(&name.as_str()));
    let (field, values, commit) = match filter {
        Some((name, values)) => {
            let (field, values) = filter_values(name, values)?;
            (field, values, None)
        }
        None => match as_hash(piece) {
            Some(hash) => (Field::Message, mentions_of(&hash), Some(hash)),
            None => (Field::Message, message_values(piece)?, None),
        },
    };
    Ok((!values.is_empty()).then_some(Term {
        field,
        negated,
        values,
        commit,
    }))
}

fn filter_values(name: String, text: &str) -> Result<(Field, Vec<String>), BadSearch> {
    let exact = text.strip_prefix('=').filter(|_| name == "author");
    let typed: Vec<String> = split(exact.unwrap_or(text), |c| c == ',')
        .into_iter()
        .map(|value| value.replace(is_quote, ""))
        .filter(|value| !value.trim().is_empty())
        .collect();
    if typed.is_empty() {
        return Err(BadSearch(format!(
            "`{name}:` has no value; put one right after the colon"
        )));
    }
    let identifiers = || typed.iter().map(|value| identifier(&name, value));
    Ok(match name.as_str() {
        "added" => (Field::Added, identifiers().collect::<Result<_, _>>()?),
        "removed" => (Field::Removed, identifiers().collect::<Result<_, _>>()?),
        "near" => (Field::Near, identifiers().collect::<Result<_, _>>()?),
        "path" => (
            Field::Path,
            typed.iter().flat_map(|v| path_patterns(v)).collect(),
        ),
        "author" if exact.is_some() => (Field::ExactAuthor, typed),
        "author" => (
            Field::Author,
            typed.iter().map(|v| name_pattern(v)).collect(),
        ),
        "release" => (Field::Release, typed),
        _ => (Field::Other(name), typed),
    })
}

/// Drops what git and commit messages write round a commit's id, since that commit lacks it.
fn without_citation(mut pieces: Vec<&str>) -> Vec<&str> {
    let Some(at) = pieces.iter().position(|piece| as_hash(piece).is_some()) else {
        return pieces;
    };
    let is_citing = |piece: &&&str| {
        let word = piece.trim_matches(CITING_MARKS).to_lowercase();
        word.is_empty() || CITING_WORDS.contains(&word.as_str())
    };
    let (before, after) = (&pieces[..at], &pieces[at + 1..]);
    let start = at - before.iter().rev().take_while(is_citing).count();
    // `git log` lists the commit's branches and tags in brackets. A subject there is in quotes.
    let is_decorated = start < at
        && (after.first()).is_some_and(|next| next.starts_with('(') && !next.contains(is_quote));
    let closing = after.iter().position(|piece| piece.ends_with(')'));
    let trailing = match closing.filter(|_| is_decorated) {
        Some(closing) => closing + 1,
        None => after.iter().take_while(is_citing).count(),
    };
    pieces.splice(start..=at + trailing, [pieces[at]]);
    pieces
}

fn as_hash(piece: &str) -> Option<String> {
    let piece = piece.trim_matches(CITING_MARKS);
    let is_hash = (SHORTEST_HASH..=40).contains(&piece.len())
        && piece.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| piece.to_ascii_lowercase())
}

/// Messages cite a commit by abbreviations of any length.
fn mentions_of(hash: &str) -> Vec<String> {
    let lengths = SHORTEST_HASH..hash.len().min(LONGEST_ABBREVIATION + 1);
    let shorter = lengths.map(|length| hash[..length].to_owned());
    shorter.chain([format!("{hash}*")]).collect()
}

fn message_values(piece: &str) -> Result<Vec<String>, BadSearch> {
    let phrase = words::normalize(piece);
    Ok(if phrase.is_empty() {
        Vec::new()
    } else if phrase.contains(' ') || piece.contains(is_quote) {
        vec![phrase]
    } else if piece.ends_with('*') {
        vec![prefix(&phrase)?]
    } else {
        words::forms(&phrase)
    })
}

fn prefix(start: &str) -> Result<String, BadSearch> {
    if start.chars().count() < MIN_PREFIX {
        let advice = format!("give at least {MIN_PREFIX} characters before the `*`");
        return Err(BadSearch(format!("`{start}*` matches too much; {advice}")));
    }
    Ok(format!("{start}*"))
}

fn identifier(field: &str, value: &str) -> Result<String, BadSearch> {
    let value = value.trim_end_matches("()");
    let name = value.strip_suffix('*').unwrap_or(value);
    let is_header = name.ends_with(".h") || (name != value && name.contains('/'));
    let fits = |c: char| c.is_ascii_alphanumeric() || c == '_' || (is_header && "/.-".contains(c));
    if !name.starts_with(|c: char| is_header || !c.is_ascii_digit()) || !name.chars().all(fits) {
        return Err(BadSearch(format!(
            "`{field}:` takes a C identifier or a header, such as `kmalloc`, `devm_*` or \
             `linux/of.h`; a PQL query matches longer code"
        )));
    }
    if name == value {
        Ok(name.to_owned())
    } else {
        prefix(name)
    }
}

fn name_pattern(part: &str) -> String {
    format!("*{}*", words::fold_name(part))
}

/// With a slash, a value starts at the root. Without, it is a file or folder anywhere.
fn path_patterns(value: &str) -> Vec<String> {
    let path = value.trim_start_matches("./").trim_matches('/');
    if path.is_empty() {
        return vec!["*".into()];
    }
    let mut patterns = vec![path.to_owned(), format!("{path}/*")];
    if !value.contains('/') && !path.starts_with('*') {
        patterns.extend([format!("*/{path}"), format!("*/{path}/*")]);
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let show = |term: &Term| {
            let sign = if term.negated { "-" } else { "" };
            format!("{sign}{:?}={}", term.field, term.values.join("|"))
        };
        match parse(text, &COMMIT_FIELDS) {
            Ok(terms) => terms.iter().map(show).collect::<Vec<_>>().join("; "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn words_phrases_and_prefixes() {
        assert_eq!(
            shown("i2c: dev->of_node"),
            "Message=i2c; Message=dev of_node"
        );
        assert_eq!(
            shown("“Use After\" -devm_*"),
            "Message=use after; -Message=devm_*"
        );
        assert_eq!(shown("\"left open"), "Message=left open");
        assert_eq!(shown("->of_node"), "Message=of_node");
    }

    #[test]
    fn a_pasted_citation_is_its_hash() {
        for cited in [
            "commit 073900a28d95",
            "commit 073900a28d95 (HEAD -> master, tag: v3.1)",
            "commit 073900a28d95 upstream.",
            "[ Upstream commit 073900a28d95 ]",
            "(cherry picked from commit 073900a28d95)",
            "This reverts commit 073900a28d95.",
            "Fixes: 073900a28d95",
        ] {
            assert_eq!(shown(cited), shown("073900a28d95"), "{cited}");
        }
        assert!(shown("Fixes: 073900a28d95 (\"a b\")").ends_with("*; Message=a b"));
        assert!(shown("commit i2c 073900a28d95").starts_with("Message=commit"));
    }

    #[test]
    fn filters() {
        assert_eq!(shown("removed:a,b() -added:a"), "Removed=a|b; -Added=a");
        assert_eq!(shown("Author:\"König, Uwe\""), "Author=*konig, uwe*");
        assert_eq!(shown("author:=\"Al Viro\""), "ExactAuthor=Al Viro");
        assert_eq!(shown("path:fs/"), "Path=fs|fs/*");
        assert_eq!(shown("path:fs"), "Path=fs|fs/*|*/fs|*/fs/*");
    }

    #[test]
    fn refusals_say_what_to_do() {
        assert!(shown("path: fs").contains("right after the colon"));
        assert!(shown("added:a->b").contains("takes a C identifier"));
        assert!(shown("added:*").contains("takes a C identifier"));
        assert!(shown("a*").contains("at least 3 characters"));
        assert!(shown("(*)").contains("only punctuation"));
        assert!(shown(&"a ".repeat(33)).contains("over 32 words"));
    }
}
