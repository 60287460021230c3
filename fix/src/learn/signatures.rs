//! What a function's two declarations say by themselves: parameters that went, moved or came.
//!
//! ```diff
//! - init(dev, handler);
//! + init(dev, handler, NULL);
//! ```

use std::collections::BTreeSet;

use prequel_kernel::signature::macro_parameters;
use prequel_syntax::Type;

use super::caution;
use super::lesson::{Lesson, Offers, Rank};
use super::replay::is_contradicted;
use super::sighting::Sighting;
use crate::actions::Action;
use crate::actions::retype::Retype;
use crate::code::signature::{Parameter, Signature};
use crate::code::{tokens, typing};
use crate::migration::{Api, Safety, Way};
use crate::pattern::rule::Rule;
use crate::pattern::wrappers::definition;

/// Kbuild defines it for every file.
const MODULE_NAME: &str = "KBUILD_MODNAME";

pub fn ways(lesson: &Lesson) -> Offers {
    if !matches!(lesson.api, Api::Name(_) | Api::Member { .. }) || lesson.is_gone() {
        return Vec::new();
    }
    let signatures = lesson.signatures();
    if lesson.api.container().is_some() {
        let ways = signatures
            .iter()
            .flat_map(|(old, new)| [by_types(lesson, old, new), recast(lesson, old, new)]);
        return ways.flatten().map(|way| (Rank::Declared, way)).collect();
    }
    let has_macro = macro_parameters(lesson.api, lesson.old).is_some()
        || macro_parameters(lesson.api, lesson.new).is_some();
    let (calls, retypings) = match &signatures {
        Some((old, new)) if !has_macro => (by_types(lesson, old, new), retypings(lesson, old, new)),
        _ => (by_names(lesson).or_else(|| quoted(lesson)), Vec::new()),
    };
    let calls = calls.map(|mut way| {
        let gives_label =
            matches!(&way.action, Action::Rewrite(rules) if rules[0].write.contains(MODULE_NAME));
        way.by_choice = !gives_label && is_contradicted(lesson, &way.action)
            || caution::loses_a_constant(lesson, &way);
        (
            if way.safety == Safety::Exact {
                Rank::Proven
            } else {
                Rank::Declared
            },
            way,
        )
    });
    let casts = signatures
        .as_ref()
        .and_then(|(old, new)| recast(lesson, old, new));
    calls
        .into_iter()
        .chain(casts.map(|way| (Rank::Declared, way)))
        .chain(retypings.into_iter().map(|way| (Rank::Declared, way)))
        .collect()
}

/// How a rule spells what is called.
pub fn callee(lesson: &Lesson) -> String {
    let table = lesson.api.container().map_or("", |_| "$table->");
    format!("{table}{}", lesson.api.name())
}

fn hole(position: usize) -> String {
    format!("$a{}", position + 1)
}

/// Rules that pass `arguments`, given an old call with `count` of them. An argument that goes may
/// have asked for something, unless it was zero.
fn rules(lesson: &Lesson, count: usize, arguments: &[String], template: Rule) -> Vec<Rule> {
    let name = lesson.api.name();
    let callee = callee(lesson);
    let is_kept = |position: usize| {
        arguments
            .iter()
            .any(|own| tokens::mentions(own.as_bytes(), &hole(position)))
    };
    let rule = |dropped: Option<&str>| {
        let given = (0..count).map(|at| {
            dropped
                .filter(|_| !is_kept(at))
                .map_or(hole(at), str::to_owned)
        });
        let find = format!("{callee}({})", given.collect::<Vec<_>>().join(", "));
        Rule {
            find,
            write: format!("{callee}({})", arguments.join(", ")),
            ..template.clone()
        }
    };
    if (0..count).all(is_kept) {
        return vec![rule(None)];
    }
    let check = format!(
        "`{name}` no longer takes an argument that is given here. See that nothing else must now be told of it."
    );
    let any = (!lesson.is_backport).then(|| Rule {
        check: Some(check),
        ..rule(None)
    });
    [rule(Some("NULL")), rule(Some("0"))]
        .into_iter()
        .chain(any)
        .collect()
}

fn by_types(lesson: &Lesson, old: &Signature, new: &Signature) -> Option<Way> {
    let mut template = Rule::default();
    let mut arguments = Vec::new();
    for (parameter, from) in new.parameters.iter().zip(old.layout(new, lesson.new)) {
        let given = from.map(|from| (hole(from), &old.parameters[from].ty));
        arguments.push(match given {
            Some((hole, ty)) if typing::fits(ty, &parameter.ty, lesson.new) => hole,
            Some((hole, ty)) => {
                template.check = Some(format!(
                    "`{}` now takes a `{}`. See that this is the right one.",
                    lesson.api.name(),
                    parameter.ty
                ));
                super::members::path_between(&hole, ty, &parameter.ty, lesson.new)?
            }
            None if is_label(lesson, parameter) => {
                template.check = Some(format!(
                    "`{}` now takes a name, and is given the module's.",
                    lesson.api.name()
                ));
                MODULE_NAME.to_owned()
            }
            None => {
                typing::tag_behind(&parameter.ty)?;
                let name = format!("$new{}", arguments.len() + 1);
                template
                    .types
                    .insert(name.clone(), parameter.ty.to_string());
                name
            }
        });
    }
    let is_unchanged = arguments
        .iter()
        .cloned()
        .eq((0..old.parameters.len()).map(hole));
    let mut rules = rules(lesson, old.parameters.len(), &arguments, template);
    for rule in rules.iter_mut().filter(|_| old.variadic) {
        for call in [&mut rule.find, &mut rule.write] {
            call.insert_str(call.len() - 1, ", $$rest");
        }
    }
    (!is_unchanged && old.variadic == new.variadic).then(|| Way::declared(Action::Rewrite(rules)))
}

