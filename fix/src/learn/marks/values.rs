//! Checks that each value which a way passes on, or gives back, still means what it did.
//!
//! ```c
//! void release_all(struct dev *dev, int mask);   /* was */
//! void release(struct dev *dev, int bar);        /* now */
//!
//! release_all(dev, BIT(2));   /* becomes release(dev, 2), and is never only renamed */
//! ```

use prequel_kernel::signature::parameter_count_of;
use prequel_kernel::{Found, Kernel};

use super::doubted;
use super::sorts::{Clash, Sort, clash};
use crate::actions::Action;
use crate::code::signature::{Parameter, Signature};
use crate::code::{tokens, typing};
use crate::learn::finishing::has_same_result;
use crate::learn::lesson::Lesson;
use crate::learn::renames::newcomers;
use crate::migration::{Api, Way};
use crate::pattern::Pattern;
use crate::pattern::rule::Rule;
use crate::pattern::term::{Shape, Term};

pub fn judged(lesson: &Lesson, mut way: Way) -> Vec<Way> {
    match &mut way.action {
        Action::Rename(rename) => {
            let to = rename.to.clone();
            renamed(lesson, way, &to)
        }
        Action::Rewrite(rules) => {
            *rules = (rules.iter().flat_map(|rule| judged_rule(lesson, rule))).collect();
            vec![way]
        }
        _ => vec![way],
    }
}

fn renamed(lesson: &Lesson, way: Way, to: &str) -> Vec<Way> {
    let (old, new) = (lesson.api, &lesson.api.sibling(to));
    let signatures = Signature::of(old, lesson.old).zip(Signature::of(new, lesson.new));
    let found = match &signatures {
        Some((was, now)) => {
            let mut pairs = was.parameters.iter().zip(&now.parameters).enumerate();
            pairs.find_map(|(at, (was, now))| Some((at, clash(was, now, lesson.new)?)))
        }
        None => (member(old, lesson.old).zip(member(new, lesson.new)))
            .and_then(|(was, now)| Some((0, clash(&was, &now, lesson.new)?))),
    };
    if let Some((at, found)) = found {
        let called = signatures.filter(|_| old.container().is_none());
        let converted = called.and_then(|(was, _)| by_bit(&way, [old, new], &was, at, &found));
        let unconverted = Way {
            by_choice: true,
            ..doubted(way, found.sentence)
        };
        return converted.into_iter().chain([unconverted]).collect();
    }
    let doubt = match (Sort::of_name(old.name()), Sort::of_name(to)) {
        (Some(Sort::Amount(was)), Some(Sort::Amount(now))) if was != now => Some(format!(
            "`{}` counts {was}, and `{to}` counts {now}. Convert the value.",
            old.name()
        )),
        _ => signatures.and_then(|(was, now)| moved_parameter(&was, &now, to)),
    };
    vec![doubt.into_iter().fold(way, doubted)]
}

/// Two parameters of one type can change places without a word from the compiler.
fn moved_parameter(was: &Signature, now: &Signature, to: &str) -> Option<String> {
    let place = |own: &Parameter| now.parameters.iter().position(|it| it.name == own.name);
    let mut named = (was.parameters.iter().enumerate()).filter(|(_, own)| own.name.is_some());
    let (_, moved) = named.find(|(at, own)| place(own).is_some_and(|place| place != *at))?;
    Some(format!(
        "`{to}` takes `{}` in another place. See that each argument is where it belongs.",
        moved.text
    ))
}

/// Where a mask gave way to a number, or the reverse, a mask of one bit can still be converted.
fn by_bit(way: &Way, apis: [&Api; 2], was: &Signature, at: usize, found: &Clash) -> Option<Way> {
    let call = |api: &Api, value: &str| {
        let argument = |own| match own == at {
            true => value.to_owned(),
            false => format!("$a{}", own + 1),
        };
        let arguments: Vec<String> = (0..was.parameters.len()).map(argument).collect();
        format!("{}({})", api.name(), arguments.join(", "))
    };
    let forms: &[[&str; 2]] = match (found.was, found.now) {
        (Some(Sort::Mask), None | Some(Sort::Index)) => &[
            ["BIT($n)", "$n"],
            ["1 << $n", "$n"],
            ["1U << $n", "$n"],
            ["1", "0"],
        ],
        (None | Some(Sort::Index), Some(Sort::Mask)) => &[["$n", "BIT($n)"]],
        _ => return None,
    };
    let rule = |[old, new]: &[&str; 2]| Rule::new(call(apis[0], old), call(apis[1], new));
    let converted = Way {
        action: Action::Rewrite(forms.iter().map(rule).collect()),
        support: None,
        ..way.clone()
    };
    let check = "The edit converts between a bit and its number. See that this is what is meant.";
    Some(doubted(converted, format!("{} {check}", found.sentence)))
}

