//! Traces a change to the struct behind it, so that a renamed or abolished type is one issue.

use prequel_kernel::Kernel;
use prequel_syntax::{DeclarationKind, declarations};

use crate::code::tokens;
use crate::code::uses::globals;
use crate::migration::Api;

/// The struct that the new kernel lacks, and that this API was a part of or was declared with.
pub fn root_of(api: &Api, old: &Kernel, new: &Kernel) -> Option<Api> {
    // A macro may define the struct now, so its old header must have lost the very word.
    let is_forgotten = |tag: &Api| {
        let mut homes = tag
            .declarations(old)
            .into_iter()
            .filter_map(|found| new.file(&found.path));
        !homes.any(|text| {
            tokens::has_identifier(&text, tag.name())
                && !tokens::mentions(&text, &format!("struct {};", tag.name()))
        })
    };
    let is_lost = |tag: &Api| {
        matches!(tag, Api::Tag(_))
            && tag.is_in(old)
            && !tag.is_in(new)
            && is_forgotten(tag)
            && !is_opaque(tag, old, new)
    };
    let container = api.container().map(|tag| Api::Tag(tag.to_owned()));
    if container.as_ref().is_some_and(is_lost) || matches!(api, Api::Tag(_)) {
        return container;
    }
    // Its own recipe knows what became of it, and a struct within a struct may only have been opened.
    if crate::migration::recipes()
        .iter()
        .any(|own| own.api == *api)
        || !super::nesting::flat_names(api, old, new).is_empty()
    {
        return None;
    }
    let text = |kernel| api.text(kernel);
    let mut was = text(old)?;
    // A macro has no types, but the function that it wraps has.
    if let Some(body) = crate::pattern::wrappers::wrapped_expression(api.name(), old)
        .filter(|_| was.starts_with('#') && !api.is_in(new))
    {
        let called = globals(&tokens::of(body.as_bytes())).into_iter().next()?.1;
        was = called.declarations(old).first()?.declaration.text.clone();
    }
    let now = text(new).unwrap_or_default();
    let tags = globals(&tokens::of(was.as_bytes()))
        .into_iter()
        .map(|(_, api)| api);
    // A struct that is only made private is still named by those who pass it on.
    let root = tags
        .filter(is_lost)
        .find(|tag| !tokens::mentions(now.as_bytes(), tag.name()))?;
    let words = |text: &str| {
        Some(
            crate::code::signature::Signature::parse(text)?
                .parameters
                .len(),
        )
    };
    (now.is_empty() || words(&was) == words(&now) && is_renamed_in(&root, &now, old, new))
        .then_some(root)
}

fn is_renamed_in(tag: &Api, declaration: &str, old: &Kernel, new: &Kernel) -> bool {
    let mut tags = globals(&tokens::of(declaration.as_bytes()))
        .into_iter()
        .map(|(_, api)| api);
    tags.any(|other| {
        !other.is_in(old) && prequel_kernel::has_same_members(tag.name(), other.name(), old, new)
    })
}

/// Whether the new kernel keeps the struct's members to itself, and still passes it to and fro.
pub fn is_opaque(tag: &Api, old: &Kernel, new: &Kernel) -> bool {
    let is_passed = |header: std::sync::Arc<[u8]>| {
        declarations::of_file(&header).iter().any(|own| {
            own.kind == DeclarationKind::Function
                && tokens::mentions(own.text.as_bytes(), &tag.to_string())
        })
    };
    let mut homes = (tag.declarations(old).into_iter()).filter_map(|found| new.file(&found.path));
    matches!(tag, Api::Tag(_)) && !tag.is_in(new) && homes.any(is_passed)
}
