//! Headers: how they are named, which ones a driver reaches, and which one it lacks.

mod graph;
mod missing;
mod parting;

use prequel_syntax::{TokenKind, lexer};

pub use graph::IncludeCache;
pub use missing::{MissingInclude, diagnose, is_reachable};
pub use parting::inclusion_event;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IncludeLine {
    pub name: String,
    /// It is under an `#if` other than the file's guard, so the compiler may not have read it.
    pub conditional: bool,
}

pub fn include_lines(text: &[u8]) -> Vec<IncludeLine> {
    let mut lines = Vec::new();
    // For each open `#if`, whether it is a real condition.
    let mut conditions: Vec<bool> = Vec::new();
    let mut tokens = lexer::tokens(text).filter(|token| token.kind != TokenKind::Comment);
    while let Some(token) = tokens.next() {
        let written = token.text(text);
        match token.kind {
            TokenKind::DirectiveStart => match lexer::directive_name(written) {
                b"if" | b"ifdef" | b"ifndef" => {
                    let subject = tokens.next().map_or(&b""[..], |next| next.text(text));
                    let is_guard = written.ends_with(b"ifndef") && !subject.starts_with(b"CONFIG_");
                    conditions.push(!is_guard && subject != b"__KERNEL__");
                }
                b"else" | b"elif" => conditions
                    .last_mut()
                    .into_iter()
                    .for_each(|open| *open = true),
                b"endif" => drop(conditions.pop()),
                _ => {}
            },
            TokenKind::HeaderName => lines.push(IncludeLine {
                name: String::from_utf8_lossy(written)
                    .trim_matches(['<', '>', '"'])
                    .to_owned(),
                conditional: conditions.contains(&true),
            }),
            _ => {}
        }
    }
    lines
}

/// What an `#include` line calls the file at `path`.
pub fn included_as(path: &str) -> &str {
    let below = path
        .strip_prefix("include/")
        .or_else(|| Some(path.rsplit_once("/include/")?.1));
    match below {
        Some(name) => name.strip_prefix("uapi/").unwrap_or(name),
        None => crate::driver::file_name(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_is_no_condition() {
        let text = b"#ifndef A_H\n#include <a.h>\n#ifdef CONFIG_B\n#include \"b.h\"\n#endif\n\
                     /* #include <no.h> */\n#include <c.h>\n#endif\n";
        let lines: Vec<_> = include_lines(text)
            .into_iter()
            .map(|line| (line.name, line.conditional))
            .collect();
        assert_eq!(
            lines,
            [
                ("a.h".into(), false),
                ("b.h".into(), true),
                ("c.h".into(), false)
            ]
        );
    }

    #[test]
    fn a_header_is_named_from_its_include_folder() {
        assert_eq!(included_as("include/uapi/linux/fs.h"), "linux/fs.h");
        assert_eq!(included_as("arch/x86/include/asm/io.h"), "asm/io.h");
        assert_eq!(included_as("drivers/net/local.h"), "local.h");
    }
}
