//! Keeps a file's old code beside the new, under a guard.

use std::ops::Range;

use prequel_indexer::diff;
use prequel_syntax::conditionals::{self, Branch, Conditional};
use prequel_syntax::{TokenKind, Version, lexer};

use super::lines::Lines;
use super::{Draft, Guard, Task};
use crate::actions::Made;
use crate::code::edit;
use crate::code::source::Source;

/// Two functions may begin alike: with a brace, a declaration and a blank line.
const MOST_SHARED_LINES: u32 = 3;

/// A file's text and its live text, written together.
#[derive(Default)]
pub struct Writer {
    text: Vec<u8>,
    live: Vec<u8>,
}

impl Writer {
    pub fn copy(&mut self, source: &Source, bytes: Range<usize>) {
        self.text.extend(&source.text()[bytes.clone()]);
        self.live.extend(&source.live()[bytes]);
    }

    /// Text that the new kernel's compiler does not read as code.
    pub fn hidden(&mut self, text: &[u8]) {
        self.text.extend(text);
        self.live.extend(
            text.iter()
                .map(|&byte| if byte == b'\n' { byte } else { b' ' }),
        );
    }

    pub fn shown(&mut self, text: &[u8]) {
        self.text.extend(text);
        self.live.extend(text);
    }

    /// Writes a directive or a comment on a line of its own.
    pub fn line(&mut self, line: &str, newline: &str) {
        if !self.text.is_empty() && !self.text.ends_with(b"\n") {
            self.hidden(newline.as_bytes());
        }
        self.hidden(format!("{line}{newline}").as_bytes());
    }

    pub fn finish(self, path: &str) -> Source {
        Source::new(path, self.text, self.live)
    }
}

/// `#if`, in its short form where there is one.
pub fn opening(condition: &str) -> String {
    let name = |test: &str| Some(test.strip_prefix("defined(")?.strip_suffix(')')?.to_owned());
    match (name(condition), condition.strip_prefix('!').and_then(name)) {
        (Some(name), _) => format!("#ifdef {name}"),
        (_, Some(name)) => format!("#ifndef {name}"),
        _ => format!("#if {condition}"),
    }
}

/// Rewrites `after` so that old kernels still read `before`. Tells whether a guard was needed.
pub fn keep_both(
    draft: &Draft,
    before: &Source,
    after: &mut Source,
    guard: &Guard,
    task: &Task,
) -> Made<bool> {
    let (old_lines, new_lines) = (before.lines(), after.lines());
    let conditionals = conditionals::of(before.text());
    let judge = Judge {
        draft,
        guard,
        task,
        unit: draft.units_of(&before.path).pop().unwrap_or_default(),
    };
    let newline = edit::line_ending(before.text());
    let (mut out, mut done, mut comment) = (Writer::default(), 0, guard.comment.as_deref());
    let mut is_guarded = false;
    for (was, is) in regions(before, after) {
        let old = old_lines.offset(was.start)..old_lines.offset(was.end);
        let new = new_lines.offset(is.start)..new_lines.offset(is.end);
        if !is_balanced(&before.text()[old.clone()]) || !is_balanced(&after.text()[new.clone()]) {
            return Err(format!(
                "The change at {} crosses an #if, so it cannot be guarded.",
                before.place(old.start)
            )
            .into());
        }
        let has_code =
            |source: &Source, bytes: &Range<usize>| !edit::is_blank(&source.text()[bytes.clone()]);
        let (had_code, has_code) = (has_code(before, &old), has_code(after, &new));
        if !had_code && !has_code || judge.is_new_only(&conditionals, old.start) {
            out.copy(before, done..old.start);
            out.copy(after, new);
            done = old.end;
            continue;
        }
        is_guarded = true;
        if let Some(rung) = judge
            .rung(&conditionals, before, &old)
            .filter(|rung| rung.directive.start >= done)
        {
            let own = &before.text()[rung.directive.clone()];
            let is_first = lexer::directive_name(own.trim_ascii_start()).starts_with(b"if");
            out.copy(before, done..rung.directive.start);
            out.line(
                &format!("#{} {}", if is_first { "if" } else { "elif" }, guard.holds),
                newline,
            );
            out.copy(after, new);
            match rung.condition.as_ref().filter(|_| is_first) {
                Some(condition) => out.line(&format!("#elif {condition}"), newline),
                None => out.hidden(own),
            }
            out.hidden(&before.text()[rung.body.clone()]);
            done = rung.body.end;
            continue;
        }
        // Blank lines around code that only goes stay outside the guard.
        let old = if has_code {
            old
        } else {
            without_blank_lines(before.text(), old)
        };
        out.copy(before, done..old.start);
        comment
            .take()
            .into_iter()
            .for_each(|comment| out.line(comment, newline));
        out.line(
            &opening(if has_code { &guard.holds } else { &guard.fails }),
            newline,
        );
        if has_code {
            out.copy(after, new);
        }
        if has_code && had_code {
            out.line("#else", newline);
        }
        if had_code {
            out.hidden(&before.text()[old.clone()]);
        }
        out.line("#endif", newline);
        done = old.end;
    }
    out.copy(before, done..before.text().len());
    *after = out.finish(&before.path);
    Ok(is_guarded)
}

