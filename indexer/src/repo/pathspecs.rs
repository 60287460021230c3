//! Git pathspecs, with the magic words that libgit2 lacks.

use regex::{Regex, RegexBuilder};

use crate::{Error, Result};

/// A set of paths, relative to the repository's root. An empty list matches nothing.
#[derive(Clone, Debug, Default)]
pub struct Pathspecs {
    included: Vec<Regex>,
    excluded: Vec<Regex>,
}

#[derive(Default)]
struct Magic {
    exclude: bool,
    glob: bool,
    icase: bool,
    literal: bool,
}

impl Pathspecs {
    pub fn new(pathspecs: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut all = Self::default();
        for pathspec in pathspecs {
            let pathspec = pathspec.as_ref();
            all.add(pathspec).map_err(|reason| Error::BadPathspec {
                pathspec: pathspec.to_owned(),
                reason,
            })?;
        }
        Ok(all)
    }

    pub fn is_empty(&self) -> bool {
        self.included.is_empty() && self.excluded.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        let any = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(path));
        !self.is_empty()
            && (self.included.is_empty() || any(&self.included))
            && !any(&self.excluded)
    }

    /// Whether any pattern names the path, to include it or to exclude it.
    pub fn names(&self, path: &str) -> bool {
        let mut patterns = self.included.iter().chain(&self.excluded);
        patterns.any(|pattern| pattern.is_match(path))
    }

    fn add(&mut self, pathspec: &str) -> Result<(), String> {
        if pathspec.is_empty() {
            return Err("it is empty".to_owned());
        }
        let (magic, pattern) = split_magic(pathspec)?;
        let regex = RegexBuilder::new(&expression(&normalise(pattern)?, &magic))
            .case_insensitive(magic.icase)
            .dot_matches_new_line(true)
            .build()
            .map_err(|_| "its wildcards are malformed or too many")?;
        if magic.exclude {
            &mut self.excluded
        } else {
            &mut self.included
        }
        .push(regex);
        Ok(())
    }
}

fn split_magic(pathspec: &str) -> Result<(Magic, &str), String> {
    let mut magic = Magic::default();
    let Some(rest) = pathspec.strip_prefix(':') else {
        return Ok((magic, pathspec));
    };
    let Some(long) = rest.strip_prefix('(') else {
        let pattern = rest.trim_start_matches(['/', '!', '^']);
        magic.exclude = rest[..rest.len() - pattern.len()].contains(['!', '^']);
        return Ok((magic, pattern.strip_prefix(':').unwrap_or(pattern)));
    };
    let (words, pattern) = long.split_once(')').ok_or("its ')' is missing")?;
    for word in words.split(',') {
        match word {
            "" | "top" => {}
            "exclude" => magic.exclude = true,
            "glob" => magic.glob = true,
            "icase" => magic.icase = true,
            "literal" => magic.literal = true,
            _ => return Err(format!("the magic word '{word}' is not supported")),
        }
    }
    Ok((magic, pattern))
}

fn normalise(pattern: &str) -> Result<String, String> {
    let outside = "it must be relative to the repository's root";
    if pattern.starts_with('/') {
        return Err(outside.to_owned());
    }
    let mut parts = Vec::new();
    for part in pattern.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or(outside)?),
            _ => parts.push(part),
        }
    }
    let slash = if pattern.ends_with('/') && !parts.is_empty() {
        "/"
    } else {
        ""
    };
    Ok(parts.join("/") + slash)
}

/// A pathspec names a file or folder literally, or else matches whole paths by its wildcards.
fn expression(pattern: &str, magic: &Magic) -> String {
    let boundary = if pattern.is_empty() || pattern.ends_with('/') {
        ""
    } else {
        "(?:/|$)"
    };
    let literal = format!("^{}{boundary}", regex::escape(pattern));
    if magic.literal || !pattern.contains(['*', '?', '[', '\\']) {
        return literal;
    }
    format!("{literal}|^{}$", wildcards(pattern, magic.glob))
}

fn wildcards(pattern: &str, glob: bool) -> String {
    let any = if glob { "[^/]" } else { "." };
    let mut expression = String::new();
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        let starts_part = rest.len() == pattern.len()
            || expression.ends_with(['/'])
            || expression.ends_with("/)?");
        let (piece, length) = match first {
            '*' if glob && starts_part && rest.starts_with("**/") => ("(?:.*/)?".to_owned(), 3),
            '*' if glob && starts_part && rest == "**" => (".*".to_owned(), 2),
            '*' => (format!("{any}*"), 1),
            '?' => (any.to_owned(), 1),
            '[' => class(rest).unwrap_or_else(|| (r"\[".to_owned(), 1)),
            '\\' => {
                let escaped: String = rest.chars().skip(1).take(1).collect();
                (regex::escape(&escaped), 1 + escaped.len())
            }
            _ => (regex::escape(&rest[..first.len_utf8()]), first.len_utf8()),
        };
        expression.push_str(&piece);
        rest = &rest[length..];
    }
    expression
}

/// The character class that `text` starts with, and its length there.
fn class(text: &str) -> Option<(String, usize)> {
    let negated = text[1..].starts_with(['!', '^']);
    let mut expression = String::from(if negated { "[^" } else { "[" });
    let start = expression.len();
    let mut at = start;
    loop {
        let rest = &text[at..];
        let named = rest.starts_with("[:").then(|| rest.find(":]")).flatten();
        let piece = &rest[..named.map_or(rest.chars().next()?.len_utf8(), |end| end + 2)];
        match piece {
            "]" if at > start => return Some((expression + "]", at + 1)),
            _ if piece == "-" || named.is_some() => expression.push_str(piece),
            _ => expression.push_str(&regex::escape(piece)),
        }
        at += piece.len();
    }
}
