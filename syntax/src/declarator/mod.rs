//! Reads one C declaration from words: its names, their types, and which words are attributes.

mod specifiers;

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
