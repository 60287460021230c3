//! Offers the recipes for an API that suit the two kernels.

use std::collections::BTreeSet;

use prequel_kernel::Kernel;
use prequel_kernel::signature::{macro_parameters, parameter_count};
use prequel_syntax::types::{Scope, resolve};
use prequel_syntax::{DeclarationKind, Type, declarations};

use super::lesson::{Lesson, Offers, Rank, Study};
use crate::actions::Action;
use crate::actions::callback::Callback;
use crate::actions::matching::{Match, members_set_by};
use crate::actions::redeclare::Redeclare;
use crate::code::fitting::{fits_kernel, miscounted_call};
use crate::code::signature::Signature;
use crate::code::uses::globals;
use crate::code::{tokens, typing};
use crate::migration::{Api, Migration, Safety, Way, recipes};
use crate::pattern::rule::Rule;
use crate::pattern::sought::Sought;
use crate::pattern::wrappers::definition;

pub fn about(lesson: &Lesson) -> impl Iterator<Item = &'static Migration> {
    let is_about = |own: &&Migration| own.api == *lesson.api && own.trouble == lesson.trouble;
    recipes()
        .iter()
        .filter(move |own| lesson.uses_recipes && is_about(own))
}

pub fn ways(lesson: &Lesson) -> Offers {
    let ways = about(lesson)
        .flat_map(|recipe| &recipe.ways)
        .filter(|way| way.holds_for(lesson.old))
        .map(|way| with_needed_code(way.clone(), lesson))
        .filter(|way| suits(&way.action, lesson));
    // A recipe that keeps behaviour is there because examples that compile may not.
    let rank = |way: &Way| {
        if way.safety == Safety::Exact || way.overrides_examples {
            Rank::Proven
        } else {
            Rank::Recipe
        }
    };
    ways.map(|way| (rank(&way), way)).collect()
}

/// The names in a recipe that a kernel lacks. A way is offered only where its names are there, so one
/// with a misspelt name would never be heard of.
pub fn unknown_names(recipe: &Migration, kernel: &Kernel) -> BTreeSet<Api> {
    let (mut code, mut definitions) = (Vec::<&str>::new(), Vec::<&str>::new());
    let mut names = vec![recipe.api.clone()];
    for step in recipe.ways.iter().flat_map(|way| way.action.steps()) {
        match step {
            Action::About(api) => names.push(api.clone()),
            Action::Callback(it) => {
                code.extend(it.derive.values().chain(&it.opening).map(String::as_str))
            }
            Action::Carry(it) => definitions.push(&it.code),
            Action::Match(it) => {
                names.extend(it.of.clone().map(Api::Tag));
                code.extend(
                    it.find
                        .all()
                        .iter()
                        .chain(statements_of(it))
                        .map(String::as_str),
                );
                definitions.extend(it.define.as_deref());
            }
            Action::Rename(it) => names.push(recipe.api.sibling(&it.to)),
            Action::Redeclare(Redeclare { uses: rules, .. }) | Action::Rewrite(rules) => {
                code.extend(
                    rules
                        .iter()
                        .flat_map(Rule::edits)
                        .flat_map(|(find, write)| [find, write]),
                );
            }
            _ => {}
        }
    }
    let used = code
        .iter()
        .flat_map(|it| globals(&tokens::of(it.as_bytes())));
    names.extend(used.map(|(_, api)| api));
    names.retain(|api| api.is_code() && !api.is_in(kernel));
    names.extend(
        definitions
            .iter()
            .flat_map(|it| super::carrying::lost_names(it, kernel)),
    );
    names.into_iter().collect()
}

/// What a `match` step writes, other than definitions and heads, which have names of their own.
fn statements_of(rule: &Match) -> impl Iterator<Item = &String> + Clone {
    let is_head = |text: &String| matches!(Sought::parse(text), Ok(Sought::Head { .. }));
    let write = rule
        .write
        .as_ref()
        .filter(|_| !rule.find.all().iter().any(is_head));
    write.into_iter().chain(&rule.prepend).chain(&rule.append)
}