fn without_blank_lines(text: &[u8], bytes: Range<usize>) -> Range<usize> {
    let part = &text[bytes.clone()];
    let start = edit::line_start(text, bytes.end - part.trim_ascii_start().len());
    start..edit::line_end(text, bytes.start + part.trim_ascii_end().len()).min(bytes.end)
}

/// Reasons about the driver's own conditionals around a change.
struct Judge<'j> {
    draft: &'j Draft,
    guard: &'j Guard,
    task: &'j Task<'j>,
    unit: String,
}

impl Judge<'_> {
    fn holds(&self, branch: &Branch, version: Version) -> Option<bool> {
        let condition = branch.condition.as_ref();
        condition.map_or(Some(true), |test| {
            self.draft.view.holds(&self.unit, test, Some(version))
        })
    }

    /// The kernels that have the old form: the driver's own, and the one beside the change.
    fn old_versions(&self) -> Option<[Version; 2]> {
        let version = self.guard.version?;
        let beside = match version.numbers() {
            _ if self.guard.is_backport => version,
            [major, 0, 0] => Version::parse(&format!("{}.255.255", major.checked_sub(1)?))?,
            [major, minor, 0] => Version::parse(&format!("{major}.{}.255", minor - 1))?,
            [major, minor, patch] => Version::parse(&format!("{major}.{minor}.{}", patch - 1))?,
        };
        Some([self.task.old.version().unwrap_or(beside), beside])
    }

    /// Whether the conditionals around this place already keep every old kernel out.
    fn is_new_only(&self, conditionals: &[Conditional], offset: usize) -> bool {
        let same = |branch: &Branch, test: &str| {
            branch
                .condition
                .as_ref()
                .is_some_and(|own| own.replace(' ', "") == test.replace(' ', ""))
        };
        conditionals.iter().any(|conditional| {
            let branches = &conditional.branches;
            let Some(at) = branches
                .iter()
                .position(|own| own.body.start <= offset && offset <= own.body.end)
            else {
                return false;
            };
            let is_closed_to = |version: Version| {
                self.holds(&branches[at], version) == Some(false)
                    || branches[..at]
                        .iter()
                        .any(|earlier| self.holds(earlier, version) == Some(true))
            };
            // Tests are judged by the macros at the unit's end, where an include guard shuts out
            // every version. So only a test that lets the new kernel in says anything.
            let admits_new = self
                .task
                .new
                .version()
                .is_some_and(|new| !is_closed_to(new));
            same(&branches[at], &self.guard.holds)
                || branches[..at]
                    .iter()
                    .any(|earlier| same(earlier, &self.guard.fails))
                || admits_new
                    && self
                        .old_versions()
                        .is_some_and(|versions| versions.into_iter().all(is_closed_to))
        })
    }

    /// The branch of a ladder of versions that consists of these bytes, so that the guard can be
    /// one more rung above it.
    fn rung<'c>(
        &self,
        conditionals: &'c [Conditional],
        source: &Source,
        bytes: &Range<usize>,
    ) -> Option<&'c Branch> {
        let version = self.guard.version.filter(|_| !self.guard.is_backport)?;
        let (ancient, future) = (Version::parse("0.1")?, Version::parse("200.0")?);
        let is_floor = |branch: &Branch| {
            [ancient, version, future].map(|own| self.holds(branch, own))
                == [Some(false), Some(true), Some(true)]
        };
        let is_ceiling = |branch: &Branch| {
            [ancient, future].map(|own| self.holds(branch, own)) == [Some(true), Some(false)]
        };
        conditionals.iter().find_map(|conditional| {
            let is_whole = |branch: &&Branch| {
                let body = &branch.body;
                body.start <= bytes.start
                    && bytes.end <= body.end
                    && !bytes.is_empty()
                    && edit::is_blank(&source.text()[body.start..bytes.start])
                    && edit::is_blank(&source.text()[bytes.end..body.end])
            };
            let branch = conditional.branches.iter().find(is_whole)?;
            (is_floor(branch) || branch.condition.is_none() && is_ceiling(&conditional.branches[0]))
                .then_some(branch)
        })
    }
}

