//! Reads one C declaration from words: its names, their types, and which words are attributes.
//!
//! C allows one type and one name in a run of identifiers. Any others are attribute macros, and
//! their spelling tells which.

use std::ops::Range;

use crate::macros::Macros;
use crate::types::Type;
use crate::words::{self, Keyword, Word, group_end, inside, text_at};

/// How deep declarators and parameter lists may nest.
pub(crate) const MAX_NESTING: usize = 64;

/// Indices are into the words that were read.
pub(crate) struct Parsed {
    /// `None` if no type is written, as in `static DEFINE_MUTEX(lock)`.
    pub base: Option<Type>,
    /// The words that all the declarators share.
    pub specifiers: Range<usize>,
    /// The `struct`, `union` or `enum`, and its members with their braces.
    pub body: Option<(usize, Range<usize>)>,
    pub declarators: Vec<Declarator>,
    pub attributes: Vec<Range<usize>>,
    /// Types written as a name or a call: `u32`, `typeof(x)`, `STACK_OF(X509)`.
    pub named_types: Vec<Range<usize>>,
    /// The first word that is not part of the declaration.
    pub end: usize,
}

pub(crate) struct Declarator {
    pub name: Option<usize>,
    /// With a bit-field's width, and without an initialiser.
    pub words: Range<usize>,
    pub ty: Type,
}

/// An anonymous struct gets the tag `anonymous`.
pub(crate) fn parse(
    words: &[Word<'_>],
    range: Range<usize>,
    macros: &Macros,
    anonymous: &str,
) -> Option<Parsed> {
    let mut reader = Reader {
        words: &words[..range.end],
        at: range.start,
        macros,
        anonymous,
        depth: 0,
        attributes: Vec::new(),
        named_types: Vec::new(),
    };
    let specifiers = reader.specifiers();
    let shared = range.start..reader.at;
    let base = specifiers
        .base
        .clone()
        .unwrap_or_else(|| Type::Primitive("int".into()));
    let mut declarators = Vec::new();
    loop {
        let start = reader.at;
        let (name, ty) = reader.declarator(base.clone())?;
        if reader.text() == b":" {
            reader.at = words::find_outside(reader.words, reader.at..range.end, ",");
        }
        declarators.push(Declarator {
            name,
            words: start..reader.at,
            ty,
        });
        if reader.text() == b"=" {
            reader.at = words::find_outside(reader.words, reader.at..range.end, ",");
        }
        if reader.text() != b"," {
            break;
        }
        reader.at += 1;
    }
    Some(Parsed {
        base: specifiers.base,
        specifiers: shared,
        body: specifiers.body,
        declarators,
        attributes: reader.attributes,
        named_types: reader.named_types,
        end: reader.at,
    })
}

struct Reader<'w, 'a> {
    words: &'w [Word<'a>],
    at: usize,
    macros: &'w Macros,
    anonymous: &'w str,
    depth: usize,
    attributes: Vec<Range<usize>>,
    named_types: Vec<Range<usize>>,
}

#[derive(Default)]
struct Specifiers {
    base: Option<Type>,
    body: Option<(usize, Range<usize>)>,
}

/// A name, with its parentheses if it has any.
type Unit = Range<usize>;