/// Carried code may use a name that another recipe's code defines, or one of the old kernel's
/// typedefs, so that it takes the driver's functions in whichever form that kernel had.
fn with_needed_code(mut way: Way, lesson: &Lesson) -> Way {
    if let Action::Carry(own) = &mut way.action {
        let lost = super::carrying::lost_names(&own.code, lesson.new);
        let is_needed = |code: &&str| {
            let mut defined = declarations::of_file(code.as_bytes()).into_iter();
            defined.any(|it| it.container.is_none() && lost.contains(&Api::Name(it.name)))
        };
        let ways = recipes().iter().flat_map(|other| &other.ways);
        let mut codes = ways.filter_map(|other| match &other.action {
            Action::Carry(other) if !lost.is_empty() => Some(other.code.trim()),
            _ => None,
        });
        if let Some(needed) = codes.find(is_needed) {
            own.code = format!("{needed}\n\n{}", own.code);
        }
        for typedef in lost.iter().filter_map(|api| old_typedef(api, lesson.old)) {
            own.code = format!("{typedef}\n\n{}", own.code);
        }
    }
    way
}

fn old_typedef(api: &Api, old: &Kernel) -> Option<String> {
    let mut all = old.definitions(api.name()).into_iter();
    let own = all.find(|own| own.text.starts_with("typedef"))?;
    Some(super::carrying::cited(&own, old))
}

/// Whether a way that was written for some pair of kernels suits this pair.
fn suits(action: &Action, lesson: &Lesson) -> bool {
    match action {
        Action::Steps(steps) => {
            let mut api = lesson.api;
            steps.iter().all(|step| {
                if let Action::About(other) = step {
                    api = other;
                }
                let study = &Study {
                    api,
                    ..*lesson.study
                };
                suits(
                    step,
                    &Lesson {
                        study,
                        sightings: Vec::new(),
                    },
                )
            })
        }
        Action::Match(rule) => suits_match(rule, lesson),
        Action::Redeclare(rule) => {
            (rule.uses.iter()).all(|it| fits_kernel(&it.write, lesson.new).is_ok())
        }
        Action::Rewrite(rules) => rules.iter().all(|rule| {
            let writes = rule.edits().into_iter().map(|(_, write)| write);
            writes
                .into_iter()
                .all(|write| fits_kernel(write, lesson.new).is_ok())
                && (lesson.is_gone() || rule.find != rule.write)
        }),
        Action::Rename(rename) => {
            lesson.is_gone() && lesson.api.sibling(&rename.to).is_in(lesson.new)
        }
        Action::Carry(carry) => {
            (lesson.is_gone() || shadows_with_old_form(&carry.code, lesson))
                && takes_old_arguments(&carry.code, lesson)
                && super::carrying::lost_names(&carry.code, lesson.new).is_empty()
        }
        Action::Callback(callback) => suits_callback(callback, lesson),
        _ => true,
    }
}

fn suits_match(rule: &Match, lesson: &Lesson) -> bool {
    let mut code = statements_of(rule);
    let defined = rule.define.as_deref().unwrap_or_default();
    let set: Vec<String> = code.clone().flat_map(|it| members_set_by(it)).collect();
    let is_in_new = |name: &String| {
        let container = rule
            .of
            .as_deref()
            .or(lesson.api.container())
            .map(str::to_owned);
        container.is_none_or(|container| {
            Api::Member {
                container,
                name: name.clone(),
            }
            .is_in(lesson.new)
        })
    };
    let is_own = |name: &String| rule.of.is_none() && name == lesson.api.name();
    let mut taken = rule.find.all().iter().flat_map(|it| members_set_by(it));
    let suits_own_entry = match rule.write.is_some() && taken.any(|name| is_own(&name)) {
        true if set.iter().any(is_own) => match Signature::of(lesson.api, lesson.old) {
            Some(_) => has_new_signature(defined, lesson),
            None => lesson.api.has_changed(lesson.old, lesson.new),
        },
        true => lesson.is_gone(),
        false => true,
    };
    // A struct that the kernel keeps to itself still has its name in the callback's type.
    let declared = lesson.api.text(lesson.new).unwrap_or_default();
    let is_passed = |api: &Api| {
        matches!(api, Api::Tag(_)) && tokens::mentions(declared.as_bytes(), &api.to_string())
    };
    suits_own_entry
        && set.iter().all(is_in_new)
        && code.all(|it| fits_kernel(it, lesson.new).is_ok())
        && super::carrying::lost_names(defined, lesson.new)
            .iter()
            .all(is_passed)
        && miscounted_call(defined, lesson.new).is_none()
}

