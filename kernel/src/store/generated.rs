//! Functions that a header makes by calling its own macros, such as `PAGEFLAG(Error, ...)`.

use prequel_indexer::{Declared, FileKind, declared_in};
use prequel_syntax::expansion::expand_code;
use prequel_syntax::preprocessor::{Binding, Directives, MacroTable};
use prequel_syntax::{ItemKind, items, lexer};

/// Each has the line of its call.
pub(super) fn declarations(header: &[u8]) -> Vec<Declared> {
    if memchr::memmem::find(header, b"static inline").is_none()
        && memchr::memmem::find(header, b"static __always_inline").is_none()
    {
        return Vec::new();
    }
    let mut calls = items::split(header);
    calls.retain(|item| item.kind == ItemKind::MacroCall);
    if calls.is_empty() {
        return Vec::new();
    }
    let mut macros = MacroTable::default();
    for (defined, _) in Directives::read(header).macros() {
        macros.bind(Binding::defined(defined.clone()));
    }
    let mut found = Vec::new();
    for call in calls {
        let code = String::from_utf8_lossy(&header[call.range]);
        let called = lexer::identifiers(code.as_bytes())
            .next()
            .and_then(|it| str::from_utf8(it).ok());
        if called.and_then(|name| macros.get(name)).is_none() {
            continue;
        }
        let outside_bodies = |_: &_, braces: usize| braces == 0;
        let (pieces, _) = expand_code(&code, &macros, &outside_bodies).unwrap_or_default();
        let words: Vec<&str> = pieces.iter().map(|piece| &*piece.text).collect();
        let made = declared_in(FileKind::Header, words.join(" ").as_bytes());
        found.extend(made.into_iter().map(|made| Declared {
            line: call.line,
            ..made
        }));
    }
    found
}