/// A parameter now points to a new variant of its struct. A driver that casts its own struct to
/// the old one casts it to the new.
fn recast(lesson: &Lesson, old: &Signature, new: &Signature) -> Option<Way> {
    let count = old.parameters.len();
    let mut changed = (old.parameters.iter().zip(&new.parameters).enumerate())
        .filter(|(_, (was, now))| !typing::is_interchangeable(&was.ty, &now.ty, lesson.new));
    let (at, (was, now)) = changed.next().filter(|_| changed.next().is_none())?;
    let (old_tag, new_tag) = (was.ty.target()?.tag()?, now.ty.target()?.tag()?);
    let call = |tag: &str| {
        let argument = |own| {
            if own == at {
                format!("(struct {tag} *){}", hole(own))
            } else {
                hole(own)
            }
        };
        format!(
            "{}({})",
            callee(lesson),
            (0..count).map(argument).collect::<Vec<_>>().join(", ")
        )
    };
    let is_variant =
        new_tag.starts_with(old_tag) && !Api::Tag(new_tag.to_owned()).is_in(lesson.old);
    (is_variant && count == new.parameters.len()).then(|| {
        let rule = Rule::new(call(old_tag), call(new_tag));
        Way::declared(Action::Rewrite(vec![rule]))
    })
}

/// Whether a new parameter is a text that each author made up for their own driver.
fn is_label(lesson: &Lesson, parameter: &Parameter) -> bool {
    let gained = |own: &Sighting| {
        let mut words = own.parting()?.1.kids.iter();
        Some(
            words
                .find(|word| word.key.starts_with('"') && !own.clause.contains(word))?
                .key
                .clone(),
        )
    };
    let texts: BTreeSet<String> = lesson.sightings.iter().filter_map(gained).collect();
    parameter.ty.to_string() == "const char *"
        && texts.len() > 2
        && 2 * texts.len() > lesson.sightings.len()
}

/// A macro has no types, so only its parameters' names show which of them stayed.
fn by_names(lesson: &Lesson) -> Option<Way> {
    let names = |kernel| {
        let of_function = || {
            Signature::of(lesson.api, kernel)?
                .parameters
                .into_iter()
                .map(|own| own.name)
                .collect()
        };
        let names: Vec<String> = macro_parameters(lesson.api, kernel).or_else(of_function)?;
        Some(
            names
                .iter()
                .map(|name| name.trim_matches('_').to_owned())
                .collect::<Vec<_>>(),
        )
    };
    let (old, new) = (names(lesson.old)?, names(lesson.new)?);
    let arguments: Vec<String> = new
        .iter()
        .map(|name| old.iter().position(|own| own == name).map(hole))
        .collect::<Option<_>>()?;
    let action = Action::Rewrite(rules(lesson, old.len(), &arguments, Rule::default()));
    (old != new && !old.iter().any(|name| name.ends_with("..."))).then(|| Way::declared(action))
}

/// Whether a macro puts its argument in quotes itself.
pub fn quotes_argument(name: &str, kernel: &prequel_kernel::Kernel) -> Option<bool> {
    let text = definition(name, kernel)?.text;
    Some(
        tokens::of(text.as_bytes())
            .iter()
            .any(|word| word.is("#") || word.is("__stringify")),
    )
}

/// A macro of one argument that no longer quotes it must be given the quotes.
fn quoted(lesson: &Lesson) -> Option<Way> {
    let name = lesson.api.name();
    let is_single = [lesson.old, lesson.new]
        .iter()
        .all(|kernel| macro_parameters(lesson.api, kernel).is_some_and(|names| names.len() == 1));
    let rule = Rule::new(format!("{name}($a)"), format!("{name}(\"$a\")"));
    (is_single && quotes_argument(name, lesson.old)? && !quotes_argument(name, lesson.new)?)
        .then(|| Way::proven(Action::Rewrite(vec![rule])))
}

/// A result or an output of a like type is followed into the variables that take it.
fn retypings(lesson: &Lesson, old: &Signature, new: &Signature) -> Vec<Way> {
    let outputs = old
        .parameters
        .iter()
        .zip(&new.parameters)
        .enumerate()
        .filter(|_| old.parameters.len() == new.parameters.len());
    let outputs = outputs
        .filter_map(|(at, (was, now))| Some((Some(at + 1), was.ty.target()?, now.ty.target()?)));
    let is_followed = |(argument, was, now): &(Option<usize>, &Type, &Type)| {
        let is_number = typing::is_integer(was, lesson.new);
        let loses_const = matches!(was, Type::Const(_)) && !matches!(now, Type::Const(_));
        (loses_const || !typing::is_same(was, now, lesson.new))
            && typing::is_interchangeable(was, now, lesson.new)
            && if argument.is_some() {
                is_number || was.target().is_some() || loses_const
            } else {
                !is_number
            }
    };
    let way = |(argument, was, now): (Option<usize>, &Type, &Type)| {
        let retype = Retype {
            was: was.to_string(),
            now: now.to_string(),
            argument,
        };
        let way = Way::declared(Action::Retype(retype));
        match was.to_string() == "bool" {
            true => way.to_review(format!(
                "What was true or false is now a `{now}`. See that each value is handled."
            )),
            false => way,
        }
    };
    outputs
        .chain([(None, &old.returns, &new.returns)])
        .filter(is_followed)
        .map(way)
        .collect()
}
