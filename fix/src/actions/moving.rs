//! Checks that code can move to another place in its function and still do the same.
//!
//! ```c
//! inode->i_mtime.tv_sec = t;
//! t = raw[1];
//! inode->i_mtime.tv_nsec = t;
//! ```
//!
//! A rule that folds the two stores into one call is refused here, since `t` changes between them.

use std::ops::Range;

use prequel_syntax::words::is_upper_case;
use prequel_syntax::{Declaration, DeclarationKind, Node, NodeKind};

use super::shared::{self, Bound, Reach, Row};
use super::sites::Site;
use super::{Made, matching, placing};
use crate::code::function::Function;
use crate::code::tokens;
use crate::pattern::effects::Effects;
use crate::pattern::rule::{Match, Rule};
use crate::pattern::sought::Sought;
use crate::pattern::term::Term;
use crate::pattern::{Piece, Values, clause, holes_in};
use crate::work::Work;

/// How many of the kernel's accessors are looked through, each calling the next.
const DEEPEST_GETTER: usize = 3;

/// Checks the code that a rule's linked edits take from one place and write at another.
pub fn check_linked(work: &Work, rule: &Rule, found: &Match, name: Node<'_>) -> Made {
    let Some(function) = Function::around(name) else {
        return Ok(());
    };
    let is_pure = |name: &str| only_computes(work, name);
    let edits: Vec<_> = rule.edits().into_iter().zip(&found.terms).collect();
    let terms_of = |holes: &[String]| -> Vec<&Term> {
        let bound = holes.iter().filter_map(|hole| found.bindings.get(hole));
        bound.flatten().collect()
    };
    for ((from_find, from_write), from) in &edits {
        for ((to_find, to_write), to) in edits.iter().filter(|(_, to)| to.range != from.range) {
            let staying = holes_in(to_find);
            let (shared, mut taken): (Vec<_>, Vec<_>) =
                (holes_in(from_find).into_iter()).partition(|hole| staying.contains(hole));
            taken.retain(|hole| holes_in(to_write).contains(hole));
            let is_upwards = to.range.start < from.range.start;
            let between = from.range.end.min(to.range.end)..from.range.start.max(to.range.start);
            // A statement that is deleted has its work done where its values go.
            let folded = (from_write.is_empty() && !taken.is_empty()).then_some(*from);
            if let Some(jump) = folded.and_then(|_| jump_in(function, &between)) {
                return Err(crossing(from, name, jump).into());
            }
            for moved in terms_of(&taken).into_iter().chain(folded) {
                let effects = Effects::of_value(moved, &is_pure);
                // The arguments of one call are worked out in no set order, and before the call.
                let partners = match is_upwards {
                    true if folded.is_some_and(|whole| whole.range == moved.range) => Vec::new(),
                    true => vec![*to],
                    false => terms_of(&staying),
                };
                let mut partners = partners.into_iter();
                if partners.any(|it| effects.conflicts_with(&Effects::of_value(it, &is_pure))) {
                    return Err(crossing(moved, name, name.tree().node(to.node)).into());
                }
                let effects = (terms_of(&shared).into_iter()).fold(effects, Effects::also_reading);
                if let Some(other) = obstacle(work, function, &effects, &between) {
                    return Err(crossing(moved, name, other).into());
                }
            }
        }
    }
    Ok(())
}

/// Checks the code that a `match` step writes, which earlier steps may have found elsewhere.
pub fn check_shared(work: &Work, rule: &matching::Match, row: &Row, site: &Site) -> Made {
    let own = rule.sought_holes();
    let written: Vec<String> = rule.templates().flat_map(|it| holes_in(it)).collect();
    // What a shared hole stands for may still be written by a later step.
    let mut at_risk = shared::values(row);
    at_risk.retain(|hole, _| {
        written.contains(hole)
            || rule.write.is_some()
                && shared::is_private(hole)
                && holes_in(&rule.find.all().join(" ")).contains(hole)
    });
    // A head is no expression, and a definition is not evaluated where it stands.
    let evaluated = [&rule.write, &rule.prepend, &rule.append]
        .into_iter()
        .flatten();
    let evaluated: Vec<String> = evaluated.flat_map(|it| holes_in(it)).collect();
    at_risk.retain(|hole, _| evaluated.contains(hole) || !written.contains(hole));
    if matches!(*site.sought, Sought::Code(_)) {
        check_nothing_is_lost(work, &evaluated, &at_risk)?;
    }
    let to = match rule.prepend.is_some() && Function::around(site.node()).is_some() {
        true => placing::statement_for(rule, site, row, work)?,
        false => clause::around(site.node()),
    };
    let is_moved = |(hole, _): &(&String, &Bound)| written.contains(hole) && !own.contains(hole);
    for (_, bound) in row.iter().filter(is_moved) {
        let (from, code) = (
            work.spot(bound.mark),
            tokens::one_line(&bound.texts().concat()),
        );
        let is_here = from.file == site.file && site.tree.root().range().contains(&from.offset);
        let function = Function::around(site.node()).filter(|_| is_here && from != site.spot());
        let stuck = || format!("`{code:.60}` cannot move here from {}", work.place(from));
        let Some(function) = function else {
            match bound.reach == Reach::Here && !is_here {
                true => return Err(stuck().into()),
                false => continue,
            }
        };
        // A value that is given only on one path says nothing of the others.
        let is_branch =
            |it: &Node<'_>| it.kind() == NodeKind::CompoundStatement || clause::is_controlled(*it);
        let branch = from.in_tree(&site.tree).ancestors().find(is_branch);
        let start = to.range().start;
        let between = if from.offset < start {
            from.offset + 1..start
        } else {
            start..from.offset
        };
        let is_blocked = |piece: &Piece| {
            let effects = Effects::of_value(&piece.term, &|name| only_computes(work, name));
            obstacle(work, function, &effects, &between).is_some()
        };
        if branch.is_some_and(|it| !it.range().contains(&start))
            || bound.pieces.iter().any(is_blocked)
        {
            return Err(stuck().into());
        }
    }
    Ok(())
}

