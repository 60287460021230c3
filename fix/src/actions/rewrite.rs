//! Each use of the API is rewritten by the first rule that matches it.

use std::collections::BTreeMap;

use prequel_syntax::types::type_of;
use prequel_syntax::{DeclarationKind, Node, Type};
use serde::{Deserialize, Serialize};

use super::{Act, Made, Refusal, scope};
use crate::code::edit::{self, Edit};
use crate::code::function::{Function, arguments, call_of};
use crate::code::respell::respell;
use crate::code::signature::Signature;
use crate::code::source::Source;
use crate::code::{tokens, typing, uses};
use crate::draft::{Spot, Work};
use crate::learn::fits_kernel;
use crate::migration::Api;
use crate::pattern::term::{Shape, Term};
use crate::pattern::{Bindings, Pattern, clause, fill, holes_in, needs_parentheses};
use crate::smpl::Smpl;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub find: String,
    /// Empty to delete a statement or an initialiser.
    pub write: String,
    /// The rule holds only where the value is tested for truth.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_condition: bool,
    /// What a person should look at wherever the rule is used.
    pub check: Option<String>,
    /// The types of holes. A hole that nothing binds takes the one variable of its type in scope.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, String>,
    /// Edits elsewhere in the same function, which share the holes. Each must match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Linked>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Linked {
    pub find: String,
    pub write: String,
}

/// A rule's match at one use: the code that each of its edits replaces, and the bindings.
pub(crate) struct Match {
    pub terms: Vec<Term>,
    pub bindings: Bindings,
}

/// A rule with its patterns parsed.
pub(crate) struct Compiled {
    pub rule: Rule,
    patterns: Vec<Pattern>,
}

impl Rule {
    pub fn new(find: impl Into<String>, write: impl Into<String>) -> Self {
        Self {
            find: find.into(),
            write: write.into(),
            ..Self::default()
        }
    }

    /// What each edit finds and writes, the main one first.
    pub fn edits(&self) -> Vec<(&str, &str)> {
        let linked = self
            .with
            .iter()
            .map(|linked| (&*linked.find, &*linked.write));
        [(&*self.find, &*self.write)]
            .into_iter()
            .chain(linked)
            .collect()
    }

    pub(crate) fn compile(&self) -> Result<Compiled, String> {
        let edits = self.edits();
        let bound: Vec<String> = edits.iter().flat_map(|(find, _)| holes_in(find)).collect();
        let mut written = edits.iter().flat_map(|(_, write)| holes_in(write));
        if let Some(hole) =
            written.find(|hole| !bound.contains(hole) && !self.types.contains_key(hole))
        {
            return Err(format!("nothing gives `{hole}` a value"));
        }
        if let Some(bad) = self.types.values().find(|text| Type::parse(text).is_none()) {
            return Err(format!("`{bad}` is not a type"));
        }
        Ok(Compiled {
            rule: self.clone(),
            patterns: edits
                .iter()
                .map(|(find, _)| Pattern::parse(find))
                .collect::<Result<_, _>>()?,
        })
    }

    /// The holes whose code is thrown away.
    pub fn dropped_holes(&self) -> Vec<String> {
        let edits = self.edits();
        let written: Vec<String> = edits
            .iter()
            .flat_map(|(_, write)| holes_in(write))
            .collect();
        let found = edits.iter().flat_map(|(find, _)| holes_in(find));
        found.filter(|hole| !written.contains(hole)).collect()
    }
}

impl Compiled {
    /// Matches the code around a use of the API, whose clause is `around`.
    pub fn at(&self, name: Node<'_>, around: &Term) -> Option<Match> {
        let (tree, main) = (name.tree(), &self.patterns[0]);
        let mut outwards = around.path_to(name.range().start).into_iter().rev();
        let mut found = outwards.find_map(|term| {
            let node = tree.node(term.node);
            let is_in_place = (!main.is_statement || is_statement(node))
                && (!self.rule.in_condition || clause::is_condition(node));
            let term = (is_in_place && !term.is_implied).then(|| from_designator(term, name))?;
            let bindings = main.matches(&term, &Bindings::new())?;
            // The name must be the pattern's own word, and not a part of what a hole took.
            let mut taken = bindings.values().flatten();
            let is_own = taken.all(|taken| !taken.range.contains(&name.range().start));
            is_own.then(|| Match {
                terms: vec![term],
                bindings,
            })
        })?;
        for pattern in &self.patterns[1..] {
            let (term, bindings) = linked_match(pattern, name, &found.bindings)?;
            found.terms.push(term);
            found.bindings = bindings;
        }
        Some(found)
    }
}

