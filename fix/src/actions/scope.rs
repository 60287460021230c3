//! The types of a driver's expressions, and the values that are at hand at one place.

use prequel_syntax::types::{declared_type, local_declaration, resolve, type_of};
use prequel_syntax::{Node, Tree, Type};

use super::Made;
use crate::code::function::{Function, declared_name, uses_of_local};
use crate::code::{tokens, typing, uses};
use crate::draft::{Spot, Work};
use crate::pattern::Pattern;
use crate::pattern::term::Term;

/// Refuses an expression whose type is known, and is not the one that a rule was learnt for.
pub fn check_type(work: &Work, file: usize, tree: &Tree, term: &Term, wanted: &Type) -> Made {
    let mut given = work.typed(file, |definitions| {
        type_of(tree.node(term.node), definitions)
    });
    if term.is_implied {
        given = given.map(|ty| Type::Pointer(ty.into()));
    }
    match given {
        Some(given) if !typing::fits(&given, wanted, work.new) && !term.is_literal() => {
            Err(format!("the rule is for a `{wanted}`, and this is a `{given}`").into())
        }
        _ => Ok(()),
    }
}

/// The parameters, and the locals that have been given a value, at a place in a function.
fn variables_at(place: Node<'_>) -> Vec<Node<'_>> {
    let Some(function) = Function::around(place) else {
        return Vec::new();
    };
    let before = place.range().start;
    let has_value = |name: &Node<'_>| {
        let mut outwards = name
            .ancestors()
            .take_while(|outer| outer.kind() != "declaration");
        outwards.any(|outer| outer.kind() == "init_declarator" && outer.range().end <= before)
            || uses_of_local(*name)
                .iter()
                .any(|usage| usage.range().end < before && uses::is_written(*usage))
    };
    let blocks = place
        .ancestors()
        .filter(|outer| outer.kind() == "compound_statement");
    let declarations = blocks
        .flat_map(Node::named_children)
        .filter(|node| node.kind() == "declaration");
    let locals = declarations
        .flat_map(|node| node.fields("declarator"))
        .filter_map(declared_name);
    let parameters = function.parameters().into_iter().filter_map(declared_name);
    let is_local = |name: &Node<'_>| local_declaration(*name).is_none_or(|found| found == *name);
    parameters
        .chain(locals.filter(has_value).filter(is_local))
        .collect()
}

/// The one variable of a type, or else the one member of that type in a variable's struct.
pub fn value_of_type(
    work: &mut Work,
    spot: Spot,
    place: Node<'_>,
    wanted: &Type,
) -> Made<(Term, String)> {
    let kernel = work.new;
    let typed = |name: Node<'_>| Some((tokens::string(name.text()), declared_type(name)?));
    let variables: Vec<(String, Type)> =
        variables_at(place).into_iter().filter_map(typed).collect();
    let plain = |ty: &Type| typing::without_const(&resolve(ty.clone(), kernel));
    let is_wanted = |ty: &Type| plain(ty) == plain(wanted);
    let direct = variables.iter().filter(|(_, ty)| is_wanted(ty));
    let mut found: Vec<String> = direct.map(|(name, _)| name.clone()).collect();
    if found.is_empty() && typing::tag_behind(wanted).is_some() {
        for (name, tag) in variables
            .iter()
            .filter_map(|(name, ty)| Some((name, ty.target()?.tag()?)))
        {
            for member in work.typed(spot.file, |definitions| definitions.members(tag)) {
                match member.ty() {
                    Some(ty) if is_wanted(&ty) => found.push(format!("{name}->{}", member.name)),
                    Some(ty) if is_wanted(&Type::Pointer(ty.clone().into())) => {
                        found.push(format!("&{name}->{}", member.name));
                    }
                    _ => {}
                }
            }
        }
        // A struct that the driver's own state contains is likelier than one that it points to.
        if found.iter().any(|code| code.starts_with('&')) {
            found.retain(|code| code.starts_with('&'));
        }
        if let [only] = &found[..] {
            let place = work.place(spot);
            work.ask_to_check(format!(
                "{place}: `{only}` is the only `{wanted}` at hand; see that it is the right one."
            ));
        }
    }
    match &found[..] {
        [only] => Ok((Pattern::parse(only)?.term, only.clone())),
        _ => Err(format!("it needs a `{wanted}`, and there is not exactly one at hand").into()),
    }
}
