//! Expands make's references to variables, and its functions on text.

use prequel_syntax::includes::normalise;

use super::make::{MAX_DEPTH, Make, doubted};
use super::{DOUBTFUL, UNKNOWN, places};
use crate::driver::{folder_of, own_path, rooted};

type Locals = [(String, String)];

/// The offset of the bracket that closes the one at the start of `text`.
pub(super) fn closing(text: &str) -> Option<usize> {
    let (open, close) = match text.bytes().next()? {
        b'(' => (b'(', b')'),
        b'{' => (b'{', b'}'),
        _ => return None,
    };
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        depth = depth + usize::from(byte == open) - usize::from(byte == close);
        depth == 0
    })
}

/// At most `most` parts, between the commas that are outside brackets.
pub(super) fn split_outside(text: &str, most: usize) -> Vec<&str> {
    let mut depth = 0_i32;
    let is_separator = |character| {
        depth +=
            i32::from(matches!(character, '(' | '{')) - i32::from(matches!(character, ')' | '}'));
        character == ',' && depth == 0
    };
    text.splitn(most, is_separator).collect()
}

/// What the wildcard of `pattern` stands for in `word`.
pub(super) fn stem<'w>(pattern: &str, wildcard: char, word: &'w str) -> Option<&'w str> {
    match pattern.split_once(wildcard) {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == word).then_some(""),
    }
}

/// Changes or drops each word, which keeps its doubt.
fn each(text: &str, change: impl Fn(&str) -> Option<String>) -> String {
    let changed = text.split_whitespace().filter_map(|word| {
        let plain = word.replace(DOUBTFUL, "");
        let changed = change(&plain).or_else(|| plain.contains(UNKNOWN).then(|| UNKNOWN.into()))?;
        Some(if plain == word {
            changed
        } else {
            doubted(&changed)
        })
    });
    changed.collect::<Vec<_>>().join(" ")
}

fn replace_pattern(from: &str, to: &str, text: &str) -> String {
    each(text, |word| {
        Some(stem(from, '%', word).map_or(word.to_owned(), |it| to.replacen('%', it, 1)))
    })
}

