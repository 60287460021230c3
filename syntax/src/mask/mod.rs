//! Rewrites kernel C as C that the stock grammar accepts, one piece for each word.
//!
//! A piece remembers the word that it stands for, so the tree gets the real text and offsets.
//! What no rewriting can make legal in place, such as a type as an argument, becomes an *island*:
//! one placeholder here, parsed by itself and grafted on.

mod declarations;
mod expressions;
mod shapes;
mod statements;

use std::ops::Range;

use crate::lexer::TokenKind;
use crate::macros::Macros;
use crate::tree::NodeKind;
use crate::words::{self, Keyword, Word};

/// What a piece of code is expected to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fragment {
    /// Top-level items.
    Item,
    Statements,
    Expression,
    Type,
    /// What stands between the braces of an initialiser.
    Initializers,
    /// What stands between the braces of a struct.
    Members,
    /// What stands between the parentheses of a function's declaration.
    Parameters,
}

impl Fragment {
    /// The code before and after that makes a whole file of it.
    fn wrapping(self) -> (&'static str, &'static str) {
        match self {
            Self::Item => ("", ""),
            Self::Statements => ("int f{", "}"),
            Self::Expression => ("return ", ";"),
            Self::Type => ("return(", ")0;"),
            Self::Initializers => ("int x={", "};"),
            Self::Members => ("struct{", "};"),
            Self::Parameters => ("int f(", ");"),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Meaning {
    /// The word of this index. `kind` replaces the grammar's name for it.
    Word {
        index: usize,
        kind: Option<NodeKind>,
    },
    Island(Range<usize>, Fragment),
    /// Only there for the grammar.
    Filler,
    /// A filler that gives its parent this kind.
    Marker(NodeKind),
}

#[derive(Debug, Clone)]
pub(crate) struct Piece {
    /// Where it starts in the masked text.
    pub offset: usize,
    pub meaning: Meaning,
}

pub(crate) struct Masked {
    pub text: String,
    /// The length of the wrapping before the first piece.
    pub prefix: usize,
    pub pieces: Vec<Piece>,
}

/// The words to parse, and what is known of them.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a> {
    pub src: &'a [u8],
    pub words: &'a [Word<'a>],
    pub macros: &'a Macros,
    pub in_define: bool,
}

/// The brackets in `range` must be balanced.
pub(crate) fn mask(code: Code<'_>, range: Range<usize>, fragment: Fragment) -> Masked {
    wrap(code, fragment, |masker| match fragment {
        Fragment::Item => masker.statements(range, true),
        Fragment::Statements => masker.statements(range, false),
        Fragment::Expression => masker.expression(range),
        Fragment::Type => masker.type_name(range),
        Fragment::Initializers => masker.initializers(range),
        Fragment::Members => masker.members(range),
        Fragment::Parameters => masker.parameters(range),
    })
}

/// For code whose brackets do not match: the grammar recovers what it can.
pub(crate) fn verbatim(code: Code<'_>, fragment: Fragment) -> Masked {
    wrap(code, fragment, |masker| {
        masker.plain_words(0..code.words.len())
    })
}

fn wrap(code: Code<'_>, fragment: Fragment, fill: impl FnOnce(&mut Masker<'_>)) -> Masked {
    let (before, after) = fragment.wrapping();
    let out = Masked {
        text: before.to_owned(),
        prefix: before.len(),
        pieces: Vec::new(),
    };
    let mut masker = Masker {
        code,
        words: code.words,
        out,
    };
    fill(&mut masker);
    masker.filler(after);
    masker.out
}

struct Masker<'a> {
    code: Code<'a>,
    words: &'a [Word<'a>],
    out: Masked,
}

impl<'a> Masker<'a> {
    fn text(&self, index: usize) -> &'a [u8] {
        words::text_at(self.words, index)
    }

    fn group_end(&self, open: usize) -> usize {
        words::group_end(self.words, open)
    }

    fn find(&self, range: Range<usize>, wanted: &str) -> usize {
        words::find_outside(self.words, range, wanted)
    }

    fn push(&mut self, text: &str, meaning: Meaning) {
        self.out.pieces.push(Piece {
            offset: self.out.text.len(),
            meaning,
        });
        self.out.text.push_str(text);
        self.out.text.push(' ');
    }

    fn filler(&mut self, text: &str) {
        self.push(text, Meaning::Filler);
    }

    /// Shows the grammar `text`, and gives the word the kind `kind`.
    fn disguise(&mut self, index: usize, text: &str, kind: NodeKind) {
        self.push(
            text,
            Meaning::Word {
                index,
                kind: Some(kind),
            },
        );
    }

    fn island(&mut self, placeholder: &str, range: Range<usize>, fragment: Fragment) {
        self.push(placeholder, Meaning::Island(range, fragment));
    }

    fn plain_words(&mut self, range: Range<usize>) {
        range.for_each(|index| self.plain(index));
    }

    /// Names and literals are shortened, which is faster and hides the grammar's special names.
    fn plain(&mut self, index: usize) {
        let word = self.words[index];
        let text = match word.kind {
            TokenKind::Identifier => standard_spelling(&word),
            TokenKind::Number => "0",
            TokenKind::String => "\"\"",
            TokenKind::Char => return self.disguise(index, "0", NodeKind::CharLiteral),
            TokenKind::Punct if !word.text.starts_with(b"#") => {
                str::from_utf8(word.text).unwrap_or("@")
            }
            _ => "@",
        };
        self.push(text, Meaning::Word { index, kind: None });
    }

    /// Writes the brackets of the group at `open` around what `fill` writes, and gives its end.
    fn group(&mut self, open: usize, fill: impl FnOnce(&mut Self, Range<usize>)) -> usize {
        let end = self.group_end(open);
        self.plain(open);
        fill(self, open + 1..end - 1);
        self.plain(end - 1);
        end
    }
}

fn standard_spelling<'a>(word: &Word<'a>) -> &'a str {
    match (word.keyword(), word.text) {
        (None | Some(Keyword::Typeof | Keyword::Attribute | Keyword::Asm), _) => "x",
        (_, b"_Generic") => "x",
        (Some(Keyword::Operator), _) => "sizeof",
        (_, b"__signed" | b"__signed__") => "signed",
        (_, b"_Bool" | b"__int128" | b"__auto_type") => "int",
        (_, b"__const" | b"__const__" | b"_Complex") => "const",
        (_, b"__volatile" | b"__volatile__") => "volatile",
        (_, b"__restrict") => "restrict",
        (_, b"_Thread_local") => "__thread",
        (_, text) => str::from_utf8(text).unwrap_or("x"),
    }
}
