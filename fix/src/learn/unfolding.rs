//! A removed wrapper, alias or constant unfolds to its definition, which keeps behaviour whatever
//! the examples did.

use std::collections::BTreeSet;

use prequel_kernel::{Definition, Kernel};
use prequel_syntax::words::{self, Word};
use prequel_syntax::{DeclarationKind, Define, Fragment, Macros, TokenKind, Tree};

use super::validity::{fits_kernel, globals};
use super::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::rename::Rename;
use crate::code::function::Function;
use crate::code::signature::Signature;
use crate::code::{tokens, typing};
use crate::migration::{Api, Basis, Safety, Way};
use crate::pattern::rule::Rule;
use crate::pattern::term::{Shape, Term};
use crate::pattern::{Pattern, Piece, fill};

const DEEPEST: usize = 4;
/// A longer expression is better carried along as a helper.
const MOST_WORDS: usize = 40;

/// A definition that is one expression, with `$` before each parameter.
pub struct Wrapper {
    parameters: Option<Vec<String>>,
    pub body: String,
}

impl Wrapper {
    /// A use of it, with a hole for each parameter.
    pub fn call(&self, name: &str) -> String {
        self.parameters.as_ref().map_or(name.to_owned(), |names| {
            let holes: Vec<String> = names.iter().map(|own| hole_name(own)).collect();
            format!("{name}({})", holes.join(", "))
        })
    }
}

/// The one definition of a function or macro. Several definitions that differ give none.
pub fn definition(name: &str, kernel: &Kernel) -> Option<Definition> {
    let declared = Api::Name(name.to_owned()).declarations(kernel);
    let has_prototype = declared.iter().any(|found| {
        found.declaration.kind == DeclarationKind::Function
            && !found.declaration.text.contains("static")
    });
    let mut all = kernel.definitions(name);
    all.retain(|own| {
        let words = tokens::of(own.text.as_bytes());
        let is_self_named = matches!(&words[..], [_, defined, value] if defined.text == value.text);
        let is_type = words
            .first()
            .is_some_and(|first| matches!(first.text, b"struct" | b"union" | b"enum" | b"typedef"))
            && !own.text.trim_end().ends_with('}');
        !is_self_named && !is_type && own.path.ends_with(".c") == has_prototype
    });
    let is_real = |own: &Definition| !only_fails(own) && !ignores_parameters(own, name);
    if all.iter().any(is_real) {
        all.retain(is_real);
    }
    // A generic header defines only what the architecture does not.
    if all.iter().any(|own| own.path.starts_with("arch/")) {
        all.retain(|own| !own.path.starts_with("include/asm-generic/"));
    }
    let distinct: BTreeSet<String> = all
        .iter()
        .map(|own| tokens::one_line(own.text.as_bytes()))
        .collect();
    all.into_iter().next().filter(|_| distinct.len() == 1)
}

/// Whether it is the stub for a kernel without the subsystem, which no working driver has met.
fn only_fails(definition: &Definition) -> bool {
    let code = tokens::one_line(definition.text.as_bytes()).replace(' ', "");
    let value = code
        .split_once("{return")
        .and_then(|(_, rest)| rest.strip_suffix(";}"));
    value.is_some_and(|value| {
        let error = value.trim_start_matches("ERR_PTR(").trim_end_matches(')');
        value == "NULL" || error.strip_prefix("-E").is_some_and(tokens::is_name)
    })
}

/// A stub may also only complain. One that does nothing may be all that a working kernel needs.
fn ignores_parameters(definition: &Definition, name: &str) -> bool {
    let tree = Tree::fragment(
        definition.text.as_bytes(),
        Fragment::Item,
        Macros::builtin(),
    );
    Function::named(&tree, name).is_some_and(|own| {
        let count = own.parameters().len();
        count > 0
            && !own.statements().is_empty()
            && (0..count).all(|at| own.uses_of_parameter(at).is_empty())
    })
}

