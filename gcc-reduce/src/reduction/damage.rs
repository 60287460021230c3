//! What each root error broke: the impact sets against which other messages are checked.

use std::collections::BTreeMap;

use prequel_syntax::ItemKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use crate::cause::Cause;
use crate::code::{Call, DriverWord, Spot};
use crate::complaint::{Sort, tag_in};
use crate::{Kind, Severity};

/// How many roots are kept for one name, or looked at around one line.
const MAX_CANDIDATES: usize = 32;

/// A name that a root error left undeclared, or with the wrong type.
struct Victim<'a> {
    entry: usize,
    /// Where it is declared, if it is known only inside that function.
    local: Option<DriverWord<'a>>,
}

#[derive(Default)]
pub struct Damage<'a> {
    /// Unknown names, and functions that are called wrongly.
    pub names: FxHashMap<&'a str, usize>,
    /// Incomplete structs, with the files in which they are.
    pub tags: FxHashMap<&'a str, Vec<(usize, Option<&'a str>)>>,
    /// Those of `tags` that no header so much as mentions.
    pub undeclared_tags: FxHashSet<&'a str>,
    /// Unknown macros at the top level, which may have declared anything.
    pub declarers: Vec<(usize, Call<'a>)>,
    /// Names in the statements that the compiler threw away, which then look unused.
    pub mentioned: FxHashMap<&'a str, usize>,
    /// Members and functions whose type is at fault, by name and struct.
    pub retyped: FxHashMap<(String, Option<String>), usize>,
    /// The first few syntax errors outside functions, after which clang skips some code.
    pub top_level_syntax_errors: Vec<(usize, DriverWord<'a>)>,
    /// Kernel headers in which a name is unknown.
    pub kernel_headers: FxHashMap<&'a str, usize>,
    /// The warning that `Module.symvers` is missing.
    pub no_symbol_table: Option<usize>,
    /// Names that a broken macro would have declared, or taken as a member's name.
    arguments: FxHashMap<&'a str, usize>,
    /// Names declared with a broken type.
    declared: FxHashMap<&'a str, Vec<Victim<'a>>>,
    by_line: BTreeMap<(&'a str, u32), Vec<usize>>,
}

impl<'a> Damage<'a> {
    pub fn of(entries: &[Entry<'a>]) -> Self {
        let mut damage = Self::default();
        for (index, entry) in entries.iter().enumerate() {
            let cause = entry.cause.as_ref().filter(|_| entry.is_firm());
            if cause.is_some()
                || matches!(
                    entry.finding.sort(),
                    Sort::Syntax | Sort::VoidValue | Sort::Misuse
                )
            {
                damage.add_place(index, entry);
            }
            if let Some(Cause {
                symbol: Some(symbol),
                container,
                ..
            }) = &entry.cause
                && entry.has_kind(&[Kind::FieldType, Kind::ReturnType])
            {
                damage
                    .retyped
                    .entry((symbol.clone(), container.clone()))
                    .or_insert(index);
            }
            if entry.finding.sort() == Sort::NoSymvers {
                damage.no_symbol_table.get_or_insert(index);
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
    pub fn taking(&self, name: &str) -> Option<usize> {
        self.arguments.get(name).copied()
    }

    /// The root that spoilt the declaration of `name`.
    pub fn declaring(&self, name: &str, at: Option<DriverWord<'_>>) -> Option<usize> {
        let is_visible = |victim: &&Victim<'_>| {
            victim
                .local
                .is_none_or(|local| at.is_some_and(|site| local.item().contains(site)))
        };
        self.declared
            .get(name)?
            .iter()
            .find(is_visible)
            .map(|victim| victim.entry)
    }

    fn add_place(&mut self, index: usize, entry: &Entry<'a>) {
        if let Some(header) = entry
            .finding
            .file()
            .filter(|_| entry.finding.spots.is_empty() && entry.is_firm())
        {
            self.kernel_headers.entry(header).or_insert(index);
        }
        if let Some(site) = entry.finding.sites().next_back()
            && entry.finding.sort() == Sort::Syntax
            && site.is_top_level()
            && self.top_level_syntax_errors.len() < MAX_CANDIDATES
        {
            self.top_level_syntax_errors.push((index, site));
        }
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
        let spelt = entry.site().filter(|_| entry.is_spelt());
        let name = spelt.map(DriverWord::text).or(finding.name());
        if cause.kind == Kind::IncompleteType {
            let quoted = finding.complaint().tag.as_deref().and_then(tag_in);
            let file = finding.spots.last().map(|spot| spot.file.name.as_str());
            if let Some(tag) = quoted.map(|(_, tag)| tag).or(name) {
                // The only warning of this sort is for a tag that is new in a parameter list.
                let diagnostic = finding.diagnostic;
                if diagnostic.severity == Severity::Warning
                    || diagnostic.text.contains("visible outside")
                {
                    self.undeclared_tags.insert(tag);
                }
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
            name.filter(|_| !cause.details.of_member && cause.kind != Kind::Redefinition)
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
            Kind::IncompleteType if site.next().is_some_and(DriverWord::is_name) => {
                self.add_declared(index, site)
            }
            _ => {}
        }
    }

    /// A constant in capitals is a name of the kernel's, and unknown in its own right.
    fn add_arguments(&mut self, entry: usize, callee: DriverWord<'a>) {
        let Some(call) = Call::of(callee) else { return };
        let is_top_level = callee.is_top_level()
            && Call::opening_statement(callee).is_some_and(|first| first.callee == callee);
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
            let Some(name) = name.map(DriverWord::text) else {
                continue;
            };
            if name.contains(char::is_lowercase) || declares && position == 0 {
                self.arguments.entry(name).or_insert(entry);
            }
        }
    }

    fn add_declared(&mut self, entry: usize, broken: DriverWord<'a>) {
        let statement = broken.statement();
        let in_function = broken.item_kind() == ItemKind::Function && !broken.is_top_level();
        let after = broken
            .rightwards()
            .take_while(|word| !word.is_any(&["=", ";", ",", "{"]));
        // An annotation may follow the name that it spoils.
        let before = broken
            .leftwards()
            .take_while(|word| statement.contains(*word));
        let variable = after.chain(before).find(|word| word.is_name());
        // gcc forgets a function whose header has an error.
        let function = statement
            .names()
            .find(|name| name.precedes(&["("]) && name.is_top_level());
        for (name, local) in [(variable, in_function.then_some(broken)), (function, None)] {
            let Some(name) = name else { continue };
            let victims = self.declared.entry(name.text()).or_default();
            if victims.len() < MAX_CANDIDATES {
                victims.push(Victim { entry, local });
            }
        }
    }
}
