//! Masks expressions, the arguments of calls and macros, and initialisers.

use std::ops::Range;

use super::{Fragment, Masker};
use crate::lexer::TokenKind;
use crate::tree::NodeKind;
use crate::words::Keyword;

impl Masker<'_> {
    pub(super) fn expression(&mut self, range: Range<usize>) {
        let (mut at, mut after_operand) = (range.start, false);
        while at < range.end {
            (at, after_operand) = self.term(at..range.end, after_operand);
        }
    }

    /// Writes an operand or an operator. Gives its end, and whether an operand ends there.
    fn term(&mut self, range: Range<usize>, after_operand: bool) -> (usize, bool) {
        let (at, word) = (range.start, self.words[range.start]);
        match word.text {
            b"(" if after_operand => (self.group(at, Self::arguments), true),
            b"(" => self.parentheses(range),
            b"[" => (self.group(at, Self::expression), true),
            b"{" => (self.group(at, Self::initializers), true),
            b"__extension__" => (at + 1, after_operand),
            b"." | b"->" if at + 1 < range.end && self.words[at + 1].is_identifier() => {
                self.plain_words(at..at + 2);
                (at + 2, true)
            }
            b"&&" if !after_operand => {
                self.disguise(at, "&", NodeKind::Token);
                (at + 1, false)
            }
            _ if word.is_identifier() || word.kind == TokenKind::String => self.atom(range),
            _ => {
                self.plain(at);
                let is_postfix = after_operand && matches!(word.text, b"++" | b"--");
                (at + 1, is_postfix || word.kind != TokenKind::Punct)
            }
        }
    }

    fn atom(&mut self, range: Range<usize>) -> (usize, bool) {
        let (at, word) = (range.start, self.words[range.start]);
        let (end, count) = self.code.juxtaposed(at, range.end);
        if count > 1 {
            if self.code.may_be_strings(at..end) {
                self.strings(at..end);
            } else {
                self.plain_words(at..end);
            }
            return (end, true);
        }
        match word.keyword() {
            None if word.is_identifier() => self.name(at),
            Some(Keyword::Asm) => {
                self.name(at);
                let qualifiers = self.words[at + 1..range.end].iter();
                return (
                    at + 1 + qualifiers.take_while(|word| word.is_identifier()).count(),
                    true,
                );
            }
            Some(Keyword::Operator) if !word.is("_Generic") => {
                self.plain(at);
                return (at + 1, false);
            }
            _ => self.plain(at),
        }
        (at + 1, true)
    }

    /// A number cannot be taken for a type, which spares the grammar its ambiguities.
    fn name(&mut self, at: usize) {
        let is_assigned = match self.text(at + 1) {
            b"==" | b"!=" | b"<=" | b">=" => false,
            next => next.ends_with(b"="),
        };
        self.disguise(
            at,
            if is_assigned { "x" } else { "0" },
            NodeKind::Identifier,
        );
    }

    fn strings(&mut self, mut range: Range<usize>) {
        while !range.is_empty() {
            let at = range.start;
            let is_name = self.words[at].is_identifier();
            range.start = if is_name {
                self.code.call_end(at).min(range.end)
            } else {
                at + 1
            };
            match range.start - at {
                1 if is_name => self.disguise(at, "\"\"", NodeKind::Identifier),
                1 => self.plain(at),
                _ => self.island("\"\"", at..range.start, Fragment::Expression),
            }
        }
    }

    fn parentheses(&mut self, range: Range<usize>) -> (usize, bool) {
        let (open, end) = (range.start, self.group_end(range.start));
        if self.text(open + 1) == b"{" && self.group_end(open + 1) == end - 1 {
            self.group(open, |masker, inside| _ = masker.block(inside.start));
            return (end, true);
        }
        if !self.code.is_cast(open, end, range.end) {
            return (self.group(open, Self::expression), true);
        }
        let is_measured = open > 0 && self.words[open - 1].keyword() == Some(Keyword::Operator);
        (self.group(open, Self::type_name), is_measured)
    }

    /// The first comma, or colon that is not part of `?:`, outside brackets.
    pub(super) fn separator(&self, range: Range<usize>) -> usize {
        let (mut at, mut questions) = (range.start, 0_usize);
        while at < range.end {
            match self.text(at) {
                b"?" => questions += 1,
                b":" if questions > 0 => questions -= 1,
                b":" | b"," => break,
                _ => {}
            }
            at = self.group_end(at);
        }
        at
    }

    /// Colons separate arguments too, for the sake of `asm` and `_Generic`.
    fn arguments(&mut self, range: Range<usize>) {
        let statements_end = self.last_semicolon(range.clone());
        let mut at = range.start;
        while !range.is_empty() {
            let mut end = self.separator(at..range.end);
            if let Some(last) = statements_end.filter(|&last| at <= last)
                && (self.find(at..end, ";") < end
                    || self.code.is_declaration(at..end) && end > at + 1)
            {
                end = self.find(last..range.end, ",");
                self.island("0", at..end, self.statements_in(range.start - 1));
            } else {
                self.argument(at..end);
            }
            if end == range.end {
                break;
            }
            self.disguise(end, ",", NodeKind::Token);
            at = end + 1;
        }
    }

    fn last_semicolon(&self, range: Range<usize>) -> Option<usize> {
        let parts = crate::words::split(self.words, range.clone(), ";");
        parts
            .map(|part| part.end)
            .filter(|&end| end < range.end)
            .last()
    }

    /// What semicolons separate in the call whose parenthesis is at `open`.
    fn statements_in(&self, open: usize) -> Fragment {
        let template = self.code.macros.template(self.text(open.wrapping_sub(1)));
        match template.and_then(|template| template.arguments_before_members) {
            Some(_) => Fragment::Members,
            None => Fragment::Statements,
        }
    }

    fn argument(&mut self, range: Range<usize>) {
        let at = range.start;
        match &self.words[range.clone()] {
            [] => self.filler("0"),
            [only] if only.kind == TokenKind::Punct => self.disguise(at, "0", NodeKind::Operator),
            [only]
                if only
                    .keyword()
                    .is_some_and(|keyword| keyword != Keyword::Primitive) =>
            {
                self.disguise(at, "0", NodeKind::Identifier);
            }
            // The name of an `asm` operand.
            [open, _, close, constraint, ..]
                if open.is("[") && close.is("]") && constraint.kind != TokenKind::Punct =>
            {
                self.expression(at + 3..range.end);
            }
            // Parentheses that only protect commas, as in `CONFIG_IS_ENABLED(A, (.b = c,))`.
            [open, first, .., last, _]
                if open.is("(")
                    && self.group_end(at) == range.end
                    && (first.is(".") || matches!(last.text, b"," | b";")) =>
            {
                self.group(at, |masker, inside| {
                    let is_code = masker.text(inside.end - 1) == b";";
                    masker.island(
                        "0",
                        inside,
                        if is_code {
                            Fragment::Statements
                        } else {
                            Fragment::Initializers
                        },
                    );
                });
            }
            _ => match self.code.likeliest(range.clone()) {
                Fragment::Expression => self.expression(range),
                fragment => self.island("0", range, fragment),
            },
        }
    }

    pub(super) fn initializers(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let end = self.find(at..range.end, ",");
            self.initializer(at..end);
            if end < range.end {
                self.plain(end);
            }
            at = end + 1;
        }
    }

    fn initializer(&mut self, mut range: Range<usize>) {
        while let Some(end) = self.macro_with_own_comma(range.clone()) {
            self.expression(range.start..end);
            self.filler(",");
            range.start = end;
        }
        if range.len() > 2 && self.text(range.start + 1) == b":" {
            self.plain_words(range.start..range.start + 2);
            range.start += 2;
        }
        self.expression(range);
    }

    /// The end of a leading macro that stands for elements and the comma after them.
    pub(super) fn macro_with_own_comma(&self, range: Range<usize>) -> Option<usize> {
        self.words[range.clone()]
            .first()
            .filter(|first| first.is_name())?;
        let end = self.code.call_end(range.start);
        let next = self.words[..range.end].get(end)?;
        let is_macro = end > range.start + 1 || crate::words::is_upper_case(self.text(range.start));
        let starts_element = match next.text {
            b"{" => true,
            b"." | b"[" => next.spaced && self.find(end..range.end, "=") < range.end,
            _ if next.is_identifier() => {
                let is_text = |word: &crate::words::Word<'_>| word.kind == TokenKind::String;
                end > range.start + 1 || !self.words[end..range.end].get(1).is_some_and(is_text)
            }
            _ => next.kind == TokenKind::Number,
        };
        (is_macro && starts_element).then_some(end)
    }
}