impl<'a> Reader<'_, 'a> {
    fn text(&self) -> &'a [u8] {
        text_at(self.words, self.at)
    }

    fn word(&self) -> Option<Word<'a>> {
        self.words.get(self.at).copied().filter(Word::is_identifier)
    }

    fn skip_known_attributes(&mut self) {
        while let Some(end) = self.macros.attribute_end(self.words, self.at) {
            self.attributes.push(self.at..end);
            self.at = end;
        }
    }

    fn unit_at(&self, at: usize) -> Unit {
        let has_group = text_at(self.words, at + 1) == b"(" && !self.is_nested(at + 1);
        at..if has_group {
            group_end(self.words, at + 1)
        } else {
            at + 1
        }
    }

    /// Whether the parenthesis at `open` holds a declarator, as in `(*f)(void)`.
    fn is_nested(&self, open: usize) -> bool {
        text_at(self.words, open + 1) == b"*"
            || text_at(self.words, group_end(self.words, open)) == b"("
    }

    fn specifiers(&mut self) -> Specifiers {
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

    fn named_type(&mut self, unit: Unit) -> Type {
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
    fn has_parameters(&self, at: usize) -> bool {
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
    fn leave_name(&mut self, units: &mut Vec<Unit>, typed: bool) {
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

    /// Reads pointers, a name and suffixes, and applies them to `ty`.
    fn declarator(&mut self, ty: Type) -> Option<(Option<usize>, Type)> {
        let outer_depth = self.depth;
        let ty = self.pointers(ty)?;
        let mut name = None;
        let mut nested = None;
        if self.word().is_some_and(|word| word.is_name()) {
            name = Some(self.at);
            self.at += 1;
        } else if self.text() == b"(" && self.is_nested(self.at) {
            nested = Some(inside(self.words, self.at));
            self.at = group_end(self.words, self.at);
        }
        let mut ty = self.suffixes(ty)?;
        self.trailing_attributes();
        if let Some(nested) = nested {
            (name, ty) = self.within(nested, |reader| reader.declarator(ty))?;
        }
        self.depth = outer_depth;
        Some((name, ty))
    }

    fn deepen(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_NESTING).then_some(())
    }

    fn within<T>(
        &mut self,
        range: Range<usize>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let outer = (self.words, self.at, self.depth);
        self.deepen()?;
        (self.words, self.at) = (&self.words[..range.end], range.start);
        let result = read(self);
        (self.words, self.at, self.depth) = outer;
        result
    }

    fn pointers(&mut self, mut ty: Type) -> Option<Type> {
        let mut units = Vec::new();
        loop {
            self.skip_known_attributes();
            match self.word().map(|word| word.keyword()) {
                None if self.text() == b"*" => {
                    self.deepen()?;
                    self.attributes.append(&mut units);
                    ty = Type::Pointer(Box::new(ty));
                }
                Some(Some(Keyword::Qualifier | Keyword::Storage)) => {
                    ty = ty.qualified(is_const(self.text()));
                }
                Some(None) => {
                    let is_function = self.has_parameters(self.at);
                    units.push(self.unit_at(self.at));
                    self.at = self.unit_at(self.at).end;
                    if is_function {
                        break;
                    }
                    continue;
                }
                _ => break,
            }
            self.at += 1;
        }
        self.leave_name(&mut units, true);
        self.attributes.append(&mut units);
        Some(ty)
    }

    fn suffixes(&mut self, ty: Type) -> Option<Type> {
        if !matches!(self.text(), b"(" | b"[") {
            return Some(ty);
        }
        self.deepen()?;
        let (open, contents) = (self.text(), inside(self.words, self.at));
        self.at = group_end(self.words, self.at);
        let inner = Box::new(self.suffixes(ty)?);
        if open == b"[" {
            return Some(Type::Array(inner, words::join(&self.words[contents])));
        }
        let (mut parameters, mut variadic) = (Vec::new(), false);
        for part in words::split(self.words, contents, ",") {
            match &self.words[part.clone()] {
                [only] if only.is("...") => variadic = true,
                [only] if only.is("void") => {}
                _ => parameters.push(self.within(part, Self::parameter)?),
            }
        }
        Some(Type::Function {
            returns: inner,
            parameters,
            variadic,
        })
    }

    fn parameter(&mut self) -> Option<Type> {
        let whole = self.at..self.words.len();
        match self.specifiers().base {
            Some(base) => Some(self.declarator(base)?.1),
            None => Some(self.named_type(whole)),
        }
    }

    /// Takes the names after a declarator only if the declaration ends there, which spares the
    /// parameters of a K&R definition.
    fn trailing_attributes(&mut self) {
        let mut end = self.at;
        while let Some(word) = self.words.get(end)
            && word.is_identifier()
            && matches!(
                word.keyword(),
                None | Some(Keyword::Attribute | Keyword::Asm)
            )
        {
            end += 1;
            if text_at(self.words, end) == b"(" {
                end = group_end(self.words, end);
            }
        }
        if end > self.at && matches!(text_at(self.words, end), b"" | b";" | b"," | b"=" | b"{") {
            self.attributes.push(self.at..end);
            self.at = end;
        }
    }
}

fn is_const(qualifier: &[u8]) -> bool {
    matches!(qualifier, b"const" | b"__const" | b"__const__")
}

/// Whether a name after a struct's closing brace is a macro like `__packed`, and no variable.
fn names_a_layout(name: &[u8]) -> bool {
    let mentions = |part: &[u8]| {
        name.windows(part.len())
            .any(|window| window.eq_ignore_ascii_case(part))
    };
    name == b"PACKED" || (name.starts_with(b"__") && (mentions(b"packed") || mentions(b"align")))
}
