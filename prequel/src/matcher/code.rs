//! One item as the matcher reads it: its tokens, and the constructs that they form.

use std::ops::Range;

use prequel_syntax::{NodeKind, TokenKind, Tree, is_keyword, lexer};

use super::Value;
use super::shapes::{self, Class, Shape};

pub struct Code<'a> {
    src: &'a [u8],
    pub(super) tokens: Vec<Token>,
    pub(super) tree: Option<Tree>,
    /// By their first token, and then the longest first.
    shapes: Vec<Shape>,
    /// Where each token's shapes start in `shapes`.
    first_shapes: Vec<u32>,
}

pub(super) struct Token {
    pub kind: TokenKind,
    pub bytes: Range<usize>,
    /// For an opening bracket, the number of the closing one.
    pub close: Option<usize>,
    /// The tree leaves it out: an attribute, or a directive inside a function.
    pub is_hidden: bool,
    /// It opens the parameters of a function, not the arguments of a call.
    pub opens_parameters: bool,
}

impl<'a> Code<'a> {
    /// Without a tree, only names, directives and calls can be matched.
    pub fn new(src: &'a [u8], range: Range<usize>, tree: Option<Tree>) -> Self {
        let tokens = lexer::tokens_in(src, range).filter(|token| token.kind != TokenKind::Comment);
        let tokens = tokens.map(|token| Token {
            kind: token.kind,
            bytes: token.range,
            close: None,
            is_hidden: tree.is_some(),
            opens_parameters: false,
        });
        let mut code = Self {
            src,
            tokens: tokens.collect(),
            tree,
            shapes: Vec::new(),
            first_shapes: Vec::new(),
        };
        code.reveal_leaves();
        code.pair_brackets();
        code.shapes = shapes::of(&code);
        code.first_shapes = (0..=code.len() + 1)
            .scan(0, |first, token| {
                *first += code.shapes[*first..]
                    .iter()
                    .take_while(|shape| shape.start < token)
                    .count();
                Some(*first as u32)
            })
            .collect();
        code
    }

    fn reveal_leaves(&mut self) {
        let Some(tree) = &self.tree else { return };
        let mut tokens = self.tokens.iter_mut().peekable();
        for leaf in tree.root().leaves().filter(|leaf| !leaf.range().is_empty()) {
            while let Some(token) = tokens.next_if(|token| token.bytes.start < leaf.range().end) {
                token.is_hidden = token.bytes.start < leaf.range().start;
                token.opens_parameters = leaf.text() == b"("
                    && leaf
                        .parent()
                        .is_some_and(|list| list.kind() == NodeKind::ParameterList);
            }
        }
    }

    /// Hidden brackets pair among themselves: both branches of an `#if` may open the same brace.
    fn pair_brackets(&mut self) {
        let mut open: [Vec<usize>; 2] = Default::default();
        for at in 0..self.len() {
            let open = &mut open[usize::from(self.tokens[at].is_hidden)];
            let opener: &[u8] = match self.text(at) {
                b"(" | b"[" | b"{" => {
                    open.push(at);
                    continue;
                }
                b")" => b"(",
                b"]" => b"[",
                b"}" => b"{",
                _ => continue,
            };
            if let Some(first) = open.pop().filter(|&first| self.text(first) == opener) {
                self.tokens[first].close = Some(at);
            }
        }
    }

    pub fn has_unread_branches(&self) -> bool {
        self.tree.as_ref().is_some_and(Tree::has_unread_branches)
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Empty past the end.
    #[inline]
    pub(super) fn text(&self, at: usize) -> &'a [u8] {
        self.tokens
            .get(at)
            .map_or(b"", |token| &self.src[token.bytes.clone()])
    }

