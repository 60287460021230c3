//! Offers the recipes for an API that suit the two kernels.

use prequel_kernel::Kernel;
use prequel_syntax::types::{FileDefinitions, resolve};
use prequel_syntax::{DeclarationKind, Type, declarations};

use super::unfolding::definition;
use super::validity::{fits_kernel, macro_parameters, parameter_count};
use super::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::callback::Callback;
use crate::code::signature::Signature;
use crate::code::typing;
use crate::migration::{Api, Migration, Safety, Way, recipes};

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
        Action::Steps(steps) => steps.iter().all(|step| suits(step, lesson)),
        Action::Allocate(allocate) => fits_kernel(&allocate.code, lesson.new).is_ok(),
        Action::Enlarge(enlarge) => Api::Tag(enlarge.into.clone()).is_in(lesson.new),
        Action::Extend(extend) => fits_kernel(&extend.initializer, lesson.new).is_ok(),
        Action::Relocate(relocate) => {
            let home = Api::Member {
                container: relocate.container.clone(),
                name: relocate.member.clone(),
            };
            lesson.is_gone() && home.is_in(lesson.new)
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
        Action::Bridge(bridge) => {
            let stays = bridge.gives.iter().any(|own| own == lesson.api.name());
            let suits_member = match stays {
                true => !lesson.is_gone() && has_new_signature(&bridge.code, lesson),
                false => lesson.is_gone(),
            };
            suits_member
                && (bridge.gives.iter()).all(|member| lesson.api.sibling(member).is_in(lesson.new))
        }
        Action::Callback(callback) => suits_callback(callback, lesson),
        _ => true,
    }
}

/// A function may have had other forms than the one that a recipe's stand-in has.
fn takes_old_arguments(code: &str, lesson: &Lesson) -> bool {
    let own = (declarations::of_file(code.as_bytes()).into_iter())
        .find(|own| own.kind == DeclarationKind::Function && own.name == lesson.api.name())
        .and_then(|own| Signature::parse(&own.text));
    let old = Signature::of(lesson.api, lesson.old);
    own.zip(old).is_none_or(|(own, old)| {
        let known = FileDefinitions::new(code.as_bytes(), lesson.old);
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
        pairs.any(|(was, now)| !typing::fits(&was.ty, &now.ty, lesson.new))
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
