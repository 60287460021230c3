//! Learns how a callback changed. The declarations give its new head. Examples add what its body
//! needs: how to get a lost parameter, what to return, and a test to begin with.
//!
//! ```diff
//! - int probe(struct client *c, const struct id *id) {
//! + int probe(struct client *c) { const struct id *id = id_of(c);
//! ```

use prequel_syntax::types::{Scope, declared_type};
use prequel_syntax::{Field, Node, NodeKind, Tree, Type, declarations};
use rayon::prelude::*;

use super::lesson::{Example, Lesson, Offers, Rank, by_frequency, cite};
use super::validity::is_private;
use crate::actions::Action;
use crate::actions::callback::{Callback, given_at};
use crate::code::fitting::fits_kernel;
use crate::code::function::{Function, declared_name};
use crate::code::signature::{Parameter, Signature};
use crate::code::source::Source;
use crate::code::{tokens, typing, uses};
use crate::migration::{Api, Basis, Safety, Support, Way};

/// One function that an author converted.
struct Conversion<'e> {
    example: &'e Example,
    names: [String; 2],
    trees: [Tree; 2],
}

impl Conversion<'_> {
    fn function(&self, side: usize) -> Function<'_> {
        Function::named(&self.trees[side], &self.names[side]).expect("it was found there")
    }

    /// New code with `$1` for the first parameter, if it names nothing else of the driver's.
    fn template(&self, code: Node<'_>, lesson: &Lesson) -> Option<String> {
        let names: Vec<Option<Node<'_>>> = self
            .function(1)
            .parameters()
            .into_iter()
            .map(declared_name)
            .collect();
        let (mut text, mut done) = (Vec::new(), 0);
        for leaf in code
            .leaves()
            .filter(|leaf| leaf.kind() == NodeKind::Identifier)
        {
            if let Some(at) = names
                .iter()
                .position(|name| name.is_some_and(|name| name.text() == leaf.text()))
            {
                let start = leaf.range().start - code.range().start;
                text.extend(
                    [&code.text()[done..start], format!("${}", at + 1).as_bytes()].concat(),
                );
                done = start + leaf.text().len();
            }
        }
        text.extend(&code.text()[done..]);
        Some(tokens::one_line(&text))
            .filter(|text| done > 0 && fits_kernel(text, lesson.new).is_ok())
    }
}

pub fn ways(lesson: &Lesson) -> Offers {
    let Some(old) = Signature::of(lesson.api, lesson.old) else {
        return Vec::new();
    };
    let mut slots: Vec<(Callback, Signature, Signature)> = Vec::new();
    if lesson.api.container().is_some() {
        let renamed = by_frequency(lesson.sightings.iter().filter_map(|own| own.renamed()))
            .into_iter()
            .next();
        let member = renamed
            .filter(|(name, count)| {
                lesson.is_gone()
                    && 2 * count > lesson.sightings.len()
                    && !is_private(name, lesson)
                    && (*count > 1
                        || super::similar::likeness(lesson.api.name(), name)
                            >= super::voting::ALIKE)
            })
            .map(|(name, _)| name);
        let api = member
            .as_ref()
            .map_or(lesson.api.clone(), |member| lesson.api.sibling(member));
        slots.extend(Signature::of(&api, lesson.new).map(|new| {
            (
                Callback {
                    member,
                    ..Callback::default()
                },
                old,
                new,
            )
        }));
    } else if let Some(new) = Signature::of(lesson.api, lesson.new)
        .filter(|new| new.parameters.len() == old.parameters.len())
    {
        for (at, (was, now)) in old.parameters.iter().zip(&new.parameters).enumerate() {
            let pair = Signature::behind(&was.text, lesson.old)
                .zip(Signature::behind(&now.text, lesson.new));
            slots.extend(pair.map(|(old, new)| {
                (
                    Callback {
                        argument: Some(at + 1),
                        ..Callback::default()
                    },
                    old,
                    new,
                )
            }));
        }
    }
    if let [
        (
            Callback {
                member: None,
                argument: None,
                ..
            },
            old,
            new,
        ),
    ] = &slots[..]
        && is_same(lesson, old, new)
    {
        return vec![(Rank::LastResort, from_any_older_form(lesson, new))];
    }
    slots.retain(|(_, old, new)| !is_same(lesson, old, new));
    slots
        .into_iter()
        .map(|(callback, old, new)| way(lesson, callback, &old, &new))
        .collect()
}