fn with_holes(body: &[Word<'_>], parameters: &[String]) -> String {
    let mut code = String::new();
    let mut at = 0;
    while at < body.len() {
        let hole = |at: usize| {
            let name = body.get(at)?.string();
            let name = if name == "__VA_ARGS__" {
                "...".to_owned()
            } else {
                name
            };
            let own = parameters
                .iter()
                .find(|own| **own == name || own.strip_suffix("...") == Some(&name))?;
            (!tokens::is_member(body, at)).then(|| hole_name(own))
        };
        // A macro's author puts each parameter in parentheses, which the filling adds where needed.
        let follows_name = at > 0 && (body[at - 1].is_identifier() || body[at - 1].is(")"));
        let is_wrapped = body[at].is("(") && words::text_at(body, at + 2) == b")" && !follows_name;
        let is_comma_paste = body[at].is("##") && at > 0 && body[at - 1].is(",");
        let (text, length) = match (
            hole(at + 1).filter(|_| is_wrapped || is_comma_paste),
            hole(at),
        ) {
            (Some(name), _) => (name, if is_wrapped { 3 } else { 2 }),
            (_, Some(name)) => (name, 1),
            _ => (body[at].string(), 1),
        };
        code += if body[at].spaced && at > 0 { " " } else { "" };
        code += &text;
        at += length;
    }
    tokens::one_line(code.as_bytes())
}

fn hole_name(parameter: &str) -> String {
    if parameter.ends_with("...") {
        "$$rest".to_owned()
    } else {
        format!("${parameter}")
    }
}

pub fn wrapper(name: &str, kernel: &Kernel) -> Option<Wrapper> {
    let text = definition(name, kernel)?.text;
    let all = tokens::of(text.as_bytes());
    let (parameters, body) = if all.first()?.kind == TokenKind::DirectiveStart {
        let define = Define::parse(&all[1..])?;
        let list = define.parameters;
        let names = words::split(list, words::inside(list, 0), ",")
            .map(|part| words::join(&list[part]).replace(' ', ""));
        let parameters: Option<Vec<String>> = (!list.is_empty()).then(|| names.collect());
        let mut body = define.body;
        if body.first().is_some_and(|first| first.is("("))
            && words::group_end(body, 0) == body.len()
        {
            body = &body[1..body.len() - 1];
        }
        let code = with_holes(body, parameters.as_deref().unwrap_or_default());
        (parameters, code)
    } else {
        let tree = Tree::fragment(text.as_bytes(), Fragment::Item, Macros::builtin());
        let function = Function::named(&tree, name)?;
        let [statement] = function.statements()[..] else {
            return None;
        };
        let value = statement.named_children().next().filter(|_| {
            matches!(
                statement.kind(),
                "return_statement" | "expression_statement"
            )
        })?;
        let names: Vec<String> = function
            .signature()?
            .parameters
            .into_iter()
            .map(|own| own.name)
            .collect::<Option<_>>()?;
        let code = with_holes(&tokens::of(value.text()), &names);
        (Some(names), code)
    };
    let is_plain = !body.contains(['#', ';']) && Pattern::parse(&body).is_ok();
    is_plain.then_some(Wrapper { parameters, body })
}

/// The expression that a one-line function or macro stands for.
pub fn wrapped_expression(name: &str, kernel: &Kernel) -> Option<String> {
    Some(wrapper(name, kernel)?.body)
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
    let own = is_candidate.then(|| wrapper(lesson.api.name(), lesson.old))??;
    let to = own.body;
    (own.parameters.is_none() && lesson.api.sibling(&to).is_in(lesson.new)).then(|| {
        let rename = Action::Rename(Rename { to: to.clone() });
        (
            Rank::Proven,
            Way::new(Basis::Definition, Safety::Exact, rename).replaced_by(to),
        )
    })
}

/// The signature of a function, or of the one to which a macro hands all its arguments.
pub fn signature_through_macro(name: &str, kernel: &Kernel) -> Option<Signature> {
    Signature::of(&Api::Name(name.to_owned()), kernel).or_else(|| {
        let own = wrapper(name, kernel)?;
        let term = Pattern::parse(&own.body).ok()?.term;
        let callee = term.callee().unwrap_or(&term.key);
        (own.call(callee) == own.body)
            .then(|| Signature::of(&Api::Name(callee.to_owned()), kernel))?
    })
}

fn way(lesson: &Lesson, name: &str, kernel: &Kernel) -> Option<(Rank, Way)> {
    let wrapper = wrapper(name, kernel)?;
    let body = unfolded(&wrapper.body, kernel, lesson.new, 0)?;
    let term = Pattern::parse(&body).ok()?.term;
    let words = tokens::of(body.as_bytes());
    let names = globals(&words);
    // A bare number is a flag or a limit whose meaning went with its name. Zero asks for nothing.
    if names.is_empty()
        && wrapper.parameters.is_none()
        && !matches!(&*body, "0" | "NULL" | "0x0" | "0x0000" | "0U" | "0UL")
        || words.len() > MOST_WORDS
        || super::flags::is_single_bit(&body)
        || !super::carrying::has_its_members(&definition(name, kernel)?, kernel, lesson.new, &[])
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
    let result = |name: &str, kernel| {
        Signature::of(&Api::Name(name.to_owned()), kernel).map(|own| own.returns)
    };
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
    let way = Way::new(Basis::Definition, Safety::Exact, action);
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
