//! Each use of the API is rewritten by the first rule that matches it.
//!
//! With `find = "class_create(THIS_MODULE, $name)"` and `write = "class_create($name)"`:
//!
//! ```c
//! class = class_create(THIS_MODULE, "dial");    class = class_create("dial");
//! ```

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use prequel_kernel::Api;
use prequel_syntax::types::{local_declaration, type_of};
use prequel_syntax::{DeclarationKind, Node, NodeKind, Tree, Type};

use super::replacing::{filled, laid_out, replacement};
use super::{Act, Made, Refusal, aliases, moving, scope};
use crate::code::edit::Edit;
use crate::code::fitting::fits_kernel;
use crate::code::function::{arguments, call_of};
use crate::code::signature::Signature;
use crate::code::{tokens, typing, uses};
use crate::pattern::rule::{Compiled, Match, Rule};
use crate::pattern::term::{Shape, Term};
use crate::pattern::{Piece, Values, clause, holes_in, values_of};
use crate::smpl::Smpl;
use crate::work::{Mark, Spot, Work};

impl Act for Vec<Rule> {
    fn make(&self, work: &mut Work) -> Made {
        let rules: Vec<Compiled> = self.iter().map(Rule::compile).collect::<Result<_, _>>()?;
        split_chains(work, &rules)?;
        let unused = aliases::unfold_calls(work)?;
        let mut uses = Vec::new();
        for spot in work.spots().into_iter().filter(|it| !unused.contains(it)) {
            uses.push((
                spot,
                need_at(work, spot, spot.in_tree(&*work.tree_at(spot)?)),
            ));
        }
        rewrite_as_needed(work, &rules, uses)
    }

    fn validate(&self) -> Result<(), String> {
        self.iter().try_for_each(|rule| rule.compile().map(drop))
    }
}

/// Rewrites these uses of [`Work::api`], or refuses if no rule fits one.
pub fn rewrite_each(work: &mut Work, rules: &[Rule], uses: Vec<Spot>) -> Made {
    let rules: Vec<Compiled> = rules.iter().map(Rule::compile).collect::<Result<_, _>>()?;
    let uses = uses.into_iter().map(|spot| (spot, Need::Always));
    rewrite_as_needed(work, &rules, uses.collect())
}

fn rewrite_as_needed(work: &mut Work, rules: &[Compiled], uses: Vec<(Spot, Need)>) -> Made {
    let mut pending = Vec::new();
    for (spot, need) in uses.into_iter().filter(|(_, need)| *need != Need::Never) {
        let depth = spot.in_tree(&*work.tree_at(spot)?).ancestors().count();
        pending.push(Pending {
            depth,
            mark: work.mark(spot),
            need,
            place: work.place(spot),
        });
    }
    work.wants.suits_old = true;
    // Inner uses come first, since an outer edit may move them.
    pending.sort_by_key(|it| Reverse((it.depth, it.mark)));
    while !pending.is_empty() {
        pending = rewrite_apart(work, rules, pending)?;
    }
    Ok(())
}

/// A use that has still to be rewritten.
struct Pending {
    depth: usize,
    mark: Mark,
    need: Need,
    place: String,
}

