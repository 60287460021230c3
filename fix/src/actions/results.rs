//! Makes a callback's `return` statements fit its new result type.

use prequel_syntax::{Field, Node, NodeKind};

use super::Made;
use super::callback::Plan;
use super::replacing::laid_out;
use crate::code::edit::{self, Edit};
use crate::code::function::Function;
use crate::code::respell::respell;
use crate::code::source::Source;
use crate::code::{tokens, typing};
use crate::pattern::term::Term;
use crate::pattern::{Piece, clause, fill};
use crate::smpl::Smpl;
use crate::work::Work;

pub fn convert(
    work: &mut Work,
    plan: &Plan<'_>,
    file: usize,
    function: Function<'_>,
) -> Made<Vec<Edit>> {
    let (old, new, name) = (&plan.own.returns, &plan.new.returns, &plan.name);
    let source = work.files[file].clone();
    if let Some(output) = plan.callback.output {
        return from_output(&source, function, output.saturating_sub(1))
            .ok_or_else(|| format!("`{name}` does not simply set its output and succeed.").into());
    }
    match (
        typing::is_void(old),
        typing::is_void(new),
        &plan.callback.result,
    ) {
        (true, true, _) => Ok(Vec::new()),
        (false, true, _) => Ok(drop_values(work, &source, function)),
        (true, false, Some(value)) => {
            let mut all = function.node.descendants();
            if all.any(|node| {
                matches!(
                    node.kind(),
                    NodeKind::ReturnStatement | NodeKind::IfStatement
                )
            }) {
                let place = source.place(function.name.range().start);
                work.ask_to_check(format!(
                    "{place}: `{name}` now returns {value} on every path, as it could report nothing \
                     before. Return an error from the paths that fail."
                ));
            }
            Ok(add_values(&source, function, value))
        }
        (false, false, Some(template)) => {
            work.now_uses(file, template);
            let values = function.returns().into_iter().filter_map(value_of);
            let wrapped =
                |value: Node<'_>| respell(&source, value.range(), around(value, template));
            Ok(values.flat_map(wrapped).collect())
        }
        (false, false, None) if typing::is_interchangeable(old, new, work.new) => Ok(Vec::new()),
        _ => Err(format!("Nothing shows what `{name}` should return as a `{new}`.").into()),
    }
}

/// A template with the returned value in each of its holes.
fn around(value: Node<'_>, template: &str) -> Vec<u8> {
    fill(template, |_| Some(vec![Piece::of_node(value)])).unwrap_or_default()
}

fn value_of(statement: Node<'_>) -> Option<Node<'_>> {
    statement.named_children().next()
}

/// A `return` at the end of the body can go, unless a label needs a statement.
fn is_last(function: Function<'_>, statement: Node<'_>) -> bool {
    function.statements().last() == Some(&statement)
}

fn drop_values(work: &mut Work, source: &Source, function: Function<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for statement in function.returns() {
        let Some(value) = value_of(statement) else {
            continue;
        };
        let is_last = is_last(function, statement);
        if Term::of(value).key != "0" && !is_always_zero(value) {
            work.ask_to_check(format!(
                "{}: the kernel no longer takes the result `{}`. See that the function finishes its \
                 work, and reports a failure itself.",
                source.place(value.range().start),
                tokens::show(value)
            ));
        }
        let range = statement.range();
        edits.extend(match (tokens::has_effects(value.text()), is_last) {
            (true, true) => respell(source, range, around(value, "$r;")),
            (true, false) => vec![Edit::replace(
                range,
                around(value, &laid_out(source, statement, "$r; return;")),
            )],
            (false, true) => vec![edit::delete_lines(source.text(), range)],
            (false, false) => respell(source, range, "return;"),
        });
    }
    edits
}

/// Whether it is a local that starts as 0 and is only ever returned.
fn is_always_zero(value: Node<'_>) -> bool {
    let declared = prequel_syntax::types::local_declaration(value).filter(|_| value.is_leaf());
    declared.is_some_and(|declared| {
        let start = declared
            .parent()
            .and_then(|declarator| declarator.field(Field::Value));
        let usages = crate::code::function::uses_of_local(declared);
        start.is_some_and(|start| start.text() == b"0")
            && !usages.into_iter().any(crate::code::uses::is_written)
    })
}

fn add_values(source: &Source, function: Function<'_>, value: &str) -> Vec<Edit> {
    let success = format!("return {value};");
    let give = |statement: Node<'_>| match value_of(statement) {
        Some(call) => {
            let template = laid_out(source, statement, &format!("$r; {success}"));
            vec![Edit::replace(statement.range(), around(call, &template))]
        }
        None => respell(source, statement.range(), &success),
    };
    let mut edits: Vec<Edit> = function.returns().into_iter().flat_map(give).collect();
    let last = function.statements().last().copied();
    let ends_in_return = |last: Node<'_>| {
        let inner = std::iter::successors(Some(last), |own| {
            own.named_children()
                .last()
                .filter(|_| own.kind() == NodeKind::LabeledStatement)
        });
        inner
            .last()
            .is_some_and(|inner| inner.kind() == NodeKind::ReturnStatement)
    };
    if let Some(body) = function.body.filter(|_| !last.is_some_and(ends_in_return)) {
        let (text, brace) = (source.live(), body.range().end - 1);
        let start = edit::line_start(text, brace);
        let first = function
            .statements()
            .first()
            .map(|first| edit::indentation(text, first.range().start));
        let gap = if last.is_some() { "\n" } else { "" };
        edits.push(match edit::is_blank(&text[start..brace]) {
            true => Edit::insert(
                start,
                format!("{gap}{}{success}\n", first.unwrap_or("\t".into())),
            ),
            false => Edit::insert(brace, format!("{success} ")),
        });
    }
    edits
}

/// Turns `*out = x; return 0;` into `return x;`, if that is the output's only use.
fn from_output(source: &Source, function: Function<'_>, output: usize) -> Option<Vec<Edit>> {
    let ([usage], [exit]) = (
        &function.uses_of_parameter(output)[..],
        &function.returns()[..],
    ) else {
        return None;
    };
    let assignment = clause::around(*usage);
    let statement =
        clause::statement_of(assignment).filter(|own| own.next_sibling() == Some(*exit))?;
    let (target, value) = (
        assignment.field(Field::Left)?,
        assignment.field(Field::Right)?,
    );
    (usage.parent() == Some(target) && value_of(*exit)?.text() == b"0").then(|| {
        vec![
            Edit::replace(statement.range().start..value.range().start, "return "),
            edit::delete_lines(source.text(), exit.range()),
        ]
    })
}

pub fn smpl(plan: &Plan<'_>) -> Option<Smpl> {
    let mut smpl = Smpl::default();
    let (old, new) = match (
        typing::is_void(&plan.own.returns),
        typing::is_void(&plan.new.returns),
    ) {
        (false, true) => ("return 0;".to_owned(), "return;".to_owned()),
        (true, false) => (
            "return;".to_owned(),
            format!("return {};", plan.callback.result.as_ref()?),
        ),
        _ => {
            smpl.declare("expression", "r");
            (
                "return r;".to_owned(),
                format!(
                    "return {};",
                    plan.callback.result.as_ref()?.replace("$r", "r")
                ),
            )
        }
    };
    smpl.keep(&format!("{}(...) {{ <...", plan.name));
    smpl.remove(&format!("\t{old}"));
    smpl.add(&format!("\t{new}"));
    smpl.keep("...> }");
    Some(smpl)
}
