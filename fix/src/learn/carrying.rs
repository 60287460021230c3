//! A removed helper is carried along whole, with the helpers that it needs and that went with it.
//!
//! ```diff
//!   total = lost_helper(n);
//! + static inline int lost_helper(int n) { ... }  /* in kernel-compat.h */
//! ```

use prequel_kernel::{Definition, Kernel};
use prequel_syntax::types::local_declaration;
use prequel_syntax::{DeclarationKind, Field, ItemKind, NodeKind, declarations};

use super::lesson::{Lesson, Offers, Rank, by_frequency};
use crate::actions::Action;
use crate::actions::carry::Carry;
use crate::code::function::Function;
use crate::code::signature::Signature;
use crate::code::source::Source;
use crate::code::uses::globals;
use crate::code::{tokens, typing, uses};
use crate::migration::{Api, Basis, Safety, Way};
use crate::pattern::wrappers::definition;

/// More than this is a subsystem, and no helper.
const MOST_PARTS: usize = 6;
const MOST_LINES: usize = 160;

pub fn ways(lesson: &Lesson) -> Offers {
    let (Api::Name(name) | Api::Tag(name), true, false) =
        (lesson.api, lesson.is_gone(), lesson.is_backport)
    else {
        return Vec::new();
    };
    let carried = |kernel: &Kernel| {
        let mut parts = Vec::new();
        match lesson.api {
            Api::Tag(_) => gather_struct(lesson.api, kernel, lesson.new, &mut parts)?,
            _ => gather(
                name,
                definition(name, kernel)?,
                kernel,
                lesson.new,
                &mut parts,
            )?,
        }
        let code: Vec<String> = parts.iter().map(|(_, own)| cited(own, kernel)).collect();
        Some((
            code.join("\n\n"),
            parts.len() == 1 && !parts[0].1.text.contains('(') || super::flags::is_flag(lesson),
        ))
    };
    let found = lesson
        .brink
        .into_iter()
        .chain([lesson.old])
        .find_map(carried);
    let Some((code, is_constant)) = found.filter(|(code, _)| code.lines().count() <= MOST_LINES)
    else {
        return Vec::new();
    };
    let way = Way::new(
        Basis::Definition,
        Safety::Exact,
        Action::Carry(Carry { code: code.clone() }),
    );
    match is_constant {
        true if super::flags::is_flag(lesson) => Vec::new(),
        true => vec![(
            Rank::LastResort,
            way.to_review(format!(
                "`{name}` keeps its old value. See that the new kernel still means the same by it."
            )),
        )],
        false => match unset_newcomer(&code, lesson) {
            Some(member) => vec![(Rank::Carried, way.to_review(format!(
                "The old `{name}` fills in a struct that has since gained `{member}`. See how the kernel now sets one up."
            )))],
            None => vec![(Rank::Carried, way)],
        },
    }
}

/// A new member of a struct that the code sets up. Old code leaves it unset, which the kernel may
/// not expect.
fn unset_newcomer(code: &str, lesson: &Lesson) -> Option<Api> {
    /// Code that writes so many members of one struct is its initialiser.
    const SETS_UP: usize = 3;
    let source = Source::whole("", code.as_bytes());
    let mut written = Vec::new();
    for tree in source.items().iter().map(|item| source.parse(item)) {
        let members = tree
            .root()
            .leaves()
            .filter(|leaf| leaf.field_name() == Some(Field::Field));
        let set = members.filter(|member| member.parent().is_some_and(uses::is_written));
        written.extend(
            set.filter_map(|member| Some((uses::owner(member, lesson.old)?, tokens::show(member)))),
        );
    }
    written.sort();
    written.dedup();
    let owners = by_frequency(written.into_iter().map(|(owner, _)| owner));
    (owners.into_iter().filter(|(_, count)| *count >= SETS_UP)).find_map(|(container, _)| {
        let members = lesson.new.members(&container).into_iter();
        members
            .map(|found| Api::Member {
                container: container.clone(),
                name: found.declaration.name,
            })
            .find(|member| !member.is_in(lesson.old))
    })
}