/// Rewrites all the uses that do not touch each other, so that a file is read once for many. Gives
/// those that have to wait for the edited text.
fn rewrite_apart(work: &mut Work, rules: &[Compiled], pending: Vec<Pending>) -> Made<Vec<Pending>> {
    let (mut edits, mut waiting) = (Vec::new(), Vec::new());
    // For each file and start, the end of code that is spoken for.
    let mut claimed: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    let mut dealt_with = BTreeSet::new();
    // These may change code far from the use, which the next one must then see.
    let is_far_reaching = rules
        .iter()
        .any(|it| !it.rule.with.is_empty() || !it.rule.types.is_empty());
    let mut busy_files = BTreeSet::new();
    for usage in pending {
        let spot = work.spot(usage.mark);
        if busy_files.contains(&spot.file) {
            waiting.push(usage);
            continue;
        }
        let tree = work.tree_at(spot)?;
        let name = spot.in_tree(&tree);
        let clause = clause::around(name).range();
        let nearest = claimed
            .range((spot.file, 0)..(spot.file, clause.end))
            .next_back();
        if !name.is(work.api.name()) {
            continue;
        } else if nearest.is_some_and(|(_, end)| *end > clause.start) {
            waiting.push(usage);
            continue;
        }
        let (found, own) = match rewrite(work, rules, spot, name) {
            Ok(made) => made,
            Err(None) if usage.need == Need::IfMatched => continue,
            Err(_) if usage.need == Need::IfPossible => continue,
            Err(reason) => {
                let code = tokens::show(clause::around(name));
                let reason = reason.map_or_else(|| no_rule_fits(work, rules, name), |it| it.0);
                return Err(format!("At {}, `{code:.100}`: {reason}.", usage.place).into());
            }
        };
        // A rule may spell the name more than once, and then it has dealt with each.
        let is_in_hole = |offset| {
            found
                .bindings
                .values()
                .flatten()
                .any(|it| it.range.contains(&offset))
        };
        let words = found
            .terms
            .iter()
            .flat_map(|it| tree.node(it.node).leaves())
            .map(|it| it.range().start);
        dealt_with.extend(
            words
                .filter(|at| !is_in_hole(*at))
                .map(|offset| Spot { offset, ..spot }),
        );
        let reach = own
            .iter()
            .map(|it| it.bytes.clone())
            .fold(clause, |all, it| {
                all.start.min(it.start)..all.end.max(it.end)
            });
        claimed.insert((spot.file, reach.start), reach.end);
        busy_files.extend(
            (is_far_reaching
                && own
                    .iter()
                    .any(|it| !clause::around(name).range().contains(&it.bytes.start)))
            .then_some(spot.file),
        );
        edits.extend(own.into_iter().map(|edit| (spot.file, edit)));
    }
    waiting.retain(|it| !dealt_with.contains(&work.spot(it.mark)));
    work.edit_all(edits)?;
    Ok(waiting)
}

fn no_rule_fits(work: &Work, rules: &[Compiled], name: Node<'_>) -> String {
    let around = Term::of(clause::around(name));
    let asked = rules.iter().filter(|_| work.explains_misses);
    let reasons = asked.map(|rule| format!("; {}", rule.why_not(name, &around)));
    format!("no rule fits it{}", reasons.collect::<String>())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Never,
    /// The use is sound as it is, so a rule that objects to it is no reason to refuse.
    IfPossible,
    IfMatched,
    Always,
}

