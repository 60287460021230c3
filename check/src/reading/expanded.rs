//! One file with its macros expanded, and the way back from there to what was written.

use std::ops::Range;

use prequel_syntax::condition::Macro;
use prequel_syntax::expansion::{Choice, Piece, expand_code};
use prequel_syntax::preprocessor::MacroTable;
use prequel_syntax::{
    Declaration, DeclarationKind, Item, ItemKind, Macros, TokenKind, conditionals, declarations,
    items, lexer,
};
use rustc_hash::FxHashMap;

use super::own_macros::{InForce, OwnMacros};

/// Beyond this many bytes, a kernel macro inside a function costs more than it tells.
const LONGEST_WRAPPER: usize = 200;

/// Who spelt a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    File,
    OwnMacro,
    KernelMacro,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Where the token starts in the expanded text.
    pub start: usize,
    /// Where the file has the token, or the macro that produced it.
    pub offset: usize,
    pub origin: Origin,
}

/// A call of a macro with the wrong number of arguments.
pub struct Miscall {
    pub name: String,
    pub mark: Mark,
    pub given: usize,
    pub expected: usize,
}

/// Something that the file declares.
pub struct Own {
    pub declaration: Declaration,
    /// The index of its item.
    pub item: usize,
}

pub struct Expanded {
    pub text: Vec<u8>,
    pub marks: Vec<Mark>,
    pub items: Vec<Item>,
    pub miscalls: Vec<Miscall>,
    /// A member is under the tag of its struct, and everything else under its name.
    pub declared: FxHashMap<String, Vec<Own>>,
}

impl Expanded {
    pub fn new(live: &[u8], at_end: &MacroTable, own: &OwnMacros) -> Option<Self> {
        let choice = |called: &Macro, braces: usize| is_worth_expanding(called, braces, own);
        Self::with_choice(live, at_end, own, &choice)
    }

    /// With every macro expanded.
    pub fn in_full(live: &[u8], at_end: &MacroTable, own: &OwnMacros) -> Option<Self> {
        Self::with_choice(live, at_end, own, &|_, _| true)
    }

    fn with_choice(
        live: &[u8],
        at_end: &MacroTable,
        own: &OwnMacros,
        choice: &Choice<'_>,
    ) -> Option<Self> {
        let (code, macros) = (without_directives(live), InForce { at_end, own });
        let (pieces, miscalls) = expand_code(&code, &macros, choice)?;
        let mark = |piece: &Piece<'_>, start: usize| Mark {
            start,
            offset: piece.offset,
            origin: match piece.maker {
                None => Origin::File,
                Some(maker) if own.contains(maker) => Origin::OwnMacro,
                Some(_) => Origin::KernelMacro,
            },
        };
        let (mut text, mut marks, mut furthest) = (Vec::new(), Vec::new(), 0);
        for piece in without_attributes(&pieces) {
            // The layout tells a loop's head from a call, and where an unknown macro ends.
            let before = &code[furthest.min(piece.offset)..piece.offset];
            let last_line = before.rsplit_once('\n').map(|(_, last)| last);
            match last_line {
                Some(last) => text
                    .extend(format!("\n{}", &last[..last.len() - last.trim_start().len()]).bytes()),
                None => text.push(b' '),
            }
            furthest = furthest.max(piece.offset);
            marks.push(mark(piece, text.len()));
            text.extend_from_slice(piece.text.as_bytes());
        }
        drop(pieces);
        marks.shrink_to_fit();
        text.shrink_to_fit();
        let items = items::split(&text);
        let mut declared = FxHashMap::<_, Vec<_>>::default();
        for (item, found) in items.iter().enumerate() {
            for declaration in declarations::of_item(&text, found) {
                let is_member = declaration.kind == DeclarationKind::Member;
                let key = declaration.container.clone().filter(|_| is_member);
                let key = key.unwrap_or_else(|| declaration.name.clone());
                declared
                    .entry(key)
                    .or_default()
                    .push(Own { declaration, item });
            }
        }
        let miscalls = miscalls.into_iter().map(|call| Miscall {
            mark: mark(&call.name, 0),
            name: call.name.text.into_owned(),
            given: call.given,
            expected: call.expected,
        });
        Some(Self {
            miscalls: miscalls.collect(),
            text,
            marks,
            items,
            declared,
        })
    }

    /// The marks of the tokens in a range of the expanded text.
    pub fn marks_in(&self, range: Range<usize>) -> &[Mark] {
        let position = |at: usize| self.marks.partition_point(|mark| mark.start < at);
        &self.marks[position(range.start)..position(range.end.max(range.start))]
    }

    /// The mark of the token that starts at this offset of the expanded text.
    pub fn mark(&self, start: usize) -> Mark {
        let before = &self.marks[..self.marks.partition_point(|mark| mark.start <= start)];
        before.last().copied().unwrap_or(Mark {
            start,
            offset: 0,
            origin: Origin::File,
        })
    }

    pub fn is_function(&self, item: usize) -> bool {
        self.items[item].kind == ItemKind::Function
    }
}

