//! The directives of one file, read once so that many units can walk them.

use std::ops::Range;

use super::Binding;
use crate::condition::{Macro, Meaning, tested_name};
use crate::includes::Include;
use crate::lexer::{self, TokenKind};
use crate::lines::LineCursor;
use crate::words;

#[derive(Debug, Default)]
pub struct Directives {
    /// Every conditional here is closed, even if the file forgot to.
    pub(crate) lines: Vec<Line>,
    /// The macro that keeps the file from being read twice.
    pub(crate) guard: Option<Box<str>>,
}

#[derive(Debug)]
pub(crate) struct Line {
    /// Whole lines, with the line break.
    pub range: Range<usize>,
    pub number: u32,
    pub step: Step,
}

#[derive(Debug)]
pub(crate) enum Step {
    Branch {
        /// `None` for `#else`.
        condition: Option<Box<str>>,
        first: bool,
        /// The index of the next branch, or of the `#endif`.
        next: usize,
    },
    Endif,
    /// `#define` or `#undef`.
    Bind(Binding),
    Include {
        include: Include,
        /// `#include_next`.
        skips_self: bool,
    },
    /// `#include MACRO`.
    ComputedInclude(Box<str>),
    PragmaOnce,
    Error,
}

impl Step {
    pub fn opens(&self) -> bool {
        matches!(self, Self::Branch { first: true, .. })
    }
}

impl Directives {
    pub fn read(src: &[u8]) -> Self {
        let mut directives = Self::default();
        // The latest branch of each open conditional.
        let mut open = Vec::new();
        let mut tokens = lexer::tokens(src);
        let mut cursor = LineCursor::new(src, 0, 1);
        while let Some(token) = tokens.next_structural(*b"{}") {
            if token.kind != TokenKind::DirectiveStart {
                continue;
            }
            let operand = token.range.end..tokens.finish_directive();
            let before = &src[..token.range.start];
            let indent = before.iter().rev().take_while(|byte| b" \t".contains(byte));
            let range = before.len() - indent.count()..src.len().min(tokens.offset() + 1);
            if let Some(step) = step(lexer::directive_name(token.text(src)), src, operand) {
                let number = cursor.line(range.start);
                directives.push(
                    Line {
                        range,
                        number,
                        step,
                    },
                    &mut open,
                );
            }
        }
        while !open.is_empty() {
            let (range, number, step) = (src.len()..src.len(), u32::MAX, Step::Endif);
            directives.push(
                Line {
                    range,
                    number,
                    step,
                },
                &mut open,
            );
        }
        directives.guard = directives.find_guard().map(Box::from);
        directives
    }

    /// An `#else` or `#endif` with no `#if` is dropped.
    fn push(&mut self, line: Line, open: &mut Vec<usize>) {
        let index = self.lines.len();
        if matches!(line.step, Step::Endif | Step::Branch { first: false, .. }) {
            let Some(previous) = open.pop() else { return };
            if let Step::Branch { next, .. } = &mut self.lines[previous].step {
                *next = index;
            }
        }
        if matches!(line.step, Step::Branch { .. }) {
            open.push(index);
        }
        self.lines.push(line);
    }

    fn find_guard(&self) -> Option<&str> {
        let Step::Branch {
            condition, next, ..
        } = &self.lines.first()?.step
        else {
            return None;
        };
        let (name, wanted) = tested_name(condition.as_deref()?)?;
        // A definition with a real value is a fallback for something that may exist already.
        let is_flag = |line: &Line| match &line.step {
            Step::Bind(binding) if binding.name() == name => {
                matches!(binding.meaning(), Meaning::Defined(flag)
                    if !flag.takes_arguments() && ["", "1", name].contains(&&*flag.body()))
            }
            _ => false,
        };
        (!wanted && next + 1 == self.lines.len() && self.lines.iter().any(is_flag)).then_some(name)
    }

    /// Each macro that the file defines, in any branch, with the range of its lines.
    pub fn macros(&self) -> impl Iterator<Item = (&Macro, Range<usize>)> {
        self.lines.iter().filter_map(|line| match &line.step {
            Step::Bind(binding) => match binding.meaning() {
                Meaning::Defined(defined) => Some((defined, line.range.clone())),
                _ => None,
            },
            _ => None,
        })
    }
}

fn step(directive: &[u8], src: &[u8], operand: Range<usize>) -> Option<Step> {
    // Checking is several times faster than converting, and nearly always enough.
    let bytes = &src[operand.clone()];
    let raw = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    let line = || words::read(src, operand.clone());
    let name = || line().first().map(words::Word::string).unwrap_or_default();
    let branch = |condition: Option<String>| Step::Branch {
        condition: condition.map(Box::from),
        first: directive.starts_with(b"if"),
        next: 0,
    };
    Some(match directive {
        b"define" => Step::Bind(Binding::defined(Macro::parse(&raw)?)),
        b"undef" => Step::Bind(Binding::undefined(&name())),
        b"if" | b"elif" => branch(Some(words::join(&line()))),
        b"ifdef" | b"elifdef" => branch(Some(format!("defined({})", name()))),
        b"ifndef" | b"elifndef" => branch(Some(format!("!defined({})", name()))),
        b"else" => branch(None),
        b"endif" => Step::Endif,
        b"include" | b"include_next" => match written_include(&raw) {
            Some(include) => Step::Include {
                include,
                skips_self: directive == b"include_next",
            },
            None => Step::ComputedInclude(raw.into()),
        },
        b"pragma" if name() == "once" => Step::PragmaOnce,
        b"error" => Step::Error,
        _ => return None,
    })
}

/// Compilers only warn of what follows the header's name, such as a stray semicolon.
fn written_include(operand: &str) -> Option<Include> {
    let start = lexer::tokens(operand.as_bytes()).next_code()?.range.start;
    let written = operand.get(start..)?;
    let length = written.get(1..)?.find(['>', '"'])? + 2;
    Include::parse(&written[..length])
}