/// A name that is gone must change everywhere. One that stays may be fine as it is at some uses.
fn need_at(work: &Work, spot: Spot, name: Node<'_>) -> Need {
    let now = work.api.declarations(work.new);
    let Some(declaration) = now
        .first()
        .map(|found| &found.declaration)
        .filter(|_| !work.api.is_lost(work.old, work.new))
    else {
        return Need::Always;
    };
    let doubtful = if work.is_reported(spot) {
        Need::Always
    } else {
        Need::IfMatched
    };
    if work.api.container().is_some() {
        let is_written = name.parent().is_some_and(uses::is_written);
        let is_const = matches!(declaration.ty(), Some(Type::Const(_)));
        return match (is_const, is_written) {
            (true, false) => Need::Never,
            // A helper that is given the pointer needs only a `const`, which is no rule's work.
            (_, false)
                if declaration
                    .ty()
                    .is_some_and(|ty| typing::points_to_const(&ty)) =>
            {
                Need::IfMatched
            }
            _ => doubtful,
        };
    }
    let Some(given) = call_of(name).map(arguments) else {
        return Need::IfMatched;
    };
    let Some(signature) = Signature::of(work.api, work.new) else {
        let is_quoted = given
            .iter()
            .any(|given| given.kind() == NodeKind::StringLiteral);
        let is_same = work
            .api
            .declarations(work.old)
            .first()
            .is_some_and(|old| old.declaration.signature() == declaration.signature());
        let is_macro = declaration.kind == DeclarationKind::Macro;
        return if is_macro && is_same && is_quoted && given.len() == 1 {
            Need::Never
        } else {
            doubtful
        };
    };
    if !signature.variadic && signature.parameters.len() != given.len() {
        return Need::Always;
    }
    let old = Signature::of(work.api, work.old);
    let fits =
        |(position, (given, wanted)): (usize, (&Node<'_>, &crate::code::signature::Parameter))| {
            let was = old.as_ref().and_then(|old| old.parameters.get(position));
            was.is_some_and(|was| typing::is_interchangeable(&was.ty, &wanted.ty, work.new))
                || given.text() == b"NULL" && wanted.ty.target().is_some()
                || work
                    .typed(spot.file, |definitions| type_of(*given, definitions))
                    .is_some_and(|ty| typing::fits(&ty, &wanted.ty, work.new))
        };
    let has_same_result = old
        .as_ref()
        .is_none_or(|old| typing::is_same(&old.returns, &signature.returns, work.new));
    let is_written_for_new = old
        .as_ref()
        .is_some_and(|old| !old.variadic && old.parameters.len() != given.len());
    match given
        .iter()
        .zip(&signature.parameters)
        .enumerate()
        .all(fits)
    {
        true if has_same_result && !work.is_reported(spot) => Need::Never,
        // Another fix has given the argument its new type.
        true if has_same_result => Need::IfPossible,
        _ if is_written_for_new && !work.is_reported(spot) => Need::Never,
        _ => doubtful,
    }
}

/// Writes `a = b = v;` as two statements where only a rule for a whole statement fits `a` or `b`.
fn split_chains(work: &mut Work, rules: &[Compiled]) -> Made {
    let mut edits = Vec::new();
    for spot in work
        .spots()
        .into_iter()
        .filter(|_| work.api.container().is_some())
    {
        let tree = work.tree_at(spot)?;
        let name = spot.in_tree(&tree);
        let whole = Term::of(clause::around(name));
        let links = std::iter::successors(Some(&whole), |link| link.kids.get(2));
        let links: Vec<&Term> = links
            .take_while(|link| link.operator() == Some("="))
            .collect();
        let is_target = |link: &&Term| link.kids[0].range.contains(&spot.offset);
        let is_chained = links.len() > 1 && links.iter().any(is_target);
        let statement = clause::statement_of(tree.node(whole.node));
        let (true, Some(statement)) = (is_chained, statement) else {
            continue;
        };
        let mut for_expressions = rules.iter().filter(|own| !own.rule.find.ends_with(';'));
        if for_expressions.any(|rule| {
            rule.at(name, &whole)
                .is_some_and(|found| found.terms[0].is_assignment())
        }) {
            continue;
        }
        let source = &work.files[spot.file];
        let last = &links[links.len() - 1].kids[2];
        let parts = std::iter::once(last).chain(links.iter().rev().map(|link| &link.kids[0]));
        let parts: Vec<Piece> = parts.map(|part| Piece::of(part, source.live())).collect();
        let (mut statements, mut value) = (Vec::new(), 0);
        for target in 1..parts.len() {
            statements.push(format!("${target} = ${value};"));
            if tokens::has_effects(&parts[value].text) {
                value = target;
            }
        }
        let numbered = |(at, part): (usize, Piece)| (format!("${at}"), vec![part]);
        let values = parts.into_iter().enumerate().map(numbered).collect();
        let code = filled(
            &laid_out(source, statement, &statements.join("\n")),
            &values,
        )?;
        edits.push((spot.file, Edit::replace(statement.range(), code)));
    }
    work.edit_all(edits)
}

/// The edits of the first rule that fits. The error is the first objection to a rule that matched.
fn rewrite(
    work: &mut Work,
    rules: &[Compiled],
    spot: Spot,
    name: Node<'_>,
) -> Result<(Match, Vec<Edit>), Option<Refusal>> {
    let around = Term::of(clause::around(name));
    let mut objection = None;
    for compiled in rules {
        let Some(found) = compiled.at(name, &around) else {
            continue;
        };
        let rule = &compiled.rule;
        match edits_for(work, rule, &found, spot, name) {
            Ok(edits) => {
                if let Some(check) = &rule.check {
                    work.ask_to_check(format!("{}: {check}", work.place(spot)));
                }
                for (_, write) in rule.edits() {
                    work.now_uses(spot.file, write);
                    work.wants.suits_old &= !write.is_empty()
                        && work.api.container().is_none()
                        && !tokens::mentions(write.as_bytes(), work.api.name())
                        && holds_same_names(work, write)
                        && fits_kernel(write, work.old).is_ok();
                }
                return Ok((found, edits));
            }
            Err(reason) => _ = objection.get_or_insert(reason),
        }
    }
    Err(objection)
}

/// Whether the code names something, and each name means in the old kernel what it does in the new.
fn holds_same_names(work: &Work, code: &str) -> bool {
    let words = tokens::of(code.as_bytes());
    let names =
        || (0..words.len()).filter(|&at| words[at].is_name() && !words[at].text.starts_with(b"$"));
    let is_same = |at: usize| {
        let api = Api::Name(words[at].string());
        let signatures = Signature::of(&api, work.old).zip(Signature::of(&api, work.new));
        !tokens::is_member(&words, at)
            && signatures.is_none_or(|(old, new)| old.has_types_of(&new, work.new))
    };
    names().next().is_some() && names().all(is_same)
}

fn edits_for(
    work: &mut Work,
    rule: &Rule,
    found: &Match,
    spot: Spot,
    name: Node<'_>,
) -> Made<Vec<Edit>> {
    let tree = name.tree();
    let mut values = values_of(&found.bindings, work.files[spot.file].live());
    moving::check_linked(work, rule, found, name)?;
    let node = tree.node(found.terms[0].node);
    let mut edits = Vec::new();
    for (hole, wanted) in &rule.types {
        let wanted = Type::parse(wanted).ok_or("a type in the rule cannot be read")?;
        match found.bindings.get(hole).and_then(|terms| terms.first()) {
            Some(term) => scope::check_type(work, spot.file, tree, term, &wanted)?,
            None => {
                let value = scope::value_of_type(work, spot, node, &wanted, &mut edits)?;
                values.insert(hole.clone(), vec![value]);
            }
        }
    }
    if rule.needless {
        retire_functions(work, rule, &values, spot);
    }
    let written = rule
        .edits()
        .into_iter()
        .flat_map(|(_, write)| holes_in(write));
    moving::check_nothing_is_lost(work, &written.collect::<Vec<_>>(), &values)?;
    doubt_lost_value(work, rule, found, spot, tree);
    let source = &work.files[spot.file];
    for ((_, write), term) in rule.edits().into_iter().zip(&found.terms) {
        edits.extend(replacement(
            source,
            tree.node(term.node),
            term,
            write,
            &values,
        )?);
    }
    // Coccinelle cannot search the scope for a value, so its rule has the one found here.
    let spelt = |write: &str| {
        let mut holes = holes_in(write);
        holes.retain(|hole| !found.bindings.contains_key(hole.as_str()));
        holes.sort_by_key(|hole| std::cmp::Reverse(hole.len()));
        holes.iter().fold(write.to_owned(), |code, hole| {
            code.replace(hole, &tokens::string(&values[hole][0].text))
        })
    };
    let (finds, writes): (Vec<&str>, Vec<&str>) = rule.edits().into_iter().unzip();
    let writes: Vec<String> = writes.into_iter().map(spelt).collect();
    let lines: Vec<(&str, &str)> = finds
        .into_iter()
        .zip(writes.iter().map(String::as_str))
        .collect();
    work.record(&Smpl::of_rewrite(work.api, name, &lines));
    Ok(edits)
}

/// A function that only older kernels call stays in the driver.
fn retire_functions(work: &mut Work, rule: &Rule, values: &Values, spot: Spot) {
    let dropped = rule.dropped_holes();
    for piece in dropped.iter().filter_map(|hole| values.get(hole)).flatten() {
        let name = tokens::one_line(&piece.text);
        if !work.declarations_of_function(&name, spot.file).is_empty() {
            let place = work.place(spot);
            work.ask_to_check(format!("{place}: the kernel no longer calls `{name}`. See that it does nothing that the driver still needs."));
            work.wants.unused.push(name);
        }
    }
}

/// A constant that is no longer stored was the same for all. A value that the driver worked out
/// was meant for someone.
fn doubt_lost_value(work: &mut Work, rule: &Rule, found: &Match, spot: Spot, tree: &Tree) {
    let main = &found.terms[0];
    let is_variable = |word: &&Term| {
        word.shape == Shape::Word
            && !word.is_literal()
            && local_declaration(tree.node(word.node)).is_some()
    };
    if rule.write.is_empty()
        && work.api.container().is_some()
        && main.is_assignment()
        && main.kids[2].all().iter().any(is_variable)
    {
        let (place, value) = (
            work.place(spot),
            tokens::one_line(&main.kids[2].text(work.files[spot.file].live())),
        );
        work.ask_to_check(format!(
            "{place}: `{value}` is no longer handed on. See that nothing else must now be given it."
        ));
    }
}
