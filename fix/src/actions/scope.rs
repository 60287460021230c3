//! The types of a driver's expressions, and the values that are at hand at one place.

use prequel_syntax::types::{declared_type, local_declaration, resolve, type_of};
use prequel_syntax::{DeclarationKind, Field, Node, NodeKind, Tree, Type, declarations};

use super::Made;
use super::threading::Thread;
use crate::code::edit::Edit;
use crate::code::function::{Function, declared_name, uses_of_local};
use crate::code::{tokens, typing, uses};
use crate::pattern::Piece;
use crate::pattern::term::Term;
use crate::work::{Spot, Work};

pub fn type_of_term(work: &Work, file: usize, tree: &Tree, term: &Term) -> Option<Type> {
    let ty = work.typed(file, |known| type_of(tree.node(term.node), known))?;
    Some(if term.is_implied {
        Type::Pointer(ty.into())
    } else {
        ty
    })
}

/// Refuses an expression whose type is known, and is not the one that a rule was learnt for.
pub fn check_type(work: &Work, file: usize, tree: &Tree, term: &Term, wanted: &Type) -> Made {
    match type_of_term(work, file, tree, term) {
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
            .take_while(|outer| outer.kind() != NodeKind::Declaration);
        outwards
            .any(|outer| outer.kind() == NodeKind::InitDeclarator && outer.range().end <= before)
            || uses_of_local(*name)
                .iter()
                .any(|usage| uses::is_written(*usage) && comes_first(*usage, place))
    };
    let blocks = place
        .ancestors()
        .filter(|outer| outer.kind() == NodeKind::CompoundStatement);
    let declarations = blocks
        .flat_map(Node::named_children)
        .filter(|node| node.kind() == NodeKind::Declaration);
    let locals = declarations
        .flat_map(|node| node.fields(Field::Declarator))
        .filter_map(declared_name);
    let parameters = function.parameters().into_iter().filter_map(declared_name);
    let is_local = |name: &Node<'_>| local_declaration(*name).is_none_or(|found| found == *name);
    parameters
        .chain(locals.filter(has_value).filter(is_local))
        .collect()
}

/// Whether the write can have happened when the place is reached. An assignment is made after its
/// right side, and only one branch of an `if` runs.
fn comes_first(write: Node<'_>, place: Node<'_>) -> bool {
    let start = place.range().start;
    let common = (write.ancestors()).find(|outer| outer.range().contains(&start));
    let is_apart = common.is_some_and(|outer| match outer.kind() {
        NodeKind::AssignmentExpression => true,
        NodeKind::IfStatement => (outer.field(Field::Consequence))
            .is_some_and(|branch| branch.range().contains(&write.range().start)),
        _ => false,
    });
    write.range().end < start && !is_apart
}

fn is_of_type(work: &Work, given: &Type, wanted: &Type) -> bool {
    let plain = |ty: &Type| typing::without_const(&resolve(ty.clone(), work.new));
    plain(given) == plain(wanted)
}

pub fn variables_of_type(work: &Work, place: Node<'_>, wanted: &Type) -> Vec<String> {
    let mut variables = variables_at(place);
    variables.retain(|name| declared_type(*name).is_some_and(|ty| is_of_type(work, &ty, wanted)));
    variables.into_iter().map(tokens::show).collect()
}

/// The members of that type in the structs that the variables point to.
fn members_of_type(work: &Work, file: usize, place: Node<'_>, wanted: &Type) -> Vec<String> {
    let mut found = Vec::new();
    for variable in variables_at(place) {
        let (name, ty) = (tokens::show(variable), declared_type(variable));
        let Some(tag) = ty.as_ref().and_then(|ty| ty.target()?.tag()) else {
            continue;
        };
        for member in work.typed(file, |definitions| definitions.members(tag)) {
            match member.ty() {
                Some(ty) if is_of_type(work, &ty, wanted) => {
                    found.push(format!("{name}->{}", member.name));
                }
                Some(ty) if is_of_type(work, &Type::Pointer(ty.clone().into()), wanted) => {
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
    found
}

/// The addresses of the file's own objects that the type points to.
fn objects_of_type(work: &Work, spot: Spot, wanted: &Type) -> Vec<String> {
    let mut objects = declarations::of_file(&work.files[spot.file].live()[..spot.offset]);
    objects.retain(|own| {
        let address = own.ty().map(|ty| Type::Pointer(ty.into()));
        own.kind == DeclarationKind::Variable
            && address.is_some_and(|ty| is_of_type(work, &ty, wanted))
    });
    objects.dedup_by(|left, right| left.name == right.name);
    objects.iter().map(|own| format!("&{}", own.name)).collect()
}

/// The one variable of a type. Failing that, it is the one such member of a variable's struct, the
/// file's one such object, or what the callers have. `edits` gains what passes that down.
pub fn value_of_type(
    work: &mut Work,
    spot: Spot,
    place: Node<'_>,
    wanted: &Type,
    edits: &mut Vec<Edit>,
) -> Made<Piece> {
    let mut found = variables_of_type(work, place, wanted);
    if found.is_empty() && typing::tag_behind(wanted).is_some() {
        found = members_of_type(work, spot.file, place, wanted);
        if found.is_empty() {
            found = objects_of_type(work, spot, wanted);
        }
        let mut source = format!("is the only `{wanted}` at hand");
        if found.is_empty() {
            let mut thread = Thread::new(work, spot.file, wanted);
            found.extend(thread.value_at(place));
            edits.append(&mut thread.edits);
            source = format!("is a new parameter, and each caller passes its only `{wanted}`");
        }
        if let [only] = &found[..] {
            let place = work.place(spot);
            work.ask_to_check(format!(
                "{place}: `{only}` {source}; see that it is the right one."
            ));
        }
    }
    match &found[..] {
        [only] => Ok(Piece::parse(only).ok_or("the value at hand cannot be read")?),
        _ => Err(format!("it needs a `{wanted}`, and there is not exactly one at hand").into()),
    }
}
