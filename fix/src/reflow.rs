//! Lays out edited lines as the driver would: lines that continue a call stay aligned with its
//! parenthesis, and a line that grew too long is broken.

use prequel_indexer::diff;

use crate::code::{Code, Span};
use crate::edit::{self, Edit, width};

const NARROW: usize = 80;
const WIDE: usize = 100;

pub fn reflow(old: &[u8], new: Vec<u8>) -> Vec<u8> {
    let steps = [realign, wrap];
    steps.into_iter().fold(new, |text, step| {
        let (before, after) = (Code::new(old), Code::new(&text));
        let edits: Vec<Edit> = (diff::hunks(old, &text).into_iter())
            .filter(|hunk| hunk.old.len() == hunk.new.len())
            .flat_map(|hunk| hunk.old.zip(hunk.new))
            .flat_map(|(old_line, new_line)| {
                step(&Line::new(&before, old_line), &Line::new(&after, new_line))
            })
            .collect();
        edit::apply(&text, &edits).unwrap_or(text)
    })
}

struct Line<'a> {
    code: &'a Code<'a>,
    text: &'a [u8],
    words: Span,
}

impl<'a> Line<'a> {
    fn new(code: &'a Code<'a>, number: u32) -> Self {
        let bytes = code.lines.range(number);
        Self {
            code,
            text: &code.src[bytes.clone()],
            words: code.span_of(bytes),
        }
    }

    /// The innermost parenthesis that opens on this line and closes on a later one.
    fn unclosed(&self) -> Option<usize> {
        self.words
            .clone()
            .rfind(|&at| self.code.text(at) == "(" && self.code.partner(at) >= self.words.end)
    }
}

fn column(code: &Code<'_>, offset: usize) -> usize {
    width(&code.src[edit::line_start(code.src, offset)..offset])
}

fn realign(old: &Line<'_>, new: &Line<'_>) -> Vec<Edit> {
    let (Some(was), Some(open)) = (old.unclosed(), new.unclosed()) else {
        return Vec::new();
    };
    let code = new.code;
    let from = column(old.code, old.code.words[was].bytes.end);
    let to = column(code, code.words[open].bytes.end);
    let aligned = |line: u32| {
        let start = code.lines.offset(line);
        let indentation = edit::indentation(code.src, start);
        let padding = edit::padding(to, indentation.contains('\t'));
        (from != to && width(indentation.as_bytes()) == from)
            .then(|| Edit::replace(start..start + indentation.len(), padding))
    };
    (code.line(open) + 1..=code.line(code.partner(open)))
        .filter_map(aligned)
        .collect()
}

fn wrap(old: &Line<'_>, new: &Line<'_>) -> Vec<Edit> {
    let code = new.code;
    let lines = old.code.src.split(|&byte| byte == b'\n');
    let is_wide =
        || 50 * lines.clone().filter(|line| width(line) > NARROW).count() > lines.clone().count();
    let limit = if width(new.text) > NARROW && is_wide() {
        WIDE
    } else {
        NARROW
    };
    let is_macro = new
        .words
        .clone()
        .next()
        .and_then(|at| code.item_at(at))
        .is_some_and(|item| code.src[item.range.start] == b'#');
    if width(new.text) <= limit || width(old.text) > limit || is_macro {
        return Vec::new();
    }
    let breaks_here = |comma: usize| {
        let open = code.parent(comma).filter(|&open| code.text(open) == "(")?;
        let gap = code.words[comma].bytes.end..code.words[comma + 1].bytes.start;
        let is_possible = code.text(comma) == ","
            && comma + 1 < new.words.end
            && column(code, gap.start) <= limit;
        (is_possible && &code.src[gap.clone()] == b" ").then_some((open, gap))
    };
    let Some((open, gap)) = new
        .words
        .clone()
        .take(new.words.len().saturating_sub(1))
        .rev()
        .find_map(breaks_here)
    else {
        return Vec::new();
    };
    let last_line = code.words[code.partner(open)].bytes.start;
    let indentation = if code.line(code.partner(open)) > code.line(open) {
        edit::indentation(code.src, last_line)
    } else {
        edit::padding(
            column(code, code.words[open].bytes.end),
            code.src.contains(&b'\t'),
        )
    };
    vec![Edit::replace(
        gap,
        format!("{}{indentation}", edit::line_ending(code.src)),
    )]
}
