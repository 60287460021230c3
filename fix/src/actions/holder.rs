//! A rewritten value has another type. The variable that holds it takes that type, and each use of
//! the variable is rewritten too.

use prequel_syntax::types::local_declaration;
use prequel_syntax::{Node, Type};

use super::Made;
use super::replacing::replacement;
use crate::code::edit::Edit;
use crate::code::function::{declared_name, uses_of_local};
use crate::code::respell::respell;
use crate::code::tokens;
use crate::draft::Work;
use crate::pattern::rule::{Holder, Rule};
use crate::pattern::term::Term;
use crate::pattern::{clause, values_of};

/// The hole that stands for the variable in the rules of its uses.
const VARIABLE: &str = "$holder";

/// The edits to the variable that is given `value`.
pub fn edits(work: &mut Work, holder: &Holder, file: usize, value: Node<'_>) -> Made<Vec<Edit>> {
    let parent = value.parent().ok_or("no variable holds it")?;
    let target = parent.field("left").filter(|left| *left != value);
    let declared = match parent.kind() {
        "init_declarator" => declared_name(parent),
        "assignment_expression" => target.filter(|it| it.is_leaf()).and_then(local_declaration),
        _ => None,
    };
    let declared = declared.ok_or("no variable holds it")?;
    let declaration = (declared
        .ancestors()
        .find(|outer| outer.kind() == "declaration"))
    .filter(|own| own.fields("declarator").count() == 1);
    let base = declaration.and_then(|own| own.field("type"));
    let base = base.ok_or("its variable is declared together with others")?;
    let ty = Type::parse(&holder.ty).ok_or("a type in the rule cannot be read")?;
    let name = tokens::show(declared);
    let span = base.range().start..declared.range().end;
    let mut edits = respell(&work.files[file], span, ty.declare(&name));

    let spelt = |code: &str| code.replace(VARIABLE, &name);
    let rules = (holder.uses.iter())
        .map(|rule| Rule::new(spelt(&rule.find), spelt(&rule.write)).compile())
        .collect::<Result<Vec<_>, _>>()?;
    let mut done = 0;
    for usage in uses_of_local(declared) {
        if Some(usage) == target || usage.range().start < done {
            continue;
        }
        let (around, source) = (Term::of(clause::around(usage)), &work.files[file]);
        let no_rule = || {
            format!(
                "no rule fits `{name}` at {}",
                source.place(usage.range().start)
            )
        };
        let mut matches = rules
            .iter()
            .enumerate()
            .filter_map(|(number, it)| Some((number, it.at(usage, &around)?)));
        let (number, found) = matches.next().ok_or_else(no_rule)?;
        let values = values_of(&found.bindings, source.live());
        if (values.values().flatten()).any(|piece| tokens::mentions(&piece.text, &name)) {
            return Err(no_rule().into());
        }
        let (term, write) = (&found.terms[0], &rules[number].rule.write);
        let node = usage.tree().node(term.node);
        edits.extend(replacement(source, node, term, write, &values)?);
        done = term.range.end;
        work.now_uses(file, &holder.uses[number].write);
    }
    Ok(edits)
}
