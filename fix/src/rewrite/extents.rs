//! The ever wider pieces of code around one use of a name. A rule rewrites one of them.

use crate::code::{Code, Span};

/// No rule spans more words; matching one would be slow, and it would teach nothing.
const LONGEST: usize = 400;

#[derive(Debug, Clone)]
pub struct Extent {
    pub span: Span,
    /// The expressions in it that may be anything: operands and arguments, in order.
    pub slots: Vec<Span>,
}

impl Extent {
    fn widened(&self, span: Span, slots: impl IntoIterator<Item = Span>) -> Self {
        let mut slots: Vec<Span> = self.slots.iter().cloned().chain(slots).collect();
        slots.retain(|slot| !slot.is_empty());
        slots.sort_by_key(|slot| slot.start);
        Self { span, slots }
    }
}

/// The extents of the word, from the word alone outwards.
pub fn around(code: &Code<'_>, at: usize) -> Vec<Extent> {
    let mut extents = vec![Extent {
        span: at..at + 1,
        slots: Vec::new(),
    }];
    let steps = [
        owner, postfix, postfix, postfix, unary, assignment, enclosing,
    ];
    for step in steps {
        let wider = extents.last().and_then(|extent| step(code, extent));
        extents.extend(wider);
    }
    extents.retain(|extent| {
        extent.span.len() <= LONGEST && !code.holds_directive(extent.span.clone())
    });
    extents
}

/// The use itself: a call with its arguments, or a member with its owner.
pub fn core(code: &Code<'_>, at: usize) -> Span {
    if code.is_member(at) {
        code.chain_start(at)..at + 1
    } else if code.is_tag(at) {
        at - 1..at + 1
    } else if code.arguments(at).is_some() {
        at..code.skip(at + 1)
    } else {
        at..at + 1
    }
}

pub fn is_designator(code: &Code<'_>, at: usize) -> bool {
    code.is_member(at) && code.text(code.chain_start(at)) == "."
}

fn owner(code: &Code<'_>, extent: &Extent) -> Option<Extent> {
    let at = extent.span.start;
    if code.is_tag(at) {
        return Some(extent.widened(at - 1..at + 1, None));
    }
    let start = code.is_member(at).then(|| code.chain_start(at))?;
    Some(extent.widened(
        start..at + 1,
        (!is_designator(code, at)).then_some(start..at - 1),
    ))
}

fn postfix(code: &Code<'_>, extent: &Extent) -> Option<Extent> {
    let next = extent.span.end;
    let end = code.postfix_end(next)?;
    let slots = (code.partner(next) > next).then(|| code.split_commas(code.inside(next)));
    Some(extent.widened(extent.span.start..end, slots.unwrap_or_default()))
}

fn unary(code: &Code<'_>, extent: &Extent) -> Option<Extent> {
    let start = extent.span.start.checked_sub(1)?;
    code.is_unary(start)
        .then(|| extent.widened(start..extent.span.end, None))
}

fn assignment(code: &Code<'_>, extent: &Extent) -> Option<Extent> {
    let Span { start, end } = extent.span;
    if code.is_assignment(end) {
        let value = end + 1..code.expression_end(end + 1);
        return Some(extent.widened(start..value.end, Some(value)));
    }
    let member = start.checked_sub(2)?;
    let is_value = code.text_before(start) == "=" && code.expression_end(start) == end;
    (is_value && is_designator(code, member))
        .then(|| extent.widened(code.chain_start(member)..end, None))
}

/// The call that the extent is an argument of, or the `if` that it is the condition of.
fn enclosing(code: &Code<'_>, extent: &Extent) -> Option<Extent> {
    if let Some(callee) = code.callee_of_argument(&extent.span) {
        let others = code
            .arguments(callee)?
            .into_iter()
            .filter(|other| *other != extent.span);
        return Some(extent.widened(callee..code.skip(callee + 1), others));
    }
    let statement = code.guarded_statement(&extent.span)?;
    let body = extent.span.end + 1..statement.end;
    let repeats = extent
        .slots
        .iter()
        .flat_map(|slot| code.occurrences(body.clone(), code, slot.clone()));
    Some(extent.widened(statement, repeats))
}