/// Wrappers and initialisers pass the driver's values on to the kernel's declarations. Statements
/// and type tricks are most of the text, and the rules could not judge them anyway.
fn is_worth_expanding(called: &Macro, braces: usize, own: &OwnMacros) -> bool {
    if own.contains(called.name()) {
        return true;
    }
    if braces == 0 || Macros::builtin().is_attribute(called.name().as_bytes()) {
        return !called.text().contains("({");
    }
    let text = called.text();
    let is_trick = |name: &[u8]| {
        matches!(
            name,
            b"for" | b"if" | b"asm" | b"_Generic" | b"typeof" | b"__typeof__"
        ) || name.starts_with(b"__builtin_")
    };
    let is_initialiser = text.contains('=') && (text.contains("\t.") || text.contains(" ."));
    (is_initialiser || text.len() <= LONGEST_WRAPPER)
        && !text.contains("({")
        && !lexer::identifiers(text.as_bytes()).any(is_trick)
}

/// The code with spaces for its directives, and for all but the first branch of a conditional
/// whose branches cannot stand one after the other.
fn without_directives(live: &[u8]) -> String {
    let mut code = live.to_vec();
    let mut blank = |range: Range<usize>| {
        let bytes = code[range].iter_mut().filter(|byte| **byte != b'\n');
        bytes.for_each(|byte| *byte = b' ');
    };
    for conditional in conditionals::of(live) {
        let bodies = || {
            conditional
                .branches
                .iter()
                .map(|branch| branch.body.clone())
        };
        if !bodies().all(|body| stands_alone(&live[body])) {
            bodies()
                .filter(|body| !live[body.clone()].trim_ascii().is_empty())
                .skip(1)
                .for_each(&mut blank);
        }
    }
    let mut start = 0;
    for token in lexer::tokens(live) {
        match token.kind {
            TokenKind::DirectiveStart => start = token.range.start,
            TokenKind::DirectiveEnd => blank(start..token.range.end),
            TokenKind::Other => blank(token.range),
            _ => {}
        }
    }
    code.into_iter()
        .map(|byte| {
            if byte.is_ascii() {
                char::from(byte)
            } else {
                '?'
            }
        })
        .collect()
}

/// Whether a branch is whole statements, declarations or designated initialisers.
fn stands_alone(body: &[u8]) -> bool {
    let (mut open, mut in_directive) = (0_i64, false);
    let (mut first, mut last): (Option<&[u8]>, &[u8]) = (None, b";");
    for token in lexer::tokens(body) {
        match (token.kind, token.text(body)) {
            (TokenKind::DirectiveStart, _) => in_directive = true,
            (TokenKind::DirectiveEnd, _) => in_directive = false,
            (kind, _) if in_directive || kind == TokenKind::Comment => {}
            (_, text) => {
                open +=
                    i64::from(matches!(text, b"(" | b"{")) - i64::from(matches!(text, b")" | b"}"));
                if open < 0 {
                    return false;
                }
                (first, last) = (first.or(Some(text)), text);
            }
        }
    }
    open == 0 && (matches!(last, b";" | b"}") || (last == b"," && first == Some(b".")))
}

fn without_attributes<'p, 'a>(pieces: &'p [Piece<'a>]) -> impl Iterator<Item = &'p Piece<'a>> {
    let mut open: Option<usize> = None;
    pieces.iter().filter(move |piece| {
        let was_inside = open.is_some();
        open = match (open, &*piece.text) {
            (None, "__attribute__" | "_Pragma") => Some(0),
            (Some(depth), "(") => Some(depth + 1),
            (Some(0), _) | (Some(1), ")") => None,
            (Some(depth), ")") => Some(depth - 1),
            (open, _) => open,
        };
        !was_inside && open.is_none()
    })
}
