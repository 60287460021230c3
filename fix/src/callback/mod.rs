//! Gives a driver's callback the signature that the target expects.
//!
//! The declarations say how the signature changes. The examples say whether that is all: authors
//! who also changed what their callbacks return, or had to use a new parameter, show that it is not.

mod body;
mod change;
mod history;
mod lists;
mod site;
mod smpl;

use prequel_reduce::Kind;

use self::change::{Change, Plan};
use crate::code::{Code, Function, Signature};
use crate::edit::Edit;
use crate::evidence::{self, Driver, Evidence, Revision, mentions};
use crate::model::{Proposal, Refusal};
use crate::rewrite;

/// The type that the member, or the function's parameter, has at a revision.
pub fn expected(evidence: &Evidence<'_>, revision: &dyn Revision) -> Option<Signature> {
    let signature = evidence.signature(revision)?;
    if evidence.is_member() {
        return Some(signature);
    }
    evidence::function_type(
        revision,
        &signature.parameters.get(argument(evidence)?)?.text,
    )
}

fn argument(evidence: &Evidence<'_>) -> Option<usize> {
    let issue = evidence.issue;
    (issue
        .details
        .argument
        .filter(|_| issue.kind == Kind::ArgType)? as usize)
        .checked_sub(1)
}

/// The functions that the file hands to the API on the lines that are wanted.
fn handed_over<'a>(
    evidence: &Evidence<'_>,
    code: &Code<'a>,
    wanted: impl Fn(u32) -> bool,
) -> Vec<&'a str> {
    let value = |at: usize| {
        let span = match argument(evidence) {
            Some(position) => code.arguments(at)?.get(position)?.clone(),
            None if code.text(at + 1) == "=" => at + 2..code.expression_end(at + 2),
            None => return None,
        };
        let name = span.start + usize::from(code.text(span.start) == "&");
        let is_wanted = code.is_name(name) && (code.line(at)..=code.line(name)).any(&wanted);
        (is_wanted && name + 1 == span.end).then(|| code.text(name))
    };
    rewrite::uses(evidence, code)
        .into_iter()
        .filter_map(value)
        .collect()
}

pub fn infer(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Result<Proposal, Refusal> {
    let new =
        expected(evidence, evidence.target).ok_or("The target's declaration was not found.")?;
    let mut names: Vec<String> = evidence.issue.details.value.iter().cloned().collect();
    for file in driver.files.iter().filter(|file| !file.reported.is_empty()) {
        let code = Code::new(file.text);
        names.extend(
            handed_over(evidence, &code, |line| file.reports(line))
                .into_iter()
                .map(str::to_owned),
        );
    }
    names.sort();
    names.dedup();
    let files = driver
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| names.iter().any(|name| mentions(file.text, name)));
    let codes: Vec<(usize, Code<'_>)> = files
        .map(|(number, file)| (number, Code::new(file.text)))
        .collect();
    let definitions = definitions(driver, &codes, &names)?;
    let stale: Vec<_> = definitions
        .into_iter()
        .filter(|found| !found.signature.same_type(&new))
        .collect();
    let Some(first) = stale.first() else {
        return Ok(Proposal::default());
    };

    let count = first.signature.parameters.len();
    let declared = expected(evidence, evidence.source).filter(|old| old.parameters.len() == count);
    let (change, mut proposal) =
        history::learn(evidence, declared.unwrap_or(first.signature.clone()), new)?;
    let plans: Vec<Plan<'_>> = stale
        .iter()
        .map(|found| change.plan(evidence, found, &names))
        .collect::<Result<_, _>>()?;
    for (number, code) in &codes {
        let mut edits = Vec::new();
        for plan in plans
            .iter()
            .filter(|plan| plan.is_visible_in(*number, code))
        {
            edits.extend(file_edits(driver, code, &change, plan, &plans)?);
            if plan.file == *number {
                edits.extend(plan.body_edits.iter().cloned());
            }
        }
        proposal.edit(*number, code.src, &edits)?;
    }
    plans
        .iter()
        .flat_map(|plan| smpl::rules(&change, plan))
        .for_each(|rule| proposal.add_rule(rule));
    Ok(proposal)
}

pub struct Definition<'a> {
    file: usize,
    code: &'a Code<'a>,
    function: Function,
    signature: Signature,
}

fn definitions<'a>(
    driver: &Driver<'_>,
    codes: &'a [(usize, Code<'a>)],
    names: &[String],
) -> Result<Vec<Definition<'a>>, Refusal> {
    if names.is_empty() {
        return Err("The value that the driver gives is not the name of a function.".into());
    }
    let mut found = Vec::new();
    for name in names {
        let before = found.len();
        for (file, code) in codes {
            let is_reachable = |function: &Function| {
                let file = &driver.files[*file];
                let is_private = code
                    .texts(function.specifiers.clone())
                    .any(|word| word == "static");
                !is_private || !file.reported.is_empty() || !file.path.ends_with(".c")
            };
            let functions = (code.functions_named(name).into_iter())
                .filter(|function| function.body.is_some() && is_reachable(function))
                .filter(|function| driver.may_compile(code, function.name));
            for function in functions {
                let signature = code
                    .signature(&function)
                    .ok_or(format!("The head of `{name}` cannot be read."))?;
                found.push(Definition {
                    file: *file,
                    code,
                    function,
                    signature,
                });
            }
        }
        if found.len() == before {
            return Err(format!("`{name}` is not a function that the driver defines.").into());
        }
    }
    Ok(found)
}

/// The edits to a callback's heads and to the driver's own calls of it.
fn file_edits(
    driver: &Driver<'_>,
    code: &Code<'_>,
    change: &Change,
    plan: &Plan<'_>,
    plans: &[Plan<'_>],
) -> Result<Vec<Edit>, Refusal> {
    let heads = code.functions_named(plan.name);
    let mut edits = Vec::new();
    for at in code
        .uses(plan.name, code.all())
        .filter(|&at| driver.may_compile(code, at))
    {
        if let Some(head) = heads.iter().find(|head| head.name == at) {
            edits.extend(lists::head_edits(code, head, change, plan));
        } else if code.arguments(at).is_some() {
            let caller = code.function_at(at).map(|caller| code.text(caller.name));
            let caller = plans.iter().find(|plan| Some(plan.name) == caller);
            edits.extend(lists::call_edits(code, at, change, plan, caller)?);
        }
    }
    Ok(edits)
}
