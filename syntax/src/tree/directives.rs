//! Builds the nodes of `#define` and `#include`. A macro's body is parsed as whatever it is.

use std::ops::Range;

use super::build::Builder;
use crate::directive::Define;
use crate::lexer::{TokenKind, directive_name};
use crate::mask::{Code, Fragment};
use crate::tree::{Field, NodeKind};
use crate::words::{self, Word};

const BODY_READINGS: [Fragment; 5] = [
    Fragment::Statements,
    Fragment::Initializers,
    Fragment::Item,
    Fragment::Members,
    Fragment::Parameters,
];

impl Builder<'_> {
    /// Adds the directives that come before `offset`. One in the middle of a statement is lost.
    pub(super) fn place_directives(&mut self, offset: usize) {
        while let Some(line) = self.directives.pop_if(|line| line.start < offset) {
            if line.start >= self.reached() {
                let later = std::mem::take(&mut self.directives);
                self.directive(line);
                self.directives = later;
            }
        }
    }

    fn directive(&mut self, line: Range<usize>) {
        let line = words::read(self.src, line);
        let Some((start, rest)) = line.split_first() else {
            return;
        };
        if directive_name(start.text) != b"define" {
            self.open(NodeKind::PreprocInclude, None);
            self.leaf(start, NodeKind::Token, false, None);
            rest.iter()
                .for_each(|word| self.token(word, Some(Field::Path)));
            return self.close();
        }
        let Some(define) = Define::parse(rest) else {
            return self.fail(start.start);
        };
        let has_parameters = !define.parameters.is_empty();
        self.open(
            if has_parameters {
                NodeKind::PreprocFunctionDef
            } else {
                NodeKind::PreprocDef
            },
            None,
        );
        self.leaf(start, NodeKind::Token, false, None);
        self.token(&define.name, Some(Field::Name));
        self.open(NodeKind::PreprocParams, Some(Field::Parameters));
        define
            .parameters
            .iter()
            .for_each(|word| self.token(word, None));
        self.close();
        self.body(&pasted(self.src, define.body));
        self.close();
    }

    fn body(&mut self, words: &[Word<'_>]) {
        let code = Code {
            src: self.src,
            words,
            macros: self.macros,
            in_define: true,
        };
        if super::branches::nesting(words).is_none() {
            return self.words(code, Fragment::Statements, Some(Field::Value));
        }
        let likeliest = code.likeliest(0..words.len());
        let others = BODY_READINGS
            .into_iter()
            .filter(|other| *other != likeliest);
        let (length, earlier_error) = (self.nodes.len(), self.error);
        for fragment in std::iter::once(likeliest).chain(others) {
            self.rewind(length, None);
            self.words(code, fragment, Some(Field::Value));
            if self.error.is_none() {
                self.error = earlier_error;
                return;
            }
        }
        self.rewind(length, earlier_error);
        self.words(code, likeliest, Some(Field::Value));
    }
}

/// Makes one word of `a ## b`, and a string of `#a`.
fn pasted<'a>(src: &'a [u8], body: &[Word<'a>]) -> Vec<Word<'a>> {
    let mut words: Vec<Word<'a>> = Vec::with_capacity(body.len());
    let mut rest = body.iter().peekable();
    let span = |first: &Word<'a>, last: &Word<'a>| &src[first.start..last.end()];
    while let Some(word) = rest.next() {
        let mut operand = || rest.next_if(|next| next.kind != TokenKind::Punct);
        match (word.text, words.last_mut()) {
            (b"##", Some(left)) if left.kind != TokenKind::Punct => {
                if let Some(right) = operand() {
                    left.text = span(left, right);
                }
            }
            (b"##", _) => {}
            (b"#", _) => words.push(operand().map_or(*word, |name| Word {
                kind: TokenKind::String,
                text: span(word, name),
                ..*word
            })),
            _ => words.push(*word),
        }
    }
    words
}
