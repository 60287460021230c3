//! Reads a kernel's one-line function or macro as a pattern.
//!
//! ```c
//! #define put(level, text) emit(text, level)    // put($level, $text) is emit($text, $level)
//! ```

use std::collections::BTreeSet;

use prequel_kernel::signature::Signature;
use prequel_kernel::{Api, Definition, Kernel};
use prequel_syntax::words::{self, Word};
use prequel_syntax::{DeclarationKind, Define, Fragment, Macros, NodeKind, TokenKind, Tree};

use super::Pattern;
use crate::code::function::Function;
use crate::code::tokens;

/// A definition that is one expression, with `$` before each parameter.
pub struct Wrapper {
    pub parameters: Option<Vec<String>>,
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
    let declared = Api::named(name).declarations(kernel);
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

pub fn hole_name(parameter: &str) -> String {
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
                NodeKind::ReturnStatement | NodeKind::ExpressionStatement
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
    // A hole in an operand of `asm` would lose the parentheses that it must have.
    let is_assembly = ["asm", "__asm__"]
        .iter()
        .any(|it| tokens::mentions(body.as_bytes(), it));
    let is_plain = !body.contains(['#', ';']) && !is_assembly && Pattern::parse(&body).is_ok();
    is_plain.then_some(Wrapper { parameters, body })
}

/// The expression that a one-line function or macro stands for.
pub fn wrapped_expression(name: &str, kernel: &Kernel) -> Option<String> {
    Some(wrapper(name, kernel)?.body)
}

/// What a macro without parameters stands for.
pub fn alias_target(name: &str, kernel: &Kernel) -> Option<String> {
    let own = wrapper(name, kernel)?;
    own.parameters.is_none().then_some(own.body)
}

pub fn signature_through_macro(name: &str, kernel: &Kernel) -> Option<Signature> {
    Signature::of(&Api::named(name), kernel).or_else(|| {
        let own = wrapper(name, kernel)?;
        let term = Pattern::parse(&own.body).ok()?.term;
        let callee = term.callee().unwrap_or(&term.key);
        (own.call(callee) == own.body).then(|| Signature::of(&Api::named(callee), kernel))?
    })
}
