//! One rule: its condition, and the patterns that it looks for on each side.

use super::cursor::Cursor;
use super::error::{Parsed, fault};
use super::header::Header;
use super::lexer::{self, Kind, Lexeme};
use super::sections::{Section, Source};
use super::{Condition, Form, Need, Pattern, Query, Side};
use super::{brackets, grammar, is_name, marks, metavariables, pattern, structure, variants};

const MAX_QUERY_TOKENS: usize = 20_000;

#[derive(Debug)]
pub struct Rule {
    /// As written, or `rule at line N`.
    pub name: String,
    pub condition: Condition,
    pub sides: Sides,
    /// `exists` or `forall`.
    pub quantifier: Option<String>,
    /// The metavariables that it declares or inherits.
    pub variables: Vec<usize>,
    /// The names after `symbol`, `typedef` and the like, each with that keyword.
    pub plain_names: Vec<(String, &'static str)>,
    /// The earlier rules that it inherits from.
    pub inherits: Vec<usize>,
    /// Those, and the rules of its condition.
    pub needs_rules: Vec<usize>,
    /// No other rule depends on it.
    pub gives_results: bool,
    /// One for each choice among marked alternatives, in order.
    pub variants: Vec<Variant>,
}

/// The sides that a rule's header asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    /// The sides of its marks, or either side if it has none.
    Unstated,
    Only(Side),
    Both,
}

#[derive(Debug)]
pub struct Variant {
    /// The patterns for before and after, by `Side as usize`. At least one is there.
    pub patterns: [Option<Pattern>; 2],
}

impl Variant {
    pub fn patterns(&self) -> impl Iterator<Item = (Side, &Pattern)> {
        let sides = Side::BOTH.into_iter().zip(&self.patterns);
        sides.filter_map(|(side, pattern)| Some((side, pattern.as_ref()?)))
    }

    pub fn is_marked(&self) -> bool {
        self.patterns().any(|(_, pattern)| pattern.is_marked)
    }
}

impl Rule {
    pub(super) fn read(source: &Source, section: &Section, query: &mut Query) -> Parsed<Self> {
        let header = Header::read(Cursor::new(source, section.header.clone()), query)?;
        let scope = metavariables::read(Cursor::new(source, section.declarations.clone()), query)?;
        let variable_named = |name: &str| {
            scope
                .find(query, name)
                .map(|id| (id, query.variables[id].kind))
        };
        let lexemes = lexer::lex(source, section, variable_named)?;
        grammar::check_commas(&lexemes)?;
        let sides = sides_of(&header.condition);
        let mut variants = Vec::new();
        for lexemes in variants::expand(lexemes)? {
            query.tokens += lexemes.len();
            if query.tokens > MAX_QUERY_TOKENS {
                let message = format!(
                    "with its alternatives written out, a query may have at most {MAX_QUERY_TOKENS} tokens; split it"
                );
                return fault(section.header.start, message);
            }
            variants.extend(variant(&lexemes, sides, query)?);
        }
        if variants.is_empty() {
            let message = match sides {
                Sides::Only(side) => format!(
                    "this rule has no pattern for the file {} the commit; check its marks",
                    side.name()
                ),
                _ => "this rule has no pattern; write some C below this `@@`".to_owned(),
            };
            return fault(section.declarations.end, message);
        }
        let owners = scope.variables.iter().map(|&id| query.variables[id].rule);
        let inherits = sorted(owners.filter(|&rule| rule < query.rules.len()).collect());
        let conditions = header
            .condition
            .atoms()
            .into_iter()
            .filter_map(|atom| match atom {
                Condition::Rule(rule) => Some(*rule),
                _ => None,
            });
        let line = source.lines.line(section.header.start - 1);
        Ok(Self {
            name: header
                .name
                .unwrap_or_else(|| format!("rule at line {line}")),
            needs_rules: sorted(conditions.chain(inherits.iter().copied()).collect()),
            condition: header.condition,
            sides,
            quantifier: header.quantifier,
            variables: scope.variables,
            plain_names: scope.plain_names,
            inherits,
            gives_results: true,
            variants,
        })
    }

    pub fn is_marked(&self) -> bool {
        self.variants.iter().any(Variant::is_marked)
    }

    pub fn needs_control_flow(&self) -> bool {
        let mut patterns = self.variants.iter().flat_map(Variant::patterns);
        patterns.any(|(_, pattern)| pattern.has_flow)
    }

    /// The value of its condition, given which rules matched.
    pub fn is_enabled(&self, matched: &impl Fn(usize) -> Option<bool>) -> Option<bool> {
        let choices: &[&[Side]] = match self.sides {
            Sides::Unstated | Sides::Only(Side::Before) => &[&[Side::Before]],
            Sides::Only(Side::After) => &[&[Side::After]],
            Sides::Both => &[&[Side::Before], &[Side::After], &Side::BOTH],
        };
        let values: Vec<_> = choices
            .iter()
            .map(|sides| self.condition.value(sides, matched))
            .collect();
        [Some(true), None]
            .into_iter()
            .find(|value| values.contains(value))
            .unwrap_or(Some(false))
    }
}

fn sorted(mut numbers: Vec<usize>) -> Vec<usize> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

fn sides_of(condition: &Condition) -> Sides {
    if !condition
        .atoms()
        .iter()
        .any(|atom| matches!(atom, Condition::Side(_)))
    {
        return Sides::Unstated;
    }
    match Side::BOTH.map(|side| condition.value(&[side], &|_| None) != Some(false)) {
        [true, false] => Sides::Only(Side::Before),
        [false, true] => Sides::Only(Side::After),
        _ => Sides::Both,
    }
}

fn variant(lexemes: &[Lexeme], sides: Sides, query: &Query) -> Parsed<Option<Variant>> {
    let mut patterns = [None, None];
    for side in Side::BOTH {
        let has_marks = |side| lexemes.iter().any(|lexeme| lexeme.mark == Some(side));
        // With only the other side's marks, this side's view is often not C: `{ = e, }`.
        let is_wanted = match sides {
            Sides::Only(only) => only == side,
            _ => has_marks(side) || !has_marks(side.other()),
        };
        if is_wanted {
            patterns[side as usize] = compile(marks::slice(lexemes, side, query), query)?;
        }
    }
    Ok(patterns
        .iter()
        .any(Option::is_some)
        .then_some(Variant { patterns }))
}

fn compile(lexemes: Vec<Lexeme>, query: &Query) -> Parsed<Option<Pattern>> {
    let nodes = brackets::nest(&lexemes)?;
    grammar::check_one_item(&nodes)?;
    let elements = structure::build(&nodes, query)?;
    if elements.is_empty() {
        return Ok(None);
    }
    let form = match &lexemes[..] {
        [only] if matches!(only.kind, Kind::C(_)) && is_name(&only.text) => Form::Name,
        [first, ..] if first.text.starts_with('#') => Form::Directive,
        _ => Form::Code,
    };
    Ok(Some(Pattern {
        need: Need::of(&elements, query),
        is_marked: lexemes.iter().any(|lexeme| lexeme.mark.is_some()),
        form,
        has_path: pattern::has_path(&elements),
        has_flow: pattern::has_flow(&elements),
        marks_only_head: pattern::marks_only_head(&elements, &query.variables),
        elements,
    }))
}