/// A function may have had other forms than the one that a recipe's stand-in has.
fn takes_old_arguments(code: &str, lesson: &Lesson) -> bool {
    let own = (declarations::of_file(code.as_bytes()).into_iter())
        .find(|own| own.kind == DeclarationKind::Function && own.name == lesson.api.name())
        .and_then(|own| Signature::parse(&own.text));
    let old = Signature::of(lesson.api, lesson.old);
    own.zip(old).is_none_or(|(own, old)| {
        let known = Scope::of_file(code.as_bytes(), lesson.old);
        let fits =
            |was: &Type, now: &Type| typing::fits(was, &resolve(now.clone(), &known), lesson.old);
        let mut pairs = old.parameters.iter().zip(&own.parameters);
        old.parameters.len() == own.parameters.len()
            && pairs.all(|(was, now)| fits(&was.ty, &now.ty))
    })
}

/// Whether the code defines a function of the signature that the member has only now.
fn has_new_signature(code: &str, lesson: &Lesson) -> bool {
    let defined = declarations::of_file(code.as_bytes());
    let suits = |kernel: &Kernel| {
        Signature::of(lesson.api, kernel).is_some_and(|wanted| {
            let mut all = defined.iter().filter_map(|own| Signature::parse(&own.text));
            all.any(|own| own.has_types_of(&wanted, kernel))
        })
    };
    suits(lesson.new) && !suits(lesson.old)
}

/// Whether the code defines the API as a macro with the old kernel's number of parameters, where
/// the new kernel takes others, or has a macro that may be stricter than the function was.
fn shadows_with_old_form(code: &str, lesson: &Lesson) -> bool {
    let own = declarations::of_file(code.as_bytes()).into_iter();
    let count = (own.filter(|own| own.kind == DeclarationKind::Macro))
        .find(|own| own.name == lesson.api.name())
        .map(|own| own.text.split(',').count());
    let old = Signature::of(lesson.api, lesson.old);
    let new = Signature::of(lesson.api, lesson.new);
    let became_macro = old.is_some() && new.is_none();
    let has_other_types = old.zip(new).is_some_and(|(old, new)| {
        let mut pairs = old.parameters.iter().zip(&new.parameters);
        // A typedef may keep its name and mean something else.
        let meant = |was: &Type| resolve(was.clone(), lesson.old);
        pairs.any(|(was, now)| !typing::fits(&meant(&was.ty), &now.ty, lesson.new))
    });
    count.is_some()
        && count == parameter_count(lesson.api, lesson.old)
        && (count != parameter_count(lesson.api, lesson.new) || has_other_types || became_macro)
}

fn suits_callback(callback: &Callback, lesson: &Lesson) -> bool {
    let api = lesson.api;
    let now = (callback.member.as_ref()).map_or(api.clone(), |member| api.sibling(member));
    let same = |text: &str, api: &Api, kernel: &Kernel| {
        let real = Signature::of(api, kernel).and_then(|whole| match callback.argument {
            Some(at) => Signature::behind(&whole.parameters.get(at.checked_sub(1)?)?.text, kernel),
            None => Some(whole),
        });
        let pair = Signature::parse(text).zip(real);
        pair.is_some_and(|(written, real)| written.has_types_of(&real, kernel))
    };
    let derivations_fit = (callback.derive.values()).all(|it| fits_kernel(it, lesson.new).is_ok());
    // A macro that calls the driver's function shows the signature only in its body.
    if macro_parameters(api, lesson.new).is_some() {
        let body = |kernel| definition(api.name(), kernel).map(|own| own.text);
        return body(lesson.old) != body(lesson.new) && derivations_fit;
    }
    // A member that is as it was may stand in for one of a struct that is gone.
    let is_unchanged = same(&callback.now, api, lesson.old);
    // A callback that left its struct is judged by the step that moves it.
    let has_left = callback.member.is_none()
        && lesson.is_gone()
        && !is_unchanged
        && (api.container()).is_some_and(|tag| Api::Tag(tag.to_owned()).is_in(lesson.new));
    (is_unchanged || same(&callback.was, api, lesson.old))
        && (has_left || same(&callback.now, &now, lesson.new))
        && derivations_fit
}
