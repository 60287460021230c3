//! Cuts a query into the header, declarations and pattern of each rule.

use std::ops::Range;

use memchr::memmem;
use prequel_syntax::{LineIndex, TokenKind, lexer};

use super::error::{Fault, Parsed, fault, unsupported};
use super::{MAX_QUERY_BYTES, QueryError};

const BYTE_ORDER_MARK: &str = "\u{feff}";
const NO_BREAK_SPACE: &str = "\u{a0}";
const RUNS_NO_CODE: &str = "a query never runs code, so remove the rule";

/// A query's text with its comments blanked out. Offsets are those of the original.
pub(super) struct Source {
    pub bytes: Vec<u8>,
    pub lines: LineIndex,
}

pub(super) struct Section {
    pub header: Range<usize>,
    pub declarations: Range<usize>,
    pub body: Range<usize>,
    /// The blanks before the header's `@`: a query pasted from a document is indented as a whole.
    pub indent: usize,
}

impl Source {
    pub fn new(text: &str) -> Result<Self, QueryError> {
        if text.len() > MAX_QUERY_BYTES {
            let message = format!("a query may have at most {} KiB", MAX_QUERY_BYTES >> 10);
            return Err(Fault::new(0, message).locate(""));
        }
        let mut bytes = text.replace(NO_BREAK_SPACE, "  ").into_bytes();
        if text.starts_with(BYTE_ORDER_MARK) {
            bytes[..BYTE_ORDER_MARK.len()].fill(b'\r');
        }
        let comments: Vec<_> = lexer::tokens(&bytes)
            .filter(|token| token.kind == TokenKind::Comment)
            .collect();
        for comment in comments {
            let written = comment.text(&bytes);
            if written.starts_with(b"/*") && !written[2..].ends_with(b"*/") {
                let message = "this comment is never closed; add `*/`";
                return Err(Fault::new(comment.range.start, message).locate(text));
            }
            let blanked = bytes[comment.range].iter_mut();
            blanked.filter(|b| **b != b'\n').for_each(|b| *b = b' ');
        }
        let lines = LineIndex::new(&bytes);
        Ok(Self { bytes, lines })
    }

    pub fn text(&self, range: Range<usize>) -> String {
        String::from_utf8_lossy(&self.bytes[range]).into_owned()
    }

    pub fn sections(&self) -> Parsed<Vec<Section>> {
        let mut start = self.first_rule()?;
        let mut sections = Vec::new();
        while start < self.bytes.len() {
            let section = self.section(start)?;
            start = section.body.end;
            sections.push(section);
        }
        Ok(sections)
    }

    fn first_rule(&self) -> Parsed<usize> {
        let start = self.bytes.len() - self.bytes.trim_ascii_start().len();
        let rest = &self.bytes[start..];
        let begins = |word: &str| rest.starts_with(word.as_bytes());
        match rest.first() {
            Some(b'@') => Ok(start),
            None => fault(0, "the query is empty; a rule starts with a line `@@`"),
            _ if begins("virtual") => unsupported(start, "virtual rules", "remove the line"),
            _ if begins("using")
                || begins("include")
                || (begins("#include") && rest.contains(&b'@')) =>
            {
                unsupported(start, "includes of other files", "paste the rules in")
            }
            _ if begins("#spatch") => unsupported(start, "`#spatch` options", "remove the line"),
            _ => fault(
                start,
                "expected a rule; put two lines `@@` above the pattern, with any metavariables between them",
            ),
        }
    }

    fn section(&self, start: usize) -> Parsed<Section> {
        let Some(header_end) = self.find(start + 1, b"@") else {
            return fault(start, "this rule's header is never closed; end it with `@`");
        };
        let header = start + 1..header_end;
        self.refuse_scripts(&header)?;
        let Some(body_start) = self.find(header_end + 1, b"@@") else {
            return fault(
                start,
                "this rule has no `@@` before its pattern; add one after the metavariables",
            );
        };
        let lead = &self.bytes[self.lines.offset(self.lines.line(start))..start];
        Ok(Section {
            header,
            declarations: header_end + 1..body_start,
            body: body_start + 2..self.next_rule(body_start),
            indent: lead.iter().filter(|byte| **byte != b'\r').count(),
        })
    }

    fn refuse_scripts(&self, header: &Range<usize>) -> Parsed<()> {
        let text = self.text(header.clone());
        match text.split_once(':').map(|(word, _)| word.trim()) {
            Some(word @ ("script" | "initialize" | "finalize")) => {
                unsupported(header.start, &format!("`@{word}:` rules"), RUNS_NO_CODE)
            }
            _ => Ok(()),
        }
    }

    fn find(&self, from: usize, wanted: &[u8]) -> Option<usize> {
        memmem::find(&self.bytes[from..], wanted).map(|found| from + found)
    }

    /// The next `@` that is first on its line, or the end.
    fn next_rule(&self, from: usize) -> usize {
        let mut at = from;
        while let Some(newline) = self.find(at, b"\n") {
            at = self.bytes.len() - self.bytes[newline..].trim_ascii_start().len();
            if self.bytes.get(at) == Some(&b'@') {
                return at;
            }
        }
        self.bytes.len()
    }
}
