//! Drivers give a kernel's function a name of their own, as in `#define my_call call`, so that each
//! kernel can have another behind it.

use prequel_syntax::{Item, ItemKind};

use super::Made;
use crate::code::edit::Edit;
use crate::code::source::Source;
use crate::code::tokens;
use crate::work::{Spot, Work};

/// The two names of a `#define` that only gives one for the other.
fn alias_in(source: &Source, item: &Item) -> Option<(String, String)> {
    let text = (item.kind == ItemKind::Define).then(|| &source.live()[item.range.clone()])?;
    match &tokens::of(text)[..] {
        [_, own, real] if real.is_name() => Some((own.string(), real.string())),
        _ => None,
    }
}

fn aliases_with<'w>(work: &'w Work, name: &'w str) -> impl Iterator<Item = (String, String)> {
    work.files.iter().flat_map(move |source| {
        let items = source.items_with(name);
        items.filter_map(|item| alias_in(source, item))
    })
}

fn aliases_of_api(work: &Work) -> impl Iterator<Item = String> {
    let api = work.api.name();
    let names = aliases_with(work, api).map(|(own, _)| own);
    names.filter(move |own| own != api)
}

/// What a name stands for, which is the name itself unless it is an alias.
pub fn resolved(work: &Work, name: String) -> String {
    let found = aliases_with(work, &name).find(|(own, _)| *own == name);
    found.map_or(name, |(_, real)| real)
}

/// A pattern, and if it is a call of the API, the same call through each of the driver's aliases.
pub fn spellings(work: &Work, pattern: String) -> Vec<String> {
    let mut all = match pattern.strip_prefix(work.api.name()) {
        Some(arguments) if arguments.starts_with('(') => {
            aliases_of_api(work).map(|own| own + arguments).collect()
        }
        _ => Vec::new(),
    };
    all.push(pattern);
    all
}

/// Spells the API's own name in each call through an alias, so that the call can be rewritten.
/// Gives the definitions of the aliases that nothing uses any more.
pub fn unfold_calls(work: &mut Work) -> Made<Vec<Spot>> {
    let aliases: Vec<String> = aliases_of_api(work).collect();
    let mut unfolded = Vec::new();
    for alias in aliases {
        if let Some(edits) = calls_respelt(work, &alias) {
            work.edit_all(edits)?;
            unfolded.push(alias);
        }
    }
    let is_unfolded = |spot: &Spot| {
        let source = &work.files[spot.file];
        let item = prequel_syntax::items::at(source.items(), spot.offset);
        item.and_then(|item| alias_in(source, item))
            .is_some_and(|(own, _)| unfolded.contains(&own))
    };
    Ok(work.spots().into_iter().filter(is_unfolded).collect())
}

/// `None` if the alias is also used in another way, or has another meaning under some `#if`.
fn calls_respelt(work: &Work, alias: &str) -> Option<Vec<(usize, Edit)>> {
    let (mut edits, mut definitions) = (Vec::new(), 0);
    for (file, source) in work.files.iter().enumerate() {
        let words = tokens::of(source.live());
        for at in (1..words.len()).filter(|&at| words[at].is(alias)) {
            if words[at - 1].text.ends_with(b"define") {
                definitions += 1;
            } else if words.get(at + 1)?.is("(") && !tokens::is_member(&words, at) {
                let range = words[at].start..words[at].end();
                edits.push((file, Edit::replace(range, work.api.name())));
            } else {
                return None;
            }
        }
    }
    (definitions == 1).then_some(edits)
}
