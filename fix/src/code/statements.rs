//! Cuts a file into clauses: the pieces that a change keeps, rewrites or deletes whole.

use super::{Code, DIRECTIVE_END, Span};

impl Code<'_> {
    /// Each simple statement, declaration, initialiser, head of a compound statement, label, brace
    /// and directive, in order and without its `;` or `,`. Macro bodies are cut up too.
    pub fn clauses(&self) -> Vec<Span> {
        let mut clauses = Vec::new();
        let (mut start, mut at) = (0, 0);
        while at < self.words.len() {
            let mut next = at + 1;
            // Where the clause in hand ends, and whether the words up to `next` are one too.
            let cut = match self.text(at) {
                _ if self.is_directive(at) => {
                    next = self.directive_head_end(at);
                    Some((at, true))
                }
                "(" | "[" => {
                    next = self.skip(at);
                    (self.text(next - 1) == ")" && self.closes_head(next - 1))
                        .then_some((next, false))
                }
                ";" | DIRECTIVE_END => Some((at, false)),
                "," if self.parent(at).is_some_and(|open| self.opens_list(open)) => {
                    Some((at, false))
                }
                "{" | "}" | "else" | "do" => Some((at, true)),
                ":" if at == start + 1 || self.text(start) == "case" => Some((next, false)),
                _ => None,
            };
            if let Some((end, is_clause)) = cut {
                clauses.extend((start < end).then_some(start..end));
                clauses.extend(is_clause.then_some(at..next));
                start = next;
            }
            at = next;
        }
        clauses.extend((start < at).then_some(start..at));
        clauses
    }

    /// The start of a macro's body, or the end of any other directive.
    pub fn directive_head_end(&self, start: usize) -> usize {
        if self.text(start) != "define" || !self.is_name(start + 1) {
            return self.partner(start).max(start + 1);
        }
        let takes_arguments = self.text(start + 2) == "(" && !self.is_spaced(start + 2);
        if takes_arguments {
            self.skip(start + 2)
        } else {
            start + 2
        }
    }

    /// Whether the brace opens an initialiser or the enumerators of an enum.
    pub fn opens_list(&self, brace: usize) -> bool {
        // Lists nest only a few deep; the limit keeps a pathological file linear.
        const DEEPEST: usize = 16;
        let enclosing = std::iter::successors(Some(brace), |&open| self.parent(open));
        enclosing
            .take(DEEPEST)
            .take_while(|&open| self.text(open) == "{")
            .any(|open| {
                matches!(self.text_before(open), "=" | "enum")
                    || self.text(open.wrapping_sub(2)) == "enum"
                    || self.text(open + 1) == "."
            })
    }

    /// Whether the span is a whole statement or initialiser, but for its terminator.
    pub fn is_clause(&self, span: &Span) -> bool {
        let before = span.start.wrapping_sub(1);
        let in_list = self
            .parent(span.start)
            .is_some_and(|open| self.opens_list(open));
        let after_directive = self.text(before) == DIRECTIVE_END;
        if in_list {
            return (after_directive || matches!(self.text(before), "{" | ","))
                && matches!(self.text(span.end), "," | "}");
        }
        let in_parentheses = self
            .parent(span.start)
            .is_some_and(|open| self.text(open) == "(");
        let after_label = self.text(before) == ":" && !self.follows_question(before);
        let starts = matches!(self.text(before), "" | ";" | "{" | "}")
            || after_directive
            || after_label
            || self.is_controlled(span.start);
        starts && !in_parentheses && self.text(span.end) == ";"
    }

    fn follows_question(&self, colon: usize) -> bool {
        let mut statement = (0..colon).rev().map(|at| self.text(at));
        statement.find(|text| matches!(*text, "?" | ";" | "{" | "}")) == Some("?")
    }

    /// Whether the statement that starts here is the body of an `if` or a loop, with no braces.
    pub fn is_controlled(&self, start: usize) -> bool {
        let before = start.wrapping_sub(1);
        matches!(self.text(before), "else" | "do")
            || self.text(before) == ")" && self.closes_head(before)
    }

    /// The `if` with no `else` and one simple statement whose condition is the span.
    pub fn guarded_statement(&self, condition: &Span) -> Option<Span> {
        let start = condition.start.checked_sub(2)?;
        let body = condition.end + 1;
        if self.text(start) != "if" || self.partner(start + 1) != condition.end {
            return None;
        }
        let end = self.expression_end(body);
        let is_simple = self.is_name(body) && self.text(end) == ";";
        (is_simple && self.text(end + 1) != "else").then_some(start..end)
    }
}