/// The driver was written for a kernel before either, so only its own function shows the old form.
fn from_any_older_form(lesson: &Lesson, new: &Signature) -> Way {
    let callback = Callback {
        was: new.to_string(),
        now: new.to_string(),
        ..Callback::default()
    };
    Way::declared(Action::Callback(callback)).to_review(format!(
        "`{}` is the same in {}, so the edit goes by types alone. See what the new parameters ask \
         for, or give an older --from.",
        lesson.api,
        lesson.old.name()
    ))
}

/// Each side's typedefs mean what its own kernel says.
fn is_same(lesson: &Lesson, old: &Signature, new: &Signature) -> bool {
    let resolved = |own: &Signature, kernel: &prequel_kernel::Kernel| -> Vec<Type> {
        let types = own
            .parameters
            .iter()
            .map(|own| &own.ty)
            .chain([&own.returns]);
        types
            .map(|ty| prequel_syntax::types::resolve(ty.clone(), kernel))
            .collect()
    };
    resolved(old, lesson.old) == resolved(new, lesson.new)
}

fn way(lesson: &Lesson, mut callback: Callback, old: &Signature, new: &Signature) -> (Rank, Way) {
    let each = lesson.examples.par_iter();
    let all: Vec<Conversion<'_>> = each
        .flat_map_iter(|example| conversions(lesson, &callback, example, new))
        .collect();
    let layout = old.layout(new, lesson.new);
    (callback.was, callback.now) = (old.to_string(), new.to_string());
    for (position, parameter) in old.parameters.iter().enumerate() {
        let heir = layout.iter().position(|from| *from == Some(position));
        let successor = heir.map(|at| &new.parameters[at].ty);
        if successor.is_some_and(|ty| typing::is_interchangeable(&parameter.ty, ty, lesson.new)) {
            continue;
        }
        let is_output = successor.is_none()
            && !typing::is_same(&old.returns, &new.returns, lesson.new)
            && parameter
                .ty
                .target()
                .is_some_and(|inner| typing::is_same(inner, &new.returns, lesson.new));
        callback.output = callback.output.or(is_output.then_some(position + 1));
        let key = (position + 1).to_string();
        if let Some(code) = derivation_by_authors(lesson, &all, old, position) {
            callback.derive.insert(key, code);
        } else if let Some(code) = heir.and_then(|at| {
            let hole = format!("${}", at + 1);
            super::conversions::sure(lesson, &hole, &new.parameters[at].ty, &parameter.ty)
        }) {
            callback.derive.insert(key, code);
        } else if let Some(code) = derivation_by_types(lesson, parameter, new, heir) {
            callback.guessed.push(key.clone());
            callback.derive.insert(key, code);
        }
    }
    let added: Vec<usize> = (0..layout.len())
        .filter(|&at| layout[at].is_none())
        .collect();
    callback.opening = most(&all, |own| opening(lesson, own, &added)).filter(|_| !added.is_empty());
    callback.result = result(lesson, &all, old, new).filter(|_| callback.output.is_none());
    let concerns = concerns(lesson, &all, &callback, old, new, &added).or_else(|| {
        callback.member.as_ref()?;
        let mut examples: Vec<&Example> = all.iter().map(|own| own.example).collect();
        examples.dedup_by_key(|example| &example.path);
        Some((super::caution::of_new_member(lesson, &examples)?, false))
    });
    let basis = if all.is_empty() {
        Basis::Declarations
    } else {
        Basis::Examples
    };
    let mut way = Way {
        replacement: callback.member.clone(),
        ..Way::new(basis, Safety::Likely, Action::Callback(callback))
    };
    let converted = all.len();
    way.support = (converted > 0).then_some(Support {
        agreeing: converted,
        sites: converted,
    });
    way.commits = cite(all.iter().map(|own| own.example));
    if let Some((check, is_blocking)) = concerns {
        way = way.doubted(is_blocking, check);
    }
    (Rank::Agreed, way)
}