impl Make<'_> {
    pub fn expand(&self, mut text: &str, locals: &Locals, depth: usize) -> String {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once('$') {
            expanded.push_str(before);
            let single = rest.chars().next().map_or(0, char::len_utf8);
            let (inner, end) =
                closing(rest).map_or((&rest[..single], single), |at| (&rest[1..at], at + 1));
            if depth > MAX_DEPTH || self.budget.get() == 0 {
                return UNKNOWN.into();
            }
            // Charged first too, so that references which come to nothing are not free.
            self.budget.set(self.budget.get().saturating_sub(16));
            let value = if inner == "$" {
                "$".into()
            } else {
                self.reference(inner, locals, depth + 1)
            };
            self.budget
                .set(self.budget.get().saturating_sub(value.len()));
            expanded.push_str(&value);
            text = &rest[end..];
        }
        expanded + text
    }

    fn reference(&self, inner: &str, locals: &Locals, depth: usize) -> String {
        if let Some((function, arguments)) = inner.split_once([' ', '\t'])
            && function
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        {
            let result = self.function(function, arguments.trim_start(), locals, depth);
            return result.unwrap_or_else(|| UNKNOWN.into());
        }
        let inner = self.expand(inner, locals, depth);
        let substitution = inner
            .split_once(':')
            .and_then(|(name, rest)| Some((name, rest.split_once('=')?)));
        match substitution {
            Some((name, (from, to))) => {
                let wildcard = if from.contains('%') { "" } else { "%" };
                let value = self.value(name, locals, depth);
                replace_pattern(
                    &format!("{wildcard}{from}"),
                    &format!("{wildcard}{to}"),
                    &value,
                )
            }
            None => self.value(&inner, locals, depth),
        }
    }

    /// `None` if the result is not known.
    fn function(
        &self,
        name: &str,
        arguments: &str,
        locals: &Locals,
        depth: usize,
    ) -> Option<String> {
        let written = split_outside(arguments, if name == "call" { usize::MAX } else { 3 });
        let argument = |at: usize| {
            written
                .get(at)
                .map_or_else(String::new, |it| self.expand(it, locals, depth))
        };
        let first = argument(0);
        let is_vague = |text: &str| text.contains([UNKNOWN, DOUBTFUL]);
        let matches = |word: &str| {
            first
                .split_whitespace()
                .any(|it| stem(it, '%', word).is_some())
        };
        Some(match name {
            "info" | "warning" | "error" | "eval" => String::new(),
            "strip" | "sort" | "abspath" | "realpath" => each(&first, |word| Some(word.into())),
            "firstword" => first.split_whitespace().next().unwrap_or_default().into(),
            "lastword" => first.split_whitespace().last().unwrap_or_default().into(),
            "dir" => each(&first, |word| Some(format!("{}/", folder_of(word)))),
            "notdir" => each(&first, |word| word.rsplit('/').next().map(str::to_owned)),
            "basename" => each(&first, |it| {
                Some(it.rsplit_once('.').map_or(it, |it| it.0).into())
            }),
            "addprefix" => each(&argument(1), |word| Some(format!("{}{word}", first.trim()))),
            "addsuffix" => each(&argument(1), |word| Some(format!("{word}{}", first.trim()))),
            "patsubst" => replace_pattern(first.trim(), argument(1).trim(), &argument(2)),
            "subst" if !first.is_empty() => {
                let (to, text) = (argument(1), argument(2));
                (to.len().saturating_mul(text.len()) < self.budget.get())
                    .then(|| text.replace(&first, &to))?
            }
            "filter" | "filter-out" if !is_vague(&first) => each(&argument(1), |word| {
                (matches(word) == (name == "filter")).then(|| word.into())
            }),
            "findstring" => {
                let text = Some(argument(1)).filter(|text| !is_vague(text) && !is_vague(&first))?;
                if text.contains(&first) {
                    first
                } else {
                    String::new()
                }
            }
            "if" if is_vague(&first) => doubted(&format!("{} {}", argument(1), argument(2))),
            "if" => argument(if first.trim().is_empty() { 2 } else { 1 }),
            "wildcard" => self.wildcard(&first)?,
            "shell" if first.trim() == "pwd" => rooted(&self.top),
            "foreach" => each(&argument(1), |word| {
                let locals = [locals, &[(first.trim().to_owned(), word.to_owned())]].concat();
                Some(self.expand(written.get(2)?, &locals, depth))
            }),
            // Kbuild's tests of the compiler give only options that change no macro.
            "call" if matches!(first.trim(), "cc-option" | "cc-disable-warning") => String::new(),
            "call" => {
                let numbered: Vec<_> = (1..written.len())
                    .map(|at| (at.to_string(), argument(at)))
                    .collect();
                Some(self.value(first.trim(), &numbered, depth)).filter(|it| !it.is_empty())?
            }
            _ => return None,
        })
    }

    /// Only the driver's own files are known.
    fn wildcard(&self, patterns: &str) -> Option<String> {
        let mut found = Vec::new();
        for pattern in patterns.split_whitespace() {
            let place = places(pattern, &self.top).into_iter().next()?;
            let own = normalise(own_path(&place)?);
            let is_match = |path: &str| stem(&own, '*', path).is_some_and(|it| !it.contains('/'));
            let matching = self.paths.iter().filter(|path| is_match(path));
            found.extend(matching.map(|path| rooted(path)));
            let inside = format!("{own}/");
            found.extend(
                self.paths
                    .iter()
                    .any(|it| it.starts_with(&inside))
                    .then_some(place),
            );
        }
        Some(found.join(" "))
    }
}
