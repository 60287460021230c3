//! Sorts a run of identifiers into a type, a name and attributes.
//!
//! C allows one type and one name in the run. Any others are attribute macros, and their spelling
//! tells which.

use std::ops::Range;

use super::{Reader, Unit, is_const};
use crate::types::Type;
use crate::words::{self, Keyword, group_end, inside, text_at};

#[derive(Default)]
pub(super) struct Specifiers {
    pub base: Option<Type>,
    pub body: Option<(usize, Range<usize>)>,
}

impl Reader<'_, '_> {
    pub(super) fn specifiers(&mut self) -> Specifiers {
        let mut found = Specifiers::default();
        let (mut primitives, mut units, mut constant) = (Vec::new(), Vec::new(), false);
        loop {
            self.skip_known_attributes();
            let Some(word) = self.word() else { break };
            let (start, keyword) = (self.at, word.keyword());
            self.at += 1;
            match keyword {
                None => {
                    self.at = self.unit_at(start).end;
                    units.push(start..self.at);
                    let typed = found.base.is_some() || !primitives.is_empty() || units.len() > 1;
                    if typed && self.at > start + 1 && !self.is_reserved(start) {
                        break;
                    }
                }
                Some(Keyword::Storage) => {}
                Some(Keyword::Qualifier) => constant |= is_const(word.text),
                Some(Keyword::Primitive) => primitives.push(word.text),
                Some(Keyword::Tag) => found = self.tagged(start),
                Some(Keyword::Typeof) if self.text() == b"(" => {
                    self.at = group_end(self.words, self.at);
                    found.base = Some(self.named_type(start..self.at));
                }
                _ => {
                    self.at = start;
                    break;
                }
            }
            if matches!(
                keyword,
                Some(Keyword::Primitive | Keyword::Tag | Keyword::Typeof)
            ) {
                self.attributes.append(&mut units);
            }
        }
        if !primitives.is_empty() {
            found.base = Some(Type::primitive(&primitives));
        }
        self.leave_name(&mut units, found.base.is_some());
        if found.base.is_none() {
            found.base = self
                .take_likeliest(&mut units)
                .map(|unit| self.named_type(unit));
        }
        self.attributes.append(&mut units);
        found.base = found.base.map(|base| base.qualified(constant));
        found
    }

    pub(super) fn named_type(&mut self, unit: Unit) -> Type {
        self.named_types.push(unit.clone());
        match &self.words[unit] {
            [name] => Type::Typedef(name.string()),
            call => Type::Computed(words::join(call)),
        }
    }

    fn is_reserved(&self, at: usize) -> bool {
        let name = self.words[at].text;
        (name.starts_with(b"__") || words::is_upper_case(name)) && !self.has_parameters(at)
    }

    /// Whether the name at `at` is followed by what can only be a parameter list.
    pub(super) fn has_parameters(&self, at: usize) -> bool {
        if text_at(self.words, at + 1) != b"(" {
            return false;
        }
        let list = inside(self.words, at + 1);
        let is_parameter = |part: Range<usize>| match &self.words[part] {
            [first, ..]
                if first
                    .keyword()
                    .is_some_and(|word| word != Keyword::Operator) =>
            {
                true
            }
            [first, second, ..] => first.is_name() && (second.is_identifier() || second.is("*")),
            _ => false,
        };
        list.is_empty() || words::split(self.words, list, ",").any(is_parameter)
    }

    /// If the declared name is among `units`, goes back to it and forgets what was read from there.
    pub(super) fn leave_name(&mut self, units: &mut Vec<Unit>, typed: bool) {
        if matches!(self.text(), b"*" | b"(") {
            return;
        }
        let is_lone_call = matches!(units.as_slice(), [only] if only.len() > 1);
        let first = usize::from(!typed && !is_lone_call);
        let candidates = units.iter().enumerate().skip(first).rev();
        // Of two reserved names the first is declared, as in `__pad __packed`; otherwise the last.
        let rank = |unit: &Unit| {
            let place = self.words[unit.start]
                .text
                .starts_with(b"__")
                .then_some(unit.start);
            (!self.has_parameters(unit.start), self.oddness(unit), place)
        };
        if let Some((index, name)) = candidates.min_by_key(|(_, unit)| rank(unit)) {
            let unread = name.start..self.at;
            while self
                .attributes
                .pop_if(|attribute| unread.contains(&attribute.start))
                .is_some()
            {}
            self.at = name.start;
            units.truncate(index);
        }
    }

    fn take_likeliest(&self, units: &mut Vec<Unit>) -> Option<Unit> {
        let (index, _) = units
            .iter()
            .enumerate()
            .rev()
            .min_by_key(|(_, unit)| self.oddness(unit))?;
        Some(units.remove(index))
    }

    /// How much a unit looks like an attribute macro.
    fn oddness(&self, unit: &Unit) -> u8 {
        let name = self.words[unit.start].text;
        let spelling = if words::looks_like_typedef(name) {
            0
        } else if name.starts_with(b"__") {
            3
        } else {
            1 + u8::from(words::is_upper_case(name))
        };
        spelling * 2 + u8::from(unit.len() > 1)
    }

    fn tagged(&mut self, keyword: usize) -> Specifiers {
        self.skip_known_attributes();
        let names = self.words[self.at..]
            .iter()
            .take_while(|word| word.is_name())
            .count();
        if names > 1 && text_at(self.words, self.at + names) == b"{" {
            self.attributes.push(self.at..self.at + names - 1);
            self.at += names - 1;
        }
        let tag = self.word().map(|word| word.string());
        self.at += usize::from(tag.is_some());
        if self.words[keyword].is("enum") && self.text() == b":" {
            let brace = words::find_outside(self.words, self.at..self.words.len(), "{");
            if brace < self.words.len() {
                self.attributes.push(self.at..brace);
                self.at = brace;
            }
        }
        let body = (self.text() == b"{").then(|| self.at..group_end(self.words, self.at));
        self.at = body.as_ref().map_or(self.at, |body| body.end);
        while body.is_some() && self.word().is_some_and(|word| names_a_layout(word.text)) {
            self.attributes.push(self.unit_at(self.at));
            self.at = self.unit_at(self.at).end;
        }
        let tag = tag.unwrap_or_else(|| self.anonymous.to_owned());
        let base = match self.words[keyword].text {
            b"struct" => Type::Struct(tag),
            b"union" => Type::Union(tag),
            _ => Type::Enum(tag),
        };
        Specifiers {
            base: Some(base),
            body: body.map(|body| (keyword, body)),
        }
    }
}

/// Whether a name after a struct's closing brace is a macro like `__packed`, and no variable.
fn names_a_layout(name: &[u8]) -> bool {
    let mentions = |part: &[u8]| {
        name.windows(part.len())
            .any(|window| window.eq_ignore_ascii_case(part))
    };
    name == b"PACKED" || (name.starts_with(b"__") && (mentions(b"packed") || mentions(b"align")))
}