/// Adds a definition to `parts`, after those that it needs.
fn gather(
    name: &str,
    own: Definition,
    old: &Kernel,
    new: &Kernel,
    parts: &mut Vec<(String, Definition)>,
) -> Option<()> {
    let depth = parts.len();
    // The place is held first, so that helpers that call each other end the search.
    parts.push((name.to_owned(), own.clone()));
    let carried: Vec<&str> = parts.iter().map(|(name, _)| name.as_str()).collect();
    if depth >= MOST_PARTS
        || !keeps_meaning(&own.text, old, new)
        || !has_its_members(&own, old, new, &carried)
    {
        return None;
    }
    for lost in lost_names(&own.text, new) {
        if parts.iter().all(|(known, _)| known != lost.name()) {
            let Api::Name(lost) = lost else {
                return None;
            };
            let inner = definition(&lost, old).or_else(|| beside(&lost, &own.path, old))?;
            gather(&lost, inner, old, new, parts)?;
        }
    }
    let held = parts.iter().position(|(known, _)| known == name)?;
    let own = parts.remove(held);
    parts.push(own);
    Some(())
}

/// A struct is carried only with every function of its header that took it, and only if nothing
/// that lives on held it. Otherwise the kernel had a use for it that the driver would lose.
fn gather_struct(
    tag: &Api,
    old: &Kernel,
    new: &Kernel,
    parts: &mut Vec<(String, Definition)>,
) -> Option<()> {
    let [own] = <[Definition; 1]>::try_from(old.definitions(tag.name())).ok()?;
    let mut users = declarations::of_file(&old.file(&own.path)?);
    users.retain(|it| it.name != tag.name() && tokens::mentions(it.text.as_bytes(), tag.name()));
    if users.is_empty() {
        return None;
    }
    gather(tag.name(), own, old, new, parts)?;
    for user in users {
        if user.kind != DeclarationKind::Function || Api::Name(user.name.clone()).is_in(new) {
            return None;
        }
        if parts.iter().all(|(known, _)| *known != user.name) {
            gather(&user.name, definition(&user.name, old)?, old, new, parts)?;
        }
    }
    Some(())
}

/// A static function or a macro in the same source file.
fn beside(name: &str, path: &str, kernel: &Kernel) -> Option<Definition> {
    let source = Source::whole(path, &kernel.file(path)?);
    let mut all = crate::actions::clash::definitions(&source, name);
    all.retain(|item| matches!(item.kind, ItemKind::Function | ItemKind::Define));
    let [item] = &all[..] else {
        return None;
    };
    Some(Definition {
        path: path.to_owned(),
        text: tokens::string(&source.text()[item.range.clone()]),
    })
}

/// The names that the code uses and does not define, and that a module of this kernel cannot use.
pub fn lost_names(code: &str, kernel: &Kernel) -> Vec<Api> {
    let source = Source::whole("", code.as_bytes());
    let own: Vec<String> = declarations::of_file(code.as_bytes())
        .into_iter()
        .map(|own| own.name)
        .collect();
    let words = tokens::of(code.as_bytes());
    let trees: Vec<_> = source
        .items()
        .iter()
        .map(|item| source.parse(item))
        .collect();
    let is_local = |at: usize| {
        let leaves = trees.iter().flat_map(|tree| tree.root().leaves());
        let leaf = leaves
            .into_iter()
            .find(|leaf| leaf.range().start == words[at].start);
        leaf.is_none_or(|leaf| {
            local_declaration(leaf).is_some()
                || leaf.field_name() == Some(Field::Declarator)
                || leaf.kind() == NodeKind::StatementIdentifier
                || leaf
                    .parent()
                    .is_some_and(|list| list.kind() == NodeKind::PreprocParams)
        })
    };
    // A struct that the kernel keeps to itself is still handed from one of its functions to another.
    let is_handed_on = |api: &Api| {
        let used = globals(&words).into_iter();
        let mut found = used.flat_map(|(_, used)| used.declarations(kernel));
        matches!(api, Api::Tag(_))
            && found.any(|it| tokens::mentions(it.declaration.text.as_bytes(), &api.to_string()))
    };
    let is_lost = |(at, api): &(usize, Api)| {
        let is_member = || {
            !kernel.members_named(api.name()).is_empty()
                && words[..*at].last().is_some_and(|last| last.is(","))
        };
        let is_pasted = [at.wrapping_sub(1), at + 1]
            .iter()
            .any(|at| prequel_syntax::words::text_at(&words, *at) == b"##");
        !is_pasted
            && !own.iter().any(|name| name == api.name())
            && !is_local(*at)
            && !is_usable(api, kernel)
            && !is_member()
            && !is_handed_on(api)
    };
    let mut lost: Vec<Api> = globals(&words)
        .into_iter()
        .filter(is_lost)
        .map(|(_, api)| api)
        .collect();
    lost.dedup();
    lost
}

