//! Sets each message under the one that explains it, if any does.

use super::damage::Damage;
use super::{Entry, consequences, fallout, root_of};
use crate::Role;
use crate::cause::Finding;
use crate::code::{DriverWord, Span};
use crate::complaint::Sort;

type Rule = for<'e, 'a> fn(&Case<'e, 'a>) -> Option<usize>;

/// In the order in which they are tried.
const RULES: [(Role, Rule); 14] = [
    (Role::Consequence, consequences::no_symbol_table),
    (Role::Consequence, consequences::refused_symbol),
    (Role::Consequence, consequences::incomplete_type),
    (Role::Consequence, consequences::renamed_struct),
    (Role::Consequence, consequences::lost_declaration),
    (Role::Consequence, consequences::unread_argument),
    (Role::Consequence, consequences::lost_temporary),
    (Role::Fallout, fallout::broken_initializer),
    (Role::Fallout, fallout::confused_parser),
    (Role::Consequence, consequences::broken_operand),
    (Role::Consequence, consequences::blamed_elsewhere),
    (Role::Fallout, fallout::left_unused),
    (Role::Fallout, fallout::broken_function),
    (Role::Fallout, fallout::broken_header),
];

/// One entry, with all that could explain it.
pub struct Case<'e, 'a> {
    pub index: usize,
    pub entry: &'e Entry<'a>,
    pub finding: &'e Finding<'a>,
    pub entries: &'e [Entry<'a>],
    pub damage: &'e Damage<'a>,
}

pub fn explain(entries: &mut [Entry<'_>]) {
    let damage = Damage::of(entries);
    for index in 0..entries.len() {
        let case = Case {
            index,
            entry: &entries[index],
            finding: &entries[index].finding,
            entries,
            damage: &damage,
        };
        let explanation = RULES.iter().find_map(|(role, rule)| {
            let root = root_of(case.entries, rule(&case)?);
            (root != index).then_some((root, *role))
        });
        entries[index].explained_by = explanation;
    }
}

impl<'a> Case<'_, 'a> {
    pub fn is(&self, sorts: &[Sort]) -> bool {
        sorts.contains(&self.finding.sort())
    }

    /// The nearest other root that `relates`.
    pub fn near(&self, relates: impl Fn(&Entry<'a>) -> bool) -> Option<usize> {
        let spots = self.finding.spots.iter();
        spots.flat_map(|spot| self.damage.near(spot)).find(|other| {
            root_of(self.entries, *other) != self.index && relates(&self.entries[*other])
        })
    }

    pub fn comes_after(&self, other: &Entry<'_>) -> bool {
        other.position < self.entry.position
    }

    pub fn is_on_line_of(&self, other: &Entry<'_>) -> bool {
        self.finding.spots.iter().any(|own| {
            let mut spots = other.finding.spots.iter();
            spots.any(|spot| spot.file.name == own.file.name && spot.place.line == own.place.line)
        })
    }

    /// Whether this lies in the `part` of the code around the other. Lacking the code, lines tell.
    pub fn is_within(&self, other: &Entry<'a>, part: impl Fn(DriverWord<'a>) -> Span<'a>) -> bool {
        let outermost = other.finding.sites().next_back();
        if outermost.is_none() || self.finding.sites().next().is_none() {
            return self.is_on_line_of(other);
        }
        let mut spans = other.site().into_iter().chain(outermost).map(part);
        spans.any(|span| self.finding.sites().any(|site| span.contains(site)))
    }

    pub fn is_in_function_of(&self, other: &Entry<'a>) -> bool {
        if self.finding.has_source() {
            return self.is_within(other, DriverWord::item);
        }
        let function = &self.finding.diagnostic.function;
        function.is_some() && *function == other.finding.diagnostic.function
            || self.is_within(other, DriverWord::statement)
    }

    /// Such entries meet in one issue anyway, and each keeps its place in the driver.
    pub fn names_the_same(&self, other: &Entry<'_>) -> bool {
        let both = self.entry.cause.as_ref().zip(other.cause.as_ref());
        both.is_some_and(|(own, other)| {
            own.symbol == other.symbol && own.container == other.container
        })
    }
}