fn is_statement(node: Node<'_>) -> bool {
    clause::statement_of(node).is_some()
}

/// In `.a.b = v`, a rule about `b` sees `.b = v`.
fn from_designator(term: &Term, name: Node<'_>) -> Term {
    let mut term = term.clone();
    let own = term
        .kids
        .iter()
        .position(|kid| kid.range.contains(&name.range().start));
    if let (Shape::Initializer, Some(own)) =
        (term.shape, own.filter(|own| own + 1 < term.kids.len()))
    {
        term.kids.drain(..own);
        term.range.start = term.kids[0].range.start;
    }
    term
}

/// The nearest other code that a linked edit matches. A statement must be in the same block, so
/// that both run or neither does.
fn linked_match(pattern: &Pattern, name: Node<'_>, known: &Bindings) -> Option<(Term, Bindings)> {
    let own = clause::around(name);
    let block = |node: Node<'_>| {
        let statement = clause::statement_of(node).filter(|own| !clause::is_controlled(*own));
        statement.and_then(Node::parent).map(Node::id)
    };
    let mut others = clause::all(Function::around(name)?.body?);
    others.retain(|other| {
        *other != own
            && (!pattern.is_statement || block(*other).is_some() && block(*other) == block(own))
    });
    others.sort_by_key(|other| other.range().start.abs_diff(own.range().start));
    others.into_iter().find_map(|other| {
        let whole = Term::of(other);
        let mut parts =
            whole
                .all()
                .into_iter()
                .take(if pattern.is_statement { 1 } else { usize::MAX });
        parts.find_map(|part| Some((part.clone(), pattern.matches(part, known)?)))
    })
}

impl Act for Vec<Rule> {
    fn make(&self, work: &mut Work) -> Made {
        let rules: Vec<Compiled> = self.iter().map(Rule::compile).collect::<Result<_, _>>()?;
        split_chains(work, &rules)?;
        let mut pending = Vec::new();
        for spot in work.spots() {
            let tree = work.tree_at(spot)?;
            let name = tree.node_at(spot.offset..spot.offset + 1);
            let need = need_at(work, spot, name);
            if need != Need::Never {
                pending.push((name.ancestors().count(), spot, need, work.place(spot)));
            }
        }
        // Inner uses come first, since an outer edit may move them.
        pending.sort_by_key(|(depth, spot, ..)| (*depth, *spot));
        work.wants.suits_old = true;
        while let Some((_, spot, need, place)) = pending.pop() {
            let tree = work.tree_at(spot)?;
            let name = tree.node_at(spot.offset..spot.offset + 1);
            if name.text() != work.api.name().as_bytes() {
                // A linked edit has dealt with it.
                continue;
            }
            let mut edits = match rewrite(work, &rules, spot, name) {
                Ok(edits) => edits,
                Err(None) if need == Need::IfMatched => continue,
                Err(reason) => {
                    let code = tokens::show(clause::around(name));
                    let reason = reason.map_or("no rule fits it".to_owned(), |reason| reason.0);
                    return Err(format!("At {place}, `{code:.100}`: {reason}.").into());
                }
            };
            work.edit(spot.file, &mut edits)?;
            for (_, other, ..) in pending
                .iter_mut()
                .filter(|(_, other, ..)| other.file == spot.file)
            {
                other.offset = edit::shifted(other.offset, &edits);
            }
        }
        Ok(())
    }

    fn validate(&self) -> Result<(), String> {
        self.iter().try_for_each(|rule| rule.compile().map(drop))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Never,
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
            _ => doubtful,
        };
    }
    let Some(given) = call_of(name).map(arguments) else {
        return Need::IfMatched;
    };
    let Some(signature) = Signature::of(work.api, work.new) else {
        let is_quoted = given.iter().any(|given| given.kind() == "string_literal");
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
        _ if is_written_for_new && !work.is_reported(spot) => Need::Never,
        _ => doubtful,
    }
}

