//! Where expressions begin and end, and what they do.

use prequel_syntax::TokenKind;

use super::{Code, DIRECTIVE_END, Span};

const ASSIGNMENTS: [&str; 11] = [
    "=", "|=", "&=", "+=", "-=", "*=", "/=", "%=", "^=", "<<=", ">>=",
];

impl Code<'_> {
    /// The parts of a list, without their commas.
    pub fn split_commas(&self, list: Span) -> Vec<Span> {
        if list.is_empty() {
            return Vec::new();
        }
        let ends = self
            .elements(list.clone())
            .filter(|&at| self.text(at) == ",");
        let mut start = list.start;
        ends.chain([list.end])
            .map(|end| std::mem::replace(&mut start, end + 1)..end)
            .collect()
    }

    /// The arguments, if a call's parentheses follow the word.
    pub fn arguments(&self, callee: usize) -> Option<Vec<Span>> {
        let open = callee + 1;
        (self.text(open) == "(" && self.partner(open) > open)
            .then(|| self.split_commas(self.inside(open)))
    }

    /// The name of the function that takes the span as one whole argument.
    pub fn callee_of_argument(&self, span: &Span) -> Option<usize> {
        let open = self.parent(span.start)?;
        let callee = open.checked_sub(1)?;
        let is_whole = matches!(self.text_before(span.start), "(" | ",")
            && matches!(self.text(span.end), ")" | ",");
        (is_whole && self.text(open) == "(" && self.is_name(callee)).then_some(callee)
    }

    pub fn is_assignment(&self, at: usize) -> bool {
        ASSIGNMENTS.contains(&self.text(at))
    }

    /// Whether an operand can end with this word.
    fn ends_operand(&self, at: usize) -> bool {
        match self.text(at) {
            "]" => true,
            ")" => !self.closes_head(at),
            _ => self.is_name(at) || self.is_literal(at),
        }
    }

    /// Whether the parenthesis closes the head of an `if` or a loop, or a macro's parameters.
    pub fn closes_head(&self, close: usize) -> bool {
        let open = self.partner(close);
        matches!(self.text_before(open), "if" | "while" | "for" | "switch")
            || self.is_directive(open.wrapping_sub(2)) && !self.is_spaced(open)
    }

    pub fn is_literal(&self, at: usize) -> bool {
        [TokenKind::Number, TokenKind::String, TokenKind::Char]
            .into_iter()
            .any(|kind| self.is_kind(at, kind))
    }

    pub fn is_unary(&self, at: usize) -> bool {
        matches!(self.text(at), "&" | "*" | "!" | "~" | "-")
            && !self.ends_operand(at.wrapping_sub(1))
    }

    /// The start of the chain, such as `a[i].b(c)->d`, that ends with this word. That of a
    /// designator is its dot.
    pub fn chain_start(&self, last: usize) -> usize {
        let mut at = last;
        loop {
            at = self.partner(at).min(at);
            let previous = at.wrapping_sub(1);
            if matches!(self.text(at), "(" | "[") {
                let is_cast = self.text(at) == "(" && self.text(previous) == ")";
                if is_cast || !self.ends_operand(previous) {
                    return at;
                }
                at = previous;
            } else if !self.is_member(at) {
                return at;
            } else if self.ends_operand(at.wrapping_sub(2)) {
                at -= 2;
            } else {
                return previous;
            }
        }
    }

    /// The end of the call, subscript or member access that starts at `at`, if one does.
    pub fn postfix_end(&self, at: usize) -> Option<usize> {
        match self.text(at) {
            "(" | "[" if self.partner(at) > at => Some(self.skip(at)),
            "." | "->" if self.is_name(at + 1) => Some(at + 2),
            _ => None,
        }
    }

    /// The end of the assignment expression that starts at `start`.
    pub fn expression_end(&self, start: usize) -> usize {
        let ends =
            |at: &usize| matches!(self.text(*at), "," | ";" | ")" | "]" | "}" | DIRECTIVE_END);
        self.elements(start..self.words.len())
            .find(ends)
            .unwrap_or(self.words.len())
    }

    pub fn without_parentheses(&self, span: Span) -> Span {
        let is_enclosed =
            span.len() > 2 && self.text(span.start) == "(" && self.skip(span.start) == span.end;
        if is_enclosed {
            self.inside(span.start)
        } else {
            span
        }
    }

    /// Whether the span can stand before `->` without parentheses.
    pub fn is_postfix(&self, span: Span) -> bool {
        let first = span.start;
        if !(self.is_name(first) || self.is_literal(first) || self.text(first) == "(") {
            return false;
        }
        let mut ends = std::iter::successors(Some(self.skip(first)), |&at| {
            (at < span.end).then(|| self.postfix_end(at)).flatten()
        });
        ends.any(|end| end == span.end)
    }

    /// Whether the span can follow a unary operator without parentheses.
    pub fn is_operand(&self, span: Span) -> bool {
        let is_operator = |at: &usize| matches!(self.text(*at), "&" | "*" | "!" | "~" | "-");
        let start = span.clone().find(|at| !is_operator(at));
        start.is_some_and(|start| self.is_postfix(start..span.end))
    }

    /// Whether the span names no variable or function.
    pub fn is_constant(&self, span: Span) -> bool {
        span.into_iter()
            .all(|at| !self.is_name(at) || is_constant_name(self.text(at)))
    }

    /// Whether the span is one of the ways to pass nothing.
    pub fn is_null(&self, span: Span) -> bool {
        span.len() == 1 && is_null(self.text(span.start))
    }

    pub fn has_effects(&self, span: Span) -> bool {
        span.into_iter().any(|at| {
            self.is_assignment(at)
                || matches!(self.text(at), "++" | "--")
                || self.is_name(at) && self.text(at + 1) == "(" && !is_constant_name(self.text(at))
        })
    }

    /// Whether the span is assigned to, or has its address taken.
    pub fn is_written(&self, span: &Span) -> bool {
        let steps = |text| matches!(text, "++" | "--");
        let before = span.start.wrapping_sub(1);
        if self.postfix_end(span.end).is_some() {
            return false;
        }
        self.is_assignment(span.end) && self.text(before) != "*"
            || steps(self.text(span.end))
            || steps(self.text(before))
            || self.text(before) == "&" && self.is_unary(before)
    }

    /// Whether any expression could take the place of the span without parentheses.
    pub fn stands_alone(&self, span: &Span) -> bool {
        let before = span.start.wrapping_sub(1);
        let opens = matches!(
            self.text(before),
            "(" | "[" | "{" | "}" | "," | ";" | "return" | "else"
        ) || self.is_assignment(before)
            || self.text(before) == ")" && self.closes_head(before);
        opens && matches!(self.text(span.end), ")" | "]" | "}" | "," | ";")
    }
}

pub fn is_null(text: &str) -> bool {
    matches!(text, "NULL" | "0" | "false")
}

fn is_constant_name(name: &str) -> bool {
    matches!(name, "true" | "false") || !name.bytes().any(|byte| byte.is_ascii_lowercase())
}
