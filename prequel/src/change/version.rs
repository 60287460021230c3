//! One side of a changed file, cut into the regions that are searched one at a time.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use memchr::memmem;
use prequel_indexer::diff::Hunk;
use prequel_syntax::lexer::{self, is_name_byte};
use prequel_syntax::types::{Definitions, Scope};
use prequel_syntax::{Item, ItemKind, LineIndex, Macros, Tree, items};
use rustc_hash::FxHashMap;

use crate::language::{Form, Side};
use crate::matcher::Code;

pub struct Version<'a> {
    pub src: &'a [u8],
    /// The bytes of each hunk on this side.
    pub changed: Vec<Range<usize>>,
    pub definitions: Scope<'a>,
    macros: &'a Macros,
    regions: OnceCell<Vec<Region<'a>>>,
    lines: OnceCell<LineIndex>,
    starts: RefCell<FxHashMap<String, Rc<[usize]>>>,
}

/// A top-level item, or what lies between two: `#include` lines and other directives.
pub struct Region<'a> {
    pub bytes: Range<usize>,
    pub item: Option<Item>,
    /// Whether it lives on after the change, or was there before it.
    pub is_in_place: OnceCell<bool>,
    /// Without a tree, with one, and with that of the last branches of conditionals.
    readings: [OnceCell<Box<Code<'a>>>; 3],
}

impl<'a> Version<'a> {
    pub fn new(
        side: Side,
        src: &'a [u8],
        hunks: &[Hunk],
        headers: &'a dyn Definitions,
        macros: &'a Macros,
    ) -> Self {
        let changed = hunks.iter().map(|hunk| match side {
            Side::Before => hunk.old_bytes.clone(),
            Side::After => hunk.new_bytes.clone(),
        });
        Self {
            src,
            changed: changed.collect(),
            definitions: Scope::with_macros(src, headers, macros),
            macros,
            regions: OnceCell::new(),
            lines: OnceCell::new(),
            starts: RefCell::default(),
        }
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.src))
    }

    /// All of the file but its inactive branches, in order.
    pub fn regions(&self) -> &[Region<'a>] {
        self.regions.get_or_init(|| {
            let region = |bytes, item| Region {
                bytes,
                item,
                is_in_place: OnceCell::new(),
                readings: Default::default(),
            };
            let (mut regions, mut end) = (Vec::new(), 0);
            for item in items::split(self.src)
                .into_iter()
                .filter(|item| item.kind != ItemKind::Include)
            {
                if !self.src[end..item.range.start].trim_ascii().is_empty() {
                    regions.push(region(end..item.range.start, None));
                }
                end = item.range.end;
                if item.kind != ItemKind::Inactive {
                    regions.push(region(item.range.clone(), Some(item)));
                }
            }
            regions.push(region(end..self.src.len(), None));
            regions
        })
    }

    pub fn region_at(&self, offset: usize) -> &Region<'a> {
        let regions = self.regions();
        &regions[regions
            .partition_point(|region| region.bytes.end <= offset)
            .min(regions.len() - 1)]
    }

    /// The numbers of the hunks that change a byte of `bytes`, or insert lines within them.
    pub fn hunks_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.changed.partition_point(|hunk| hunk.end <= bytes.start);
        first..first + self.changed[first..].partition_point(|hunk| hunk.start < bytes.end)
    }

    pub fn is_touched(&self, bytes: &Range<usize>) -> bool {
        !self.hunks_in(bytes).is_empty()
    }

    /// Whether a change may be to the head of a function.
    pub fn touches_a_head(&self) -> bool {
        let is_head_touched = |bytes: &Range<usize>| {
            // An `#if` can give a function a second head, after the first one's brace.
            let tokens = lexer::tokens_in(self.src, bytes.clone());
            let mut braces = tokens.filter(|token| token.text(self.src) == b"{");
            let end = braces.next().map_or(bytes.end, |brace| brace.range.end);
            let has_other_head = memmem::find(&self.src[bytes.clone()], b"#el").is_some();
            has_other_head || self.is_touched(&(bytes.start.saturating_sub(1)..end))
        };
        self.regions().iter().any(|Region { bytes, item, .. }| {
            let is_touched = || self.is_touched(&(bytes.start.saturating_sub(1)..bytes.end));
            match item.as_ref().map(|item| item.kind) {
                None | Some(ItemKind::Declaration) => false,
                Some(ItemKind::Function) => is_touched() && is_head_touched(bytes),
                Some(_) => is_touched() && self.src[bytes.clone()].contains(&b'{'),
            }
        })
    }

    /// Where `word` stands within `bytes`, not counting as part of a longer name.
    pub fn find(&self, word: &str, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let (starts, length) = (self.starts_of(word), word.len());
        let first = starts.partition_point(|&start| start < bytes.start);
        (first..starts.len())
            .map(move |at| starts[at]..starts[at] + length)
            .take_while(move |found| found.end <= bytes.end)
    }

    /// Each region is asked for the same few words, so the file is searched once for each.
    fn starts_of(&self, word: &str) -> Rc<[usize]> {
        if let Some(known) = self.starts.borrow().get(word) {
            return known.clone();
        }
        let is_name_at = |at: usize| self.src.get(at).is_some_and(|&byte| is_name_byte(byte));
        let is_name = word.bytes().all(is_name_byte);
        let starts: Rc<[usize]> = memmem::find_iter(self.src, word)
            .filter(|&at| {
                !is_name || !(is_name_at(at.wrapping_sub(1)) || is_name_at(at + word.len()))
            })
            .collect();
        self.starts
            .borrow_mut()
            .insert(word.to_owned(), starts.clone());
        starts
    }

    /// Whether the name at `offset` can follow `.` or `->`. At the start of a line, or after a
    /// comment, only the lexer could tell.
    pub fn may_be_member(&self, offset: usize) -> bool {
        let last = self.src[..offset]
            .iter()
            .rfind(|byte| !matches!(byte, b' ' | b'\t'));
        matches!(last, Some(b'.' | b'>' | b'/' | b'\n' | b'\r'))
    }

    /// The readings of a region in which to look for a pattern of this form.
    pub fn readings<'r>(&self, region: &'r Region<'a>, form: Form) -> Vec<&'r Code<'a>> {
        let read = |number: usize, tree: &dyn Fn() -> Option<Tree>| -> &'r Code<'a> {
            region.readings[number]
                .get_or_init(|| Box::new(Code::new(self.src, region.bytes.clone(), tree())))
        };
        match (&region.item, form) {
            (None, Form::Code) => Vec::new(),
            (None, _) | (_, Form::Name) => vec![read(0, &|| None)],
            (Some(item), _) => {
                let first = read(1, &|| Some(Tree::parse(self.src, item, self.macros)));
                let last = || {
                    read(2, &|| {
                        Some(Tree::parse_last_branches(self.src, item, self.macros))
                    })
                };
                [first]
                    .into_iter()
                    .chain(first.has_unread_branches().then(last))
                    .collect()
            }
        }
    }
}
