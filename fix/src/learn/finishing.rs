//! Narrows a rule that won the vote to the places where it is safe, and widens it to its other forms.

use super::lesson::Lesson;
use crate::code::signature::Signature;
use crate::code::{tokens, typing};
use crate::migration::Api;
use crate::pattern::Pattern;
use crate::pattern::rule::Rule;
use crate::pattern::term::Shape;

/// Whether the new name can stand wherever the old one did.
pub fn has_same_type(lesson: &Lesson, to: &str) -> bool {
    let other = lesson.api.sibling(to);
    let ty = |api: &Api, kernel| api.ty(kernel);
    match (
        Signature::of(lesson.api, lesson.old),
        Signature::of(&other, lesson.new),
    ) {
        (Some(old), Some(new)) if lesson.api.container().is_some() => {
            old.has_types_of(&new, lesson.new)
        }
        (Some(old), _) => has_same_result(lesson, &old.returns, to),
        _ => ty(lesson.api, lesson.old)
            .zip(ty(&other, lesson.new))
            .is_none_or(|(old, new)| typing::is_interchangeable(&old, &new, lesson.new)),
    }
}

/// Whether a caller that uses the result can go on as it did. A count that became signed, or that a
/// macro now gives, may also carry an error.
pub fn has_same_result(lesson: &Lesson, old: &prequel_syntax::Type, callee: &str) -> bool {
    let is_signed = |ty: &prequel_syntax::Type| {
        !prequel_syntax::types::resolve(ty.clone(), lesson.new)
            .to_string()
            .contains("unsigned")
            && ty.to_string() != "size_t"
    };
    match Signature::of(&Api::named(callee), lesson.new) {
        _ if typing::is_void(old) => true,
        Some(new) => {
            // A status is 0 on success, and a truth is not.
            typing::fits(&new.returns, old, lesson.new)
                && (new.returns.to_string() == "bool") == (old.to_string() == "bool")
                && (is_signed(old) || !is_signed(&new.returns) || old.target().is_some())
        }
        None => old.to_string() != "size_t",
    }
}

/// The rule as it is stored. If the value of the new code is not that of the old, it is safe only
/// as a whole statement.
pub fn finished(lesson: &Lesson, rule: &Rule) -> Vec<Rule> {
    if let (Some(ty), false) = (rule.types.values().next(), rule.dropped_holes().is_empty()) {
        let check = format!(
            "an argument gives way to the `{ty}` that is at hand. See that both stand for the same thing."
        );
        return vec![rule.checked(check)];
    }
    if let Some(value) = dropped_value(lesson, rule) {
        let check = format!("what was given to `{value}` is no longer stored anywhere.");
        let rule = rule.checked(check);
        return [Some(rule.clone()), other_form(lesson, &rule)]
            .into_iter()
            .flatten()
            .collect();
    }
    if let Some(other) = other_form(lesson, rule) {
        return vec![rule.clone(), other];
    }
    let (find, write) = (Pattern::parse(&rule.find), Pattern::parse(&rule.write));
    let (Ok(find), Ok(write), false) = (find, write, rule.find.ends_with(';')) else {
        return vec![rule.clone()];
    };
    let result =
        |name: &str, kernel| Signature::of(&Api::named(name), kernel).map(|own| own.returns);
    let old = match find.term.callee() {
        Some(name) => result(name, lesson.old),
        None if find.term.is_assignment() => lesson.api.ty(lesson.old),
        None => None,
    };
    if old.as_ref().is_some_and(|old| old.target().is_some()) && write.term.operator() == Some("&")
    {
        let check = format!(
            "an address stands for the result of `{}`. See that what takes it reads it rightly.",
            lesson.api.name()
        );
        return vec![rule.checked(check)];
    }
    let (Some(old), Some(callee)) = (old, write.term.callee()) else {
        return vec![rule.clone()];
    };
    if has_same_result(lesson, &old, callee) {
        return vec![rule.clone()];
    }
    let statement = rule.as_statement();
    let is_number = result(callee, lesson.new)
        .is_none_or(|new| typing::is_integer(&new, lesson.new))
        && typing::is_integer(&old, lesson.new);
    let check = format!(
        "the result is used, and `{callee}` does not return what `{}` did.",
        lesson.api.name()
    );
    [Some(statement), is_number.then(|| rule.checked(check))]
        .into_iter()
        .flatten()
        .collect()
}

/// The member, if the rule writes something else in place of its assignment and drops the value.
fn dropped_value<'l>(lesson: &'l Lesson, rule: &Rule) -> Option<&'l Api> {
    let term = Pattern::parse(&rule.find).ok()?.term;
    let sets = term.is_assignment() || term.shape == Shape::Initializer;
    let is_dropped = rule.dropped_holes().contains(&term.kids.last()?.key);
    (sets && is_dropped && !rule.write.is_empty() && lesson.api.container().is_some())
        .then_some(lesson.api)
}

/// What authors did to a member in an initialiser holds for an assignment too, and the reverse.
fn other_form(lesson: &Lesson, rule: &Rule) -> Option<Rule> {
    const OWNER: &str = "$owner";
    let own = format!("{} = ", lesson.api.name());
    let (find, write) = (
        rule.find.trim_end_matches(';'),
        rule.write.trim_end_matches(';'),
    );
    let other = match find.split_once(&own) {
        _ if lesson.api.container().is_none() || !rule.with.is_empty() => None,
        Some((".", _)) if write.is_empty() => {
            Some((format!("{OWNER}->{};", &find[1..]), String::new()))
        }
        Some((".", _)) => (write.strip_prefix('.')).map(|write| {
            (
                format!("{OWNER}->{};", &find[1..]),
                format!("{OWNER}->{write};"),
            )
        }),
        Some(("$a->", value)) if !tokens::mentions(value.as_bytes(), "$a") => {
            let rest = write.strip_prefix("$a->").filter(|rest| {
                rest.split_once(" = ").is_some_and(|(member, value)| {
                    tokens::is_name(member)
                        && !tokens::mentions(value.as_bytes(), "$a")
                        && !value.contains(';')
                })
            });
            (rest.map(|rest| format!(".{rest}")))
                .or(write.is_empty().then(String::new))
                .map(|write| (format!(".{own}{value}"), write))
        }
        _ => None,
    };
    other.map(|(find, write)| Rule {
        find,
        write,
        ..rule.clone()
    })
}
