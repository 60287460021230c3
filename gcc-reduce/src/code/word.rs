//! A word of the driver, and the clause and statement around it.
//!
//! This works on words and brackets, not on a tree: the code did not compile, and may be only a
//! line that the log shows.

use std::iter::successors;

use prequel_syntax::{ItemKind, is_keyword};

use super::CodeFile;
use super::file::Word;
use crate::Location;

/// No walk goes further than this, so a huge table costs no more than a small one.
const MAX_STEPS: usize = 1000;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub struct DriverWord<'a> {
    pub file: &'a CodeFile,
    pub(super) at: usize,
}

/// Some adjacent words, both ends included.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub first: DriverWord<'a>,
    pub last: DriverWord<'a>,
}

impl PartialEq for DriverWord<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.at == other.at
    }
}

impl<'a> DriverWord<'a> {
    pub(super) fn word(self) -> &'a Word {
        &self.file.words[self.at]
    }

    fn moved_to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub fn text(self) -> &'a str {
        str::from_utf8(&self.file.text[self.word().bytes.clone()]).unwrap_or_default()
    }

    pub fn is(self, text: &str) -> bool {
        self.file.text[self.word().bytes.clone()] == *text.as_bytes()
    }

    pub fn is_any(self, texts: &[&str]) -> bool {
        texts.contains(&self.text())
    }

    /// An identifier that is no keyword.
    pub fn is_name(self) -> bool {
        self.word().is_identifier && !is_keyword(self.text().as_bytes())
    }

    pub fn is_identifier(self) -> bool {
        self.word().is_identifier
    }

    pub fn offset(self) -> usize {
        self.word().bytes.start
    }

    pub fn line(self) -> u32 {
        self.file.line_of(self.offset())
    }

    pub fn column(self) -> u32 {
        self.file.lines.column(self.offset())
    }

    pub fn location(self) -> Location {
        self.file.location(self.line(), Some(self.column()))
    }

    /// Which top-level item of its file the word is in.
    pub fn item_number(self) -> usize {
        self.word().item
    }

    pub fn item_kind(self) -> ItemKind {
        self.file.items[self.item_number()].kind
    }

    pub fn item(self) -> Span<'a> {
        let words = &self.file.item_words[self.item_number()];
        self.moved_to(words.start).to(self.moved_to(words.end - 1))
    }

    pub fn to(self, last: Self) -> Span<'a> {
        Span { first: self, last }
    }

    pub fn next(self) -> Option<Self> {
        (self.at < self.item().last.at).then(|| self.moved_to(self.at + 1))
    }

    pub fn previous(self) -> Option<Self> {
        (self.at > self.item().first.at).then(|| self.moved_to(self.at - 1))
    }

    pub fn follows(self, texts: &[&str]) -> bool {
        self.previous()
            .is_some_and(|previous| previous.is_any(texts))
    }

    pub fn precedes(self, texts: &[&str]) -> bool {
        self.next().is_some_and(|next| next.is_any(texts))
    }

    pub fn is_before(self, other: DriverWord<'_>) -> bool {
        std::ptr::eq(self.file, other.file) && self.at < other.at
    }

    /// Whether the word is outside all brackets and macro definitions. In an excerpt, which shows
    /// few brackets, a statement that is not indented is taken to be.
    pub fn is_top_level(self) -> bool {
        self.word().parent.is_none()
            && self.item_kind() != ItemKind::Define
            && (self.file.is_whole || self.statement().first.column() == 1)
    }

    /// The later words at the top level of the file, as far as the next semicolon there.
    pub fn through_to_semicolon(self) -> impl Iterator<Item = Self> {
        let later = (self.at..self.file.words.len()).take(8 * MAX_STEPS);
        let later = later.map(move |at| self.moved_to(at));
        later
            .filter(|site| site.word().parent.is_none())
            .take_while(|site| !site.is(";"))
    }

    pub fn is_member(self) -> bool {
        self.is_identifier() && self.follows(&[".", "->"])
    }

    pub fn partner(self) -> Option<Self> {
        self.word().partner.map(|at| self.moved_to(at))
    }

    /// The opening brackets around the word, from the innermost.
    pub fn enclosers(self) -> impl Iterator<Item = Self> {
        let parent = |site: &Self| site.word().parent.map(|at| site.moved_to(at));
        successors(parent(&self), parent).take(MAX_DEPTH)
    }

    /// The word itself, or the opening bracket that it closes.
    pub fn group_start(self) -> Self {
        self.partner()
            .filter(|other| other.at < self.at)
            .unwrap_or(self)
    }

    pub fn group_end(self) -> Self {
        self.partner()
            .filter(|other| other.at > self.at)
            .unwrap_or(self)
    }

    /// The earlier words in the same brackets, nearest first. A group is given by its opener.
    pub fn leftwards(self) -> impl Iterator<Item = Self> {
        let step = |site: &Self| {
            let previous = site.previous()?;
            (Some(previous.at) != site.word().parent).then(|| previous.group_start())
        };
        successors(step(&self.group_start()), step).take(MAX_STEPS)
    }

    /// The later words in the same brackets. A group is given by its opener.
    pub fn rightwards(self) -> impl Iterator<Item = Self> {
        let step = |site: &Self| {
            site.group_end()
                .next()
                .filter(|next| next.group_start() == *next)
        };
        successors(step(&self), step).take(MAX_STEPS)
    }

    /// Whether this opens an initialiser or a compound literal.
    pub fn opens_initializer(self) -> bool {
        let mut braces = [self].into_iter().chain(self.enclosers());
        let outermost = braces.find(|brace| !(brace.is("{") && brace.follows(&[",", "{"])));
        outermost.is_some_and(|brace| {
            let cast = brace
                .previous()
                .filter(|previous| previous.is(")"))
                .map(Self::group_start);
            let is_literal = cast.is_some_and(|cast| {
                cast.precedes(&["struct", "union", "const"])
                    && !cast.previous().is_some_and(Self::is_name)
            });
            brace.is("{") && (brace.follows(&["="]) || is_literal)
        })
    }

    fn opens_block(self) -> bool {
        self.is("{") && !self.opens_initializer()
    }

    /// The element of an initialiser that holds the word, or else its statement.
    pub fn clause(self) -> Span<'a> {
        let site = self.outside(|bracket| !bracket.is("{"));
        let in_list = site.enclosers().next().is_some_and(Self::opens_initializer);
        // An excerpt may not show the brace, but only a designator starts with a dot.
        site.between(|word| word.is(",") && (in_list || word.precedes(&["."])))
    }

    /// The statement or declaration that holds the word, up to any block.
    pub fn statement(self) -> Span<'a> {
        self.outside(|bracket| !bracket.opens_block())
            .between(|_| false)
    }

    /// The outermost of the brackets around the word that are all `passable`, or the word.
    fn outside(self, passable: impl Fn(Self) -> bool) -> Self {
        let passed = self.enclosers().take_while(|bracket| passable(*bracket));
        passed.last().unwrap_or(self.group_start())
    }

    /// The words around this one, as far as a semicolon, a block or a `separator`.
    pub(super) fn between(self, separator: impl Fn(Self) -> bool) -> Span<'a> {
        let inside = |word: &Self| !(word.is(";") || word.opens_block() || separator(*word));
        let first = self.leftwards().take_while(inside).last().unwrap_or(self);
        if !inside(&self) {
            return first.to(self);
        }
        let last = self.rightwards().take_while(inside).last().unwrap_or(self);
        first.to(last.group_end())
    }
}

impl<'a> Span<'a> {
    pub fn words(self) -> impl DoubleEndedIterator<Item = DriverWord<'a>> {
        let end = self.last.at.min(self.first.at + 4 * MAX_STEPS);
        (self.first.at..=end).map(move |at| self.first.moved_to(at))
    }

    pub fn names(self) -> impl DoubleEndedIterator<Item = DriverWord<'a>> {
        self.words().filter(|word| word.is_name())
    }

    pub fn contains(self, site: DriverWord<'_>) -> bool {
        std::ptr::eq(self.first.file, site.file)
            && (self.first.at..=self.last.at).contains(&site.at)
    }

    /// The word with this spelling that is nearest to `site`.
    pub fn nearest(self, text: &str, site: DriverWord<'_>) -> Option<DriverWord<'a>> {
        let spelt = self.words().filter(|word| word.is(text));
        spelt.min_by_key(|word| word.at.abs_diff(site.at))
    }

    /// The span's one word, if it is a bare name.
    pub fn lone_name(self) -> Option<DriverWord<'a>> {
        (self.first == self.last && self.first.is_name()).then_some(self.first)
    }
}
