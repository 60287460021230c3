//! A removed wrapper, alias or constant unfolds to its definition, which keeps behaviour whatever
//! the examples did.
//!
//! ```diff
//!   #define put(level, text) emit(text, level)  /* in the old kernel */
//! - put(1, "text");
//! + emit("text", 1);
//! ```

use prequel_kernel::Kernel;
use prequel_syntax::Macros;

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::rename::Rename;
use crate::code::fitting::fits_kernel;
use crate::code::signature::Signature;
use crate::code::uses::globals;
use crate::code::{tokens, typing};
use crate::migration::{Api, Way};
use crate::pattern::rule::Rule;
use crate::pattern::term::{Shape, Term};
use crate::pattern::wrappers::{Wrapper, alias_target, definition, hole_name, wrapper};
use crate::pattern::{Pattern, Piece, fill};

const DEEPEST: usize = 4;
/// A longer expression is better carried along as a helper.
const MOST_WORDS: usize = 40;

/// A bare number is a flag or a limit whose meaning went with its name. Zero asks for nothing.
fn is_bare_number(wrapper: &Wrapper) -> bool {
    wrapper.parameters.is_none()
        && globals(&tokens::of(wrapper.body.as_bytes())).is_empty()
        && !matches!(
            &*wrapper.body,
            "0" | "NULL" | "0x0" | "0x0000" | "0U" | "0UL"
        )
}

/// Unfolds the names in the code that the new kernel has lost too.
fn unfolded(code: &str, old: &Kernel, new: &Kernel, depth: usize) -> Option<String> {
    let words = tokens::of(code.as_bytes());
    let Some((at, lost)) = globals(&words)
        .into_iter()
        .find(|(_, api)| matches!(api, Api::Name(_)) && !api.is_in(new) && api.is_in(old))
    else {
        return fits_kernel(code, new).is_ok().then(|| code.to_owned());
    };
    let inner = wrapper(lost.name(), old).filter(|_| depth < DEEPEST)?;
    if is_bare_number(&inner) {
        return None;
    }
    let whole = Pattern::parse(code).ok()?.term;
    let path = whole.path_to(words[at].start);
    let used = *path
        .iter()
        .rev()
        .nth(usize::from(inner.parameters.is_some()))?;
    let names: Vec<String> = inner
        .parameters
        .iter()
        .flatten()
        .map(|name| hole_name(name))
        .collect();
    let argument = |hole: &str| {
        let term: &Term = used
            .kids
            .get(1 + names.iter().position(|own| own == hole)?)?;
        Some(vec![Piece::of(term, code.as_bytes())])
    };
    let mut body = tokens::string(&fill(&inner.body, argument)?);
    if path.len() > 1 + usize::from(inner.parameters.is_some())
        && !Pattern::parse(&body).ok()?.term.is_postfix()
    {
        body = format!("({body})");
    }
    unfolded(
        &[&code[..used.range.start], &body, &code[used.range.end..]].concat(),
        old,
        new,
        depth + 1,
    )
}

pub fn ways(lesson: &Lesson) -> Offers {
    let Api::Name(name) = lesson.api else {
        return alias(lesson).into_iter().collect();
    };
    let mut kernels = lesson.brink.into_iter().chain([lesson.old]);
    let offer = match lesson.is_gone() {
        true => kernels.find_map(|kernel| way(lesson, name, kernel)),
        false => as_it_was(lesson, name),
    };
    offer.into_iter().collect()
}

/// The name now takes other arguments, and its old definition still compiles. The kernel had a
/// reason to change it, so this is the last thing to try.
fn as_it_was(lesson: &Lesson, name: &str) -> Option<(Rank, Way)> {
    let (_, way) = (lesson.api.has_changed(lesson.old, lesson.new) && !lesson.is_backport)
        .then(|| way(lesson, name, lesson.old))??;
    let check = format!(
        "`{name}` has another form now, and the edit does what the old one did. See why it changed."
    );
    let way = Way {
        replacement: None,
        ..way.to_review(check)
    };
    matches!(way.action, Action::Rewrite(_)).then_some((Rank::LastResort, way))
}

