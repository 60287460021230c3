//! Writes the change to one callback as Coccinelle rules.

use prequel_syntax::Type;

use super::change::{Change, Plan, Returning};
use crate::smpl::Smpl;

/// SmPL has these as keywords, and refuses to have them declared.
const KNOWN_TO_COCCINELLE: [&str; 3] = ["size_t", "ssize_t", "ptrdiff_t"];

pub fn rules(change: &Change, plan: &Plan<'_>) -> Vec<String> {
    let rules = [
        Some(head(change, plan)),
        opening(plan),
        returns(change, plan),
    ];
    rules
        .into_iter()
        .flatten()
        .map(|rule| rule.to_string())
        .collect()
}

/// Coccinelle must be told which names are types.
fn declare_typedef(smpl: &mut Smpl, ty: &Type) {
    match ty.unqualified() {
        Type::Typedef(name) if !KNOWN_TO_COCCINELLE.contains(&name.as_str()) => {
            smpl.declare("typedef", name)
        }
        Type::Pointer(target) => declare_typedef(smpl, target),
        _ => {}
    }
}

fn head(change: &Change, plan: &Plan<'_>) -> Smpl {
    let mut smpl = Smpl::default();
    if plan.changes_result_type {
        [&plan.own.returns, &change.new.returns]
            .into_iter()
            .for_each(|ty| declare_typedef(&mut smpl, ty));
        smpl.remove(&plan.own.returns.to_string());
        smpl.add(&change.new.returns.to_string());
    }
    let unchanged = |position: usize| change.layout[position].filter(|_| !plan.retyped[position]);
    if (0..change.layout.len())
        .map(unchanged)
        .eq((0..plan.own.parameters.len()).map(Some))
    {
        smpl.keep(&format!("{}(...) {{ ... }}", plan.name));
        return smpl;
    }
    let is_kept =
        |old: usize| (0..change.layout.len()).any(|position| unchanged(position) == Some(old));
    let mut old = Vec::new();
    for (position, parameter) in plan.own.parameters.iter().enumerate() {
        if is_kept(position) {
            old.push(format!("P{}", position + 1));
            smpl.declare("parameter", &old[position]);
        } else {
            declare_typedef(&mut smpl, &parameter.ty);
            old.push(
                parameter
                    .ty
                    .declare(parameter.name.as_deref().unwrap_or_default()),
            );
        }
    }
    let mut new = Vec::new();
    for (position, parameter) in change.new.parameters.iter().enumerate() {
        new.push(match unchanged(position) {
            Some(from) => old[from].clone(),
            None => {
                declare_typedef(&mut smpl, &parameter.ty);
                parameter.named(&plan.names[position])
            }
        });
    }
    let list = |parameters: Vec<String>| {
        if parameters.is_empty() {
            "void".to_owned()
        } else {
            parameters.join(", ")
        }
    };
    smpl.keep(&format!("{}(", plan.name));
    smpl.remove(&format!("\t{}", list(old)));
    smpl.add(&format!("\t{}", list(new)));
    smpl.keep(") { ... }");
    smpl
}

fn opening(plan: &Plan<'_>) -> Option<Smpl> {
    if plan.locals.is_empty() && plan.guard.is_none() {
        return None;
    }
    let mut smpl = Smpl::default();
    smpl.keep(&format!("{}(...) {{", plan.name));
    plan.locals
        .iter()
        .for_each(|local| smpl.add(&format!("\t{local}")));
    if let Some((condition, statement)) = &plan.guard {
        smpl.declare("statement", "S, first");
        smpl.keep("\t... when != S");
        smpl.add(&format!("\tif ({condition})"));
        smpl.add(&format!("\t\t{statement};"));
        smpl.keep("\tfirst");
    }
    smpl.keep("\t... when any");
    smpl.keep("}");
    Some(smpl)
}

fn returns(change: &Change, plan: &Plan<'_>) -> Option<Smpl> {
    let mut smpl = Smpl::default();
    smpl.keep(&format!("{}(...) {{ <...", plan.name));
    match change.result {
        Returning::Kept | Returning::Converted => return None,
        Returning::Dropped => {
            smpl.remove("\treturn 0;");
            smpl.add("\treturn;");
        }
        Returning::Added => {
            smpl.remove("\treturn;");
            smpl.add("\treturn 0;");
        }
        Returning::Moved(position) => {
            smpl.declare("expression", "E");
            smpl.remove(&format!(
                "\t*{} = E;",
                plan.own.parameters[position].name.as_deref()?
            ));
            smpl.remove("\treturn 0;");
            smpl.add("\treturn E;");
        }
    }
    smpl.keep("...> }");
    Some(smpl)
}