fn is_usable(api: &Api, kernel: &Kernel) -> bool {
    let found = api.declarations(kernel);
    let needs_export = found.iter().all(|found| {
        matches!(
            found.declaration.kind,
            DeclarationKind::Function | DeclarationKind::Variable
        ) && !found.declaration.text.contains("static")
    });
    // Only a built kernel lists all its exports, and not all projects have any.
    !found.is_empty()
        && (!needs_export || !kernel.lists_exports() || kernel.export(api.name()).is_some())
}

/// Whether each function that the code calls still takes what it took.
pub fn keeps_meaning(code: &str, old: &Kernel, new: &Kernel) -> bool {
    globals(&tokens::of(code.as_bytes()))
        .into_iter()
        .all(|(_, api)| {
            Signature::of(&api, old)
                .zip(Signature::of(&api, new))
                .is_none_or(|(was, now)| {
                    let mut pairs = was.parameters.iter().zip(&now.parameters);
                    was.parameters.len() == now.parameters.len()
                        && pairs.all(|(was, now)| typing::fits(&was.ty, &now.ty, new))
                })
        })
}

/// Whether the new kernel has each member that a definition reads. A macro does not name the
/// member's struct, so every struct in its own header that has such a member must keep it.
pub fn has_its_members(own: &Definition, old: &Kernel, new: &Kernel, carried: &[&str]) -> bool {
    let source = Source::whole("", own.text.as_bytes());
    let neighbours = std::cell::LazyCell::new(|| {
        declarations::of_file(&old.file(&own.path).unwrap_or_default())
    });
    source
        .items()
        .iter()
        .map(|item| source.parse(item))
        .all(|tree| {
            tree.root()
                .leaves()
                .filter(|leaf| leaf.field_name() == Some(Field::Field))
                .all(|member| {
                    let name = tokens::show(member);
                    let owners = uses::owner(member, old)
                        .map(|owner| vec![owner])
                        .unwrap_or_else(|| {
                            neighbours
                                .iter()
                                .filter(|own| own.name == name)
                                .filter_map(|own| own.container.clone())
                                .collect()
                        });
                    owners.into_iter().all(|container| {
                        let is_carried = !Api::Tag(container.clone()).is_in(new)
                            && carried.contains(&container.as_str());
                        is_carried
                            || Api::Member {
                                container,
                                name: name.clone(),
                            }
                            .is_in(new)
                    })
                })
        })
}

/// The definition as a header can hold it, under a note of its origin and licence.
pub fn cited(own: &Definition, kernel: &Kernel) -> String {
    let file = kernel.file(&own.path).unwrap_or_default();
    let head = tokens::string(&file[..file.len().min(400)]);
    let tagged = head
        .split_once("SPDX-License-Identifier:")
        .and_then(|(_, rest)| rest.lines().next());
    let licence = tagged.map_or("under the licence of that file", |line| {
        line.trim_end_matches("*/").trim()
    });
    let version = kernel
        .version()
        .map_or("the old kernel".to_owned(), |version| {
            format!("Linux {version}")
        });
    let tree = prequel_syntax::Tree::fragment(
        own.text.as_bytes(),
        prequel_syntax::Fragment::Item,
        prequel_syntax::Macros::builtin(),
    );
    let start = tree
        .root()
        .named_children()
        .find_map(Function::of)
        .and_then(|function| function.result_range());
    let code = start.map_or(own.text.clone(), |range| {
        format!("static inline {}", &own.text[range.start..])
    });
    format!(
        "/* From {} of {version} ({licence}). */\n{}",
        own.path,
        code.trim()
    )
}