/// The functions that an example gives as the callback, and that have the new signature afterwards.
fn conversions<'e>(
    lesson: &Lesson,
    callback: &Callback,
    example: &'e Example,
    new: &Signature,
) -> Vec<Conversion<'e>> {
    let (before, after) = (
        Source::whole("", &example.before),
        Source::whole("", &example.after),
    );
    let definitions = Scope::of_file(&example.before, lesson.old);
    let mut names = Vec::new();
    for tree in before.trees_with(lesson.api.name()) {
        let sure = uses::of(lesson.api, &tree, &definitions)
            .into_iter()
            .filter(|usage| usage.is_sure);
        let given = sure.filter_map(|usage| given_at(usage.name, callback.argument));
        names.extend(given.flat_map(uses::names_given).map(tokens::show));
    }
    names.dedup();
    let definition = |source: &Source, name: &str| {
        source
            .trees_with(name)
            .find(|tree| Function::named(tree, name).is_some_and(|own| own.body.is_some()))
    };
    let conversion = |name: String| {
        let trees = [definition(&before, &name)?, definition(&after, &name)?];
        let own = Conversion {
            example,
            names: [name.clone(), name],
            trees,
        };
        let has_new = |side| {
            own.function(side)
                .signature()
                .is_some_and(|own| own.has_types_of(new, lesson.new))
        };
        (has_new(1) && !has_new(0)).then_some(own)
    };
    names.into_iter().filter_map(conversion).collect()
}