/// Refuses to drop or repeat code that does something. `written` has each hole as often as it is written.
pub fn check_nothing_is_lost(work: &Work, written: &[String], values: &Values) -> Made {
    for (hole, Piece { text, .. }) in values
        .iter()
        .flat_map(|(hole, all)| all.iter().map(move |one| (hole, one)))
    {
        let times = written.iter().filter(|own| *own == hole).count();
        let code = tokens::one_line(text);
        if times != 1 && !is_harmless(work, text) {
            let fate = if times == 0 { "dropped" } else { "repeated" };
            return Err(format!("`{code}` may have effects, and would be {fate}").into());
        }
        let is_function = |found: &Declaration| found.kind == DeclarationKind::Function;
        let own = work.own_declarations(code.trim_start_matches('&'));
        if times == 0
            && !work.is_chosen
            && !work.wants.unused.contains(&code)
            && own.iter().any(is_function)
        {
            return Err(format!("the driver's function `{code}` would no longer be called").into());
        }
    }
    Ok(())
}

fn crossing(moved: &Term, name: Node<'_>, other: Node<'_>) -> String {
    let (moved, line) = (tokens::show(name.tree().node(moved.node)), other.line());
    format!("`{moved:.60}` cannot move across line {line}, which may change what it does")
}

/// The first code within these bytes of a function that code with these effects cannot cross.
fn obstacle<'t>(
    work: &Work,
    function: Function<'t>,
    moved: &Effects,
    between: &Range<usize>,
) -> Option<Node<'t>> {
    let is_pure = |name: &str| only_computes(work, name);
    let is_own = |name: &str, kind| work.own_declarations(name).iter().any(|it| it.kind == kind);
    // The driver's functions reach its variables without being given them.
    let touches_global = (moved.roots()).any(|name| is_own(name, DeclarationKind::Variable));
    let conflicts = |other: &Node<'_>| {
        let effects = match clause::is_condition(*other) {
            true => Effects::of_condition(&Term::of(*other), &is_pure),
            false => Effects::of_statement(&Term::of(*other), &is_pure),
        };
        let mut called = effects.calls.iter();
        other.kind() == NodeKind::StatementIdentifier
            || moved.conflicts_with(&effects)
            || touches_global && called.any(|name| is_own(name, DeclarationKind::Function))
    };
    let clauses = clause::all(function.body?).into_iter();
    clauses.filter(|it| is_within(*it, between)).find(conflicts)
}

fn jump_in<'t>(function: Function<'t>, between: &Range<usize>) -> Option<Node<'t>> {
    let is_jump = |it: &Node<'_>| {
        matches!(
            it.text(),
            b"return" | b"goto" | b"break" | b"continue" | b"case"
        )
    };
    (function.node.leaves()).find(|leaf| is_within(*leaf, between) && is_jump(leaf))
}

fn is_within(node: Node<'_>, bytes: &Range<usize>) -> bool {
    bytes.start <= node.range().start && node.range().end <= bytes.end
}

/// Macros that are spelt in capitals, such as `BIT()`, are taken to change nothing.
fn only_computes(work: &Work, function: &str) -> bool {
    is_upper_case(function.as_bytes()) || is_getter(work, function, DEEPEST_GETTER)
}

/// Whether evaluating the code changes nothing, so that it may be dropped or repeated.
fn is_harmless(work: &Work, code: &[u8]) -> bool {
    calls_only_getters(work, code, DEEPEST_GETTER)
}

fn is_getter(work: &Work, function: &str, depth: usize) -> bool {
    let body = crate::pattern::wrappers::wrapped_expression(function, work.old);
    depth > 0 && body.is_some_and(|body| calls_only_getters(work, body.as_bytes(), depth - 1))
}

fn calls_only_getters(work: &Work, code: &[u8], depth: usize) -> bool {
    let words = tokens::of(code);
    let mut called = (words.windows(2)).filter(|pair| pair[0].is_name() && pair[1].is("("));
    !words.iter().any(tokens::is_write)
        && called.all(|it| is_upper_case(it[0].text) || is_getter(work, &it[0].string(), depth))
}
