//! The `CONFIG_` symbols that a driver tests and the target lacks. A compiler says nothing of
//! them: the code under them silently drops out.

use std::collections::BTreeMap;

use prequel_indexer::DeclaredKind;
use prequel_syntax::{LineIndex, TokenKind, lexer};

use crate::Result;
use crate::context::Context;
use crate::report::LostConfig;
use crate::timeline::{Space, Story, Subject, renamed_to};

pub fn lost_configs(context: &Context) -> Result<Vec<LostConfig>> {
    let mut lost = Vec::new();
    for (symbol, (file, line)) in tested(context) {
        let subject = Subject::Name(symbol.clone());
        if !context.declared(context.target, &subject)?.is_empty() {
            continue;
        }
        let story = Story::of(context, &subject, Space::Ordinary)?;
        // One that the source lacks too is the driver's own, or for a kernel older still.
        if story
            .at_source
            .iter()
            .any(|declared| declared.kind == DeclaredKind::Config)
        {
            let loss = story.loss(context);
            let replacement = loss
                .map(|event| renamed_to(context, event))
                .transpose()?
                .flatten();
            let commit = loss.map(|event| event.commit.clone());
            lost.push(LostConfig {
                symbol,
                file,
                line,
                replacement,
                commit,
            });
        }
    }
    Ok(lost)
}

/// Each symbol with the first place that names it.
fn tested(context: &Context) -> BTreeMap<String, (String, u32)> {
    let sources = context.driver.sources;
    let mut places = BTreeMap::new();
    for file in sources.c_files() {
        let Some(text) = sources.read(file) else {
            continue;
        };
        let lines = LineIndex::new(&text);
        for token in lexer::tokens(&text).filter(|token| token.kind == TokenKind::Identifier) {
            let name = token.text(&text);
            if name.starts_with(b"CONFIG_") {
                // Kconfig adds this ending to an option that is built as a module.
                let option = String::from_utf8_lossy(name.strip_suffix(b"_MODULE").unwrap_or(name));
                places
                    .entry(option.into_owned())
                    .or_insert_with(|| (file.to_owned(), lines.line(token.range.start)));
            }
        }
    }
    places
}