/// Writes `a = b = v;` as two statements where only a rule for a whole statement fits `b`.
fn split_chains(work: &mut Work, rules: &[Compiled]) -> Made {
    let mut edits = Vec::new();
    for spot in work
        .spots()
        .into_iter()
        .filter(|_| work.api.container().is_some())
    {
        let tree = work.tree_at(spot)?;
        let name = tree.node_at(spot.offset..spot.offset + 1);
        let whole = Term::of(clause::around(name));
        let links = std::iter::successors(Some(&whole), |link| link.kids.get(2));
        let links: Vec<&Term> = links
            .take_while(|link| link.operator() == Some("="))
            .collect();
        let is_inner = links
            .iter()
            .skip(1)
            .any(|link| link.kids[0].range.contains(&spot.offset));
        let statement = clause::statement_of(tree.node(whole.node));
        let (true, Some(statement)) = (is_inner, statement) else {
            continue;
        };
        if rules.iter().any(|rule| {
            rule.at(name, &whole)
                .is_some_and(|found| found.terms[0].is_assignment())
        }) {
            continue;
        }
        let source = &work.files[spot.file];
        let mut value = links[links.len() - 1].kids[2].text(source.live());
        let mut statements = Vec::new();
        for target in links
            .iter()
            .rev()
            .map(|link| link.kids[0].text(source.live()))
        {
            statements.push(format!("{target} = {value};"));
            if tokens::has_effects(value.as_bytes()) {
                value = target;
            }
        }
        let code = laid_out(source, statement, &statements.join("\n"));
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
) -> Result<Vec<Edit>, Option<Refusal>> {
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
                return Ok(edits);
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
    let mut values: BTreeMap<&str, Vec<(Term, String)>> = BTreeMap::new();
    let live = work.files[spot.file].live();
    for (hole, terms) in &found.bindings {
        values.insert(
            hole,
            terms
                .iter()
                .map(|term| (term.clone(), term.text(live)))
                .collect(),
        );
    }
    let node = tree.node(found.terms[0].node);
    for (hole, wanted) in &rule.types {
        let wanted = Type::parse(wanted).ok_or("a type in the rule cannot be read")?;
        match found.bindings.get(hole).and_then(|terms| terms.first()) {
            Some(term) => scope::check_type(work, spot.file, tree, term, &wanted)?,
            None => _ = values.insert(hole, vec![scope::value_of_type(work, spot, node, &wanted)?]),
        }
    }
    check_nothing_is_lost(work, rule, &values)?;
    let source = &work.files[spot.file];
    let mut edits = Vec::new();
    for ((_, write), term) in rule.edits().into_iter().zip(&found.terms) {
        let code = fill(write, |hole| values.get(hole).cloned()).ok_or("a hole has no value")?;
        edits.extend(replacement(source, tree.node(term.node), term, &code)?);
    }
    // Coccinelle cannot search the scope for a value, so its rule has the one found here.
    let spelt = |write: &str| {
        let mut holes = holes_in(write);
        holes.retain(|hole| !found.bindings.contains_key(hole.as_str()));
        holes.sort_by_key(|hole| std::cmp::Reverse(hole.len()));
        holes.iter().fold(write.to_owned(), |code, hole| {
            code.replace(hole, &values[hole.as_str()][0].1)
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

fn check_nothing_is_lost(
    work: &Work,
    rule: &Rule,
    values: &BTreeMap<&str, Vec<(Term, String)>>,
) -> Made {
    let written: Vec<String> = rule
        .edits()
        .iter()
        .flat_map(|(_, write)| holes_in(write))
        .collect();
    for (hole, (_, text)) in values
        .iter()
        .flat_map(|(hole, all)| all.iter().map(move |one| (hole, one)))
    {
        let times = written.iter().filter(|own| own == hole).count();
        let code = tokens::one_line(text.as_bytes());
        if times != 1 && tokens::has_effects(text.as_bytes()) && !is_getter(work, text) {
            let fate = if times == 0 { "dropped" } else { "repeated" };
            return Err(format!("`{code}` may have effects, and would be {fate}").into());
        }
        let is_function =
            |found: &prequel_syntax::Declaration| found.kind == DeclarationKind::Function;
        let own = work.own_declarations(code.trim_start_matches('&'));
        if times == 0 && !work.is_chosen && own.iter().any(is_function) {
            return Err(format!("the driver's function `{code}` would no longer be called").into());
        }
    }
    Ok(())
}

/// Whether all that the code calls are the kernel's one-line accessors.
fn is_getter(work: &Work, code: &str) -> bool {
    let words = tokens::of(code.as_bytes());
    let mut called = words
        .windows(2)
        .filter(|pair| pair[0].is_name() && pair[1].is("("));
    let is_pure = |name: String| {
        crate::learn::wrapped_expression(&name, work.old)
            .is_some_and(|body| !tokens::has_effects(body.as_bytes()))
    };
    !tokens::has_effects(code.replace('(', " [").as_bytes())
        && called.all(|pair| is_pure(pair[0].string()))
}

fn replacement(source: &Source, node: Node<'_>, term: &Term, code: &str) -> Made<Vec<Edit>> {
    let code = code.trim();
    if code.is_empty() {
        return Ok(vec![deletion(source, node)?]);
    }
    let bare = code.trim_end_matches([';', ',']);
    if tokens::of(bare.as_bytes()).iter().any(|word| word.is(";")) && !bare.starts_with("({") {
        let statement =
            clause::statement_of(node).ok_or("several statements cannot stand there")?;
        return Ok(respell(
            source,
            statement.range(),
            &laid_out(source, statement, code),
        ));
    }
    let new = Pattern::parse(bare).ok().map(|pattern| pattern.term);
    let is_place = |new: &Term| {
        matches!(
            new.shape,
            Shape::Member | Shape::Other | Shape::Prefix | Shape::Word
        )
    };
    if term.shape == Shape::Member && uses::is_written(node) && !new.as_ref().is_some_and(is_place)
    {
        return Err("the member is written to, and its replacement cannot be".into());
    }
    let neighbours = |at: usize| {
        let mut leaves = node.tree().root().leaves();
        match at == term.range.start {
            true => leaves.rfind(|leaf| leaf.range().end <= at),
            false => leaves.find(|leaf| leaf.range().start >= at),
        }
        .map_or(&b""[..], Node::text)
    };
    let is_alone = clause::around(node) == node && Function::around(node).is_some();
    let binds_wrongly = |new: &Term| {
        let is_new_shape = new.shape != term.shape || new.operator() != term.operator();
        is_new_shape
            && !is_alone
            && !is_enclosed(bare)
            && needs_parentheses(
                new,
                neighbours(term.range.start),
                neighbours(term.range.end),
            )
    };
    let code = match new.as_ref().is_some_and(binds_wrongly) {
        true => format!("({bare})"),
        false => bare.to_owned(),
    };
    Ok(respell(source, term.range.clone(), &code))
}

fn is_enclosed(code: &str) -> bool {
    let words = tokens::of(code.as_bytes());
    code.starts_with('(') && prequel_syntax::words::group_end(&words, 0) == words.len()
}

/// Statements, one a line, in the place of one. Braces keep them under an `if`.
pub(super) fn laid_out(source: &Source, statement: Node<'_>, code: &str) -> String {
    let indentation = edit::indentation(source.live(), statement.range().start);
    let is_in_macro = statement
        .ancestors()
        .any(|outer| outer.kind().starts_with("preproc_"));
    let separator = if is_in_macro {
        " ".to_owned()
    } else {
        format!("\n{indentation}")
    };
    let lines = code
        .replace(";\n", "; ")
        .replace("; ", &format!(";{separator}"));
    match clause::is_controlled(statement) || is_in_macro {
        true => format!("{{{separator}{lines}{separator}}}"),
        false => lines,
    }
}

/// Deletes an initialiser or a statement, and an `if` that is left with nothing to do.
pub(super) fn deletion(source: &Source, node: Node<'_>) -> Made<Edit> {
    if node.kind() == "initializer_pair" {
        let is_comma = |other: &Node<'_>| other.kind() == ",";
        let mut range = node.range();
        let earlier = node
            .parent()
            .into_iter()
            .flat_map(Node::children)
            .take_while(|other| *other != node)
            .last();
        match (
            node.next_sibling().filter(is_comma),
            earlier.filter(is_comma),
        ) {
            (Some(comma), _) => range.end = comma.range().end,
            (None, Some(comma)) if comma.line() == node.line() => range.start = comma.range().start,
            _ => {}
        }
        return Ok(edit::delete_lines(source.text(), range));
    }
    let mut statement = clause::statement_of(node).ok_or("its value is used")?;
    while clause::is_controlled(statement) {
        let is_idle = |outer: &Node<'_>| {
            outer.kind() == "if_statement"
                && outer.field("alternative").is_none()
                && outer
                    .field("condition")
                    .is_some_and(|test| !tokens::has_effects(test.text()))
        };
        match statement.parent().filter(is_idle) {
            Some(outer) => statement = outer,
            None => return Ok(Edit::replace(statement.range(), "{ }")),
        }
    }
    match statement
        .parent()
        .is_some_and(|outer| outer.kind() == "labeled_statement")
    {
        true => Ok(Edit::replace(statement.range(), ";")),
        false if source.hides(statement.range()) => Err("an #if lies inside the statement".into()),
        false => Ok(edit::delete_lines(source.text(), statement.range())),
    }
}
