//! Declarations that a header makes by calling its own macros.
//!
//! ```c
//! #define TESTFLAG(name) static inline int Page##name(struct page *page) { ... }
//! TESTFLAG(Dirty)
//! ```

use prequel_indexer::{Declared, FileKind, declared_in};
use prequel_syntax::condition::Macro;
use prequel_syntax::expansion::expand_code;
use prequel_syntax::{ItemKind, items};

/// The declaration of `name` that the header's macros expand to, if any.
pub fn generated_in(header: &[u8], name: &str) -> Option<Declared> {
    let mut macros = Vec::new();
    for item in items::split(header) {
        let text = prequel_syntax::text(&header[item.range]);
        match item.kind {
            ItemKind::Define => {
                macros.extend(
                    text.split_once("define")
                        .and_then(|(_, rest)| Macro::parse(rest)),
                );
            }
            ItemKind::Include | ItemKind::Inactive => {}
            _ => {
                if let Some(found) = in_expansion(&text, &macros, name) {
                    return Some(Declared {
                        line: item.line,
                        ..found
                    });
                }
            }
        }
    }
    None
}

fn in_expansion(code: &str, macros: &Vec<Macro>, name: &str) -> Option<Declared> {
    let (pieces, _) = expand_code(code, macros, &|_, _| true)?;
    // An item that declares the name in plain text, and only uses some macro, generates nothing.
    pieces
        .first()?
        .maker
        .or(pieces.iter().find(|piece| piece.is(name))?.maker)?;
    let words: Vec<&str> = pieces.iter().map(|piece| &*piece.text).collect();
    let all = declared_in(
        FileKind::Header,
        words.contains(&name).then(|| words.join(" "))?.as_bytes(),
    );
    let found = all
        .into_iter()
        .find(|declared| declared.name == name)?
        .signed();
    // The expansion has a space after every token.
    Some(Declared {
        text: found.signature.clone(),
        ..found
    })
}