fn judged_rule(lesson: &Lesson, rule: &Rule) -> Vec<Rule> {
    let terms = Pattern::parse(&rule.find)
        .ok()
        .zip(Pattern::parse(&rule.write).ok());
    let Some((find, write)) = terms.filter(|_| rule.check.is_none()) else {
        return vec![rule.clone()];
    };
    let checked = |check| rule.checked(check);
    let given = destinations(&find.term, lesson, lesson.old);
    let mut taken = destinations(&write.term, lesson, lesson.new).into_iter();
    let found = taken.find_map(|(value, now)| {
        let (_, was) = given.iter().find(|(own, _)| own.is_same(value))?;
        clash(was, &now, lesson.new)
    });
    if let Some(found) = found {
        return vec![checked(format!("{} Convert the value.", found.sentence))];
    }
    // The examples may have dropped the usual number, where this driver asks for another.
    let dropped = rule.dropped_holes();
    let mut numbers = given.iter().filter(|(hole, was)| {
        dropped.contains(&hole.key) && typing::is_integer(&was.ty, lesson.old)
    });
    if let Some((hole, was)) = numbers
        .next()
        .filter(|_| may_still_take(lesson, &find.term, &write.term))
    {
        let mut zero = rule.clone();
        zero.find.replace_range(hole.range.clone(), "0");
        let check = format!(
            "`{}` is no longer passed. See that its value was the usual one.",
            was.text
        );
        return (judged_rule(lesson, &zero)
            .into_iter()
            .chain([checked(check)]))
        .collect();
    }
    let results = (find.term.callee().zip(write.term.callee())).and_then(|(old, new)| {
        let was = Signature::of(&Api::named(old), lesson.old)?;
        (!find.is_statement && !has_same_result(lesson, &was.returns, new)).then_some((old, new))
    });
    let Some((old, new)) = results else {
        return vec![rule.clone()];
    };
    let statement = rule.as_statement();
    let check = format!("the result is used, and `{new}` does not return what `{old}` did.");
    vec![statement, checked(check)]
}

/// Whether the kernel may have another function for all that the old call was given. Where it only
/// took a parameter away, there is nothing left to choose.
fn may_still_take(lesson: &Lesson, old: &Term, new: &Term) -> bool {
    let has_variant = |was: &Found| {
        let mut others = newcomers(lesson.api, was, lesson.old, lesson.new).into_iter();
        others.any(|it| {
            it.name.starts_with(lesson.api.name())
                && parameter_count_of(&it) == Some(old.kids.len() - 1)
        })
    };
    old.shape == Shape::Call
        && (old.callee() != new.callee()
            || lesson.api.declarations(lesson.old).iter().any(has_variant))
}

/// Each hole that is passed or stored as it is, with the parameter or member that takes it.
fn destinations<'t>(
    code: &'t Term,
    lesson: &Lesson,
    kernel: &Kernel,
) -> Vec<(&'t Term, Parameter)> {
    let own_member = |name: &Term| {
        lesson.api.container()?;
        let name = name.key.trim_start_matches(['.', ' ']);
        member(&lesson.api.sibling(name), kernel)
    };
    let mut found = Vec::new();
    for part in code.all() {
        match (part.shape, &part.kids[..]) {
            (Shape::Call, [callee, arguments @ ..]) => {
                let signature = Signature::of(&Api::Name(callee.key.clone()), kernel);
                let parameters = signature.into_iter().flat_map(|own| own.parameters);
                found.extend(arguments.iter().zip(parameters));
            }
            (Shape::Initializer, [.., name, value]) => {
                found.extend(own_member(name).map(|own| (value, own)));
            }
            (Shape::Binary, [place, operator, value])
                if operator.key == "=" && place.shape == Shape::Member =>
            {
                found.extend(own_member(&place.kids[1]).map(|own| (value, own)));
            }
            _ => {}
        }
    }
    found.retain(|(value, _)| value.key.starts_with('$') || value.key == "true");
    found
}

/// A member, read as if it were a parameter.
fn member(api: &Api, kernel: &Kernel) -> Option<Parameter> {
    api.container()?;
    let own = api.home(kernel)?.declaration;
    Some(Parameter {
        ty: own.ty()?,
        text: tokens::one_line(own.text.trim_end_matches(';').as_bytes()),
        name: Some(own.name),
    })
}
