//! A helper that the other kernel lacks is carried along whole, with the helpers that it needs.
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
use crate::migration::{Api, Way};
use crate::pattern::wrappers::definition;

/// More than this is a subsystem, and no helper.
const MOST_PARTS: usize = 10;
const MOST_LINES: usize = 160;

pub fn ways(lesson: &Lesson) -> Offers {
    let is_helper = lesson.is_gone() && !super::constants::is_constant(lesson);
    let Some(code) = is_helper.then(|| carried_code(lesson)).flatten() else {
        return Vec::new();
    };
    let newcomer = unset_newcomer(&code, lesson);
    let way = Way::proven(Action::Carry(Carry { code }));
    let way = match newcomer {
        Some(member) => way.to_review(format!(
            "The carried `{}` fills in a struct that also has `{member}` in {}. See how that kernel sets one up.",
            lesson.api.name(), lesson.new.name()
        )),
        None => way,
    };
    vec![(Rank::Carried, way)]
}

/// The definition of the API, below those that it needs.
pub fn carried_code(lesson: &Lesson) -> Option<String> {
    let carried = |old: &Kernel| {
        let mut load = Load {
            old,
            new: lesson.new,
            is_backport: lesson.is_backport,
            parts: Vec::new(),
        };
        match lesson.api {
            Api::Tag(_) => load.add_struct(lesson.api)?,
            Api::Name(name) => load.add(name, definition(name, old)?)?,
            _ => return None,
        }
        let code: Vec<String> = load.parts.iter().map(|(_, own)| cited(own, old)).collect();
        Some(code.join("\n\n"))
    };
    let found = lesson
        .brink
        .into_iter()
        .chain([lesson.old])
        .find_map(carried);
    found.filter(|code| code.lines().count() <= MOST_LINES)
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

/// The definitions that go along, each after those that it needs.
struct Load<'l> {
    old: &'l Kernel<'l>,
    new: &'l Kernel<'l>,
    is_backport: bool,
    parts: Vec<(String, Definition)>,
}

impl Load<'_> {
    fn has(&self, name: &str) -> bool {
        self.parts.iter().any(|(known, _)| known == name)
    }

    fn add(&mut self, name: &str, own: Definition) -> Option<()> {
        let (old, new) = (self.old, self.new);
        if self.parts.len() >= MOST_PARTS || !keeps_meaning(&own.text, old, new) {
            return None;
        }
        // The place is held first, so that helpers that call each other end the search.
        self.parts.push((name.to_owned(), own.clone()));
        for lost in lost_names(&own.text, new) {
            match &lost {
                _ if self.has(lost.name()) => {}
                Api::Tag(_) if self.is_backport => self.add_struct(&lost)?,
                Api::Name(lost) if super::constants::rival(lost, old, new).is_none() => {
                    self.add(
                        lost,
                        definition(lost, old).or_else(|| beside(lost, &own.path, old))?,
                    )?;
                }
                _ => return None,
            }
        }
        let held = self.parts.iter().position(|(known, _)| known == name)?;
        self.parts[held..].rotate_left(1);
        // In a backport, a struct that the driver names is carried by its own fix.
        let is_carried = |tag: &str| self.is_backport || self.has(tag);
        has_its_members(&own, old, new, &is_carried).then_some(())
    }

    /// A struct is carried only if nothing that the target has holds it or takes it. Otherwise the
    /// kernel has a use for it that the driver would lose. A struct that was abolished takes the
    /// functions of its header along. One that is still to come has too many.
    fn add_struct(&mut self, tag: &Api) -> Option<()> {
        let [own] = <[Definition; 1]>::try_from(self.old.definitions(tag.name())).ok()?;
        let mut users = declarations::of_file(&self.old.file(&own.path)?);
        users
            .retain(|it| it.name != tag.name() && tokens::mentions(it.text.as_bytes(), tag.name()));
        let is_lost_function = |user: &prequel_syntax::Declaration| {
            user.kind == DeclarationKind::Function && !Api::Name(user.name.clone()).is_in(self.new)
        };
        if users.is_empty() || !users.iter().all(is_lost_function) {
            return None;
        }
        self.add(tag.name(), own)?;
        for user in users {
            if !self.is_backport && !self.has(&user.name) {
                self.add(&user.name, definition(&user.name, self.old)?)?;
            }
        }
        Some(())
    }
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
    // Only a built kernel lists all its exports, and not all projects have any. A macro may hide
    // the prototype of one.
    !needs_export
        || kernel.export(api.name()).is_some()
        || !found.is_empty() && !kernel.lists_exports()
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

/// Whether the new kernel has each member that a definition reads, with a like type. A macro does not name the
/// member's struct, so every struct in its own header that has such a member must keep it.
pub fn has_its_members(
    own: &Definition,
    old: &Kernel,
    new: &Kernel,
    is_carried: &dyn Fn(&str) -> bool,
) -> bool {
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
                        let is_carried =
                            !Api::Tag(container.clone()).is_in(new) && is_carried(&container);
                        let member = Api::Member {
                            container,
                            name: name.clone(),
                        };
                        let ty = |kernel| member.ty(kernel);
                        let is_alike = |(was, now)| typing::is_interchangeable(&was, &now, new);
                        is_carried || member.is_in(new) && ty(old).zip(ty(new)).is_none_or(is_alike)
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