/// The old name of a struct or a member may have been kept as a macro for the new one.
fn alias(lesson: &Lesson) -> Option<(Rank, Way)> {
    let is_candidate =
        matches!(lesson.api, Api::Tag(_) | Api::Member { .. }) && !lesson.api.is_in(lesson.old);
    let to = is_candidate.then(|| alias_target(lesson.api.name(), lesson.old))??;
    lesson.api.sibling(&to).is_in(lesson.new).then(|| {
        let rename = Action::Rename(Rename { to: to.clone() });
        (Rank::Proven, Way::proven(rename).replaced_by(to))
    })
}

fn way(lesson: &Lesson, name: &str, kernel: &Kernel) -> Option<(Rank, Way)> {
    let wrapper = wrapper(name, kernel)?;
    let body = unfolded(&wrapper.body, kernel, lesson.new, 0)?;
    let term = Pattern::parse(&body).ok()?.term;
    let words = tokens::of(body.as_bytes());
    if is_bare_number(&wrapper)
        || words.len() > MOST_WORDS
        || super::flags::is_single_bit(&body)
        || !super::carrying::has_its_members(
            &definition(name, kernel)?,
            kernel,
            lesson.new,
            &|_| false,
        )
        || !super::carrying::keeps_meaning(&body, kernel, lesson.new)
    {
        return None;
    }
    let find = wrapper.call(name);
    let head = term
        .callee()
        .or(Some(&*term.key).filter(|_| term.shape == Shape::Word && !term.is_literal()));
    let is_alias =
        head.is_some_and(|head| find.replacen(name, head, 1) == body && !head.starts_with('$'));
    let result =
        |name: &str, kernel| Signature::of(&Api::named(name), kernel).map(|own| own.returns);
    let keeps_result = result(name, kernel)
        .zip(head.and_then(|head| result(head, lesson.new)))
        .is_none_or(|(old, new)| {
            typing::is_void(&old) || typing::is_interchangeable(&old, &new, lesson.new)
        });
    // Macros that compare times check that both are of one type, so a width must stay as it was.
    let narrowed = result(name, kernel)
        .zip(head.and_then(|head| result(head, lesson.new)))
        .filter(|(old, new)| {
            typing::is_integer(old, lesson.new)
                && old.to_string().contains("long")
                && !typing::is_same(old, new, lesson.new)
        });
    let action = match head {
        _ if narrowed.is_some() => Action::Rewrite(
            narrowed
                .iter()
                .map(|(old, _)| Rule::new(&find, format!("({old}){body}")))
                .collect(),
        ),
        Some(head) if is_alias && keeps_result => Action::Rename(Rename {
            to: head.to_owned(),
        }),
        _ => Action::Rewrite(vec![Rule::new(find, body.clone())]),
    };
    // What is private may be called by a carried helper, as it was by the kernel's, but it is
    // no advice for the driver's own code.
    let is_private = words.iter().any(|word| {
        word.is_name()
            && word.text.starts_with(b"__")
            && !Macros::builtin().is_attribute(word.text)
            && !word.text.starts_with(b"__GFP")
    });
    let is_tidy = term.shape != Shape::Other
        && term
            .all()
            .iter()
            .filter(|part| part.shape == Shape::Call)
            .count()
            <= 2;
    let rank = match () {
        () if is_private && !name.starts_with("__") => return None,
        () if is_tidy => Rank::Proven,
        () => Rank::Carried,
    };
    let way = Way::proven(action);
    Some((
        rank,
        Way {
            replacement: head
                // A general helper in its body, such as a lock, is no advice by itself.
                .filter(|head| {
                    is_alias
                        || head
                            .split('_')
                            .any(|part| name.split('_').any(|own| own.eq_ignore_ascii_case(part)))
                })
                .map(str::to_owned),
            ..way
        },
    ))
}
