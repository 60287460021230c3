//! Guesses what a stretch of words is, without knowing the file's typedefs and macros.

use std::ops::Range;

use super::{Code, Fragment};
use crate::lexer::TokenKind;
use crate::words::{
    Keyword, find_outside, group_end, is_upper_case, looks_like_typedef, split, text_at,
};

const TAB_WIDTH: usize = 8;

impl Code<'_> {
    /// The index after the name at `at`, or after its arguments if it has any.
    pub(super) fn call_end(&self, at: usize) -> usize {
        if text_at(self.words, at + 1) == b"(" {
            group_end(self.words, at + 1)
        } else {
            at + 1
        }
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.src[self.words[at - 1].end()..self.words[at].start].contains(&b'\n')
    }

    /// The width of the white space that starts the line of the word at `at`.
    pub(super) fn indentation(&self, at: usize) -> usize {
        let before = &self.src[..self.words[at].start];
        let line = &before[memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1)..];
        let blanks = line.iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
        blanks
            .map(|&byte| if byte == b'\t' { TAB_WIDTH } else { 1 })
            .sum()
    }

    fn starts_with_specifier(&self, range: Range<usize>) -> bool {
        let Some(first) = self.words[range.clone()].first() else {
            return false;
        };
        match first.keyword() {
            Some(Keyword::Storage) => !first.is("__extension__"),
            Some(Keyword::Qualifier | Keyword::Primitive | Keyword::Tag | Keyword::Typeof) => true,
            _ => self
                .macros
                .attribute_end(self.words, range.start)
                .is_some_and(|end| end < range.end && self.words[end].is_identifier()),
        }
    }

    /// Whether a statement is a declaration.
    pub(super) fn is_declaration(&self, range: Range<usize>) -> bool {
        if self.starts_with_specifier(range.clone()) {
            return true;
        }
        let [first, rest @ ..] = &self.words[range] else {
            return false;
        };
        if first.is_name() && text_at(rest, 0) == b"(" && text_at(rest, 1) != b"*" {
            // `FLAGS(name) = {}`, or `ARRAY_OF(int) name`.
            let after = &rest[group_end(rest, 0)..];
            return matches!(after, [equals, brace, ..] if equals.is("=") && brace.is("{"))
                || after.first().is_some_and(|name| name.is_name());
        }
        let stars = rest.iter().take_while(|word| word.is("*")).count();
        let is_name = |at: usize| rest.get(at).is_some_and(|word| word.is_identifier());
        first.is_name()
            && match rest.get(stars).and_then(|word| word.keyword()) {
                Some(Keyword::Statement | Keyword::Operator | Keyword::Asm) => false,
                _ if text_at(rest, stars) == b"(" && text_at(rest, stars + 1) == b"*" => {
                    let after = text_at(rest, group_end(rest, stars));
                    after == b"(" || (after == b"[" && looks_like_typedef(first.text))
                }
                _ if stars == 0 => is_name(0),
                _ => {
                    is_name(stars)
                        && !matches!(text_at(rest, stars + 1), b"+" | b"-" | b"/" | b"->")
                }
            }
    }

    /// Whether the words can only be a type, or a parameter's declaration.
    pub(super) fn is_type(&self, range: Range<usize>) -> bool {
        let words = &self.words[range.clone()];
        let [first, second, ..] = words else {
            return self.starts_with_specifier(range);
        };
        if self.starts_with_specifier(range.clone()) {
            return true;
        }
        let last = words[words.len() - 1];
        let stars = words[1..].iter().take_while(|word| word.is("*")).count();
        let is_qualifier = |at: usize| {
            at < words.len()
                && (matches!(
                    words[at].keyword(),
                    Some(Keyword::Qualifier | Keyword::Primitive | Keyword::Tag)
                ) || (self.macros.is_attribute(words[at].text)
                    && (stars == 0 || at + 1 < words.len())))
        };
        first.is_name()
            && (last.is("*")
                || is_qualifier(1 + stars)
                || (second.is("[")
                    && (text_at(words, 2) == b"]"
                        || looks_like_typedef(first.text) && !first.text.ends_with(b"_t")))
                || [1, 2, 3].map(|at| text_at(words, at + stars)) == [b"(", b"*", b")"]
                || (second.is_name() && looks_like_typedef(first.text)))
    }

    /// Whether the parentheses from `open` to before `end` hold the type of a cast.
    pub(super) fn is_cast(&self, open: usize, end: usize, limit: usize) -> bool {
        let inside = open + 1..end - 1;
        if self.is_type(inside.clone()) {
            return true;
        }
        let name = self.words[inside.start];
        if !name.is_name() || self.call_end(inside.start) != inside.end {
            return false;
        }
        let is_typedef = inside.len() == 1 && looks_like_typedef(name.text);
        if open > 0 && self.words[open - 1].keyword() == Some(Keyword::Operator) {
            return is_typedef;
        }
        let Some(next) = self.words[..limit].get(end) else {
            return false;
        };
        // A macro puts its parameters in parentheses; other code seldom does that to a name.
        let is_odd = inside.len() == 1 && !self.in_define;
        match next.text {
            b"~" | b"!" | b"{" => true,
            b"-" | b"+" => is_typedef,
            b"&" | b"*" => {
                let operand = self.words[..limit].get(end + 1);
                let hugs = operand.is_some_and(|word| word.is_identifier() && !word.spaced);
                is_typedef || (is_odd && hugs && !is_upper_case(name.text))
            }
            b"(" => {
                let arguments = end + 1..group_end(self.words, end) - 1;
                is_typedef || (is_odd && split(self.words, arguments, ",").count() == 1)
            }
            _ => next.kind != TokenKind::Punct,
        }
    }

    /// The end of the strings, names and calls that stand side by side from `at`, and how many
    /// there are.
    pub(super) fn juxtaposed(&self, mut at: usize, limit: usize) -> (usize, usize) {
        let mut count = 0;
        while at < limit {
            at = match self.words[at] {
                word if word.kind == TokenKind::String => at + 1,
                word if word.is_name() => self.call_end(at).min(limit),
                _ => break,
            };
            count += 1;
        }
        (at, count)
    }

    /// Whether words that stand side by side may be strings, or macros for strings.
    pub(super) fn may_be_strings(&self, range: Range<usize>) -> bool {
        self.in_define
            || self.words[range].iter().any(|word| {
                word.kind == TokenKind::String
                    || word.is("__stringify")
                    || (word.is_identifier() && is_upper_case(word.text))
            })
    }

    /// Whether the words are two or more calls with nothing between them.
    fn is_call_series(&self, range: Range<usize>) -> bool {
        let (mut at, mut count) = (range.start, 0);
        while at + 1 < range.end && self.words[at].is_name() && self.words[at + 1].is("(") {
            (at, count) = (self.call_end(at), count + 1);
        }
        at == range.end && count > 1
    }

    fn has(&self, range: Range<usize>, wanted: &str) -> bool {
        find_outside(self.words, range.clone(), wanted) < range.end
    }

    /// What a macro's argument or body most likely is.
    pub(crate) fn likeliest(&self, range: Range<usize>) -> Fragment {
        let words = &self.words[range.clone()];
        let Some(first) = words.first() else {
            return Fragment::Expression;
        };
        let ends_in_block = words[words.len() - 1].is("}") && self.has(range.clone(), "{");
        match first.text {
            _ if self.has(range.clone(), ";") => Fragment::Statements,
            _ if first.keyword() == Some(Keyword::Statement) => Fragment::Statements,
            b"{" if self.has(range.start + 1..group_end(self.words, range.start) - 1, ";")
                || words[1].keyword() == Some(Keyword::Statement) =>
            {
                Fragment::Statements
            }
            b"{" | b"." | b"[" => Fragment::Initializers,
            _ if first.is_identifier() && ends_in_block => Fragment::Statements,
            _ if self.is_call_series(range.clone()) => Fragment::Statements,
            _ if first.keyword() == Some(Keyword::Storage)
                && words.len() > 1
                && !first.is("__extension__") =>
            {
                Fragment::Statements
            }
            _ if self.is_type(range.clone()) || self.is_untyped_pair(range.clone()) => {
                self.declaration_shape(range)
            }
            _ => Fragment::Expression,
        }
    }

    /// `handle h`, where neither is spelt as a macro for a string would be.
    fn is_untyped_pair(&self, range: Range<usize>) -> bool {
        matches!(&self.words[range.clone()], [ty, name] if ty.is_name() && name.is_name())
            && !self.may_be_strings(range)
    }

    fn declaration_shape(&self, range: Range<usize>) -> Fragment {
        if self.has(range.clone(), "=") {
            return Fragment::Statements;
        }
        let parsed = crate::declarator::parse(self.words, range.clone(), self.macros, "");
        let is_named = parsed.is_some_and(|parsed| parsed.declarators[0].name.is_some());
        if is_named || self.has(range, ",") {
            Fragment::Parameters
        } else {
            Fragment::Type
        }
    }
}