/// What more than half of the conversions have in common.
fn most<T: PartialEq>(
    all: &[Conversion<'_>],
    read: impl Fn(&Conversion<'_>) -> Option<T>,
) -> Option<T> {
    let (value, count) = by_frequency(all.iter().filter_map(read))
        .into_iter()
        .next()?;
    (2 * count > all.len()).then_some(value)
}

/// How most authors got an old parameter from the new ones.
fn derivation_by_authors(
    lesson: &Lesson,
    all: &[Conversion<'_>],
    old: &Signature,
    position: usize,
) -> Option<String> {
    let lost = &old.parameters[position];
    let namesakes = old.parameters.iter().filter(|own| own.ty == lost.ty);
    let is_told_by_type = namesakes.count() == 1 && typing::tag_behind(&lost.ty).is_some();
    let in_example = |own: &Conversion<'_>| {
        let was = own.function(0).signature()?;
        let name = was.parameters.get(position)?.name.clone()?;
        let mut locals = own
            .function(1)
            .node
            .descendants()
            .filter(|node| node.kind() == NodeKind::InitDeclarator);
        let local = locals.find(|local| {
            let is_of_type = declared_type(*local)
                .is_some_and(|ty| typing::is_interchangeable(&ty, &lost.ty, lesson.new));
            let is_named_so =
                declared_name(*local).is_some_and(|own| own.text() == name.as_bytes());
            is_of_type && (is_named_so || is_told_by_type)
        })?;
        own.template(local.field(Field::Value)?, lesson)
    };
    let counts = by_frequency(all.iter().filter_map(in_example));
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    let (code, count) = counts.into_iter().next()?;
    (2 * count > total).then_some(code)
}

/// The one member or function that leads from a new parameter to the type of an old one. Of several,
/// it is the one from the `heir`, the parameter that took its place.
fn derivation_by_types(
    lesson: &Lesson,
    lost: &Parameter,
    new: &Signature,
    heir: Option<usize>,
) -> Option<String> {
    typing::tag_behind(&lost.ty)?;
    let home = lesson.api.home(lesson.old)?.path;
    let functions = declarations::of_file(&lesson.new.file(&home).unwrap_or_default());
    let mut paths = Vec::new();
    for (at, parameter) in new.parameters.iter().enumerate() {
        let hole = format!("${}", at + 1);
        paths.extend(super::members::path_between(
            &hole,
            &parameter.ty,
            &lost.ty,
            lesson.new,
        ));
        let leads_there = |own: &&prequel_syntax::Declaration| {
            let is_getter = Signature::parse(&own.text).is_some_and(|own| {
                matches!(&own.parameters[..], [only] if typing::is_interchangeable(&only.ty, &parameter.ty, lesson.new))
                    && typing::is_interchangeable(&own.returns, &lost.ty, lesson.new)
            });
            own.container.is_none() && is_getter && !is_private(&own.name, lesson)
        };
        paths.extend(
            functions
                .iter()
                .filter(leads_there)
                .map(|own| format!("{}({hole})", own.name)),
        );
    }
    paths.dedup();
    if let Some(heir) = heir.filter(|_| paths.len() > 1) {
        paths.retain(|path| tokens::mentions(path.as_bytes(), &format!("${}", heir + 1)));
    }
    paths.pop().filter(|_| paths.is_empty())
}

/// An `if` on a new parameter that returns at once.
fn opening(lesson: &Lesson, own: &Conversion<'_>, added: &[usize]) -> Option<String> {
    let function = own.function(1);
    let first = function
        .statements()
        .into_iter()
        .find(|statement| statement.kind() != NodeKind::Declaration)?;
    let returns = first.field(Field::Consequence)?.kind() == NodeKind::ReturnStatement
        && first.field(Field::Alternative).is_none();
    let code = own.template(first, lesson).filter(|_| returns)?;
    added
        .iter()
        .any(|at| tokens::mentions(code.as_bytes(), &format!("${}", at + 1)))
        .then_some(code)
}

fn returned(function: Function<'_>) -> Vec<Node<'_>> {
    function
        .returns()
        .into_iter()
        .filter_map(|statement| statement.named_children().next())
        .collect()
}

fn result(
    lesson: &Lesson,
    all: &[Conversion<'_>],
    old: &Signature,
    new: &Signature,
) -> Option<String> {
    if typing::is_void(&new.returns)
        || typing::is_interchangeable(&old.returns, &new.returns, lesson.new)
    {
        return None;
    }
    if typing::is_void(&old.returns) {
        let last = |own: &Conversion<'_>| {
            returned(own.function(1))
                .last()
                .filter(|value| value.is_leaf())
                .map(|value| tokens::show(*value))
        };
        let constants = by_frequency(
            all.iter()
                .filter_map(last)
                .filter(|value| fits_kernel(value, lesson.new).is_ok()),
        );
        // Every function of the kernel's that returns a plain `int` status succeeds with 0.
        let usual = (new.returns.to_string() == "int").then(|| "0".to_owned());
        return constants
            .into_iter()
            .next()
            .map(|(value, _)| value)
            .or(usual);
    }
    let wrappers = all.iter().flat_map(|own| {
        let before: Vec<String> = returned(own.function(0))
            .into_iter()
            .map(tokens::show)
            .collect();
        let wraps = move |value: Node<'_>| {
            let [inner] = crate::code::function::arguments(value)[..] else {
                return None;
            };
            before.contains(&tokens::show(inner)).then(|| {
                Some(format!(
                    "{}($r)",
                    tokens::show(value.field(Field::Function)?)
                ))
            })?
        };
        returned(own.function(1))
            .into_iter()
            .filter_map(wraps)
            .collect::<Vec<_>>()
    });
    by_frequency(wrappers)
        .into_iter()
        .map(|(code, _)| code)
        .find(|code| fits_kernel(code, lesson.new).is_ok())
}

/// A function that is new to the kernel, and that the author began to call without giving one up.
fn new_duty(lesson: &Lesson, own: &Conversion<'_>, callback: &Callback) -> Option<String> {
    let called = |side: usize| -> Vec<String> {
        let calls = own
            .function(side)
            .node
            .descendants()
            .filter_map(|it| it.field(Field::Function));
        calls.filter(|it| it.is_leaf()).map(tokens::show).collect()
    };
    let (before, after) = (called(0), called(1));
    let written = callback
        .derive
        .values()
        .chain(&callback.opening)
        .chain(&callback.result);
    let is_new = |name: &String| {
        let api = Api::Name(name.clone());
        api.is_in(lesson.new)
            && !api.is_in(lesson.old)
            && !written.clone().any(|it| it.contains(name))
    };
    let gave_one_up = before.iter().any(|name| !after.contains(name));
    after.into_iter().find(is_new).filter(|_| !gave_one_up)
}

/// What a person must look at, and whether that is too much to make the change unasked.
fn concerns(
    lesson: &Lesson,
    all: &[Conversion<'_>],
    callback: &Callback,
    old: &Signature,
    new: &Signature,
    added: &[usize],
) -> Option<(String, bool)> {
    let constants = |function: Function<'_>| -> Vec<String> {
        let values = returned(function).into_iter().map(tokens::show);
        values
            .filter(|value| {
                !value.contains(char::is_lowercase) || matches!(&**value, "true" | "false")
            })
            .collect()
    };
    let is_kept = typing::is_interchangeable(&old.returns, &new.returns, lesson.new)
        && callback.output.is_none();
    let turned = |own: &Conversion<'_>| {
        let (was, now) = (constants(own.function(0)), constants(own.function(1)));
        let zero = |value: &String| matches!(&**value, "0" | "false");
        (is_kept
            && was.len() == now.len()
            && was
                .iter()
                .zip(&now)
                .any(|(was, now)| zero(was) != zero(now) && !was.starts_with('-')))
        .then_some(())
    };
    if most(all, turned).is_some() {
        return Some((
            format!(
                "The examples also change the values that `{}` returns.",
                lesson.api
            ),
            true,
        ));
    }
    if let Some(name) = most(all, |own| new_duty(lesson, own, callback)) {
        return Some((
            format!("Most examples now also call `{name}`, and this edit does not."),
            false,
        ));
    }
    for &at in added {
        let (parameter, hole) = (&new.parameters[at], format!("${}", at + 1));
        let is_explained = callback
            .derive
            .values()
            .chain(&callback.opening)
            .any(|code| tokens::mentions(code.as_bytes(), &hole));
        let is_output = parameter.ty.target().is_some_and(|inner| {
            !matches!(inner, Type::Const(_))
                && (typing::is_integer(inner, lesson.new) || inner.target().is_some())
        });
        // Passing a parameter on to the kernel is the business of that call's own migration.
        let does_more = |own: &Conversion<'_>| {
            let usages = own.function(1).uses_of_parameter(at);
            let is_passed_on = |usage: &Node<'_>| {
                let callee = crate::code::function::passed_to(*usage)
                    .and_then(|(call, _)| call.field(Field::Function));
                callee.is_some_and(|callee| {
                    tokens::mentions(own.function(0).node.text(), &tokens::show(callee))
                        || !Api::Name(tokens::show(callee)).is_in(lesson.new)
                })
            };
            (!usages.iter().all(is_passed_on)).then_some(())
        };
        let is_used = most(all, does_more).is_some();
        match () {
            () if is_explained => {}
            () if is_output && (is_used || all.is_empty()) => {
                return Some((
                    format!(
                        "Nothing shows what to write through the new `{}`.",
                        parameter.text
                    ),
                    true,
                ));
            }
            // A callback that was renamed as it gained a number has another job, such as many for one.
            () if callback.member.is_some() && typing::is_integer(&parameter.ty, lesson.new) => {
                let check = format!(
                    "The callback has a new name, and ignores the new `{}`.",
                    parameter.text
                );
                return Some((check, false));
            }
            () if is_used => {
                return Some((
                    format!(
                        "Most examples use the new `{}`, and this edit ignores it.",
                        parameter.text
                    ),
                    false,
                ));
            }
            () if all.is_empty() => {
                return Some((
                    format!(
                        "The edit ignores the new `{}`. See whether the driver must heed it.",
                        parameter.text
                    ),
                    false,
                ));
            }
            () => {}
        }
    }
    None
}
