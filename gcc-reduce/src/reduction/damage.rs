//! What each root error broke: the impact sets against which other messages are checked.

use std::collections::BTreeMap;

use prequel_syntax::ItemKind;
use rustc_hash::FxHashMap;

use super::Entry;
use crate::Kind;
use crate::cause::Cause;
use crate::code::{Call, Site, Spot};
use crate::complaint::Sort;

/// How many roots are kept for one name, or looked at around one line.
const MAX_CANDIDATES: usize = 32;

/// A name that a root error left undeclared, or with the wrong type.
struct Victim<'a> {
    entry: usize,
    /// Where it is declared, if it is known only inside that function.
    local: Option<Site<'a>>,
}

#[derive(Default)]
pub struct Damage<'a> {
    /// Unknown names, and functions that are called wrongly.
    pub names: FxHashMap<&'a str, usize>,
    /// Incomplete structs, with the files in which they are.
    pub tags: FxHashMap<&'a str, Vec<(usize, Option<&'a str>)>>,
    /// Unknown macros at the top level, which may have declared anything.
    pub declarers: Vec<(usize, Call<'a>)>,
    /// Names in the statements that the compiler threw away, which then look unused.
    pub mentioned: FxHashMap<&'a str, usize>,
    /// Names that a broken macro would have declared, or taken as a member's name.
    arguments: FxHashMap<&'a str, Vec<Victim<'a>>>,
    /// Names declared with a broken type.
    declared: FxHashMap<&'a str, Vec<Victim<'a>>>,
    by_line: BTreeMap<(&'a str, u32), Vec<usize>>,
}

impl<'a> Damage<'a> {
    pub fn of(entries: &[Entry<'a>]) -> Self {
        let mut damage = Self::default();
        for (index, entry) in entries.iter().enumerate() {
            let cause = entry.cause.as_ref().filter(|_| is_firm(entry));
            if cause.is_some() || entry.finding.sort() == Sort::Syntax {
                damage.add_place(index, entry);
            }
            if let Some(cause) = cause {
                damage.add_names(index, entry, cause);
            }
        }
        damage
    }

    /// Roots on this line and above it, nearest first, and then those just below.
    pub fn near(&self, spot: &Spot<'a>) -> impl Iterator<Item = usize> {
        let (file, line) = (spot.file.name.as_str(), spot.place.line);
        let above = self.by_line.range((file, 0)..=(file, line)).rev();
        let below = self.by_line.range((file, line)..=(file, u32::MAX));
        let above = above.flat_map(|(_, roots)| roots).take(MAX_CANDIDATES);
        above
            .chain(below.flat_map(|(_, roots)| roots).take(MAX_CANDIDATES))
            .copied()
    }

    /// The root whose macro had `name` for an argument.
    pub fn taking(&self, name: &str, at: Option<Site<'_>>) -> Option<usize> {
        visible(self.arguments.get(name)?, at)
    }

    /// The root that spoilt the declaration of `name`.
    pub fn declaring(&self, name: &str, at: Option<Site<'_>>) -> Option<usize> {
        visible(self.declared.get(name)?, at)
    }

    fn add_place(&mut self, index: usize, entry: &Entry<'a>) {
        for spot in &entry.finding.spots {
            let roots = self
                .by_line
                .entry((&spot.file.name, spot.place.line))
                .or_default();
            if roots.len() < MAX_CANDIDATES {
                roots.push(index);
            }
        }
        for name in entry.finding.sites().flat_map(|site| site.clause().names()) {
            self.mentioned.entry(name.text()).or_insert(index);
        }
    }

    fn add_names(&mut self, index: usize, entry: &Entry<'a>, cause: &Cause<'a>) {
        let finding = &entry.finding;
        let spelt = cause
            .site
            .filter(|site| cause.symbol.as_deref() == Some(site.text()));
        let name = spelt.map(Site::text).or(finding.name());
        if cause.kind == Kind::IncompleteType {
            let quoted = finding
                .complaint()
                .tag
                .as_deref()
                .and_then(crate::complaint::tag_in);
            let file = finding.spots.last().map(|spot| spot.file.name.as_str());
            if let Some(tag) = quoted.map(|(_, tag)| tag).or(name) {
                let known = self.tags.entry(tag).or_default();
                if known
                    .iter()
                    .take(MAX_CANDIDATES)
                    .all(|(_, other)| *other != file)
                {
                    known.push((index, file));
                }
            }
        } else if let Some(name) =
            name.filter(|_| !cause.of_member && cause.kind != Kind::Redefinition)
        {
            self.names.entry(name).or_insert(index);
        }
        let Some(site) = spelt else { return };
        match cause.kind {
            Kind::UnknownFunction | Kind::MacroArgs => self.add_arguments(index, site),
            Kind::UnknownType => self.add_declared(index, site),
            Kind::UnknownIdentifier if finding.sort() != Sort::Undeclared => {
                self.add_declared(index, site)
            }
            Kind::IncompleteType if finding.name().is_some() => self.add_declared(index, site),
            _ => {}
        }
    }

    /// A constant in capitals is a name of the kernel's, and unknown in its own right.
    fn add_arguments(&mut self, entry: usize, callee: Site<'a>) {
        let Some(call) = Call::of(callee) else { return };
        let is_top_level = callee.enclosers().next().is_none()
            && callee.item_kind() != ItemKind::Define
            && Call::opening_statement(callee).is_some_and(|first| first.callee == callee)
            && callee.statement().first.column() <= 2;
        let declares = is_top_level
            || ["DECLARE_", "DEFINE_"]
                .iter()
                .any(|word| callee.text().contains(word));
        if is_top_level {
            self.declarers.push((entry, call));
        }
        let names = call
            .arguments()
            .into_iter()
            .map(|argument| argument.lone_name());
        for (position, name) in names.enumerate() {
            let Some(name) = name.map(Site::text) else {
                continue;
            };
            if name.contains(char::is_lowercase) || declares && position == 0 {
                add(&mut self.arguments, name, Victim { entry, local: None });
            }
        }
    }

    fn add_declared(&mut self, entry: usize, broken_type: Site<'a>) {
        let statement = broken_type.statement();
        let in_function = broken_type.item_kind() == ItemKind::Function
            && broken_type.enclosers().next().is_some();
        let local = in_function.then_some(broken_type);
        let mut later = broken_type.to(statement.last).names().skip(1);
        let variable = later
            .next()
            .or(broken_type.previous())
            .filter(|name| name.is_name());
        if let Some(name) = variable {
            add(&mut self.declared, name.text(), Victim { entry, local });
        }
        // gcc forgets a function whose header has an error.
        let is_function =
            |name: &Site<'_>| name.precedes(&["("]) && name.enclosers().next().is_none();
        if let Some(name) = statement.names().find(is_function) {
            add(
                &mut self.declared,
                name.text(),
                Victim { entry, local: None },
            );
        }
    }
}

fn add<'a>(victims: &mut FxHashMap<&'a str, Vec<Victim<'a>>>, name: &'a str, victim: Victim<'a>) {
    let known = victims.entry(name).or_default();
    if known.len() < MAX_CANDIDATES {
        known.push(victim);
    }
}

fn visible(victims: &[Victim<'_>], at: Option<Site<'_>>) -> Option<usize> {
    let is_visible = |victim: &&Victim<'_>| {
        victim
            .local
            .is_none_or(|local| at.is_some_and(|site| local.item().contains(site)))
    };
    victims.iter().find(is_visible).map(|victim| victim.entry)
}

/// Whether the entry's message is one that the compiler gives only for the thing that it names.
/// The others are about types and syntax, which any earlier error can confuse.
pub fn is_firm(entry: &Entry<'_>) -> bool {
    let is_about_types = matches!(
        entry.finding.sort(),
        Sort::ArgumentType | Sort::Mismatch | Sort::VoidValue | Sort::Misuse
    );
    entry.cause.is_some() && !is_about_types
}
