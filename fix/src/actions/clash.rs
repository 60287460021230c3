//! The kernel has taken a name that the driver defines. The driver's definition goes if it is the
//! same as the kernel's, and is renamed if it is not.
//!
//! ```diff
//! - static int min3(int a, int b) { ... }
//! + static int dial_min3(int a, int b) { ... }
//! ```

use prequel_kernel::Api;
use prequel_syntax::words::{self, Word};
use prequel_syntax::{Define, Item, ItemKind, declarations};
use serde::{Deserialize, Serialize};

use super::{Act, Made, naming};
use crate::code::edit::{self, Edit};
use crate::code::source::Source;
use crate::code::tokens;
use crate::smpl::Smpl;
use crate::work::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Clash {
    /// Delete the driver's definition, if it reads as one of these does.
    DeleteIfLike(Vec<String>),
    Rename,
}

impl Act for Clash {
    fn make(&self, work: &mut Work) -> Made {
        let name = work.api.name();
        let own: Vec<(usize, Item)> = (work.files.iter().enumerate())
            .flat_map(|(file, source)| {
                definitions(source, name)
                    .into_iter()
                    .map(move |item| (file, item))
            })
            .collect();
        if own.is_empty() {
            return Ok(());
        }
        match self {
            Self::DeleteIfLike(texts) => delete(work, &own, texts),
            Self::Rename => rename(work, &own),
        }
    }
}

pub(crate) fn definitions(source: &Source, name: &str) -> Vec<Item> {
    let declares = |item: &&Item| {
        let mut all = declarations::of_item(source.live(), item).into_iter();
        all.any(|own| own.name == name && own.kind != prequel_syntax::DeclarationKind::Member)
    };
    source.items_with(name).filter(declares).cloned().collect()
}

/// The tokens of a definition, less what cannot change its meaning: the names of a macro's
/// parameters, and where it is stored.
fn essence(text: &[u8]) -> Vec<String> {
    let all = tokens::of(text);
    let define = all
        .first()
        .filter(|first| first.text.ends_with(b"define"))
        .and_then(|_| Define::parse(&all[1..]));
    let parameters: &[Word<'_>] = define.as_ref().map_or(&[], |define| define.parameters);
    // An object that the driver only declares is the kernel's, whether or not that made it const.
    let is_object = is_extern(text) && !text.contains(&b'(');
    let is_noise = |word: &&Word<'_>| {
        matches!(word.text, b"static" | b"extern" | b"inline" | b"(" | b")")
            || is_object && word.is("const")
            || word.text.starts_with(b"#") && word.text.len() > 2
    };
    let spell = |word: &Word<'_>| match parameters
        .iter()
        .position(|own| own.is_name() && own.text == word.text)
    {
        Some(position) => format!("${position}"),
        None => word.string(),
    };
    all.iter()
        .filter(|word| !is_noise(word))
        .map(spell)
        .collect()
}

fn is_extern(code: &[u8]) -> bool {
    tokens::of(code)
        .first()
        .is_some_and(|word| word.is("extern"))
}

fn delete(work: &mut Work, own: &[(usize, Item)], texts: &[String]) -> Made {
    let mut edits = Vec::new();
    for (file, item) in own {
        let source = &work.files[*file];
        let code = &source.live()[item.range.clone()];
        if !texts
            .iter()
            .any(|text| essence(text.as_bytes()) == essence(code))
        {
            return Err(format!(
                "The driver's `{}` is not the same as the kernel's.",
                work.api.name()
            )
            .into());
        }
        edits.push((*file, edit::delete_item(source.text(), item.range.clone())));
        let mut smpl = Smpl::default();
        match item.kind {
            ItemKind::Function => smpl.remove(&format!("{}(...) {{ ... }}", work.api.name())),
            _ => smpl.remove(&tokens::one_line(code)),
        }
        work.record(&smpl);
        work.now_uses(*file, work.api.name());
    }
    work.edit_all(edits)
}

/// Renames in every branch, so that all kernels see one name and no guard is needed.
fn rename(work: &mut Work, own: &[(usize, Item)]) -> Made {
    let name = work.api.name();
    let only_declares = |(file, item): &(usize, Item)| {
        let text = work.files[*file].live();
        let found = declarations::of_item(text, item);
        let is_prototype =
            (found.iter()).all(|own| own.kind == prequel_syntax::DeclarationKind::Function);
        item.kind == ItemKind::Declaration && (is_prototype || is_extern(&text[item.range.clone()]))
    };
    if own.iter().all(only_declares) {
        return Err(format!(
            "The driver only declares `{name}`, and the kernel now declares it otherwise."
        )
        .into());
    }
    let stem = naming::stem_of(&work.files[own[0].0].path);
    let new = match words::is_upper_case(name.as_bytes()) {
        true => naming::free_name(work, &stem.to_uppercase(), name, &[]),
        false => naming::free_name(work, stem, name, &[]),
    };
    let is_shared = own.iter().any(|(file, item)| {
        let source = &work.files[*file];
        let is_local = item.kind == ItemKind::Define
            || !source.live()[item.range.clone()].contains(&b'(')
            || source.live()[item.range.clone()].starts_with(b"static");
        !source.path.ends_with(".c") || !is_local
    });
    let is_tag = matches!(work.api, Api::Tag(_));
    let mut edits = Vec::new();
    for (file, source) in work.files.iter().enumerate() {
        if is_shared || own.iter().any(|(own, _)| *own == file) {
            let all = tokens::of(source.text());
            let is_use = |at: &usize| {
                let is_test = matches!(
                    words::text_at(&all, at.wrapping_sub(1)),
                    b"#ifndef" | b"#ifdef"
                );
                all[*at].is(name)
                    && !tokens::is_member(&all, *at)
                    && tokens::is_tag(&all, *at) == is_tag
                    && (!is_test || own.iter().any(|(_, item)| item.kind == ItemKind::Define))
            };
            let uses = (0..all.len())
                .filter(is_use)
                .map(|at| all[at].start..all[at].end());
            edits.extend(uses.map(|range| (file, Edit::replace(range, new.as_str()))));
        }
    }
    work.wants.suits_old = true;
    work.wants.changes_tests = true;
    work.edit_all(edits)
}
