//! Reads preprocessor directives: what each does to conditional compilation, and `#define` lines.

use crate::lexer::{Token, TokenKind, Tokens, directive_name};
use crate::words::{self, Word};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Directive {
    /// `#if`, `#ifdef` or `#ifndef`, with its outcome if that is the same for every C compiler.
    If(Option<bool>),
    /// `#else` or `#elif`.
    Else,
    Endif,
    Define,
    Include,
    Other,
}

impl Directive {
    /// Reads the directive that `start` opens. Also gives the end of its code.
    pub fn read(src: &[u8], start: &Token, tokens: &mut Tokens<'_>) -> (Self, usize) {
        let end = tokens.finish_directive();
        let directive = match directive_name(start.text(src)) {
            b"define" => Self::Define,
            b"include" | b"include_next" => Self::Include,
            b"endif" => Self::Endif,
            b"else" | b"elif" | b"elifdef" | b"elifndef" => Self::Else,
            name @ (b"if" | b"ifdef" | b"ifndef") => {
                Self::If(fixed_outcome(name, src[start.range.end..end].trim_ascii()))
            }
            _ => Self::Other,
        };
        (directive, end)
    }
}

fn fixed_outcome(directive: &[u8], condition: &[u8]) -> Option<bool> {
    match (directive, condition) {
        (b"if", b"0" | b"(0)" | b"defined(__ASSEMBLY__)" | b"defined(__ASSEMBLER__)") => {
            Some(false)
        }
        (b"if", b"!defined(__ASSEMBLY__)" | b"!defined(__ASSEMBLER__)") => Some(true),
        (_, b"__ASSEMBLY__" | b"__ASSEMBLER__") => {
            Some(directive != b"ifdef" && directive != b"if")
        }
        _ => None,
    }
}

/// Passes the rest of a conditional's branch, with the directive that ends it. Gives that
/// directive (`Else` or `Endif`) and where it starts.
pub(crate) fn skip_branch(src: &[u8], tokens: &mut Tokens<'_>) -> (Directive, usize) {
    let mut depth = 0_usize;
    while let Some(token) = tokens.next_structural(*b"{}") {
        if token.kind != TokenKind::DirectiveStart {
            continue;
        }
        match Directive::read(src, &token, tokens).0 {
            Directive::If(_) => depth += 1,
            end @ (Directive::Else | Directive::Endif) if depth == 0 => {
                return (end, token.range.start);
            }
            Directive::Endif => depth -= 1,
            _ => {}
        }
    }
    (Directive::Endif, tokens.offset())
}

/// Keeps to one branch of each conditional: the first that a C compiler may take.
pub(crate) fn follow_first_branch(src: &[u8], directive: Directive, tokens: &mut Tokens<'_>) {
    match directive {
        Directive::If(Some(false)) => _ = skip_branch(src, tokens),
        Directive::Else => while skip_branch(src, tokens).0 == Directive::Else {},
        _ => {}
    }
}

/// The parts of a `#define`.
pub struct Define<'w, 'a> {
    pub name: Word<'a>,
    /// With the parentheses. Empty for a macro that takes no arguments.
    pub parameters: &'w [Word<'a>],
    pub body: &'w [Word<'a>],
}

impl<'w, 'a> Define<'w, 'a> {
    /// `line` is what follows `#define`.
    pub fn parse(line: &'w [Word<'a>]) -> Option<Self> {
        let (&name, rest) = line
            .split_first()
            .filter(|(name, _)| name.is_identifier())?;
        let takes_arguments = rest
            .first()
            .is_some_and(|open| open.is("(") && !open.spaced);
        let (parameters, body) = rest.split_at(if takes_arguments {
            words::group_end(rest, 0)
        } else {
            0
        });
        Some(Self {
            name,
            parameters,
            body,
        })
    }
}
