//! Gives the kernel a small function of the new signature that calls the driver's own. It serves
//! where that function must stay as it is, because something else calls it too.
//!
//! ```diff
//! - .remove = stop,
//! + .remove = stop_as_remove,  /* which calls stop() and drops its result */
//! ```

use prequel_syntax::items;

use super::Made;
use super::callback::Plan;
use crate::code::edit::{self, Edit};
use crate::code::{tokens, typing};
use crate::work::{Spot, Work};

pub fn add(work: &mut Work, plan: &Plan<'_>, file: usize, bound: &[(Spot, String)]) -> Made {
    let (name, source) = (&plan.name, &work.files[file]);
    let is_named_there = |spot: &Spot| source.live()[spot.offset..].starts_with(name.as_bytes());
    let spots = bound
        .iter()
        .filter(|(spot, own)| spot.file == file && own == name);
    let offsets: Vec<usize> = spots
        .map(|(spot, _)| spot)
        .filter(|spot| is_named_there(spot))
        .map(|spot| spot.offset)
        .collect();
    let first = offsets
        .iter()
        .min()
        .and_then(|offset| items::at(source.items(), *offset));
    let first = first.ok_or_else(|| {
        format!("`{name}` has other duties, and a macro hides where it is given.")
    })?;
    let adapter = format!("{name}_as_{}", work.api.name());
    let (code, checks) = definition(work, plan, &adapter)?;
    let mut edits = vec![edit::insert_above(source.text(), first.range.clone(), code)];
    edits.extend(
        offsets
            .iter()
            .map(|&at| Edit::replace(at..at + name.len(), adapter.as_str())),
    );
    checks
        .into_iter()
        .for_each(|check| work.ask_to_check(check));
    work.edit(file, &mut edits)
}

fn definition(work: &Work, plan: &Plan<'_>, adapter: &str) -> Made<(String, Vec<String>)> {
    let name = &plan.name;
    let argument = |old: usize| {
        let own = &plan.own.parameters[old];
        let passes = |at: &usize| {
            let new = &plan.new.parameters[*at].ty;
            typing::fits(new, &own.ty, work.new)
                && (typing::points_to_const(&own.ty) || !typing::points_to_const(new))
        };
        let kept = plan
            .layout
            .iter()
            .position(|from| *from == Some(old))
            .filter(passes);
        let value = kept
            .map(|at| plan.names[at].clone())
            .or_else(|| plan.derived(old));
        value.ok_or_else(|| {
            format!(
                "`{name}` has other duties, and nothing shows what to pass it as `{}`.",
                own.text
            )
        })
    };
    let arguments: Vec<String> = (0..plan.own.parameters.len())
        .map(argument)
        .collect::<Result<_, _>>()?;
    let is_derived = |old: &usize| plan.derived(*old).as_ref() == Some(&arguments[*old]);
    let doubts = (0..arguments.len())
        .filter(is_derived)
        .filter_map(|old| plan.doubt(old));
    let call = format!("{name}({})", arguments.join(", "));
    let (old, new) = (&plan.own.returns, &plan.new.returns);
    let (body, check) = match (
        typing::is_void(old),
        typing::is_void(new),
        &plan.callback.result,
    ) {
        (true, true, _) => (format!("{call};"), None),
        (false, true, _) => (
            format!("{call};"),
            Some(format!(
                "The kernel no longer takes the result of `{name}`. See that it reports a failure itself."
            )),
        ),
        (true, false, Some(value)) => (
            format!("{call};\n\treturn {value};"),
            Some(format!(
                "`{adapter}` returns {value} even where `{name}` fails."
            )),
        ),
        (false, false, Some(template)) => {
            (format!("return {};", template.replace("$r", &call)), None)
        }
        (false, false, None)
            if typing::is_interchangeable(old, new, work.new) && plan.callback.output.is_none() =>
        {
            (format!("return {call};"), None)
        }
        _ => return Err(format!("Nothing shows what `{name}` should return as a `{new}`.").into()),
    };
    let opening = plan
        .callback
        .opening
        .as_deref()
        .and_then(|opening| plan.spell(opening));
    let opening = opening.map_or(String::new(), |opening| format!("\t{opening}\n"));
    let head = new.declare(&format!(
        "{adapter}({})",
        plan.parameter_list(true, |_| None)
    ));
    let head = tokens::one_line(head.as_bytes());
    Ok((
        format!("static {head}\n{{\n{opening}\t{body}\n}}\n\n"),
        check.into_iter().chain(doubts).collect(),
    ))
}