fn is_balanced(text: &[u8]) -> bool {
    let mut starts = lexer::tokens(text).filter(|token| token.kind == TokenKind::DirectiveStart);
    let depth = starts.try_fold(0_usize, |depth, token| {
        match lexer::directive_name(token.text(text)) {
            [b'i', b'f', ..] => Some(depth + 1),
            b"endif" => depth.checked_sub(1),
            [b'e', b'l', ..] => (depth > 0).then_some(depth),
            _ => Some(depth),
        }
    });
    depth == Some(0)
}

/// The changed lines, old and new, widened until a directive can stand at both ends.
fn regions(before: &Source, after: &Source) -> Vec<(Lines, Lines)> {
    let (old_breaks, new_breaks) = (breaks(before), breaks(after));
    let admits = |breaks: &[bool], line: u32| breaks.get(line as usize).copied().unwrap_or(true);
    let is_open = |old: u32, new: u32| admits(&old_breaks, old) && admits(&new_breaks, new);
    let mut regions: Vec<(Lines, Lines)> = Vec::new();
    let mut hunks = diff::hunks(before.text(), after.text())
        .into_iter()
        .peekable();
    while let Some(hunk) = hunks.next() {
        let (mut old, mut new) = (hunk.old, hunk.new);
        let floor = regions.last().map_or(1, |(last, _)| last.end);
        while !is_open(old.start, new.start) && old.start > floor {
            (old.start, new.start) = (old.start - 1, new.start - 1);
        }
        while !is_open(old.end, new.end) {
            (old.end, new.end) = match hunks.next_if(|next| next.old.start == old.end) {
                Some(next) => (next.old.end, next.new.end),
                None => (old.end + 1, new.end + 1),
            };
        }
        // A diff may take the brace of a function that is new for that of the one below it.
        let ends_new_block = unopened(after, &new) > unopened(before, &old);
        let is_joined = |last: &Lines| {
            last.end == old.start || ends_new_block && old.start - last.end <= MOST_SHARED_LINES
        };
        match regions.last_mut().filter(|(last, _)| is_joined(last)) {
            Some(last) => (last.0.end, last.1.end) = (old.end, new.end),
            None => regions.push((old, new)),
        }
        let (old, new) = regions.last_mut().expect("one was just kept");
        let last_line = |source: &Source, lines: &Lines| {
            let line = lines.clone().last()?;
            Some(source.text()[source.lines().range(line)].to_vec())
        };
        while ends_new_block
            && last_line(before, old).is_some_and(|it| Some(it) == last_line(after, new))
            && is_open(old.end - 1, new.end - 1)
        {
            (old.end, new.end) = (old.end - 1, new.end - 1);
        }
    }
    regions
}

/// How many blocks these lines end that began above them.
fn unopened(source: &Source, lines: &Lines) -> i32 {
    let index = source.lines();
    let code = &source.live()[index.offset(lines.start)..index.offset(lines.end)];
    let depths = lexer::tokens(code).scan(0, |depth, token| {
        *depth += i32::from(token.text(code) == b"}") - i32::from(token.text(code) == b"{");
        Some(*depth)
    });
    depths.max().unwrap_or(0).max(0)
}

/// For each line, whether a directive reads well above it: between statements or initialisers, and
/// outside comments, macros and parentheses. Beside one of the driver's own, it always does.
fn breaks(source: &Source) -> Vec<bool> {
    let (live, lines) = (source.live(), source.lines());
    let mut admits = vec![true; lines.line(live.len()) as usize + 1];
    let (mut depth, mut in_directive, mut is_between, mut done) = (0_usize, false, true, 1);
    for token in lexer::tokens(live) {
        let (text, first) = (token.text(live), lines.line(token.range.start));
        let last = lines.line(token.range.end.saturating_sub(1).max(token.range.start));
        let is_open = !in_directive
            && depth == 0
            && (is_between
                || matches!(text, b"{" | b"}")
                || token.kind == TokenKind::DirectiveStart);
        (done + 1..=first).for_each(|line| admits[line as usize] = is_open);
        (first + 1..=last).for_each(|line| admits[line as usize] = false);
        done = last;
        match (token.kind, text) {
            (TokenKind::DirectiveStart, _) => in_directive = true,
            (TokenKind::DirectiveEnd, _) => in_directive = false,
            _ if in_directive || token.kind == TokenKind::Comment => {}
            (_, b"(" | b"[") => depth += 1,
            (_, b")" | b"]") => (depth, is_between) = (depth.saturating_sub(1), text == b")"),
            _ => is_between = matches!(text, b";" | b"{" | b"}" | b"," | b":" | b"else" | b"do"),
        }
    }
    for conditional in conditionals::of(source.text()) {
        let directives = conditional
            .branches
            .iter()
            .map(|branch| &branch.directive)
            .chain([&conditional.end]);
        for offset in directives.flat_map(|bytes| [bytes.start, bytes.end]) {
            admits[lines.line(offset) as usize] = true;
        }
    }
    admits
}
