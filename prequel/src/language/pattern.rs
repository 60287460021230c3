//! A pattern for one side of a change, as the matcher reads it.

use prequel_syntax::lexer::is_name_byte;

use super::Need;
use super::{Variable, VariableKind};

#[derive(Debug)]
pub struct Pattern {
    pub elements: Vec<Element>,
    /// What an item must hold for the pattern to match in it.
    pub need: Need,
    pub is_marked: bool,
    pub form: Form,
    /// It has dots that stand for statements.
    pub has_path: bool,
    /// It follows paths between statements.
    pub has_flow: bool,
    /// It is a function with a result type, and nothing in its body is marked.
    pub marks_only_head: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// One name, which needs no tree.
    Name,
    /// Starts with a directive, which can stand between items.
    Directive,
    Code,
}

#[derive(Debug, Clone)]
pub enum Element {
    Token(String, Tag),
    Variable(usize, Tag),
    /// Dots that stand for part of one statement, as in `x = ...;`.
    Span(Tag),
    /// Dots that stand for statements.
    Path(Path),
    /// An expression or statement that holds these elements somewhere.
    Nest(Vec<Element>),
    /// Elements that must cover a whole construct: `a + b` is not in `a + b * c`.
    Whole(Vec<Element>),
    Any(Vec<Vec<Element>>),
    All(Vec<Vec<Element>>),
    Group(Group),
    /// `(struct tag){ ... }`: braces that initialise that struct, wherever they stand.
    Typed(String, Group),
}

#[derive(Debug, Clone, Default)]
pub struct Path {
    /// The patterns after `when !=`.
    pub excluded: Vec<Vec<Element>>,
    /// `when any`: for Coccinelle, the dots may pass what stands before and after them.
    pub any: bool,
    pub tag: Tag,
}

/// Brackets and what they hold.
#[derive(Debug, Clone)]
pub struct Group {
    pub bracket: u8,
    pub open: Tag,
    pub close: Tag,
    pub body: Body,
}

#[derive(Debug, Clone)]
pub enum Body {
    Sequence(Vec<Element>),
    /// Entries between commas, in order.
    List(Vec<Entry>),
    /// Designated initialisers, in any order and among others.
    Set(Vec<Vec<Element>>),
}

#[derive(Debug, Clone)]
pub enum Entry {
    One(Vec<Element>),
    /// Dots, or a list metavariable.
    Many(Option<usize>, Tag),
}

/// What a token means for the change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tag {
    /// The run of marked tokens that it belongs to.
    pub run: Option<u16>,
    pub role: Telling,
}

/// How well a token shows that its run has changed, best first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Telling {
    /// A name, keyword or constant.
    Word,
    Operator,
    /// Whatever a metavariable stands for.
    Code,
    Dots,
    /// The `(` of a list with a fixed number of entries. It never tells by itself.
    Arity,
    #[default]
    Plain,
}

impl Element {
    /// The sequences directly inside it.
    pub fn parts(&self) -> Vec<&[Element]> {
        match self {
            Self::Token(..) | Self::Variable(..) | Self::Span(_) | Self::Path(_) => Vec::new(),
            Self::Nest(inner) | Self::Whole(inner) => vec![inner],
            Self::Any(branches) | Self::All(branches) => {
                branches.iter().map(Vec::as_slice).collect()
            }
            Self::Group(group) | Self::Typed(_, group) => match &group.body {
                Body::Sequence(inner) => vec![inner],
                Body::Set(entries) => entries.iter().map(Vec::as_slice).collect(),
                Body::List(entries) => entries
                    .iter()
                    .filter_map(|entry| match entry {
                        Entry::One(inner) => Some(inner.as_slice()),
                        Entry::Many(..) => None,
                    })
                    .collect(),
            },
        }
    }

    /// Whether it is this C token.
    pub fn is(&self, text: &str) -> bool {
        matches!(self, Self::Token(token, _) if token == text)
    }
}

/// Whether dots join two statements or exclude one. Dots that only say "somewhere in these
/// braces" mean the same in source order as on paths.
pub(super) fn has_flow(elements: &[Element]) -> bool {
    elements
        .iter()
        .enumerate()
        .any(|(at, element)| match element {
            Element::Path(path) => !path.excluded.is_empty() || (at > 0 && at + 1 < elements.len()),
            _ => element.parts().into_iter().any(has_flow),
        })
}

pub(super) fn has_path(elements: &[Element]) -> bool {
    let holds_path = |element: &Element| {
        matches!(element, Element::Path(_)) || element.parts().into_iter().any(has_path)
    };
    elements.iter().any(holds_path)
}

pub(super) fn marks_only_head(elements: &[Element], variables: &[Variable]) -> bool {
    let is_word = |element: &Element| match element {
        Element::Token(text, _) => {
            text == "*" || text.bytes().all(is_name_byte) && !is_statement_word(text)
        }
        Element::Variable(id, _) => matches!(
            variables[*id].kind,
            VariableKind::Type | VariableKind::Identifier
        ),
        _ => false,
    };
    match elements {
        [Element::Whole(inner)] => marks_only_head(inner, variables),
        [
            head @ ..,
            Element::Group(list),
            body @ Element::Group(block),
        ] => {
            (list.bracket, block.bracket) == (b'(', b'{')
                && head.len() > 1
                && head.iter().all(is_word)
                && !has_marks(body)
        }
        _ => false,
    }
}

/// `else if (x) { ... }` has the shape of a function too.
fn is_statement_word(text: &str) -> bool {
    matches!(text, "if" | "else" | "for" | "while" | "do" | "switch")
}

fn has_marks(element: &Element) -> bool {
    let tags = match element {
        Element::Token(_, tag) | Element::Variable(_, tag) | Element::Span(tag) => vec![*tag],
        Element::Path(path) => vec![path.tag],
        Element::Group(group) | Element::Typed(_, group) => {
            let mut tags = vec![group.open, group.close];
            if let Body::List(entries) = &group.body {
                tags.extend(entries.iter().filter_map(|entry| match entry {
                    Entry::Many(_, tag) => Some(*tag),
                    Entry::One(_) => None,
                }));
            }
            tags
        }
        _ => Vec::new(),
    };
    tags.iter().any(|tag| tag.run.is_some()) || element.parts().into_iter().flatten().any(has_marks)
}
