//! Masks statements. Only blocks nest: an `if` and its branch are written one after the other.

use std::ops::Range;

use super::{Masker, Meaning};
use crate::tree::NodeKind;
use crate::words::{Keyword, is_upper_case};

impl Masker<'_> {
    pub(super) fn statements(&mut self, mut range: Range<usize>, top_level: bool) {
        while !range.is_empty() {
            range.start = self.statement(range.clone(), top_level);
        }
    }

    pub(super) fn block(&mut self, open: usize) -> usize {
        self.group(open, |masker, inside| masker.statements(inside, false))
    }

    /// Writes one statement, or the head of one, and gives its end.
    fn statement(&mut self, range: Range<usize>, top_level: bool) -> usize {
        let (at, limit) = (range.start, range.end);
        let next = if at + 1 < limit {
            self.text(at + 1)
        } else {
            b""
        };
        let end = match (self.text(at), next) {
            (b"{", _) => return self.block(at),
            (b"__extension__", _) => return at + 1,
            (b"if" | b"while" | b"switch", b"(") => {
                self.plain(at);
                self.group(at + 1, Self::expression)
            }
            // The macro brings the parentheses.
            (b"if" | b"while", _) if at + 2 < limit && self.text(at + 2) == b"(" => {
                let end = self.code.call_end(at + 1);
                self.plain(at);
                self.filler("(");
                self.expression(at + 1..end);
                self.filler(")");
                end
            }
            (b"for", b"(") => {
                self.plain(at);
                self.group(at + 1, Self::for_clauses)
            }
            (b"else" | b"do", _) => {
                self.plain(at);
                at + 1
            }
            (b"case", _) => self.case_label(range),
            (_, b":") if self.words[at].is_identifier() => self.label(at),
            (b"goto", b"*") => {
                self.disguise(at, "return", NodeKind::Token);
                return self.expression_statement(at + 1..limit);
            }
            (b"goto", _) if self.text(at + 2) == b";" && at + 2 < limit => {
                self.plain_words(at..at + 3);
                return at + 3;
            }
            (b"goto", _) if at + 2 == limit => {
                self.plain_words(range);
                return self.semicolon(limit, limit);
            }
            (b"return" | b"break" | b"continue", _) => {
                self.plain(at);
                return self.expression_statement(at + 1..limit);
            }
            _ if top_level => return self.top_level(range),
            _ => return self.simple_statement(range),
        };
        // A label may end a block, and a macro's body may be the head of a statement.
        if end == limit && (self.code.in_define || self.text(end - 1) == b":") {
            self.filler(";");
        }
        end
    }

    fn label(&mut self, at: usize) -> usize {
        self.plain_words(at..at + 2);
        self.code
            .macros
            .attribute_end(self.words, at + 2)
            .unwrap_or(at + 2)
    }

    fn case_label(&mut self, range: Range<usize>) -> usize {
        let colon = self.separator(range.start + 1..range.end);
        let dots = self.find(range.start..colon, "...");
        self.plain(range.start);
        self.expression(range.start + 1..dots);
        if dots < colon {
            self.disguise(dots, "||", NodeKind::Token);
            self.expression(dots + 1..colon);
        }
        if colon == range.end {
            self.filler(if self.code.in_define { ":" } else { "@" });
            return colon;
        }
        self.plain(colon);
        colon + 1
    }

    fn for_clauses(&mut self, range: Range<usize>) {
        let first = range.start..self.find(range.clone(), ";");
        if first.end < range.end && self.code.is_declaration(first.clone()) {
            let end = self.declaration(range.clone(), false);
            self.expression(end..range.end);
        } else {
            self.expression(range);
        }
    }

    fn top_level(&mut self, range: Range<usize>) -> usize {
        let first = self.words[range.start];
        let call_end = self.code.call_end(range.start);
        let is_lone = call_end >= range.end || self.text(call_end) == b";";
        if first.is(";") || first.keyword() == Some(Keyword::Asm) || (first.is_name() && is_lone) {
            return self.expression_statement(range);
        }
        self.declaration(range, false)
    }

    fn simple_statement(&mut self, range: Range<usize>) -> usize {
        if let Some(end) = self.macro_statement(range.clone()) {
            return end;
        }
        if self
            .code
            .is_declaration(range.start..self.find(range.clone(), ";"))
        {
            return self.declaration(range, false);
        }
        self.expression_statement(range)
    }

    /// A macro that heads a statement, or that is one without a semicolon.
    fn macro_statement(&mut self, range: Range<usize>) -> Option<usize> {
        let (at, code) = (range.start, self.code);
        let name = self.words[at];
        if !name.is_name() || code.macros.is_attribute(name.text) {
            return None;
        }
        let end = code.call_end(at);
        let next = self.words[..range.end].get(end)?;
        let is_call = end > at + 1;
        let heads_statement = match next.text {
            b"{" => true,
            b"*" | b"(" | b"++" | b"--" if is_call && code.macros.is_iterator(name.text) => true,
            _ if !next.is_identifier() => return None,
            b"else" => false,
            _ if is_call && code.macros.is_iterator(name.text) => true,
            _ if !code.starts_line(end) => match next.keyword() {
                Some(Keyword::Statement) => true,
                _ if is_call && self.text(end + 1) == b"(" => false,
                _ => return None,
            },
            _ if is_call => code.indentation(end) > code.indentation(at),
            _ if is_upper_case(name.text) || next.keyword() == Some(Keyword::Statement) => false,
            _ => return None,
        };
        if heads_statement {
            self.push("while", Meaning::Marker(NodeKind::IteratorStatement));
            self.filler("(");
        }
        self.expression(at..end);
        self.filler(if heads_statement { ")" } else { ";" });
        Some(end)
    }

    fn expression_statement(&mut self, range: Range<usize>) -> usize {
        let end = self.find(range.clone(), ";");
        self.expression(range.start..end);
        if end == range.end && !range.is_empty() && self.code.call_end(range.start) == end {
            self.filler(";");
            return end;
        }
        self.semicolon(end, range.end)
    }

    /// Writes the semicolon expected at `at`. A macro's body or argument leaves out its last.
    pub(super) fn semicolon(&mut self, at: usize, limit: usize) -> usize {
        if at < limit && self.text(at) == b";" {
            self.plain(at);
            return at + 1;
        }
        let ends_argument = matches!(self.text(at), b"," | b")");
        if at == limit && (ends_argument || (self.code.in_define && at == self.words.len())) {
            self.filler(";");
        }
        at
    }
}