    pub(super) fn previous(&self, at: usize) -> &'a [u8] {
        at.checked_sub(1)
            .map_or(b"", |previous| self.text(previous))
    }

    /// Whether the token is this one of a pattern.
    #[inline]
    pub(super) fn spells(&self, at: usize, wanted: &str) -> bool {
        let text = self.text(at);
        match self.tokens[at].kind {
            TokenKind::DirectiveStart => wanted
                .strip_prefix('#')
                .is_some_and(|name| name.as_bytes() == lexer::directive_name(text)),
            TokenKind::HeaderName if wanted.ends_with("...>") || wanted.ends_with("...\"") => {
                text.starts_with(&wanted.as_bytes()[..wanted.len() - "...>".len()])
            }
            _ => text == wanted.as_bytes(),
        }
    }

    pub(super) fn is_name(&self, at: usize) -> bool {
        self.tokens
            .get(at)
            .is_some_and(|token| token.kind == TokenKind::Identifier)
            && !is_keyword(self.text(at))
    }

    /// Members and tags have name spaces of their own.
    pub(super) fn is_ordinary_name(&self, at: usize) -> bool {
        self.is_name(at)
            && !matches!(
                self.previous(at),
                b"." | b"->" | b"struct" | b"union" | b"enum"
            )
    }

    pub(super) fn is_qualifier(&self, at: usize) -> bool {
        matches!(self.text(at), b"const" | b"volatile" | b"restrict")
    }

    /// Whether a pattern may leave the token out.
    pub(super) fn is_optional(&self, at: usize) -> bool {
        self.tokens[at].is_hidden
            || self.is_qualifier(at)
            || matches!(
                self.text(at),
                b"static" | b"extern" | b"inline" | b"__inline" | b"__inline__" | b"register"
            )
    }

    /// The first token from `at` that is not hidden, or else `limit`.
    pub(super) fn visible_from(&self, at: usize, limit: usize) -> usize {
        (at..limit)
            .find(|&at| !self.tokens[at].is_hidden)
            .unwrap_or(limit)
    }

    /// The token after this one, or after its brackets.
    pub(super) fn after(&self, at: usize) -> usize {
        self.tokens[at].close.unwrap_or(at) + 1
    }

    pub(super) fn shapes_at(&self, at: usize) -> &[Shape] {
        &self.shapes[self.first_shapes[at] as usize..self.first_shapes[at + 1] as usize]
    }

    /// Whether the tokens are one construct, or statements in a row.
    pub(super) fn is_whole(&self, tokens: Range<usize>) -> bool {
        if tokens.len() == 1 && self.is_ordinary_name(tokens.start) {
            return true;
        }
        let mut at = tokens.start;
        while at < tokens.end {
            let mut fitting = self
                .shapes_at(at)
                .iter()
                .filter(|shape| shape.end <= tokens.end);
            if at == tokens.start && fitting.clone().any(|shape| shape.end == tokens.end) {
                return true;
            }
            match fitting.find(|shape| {
                matches!(
                    shape.class,
                    Class::Statement | Class::Declaration | Class::Lead
                )
            }) {
                Some(statement) => at = self.visible_from(statement.end, tokens.end),
                None => return false,
            }
        }
        !tokens.is_empty()
    }

    /// The entries between the commas of the brackets that open at `open`.
    pub(super) fn entries(&self, open: usize) -> Vec<Range<usize>> {
        let close = self.after(open) - 1;
        let counts = |at: &usize| self.tokens[*at].is_hidden == self.tokens[open].is_hidden;
        let mut entries = Vec::new();
        let (mut start, mut at) = (open + 1, open + 1);
        while at <= close {
            if at == close || (self.text(at) == b"," && counts(&at)) {
                let first = (start..at).find(counts);
                entries.extend(
                    first
                        .zip((start..at).rfind(counts))
                        .map(|(first, last)| first..last + 1),
                );
                start = at + 1;
            }
            at = if counts(&at) { self.after(at) } else { at + 1 };
        }
        entries
    }

    pub(super) fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end
    }

    /// The texts of the tokens, less attributes among other code.
    pub(super) fn words(&self, tokens: Range<usize>) -> impl Iterator<Item = &'a [u8]> {
        let all_count = tokens.is_empty() || self.tokens[tokens.start].is_hidden;
        let counted = tokens.filter(move |&at| all_count || !self.tokens[at].is_hidden);
        counted.map(|at| self.text(at))
    }

    pub(super) fn key(&self, tokens: Range<usize>) -> String {
        String::from_utf8_lossy(&self.words(tokens).collect::<Vec<_>>().join(&b' ')).into_owned()
    }

    pub(super) fn value(&self, tokens: Range<usize>) -> Value {
        let mut text = Vec::new();
        for at in tokens.clone() {
            if at > tokens.start && self.tokens[at - 1].bytes.end < self.tokens[at].bytes.start {
                text.push(b' ');
            }
            text.extend(self.text(at));
        }
        Value {
            key: self.key(tokens).into(),
            text: prequel_syntax::text(&text).into(),
        }
    }
}
