//! Finds code anywhere in the driver, binds its holes for later steps, and perhaps changes it.
//!
//! With `find = ".adjfreq = $f"`, `write = ".adjfine = $new_adjfine"` and a `define`:
//!
//! ```c
//!                                 static int tick_adjfine(...) { return tick_adjfreq(...); }
//! struct ptp_clock_info tick = {  struct ptp_clock_info tick = {
//!     .adjfreq = tick_adjfreq,        .adjfine = tick_adjfine,
//! };                              };
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use prequel_syntax::{Type, items};
use serde::{Deserialize, Serialize};

use super::naming::FreshNames;
use super::shared::{self, Bound, Reach, Row};
use super::sites::{self, Site};
use super::{Action, Made, is_default, moving, placing, scope};
use crate::code::edit::Edit;
use crate::code::tokens;
use crate::pattern::sought::{Head, Sought};
use crate::pattern::{Piece, Values, fill, holes_in};
use crate::work::{Spot, Work};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Match {
    /// An expression, a statement, a table or its entry, a declaration, or a function's head.
    pub find: Patterns,
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Count,
    /// The struct of the table. For an entry, it is the migration's own unless `beside` is given.
    pub of: Option<String>,
    /// Code that the match is a part of, or the name whose definition it is in.
    pub inside: Option<Patterns>,
    /// A hole that was bound in the same function, or for an entry in the same table.
    pub beside: Option<String>,
    /// As `beside`, and the match comes later.
    pub after: Option<String>,
    /// The match is where the issue was reported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported: bool,
    /// The types of holes. A hole that nothing binds takes the one variable of its type in scope.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, String>,
    /// A hole for the whole match.
    #[serde(rename = "as")]
    pub whole: Option<String>,
    /// What the holes stand for if nothing matches.
    pub default: Option<String>,
    /// Names of which the function or table must have none, since it would need no change then.
    pub unless: Option<Patterns>,
    /// The code to put in its place, or empty to delete it.
    pub write: Option<String>,
    /// Statements to put before the match's statement, or the first entries of a table.
    pub prepend: Option<String>,
    /// Statements to put after the match's statement, or lines to put below a function.
    pub append: Option<String>,
    /// Definitions to put above the function or table that the match is in.
    pub define: Option<String>,
    /// What a person should look at wherever it matches.
    pub check: Option<String>,
    /// What to tell the user if the count is wrong.
    pub otherwise: Option<String>,
    /// The old kernel takes the new code too, so it needs no guard.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suits_old: bool,
}

/// One pattern, or several of which any will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a pattern, or a list of patterns")]
pub enum Patterns {
    One(String),
    Several(Vec<String>),
}

/// How many matches the way needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Count {
    /// At least one.
    #[default]
    Each,
    /// At least one, and only the first is taken.
    First,
    One,
    /// At most one.
    Optional,
    Any,
    None,
}

impl Default for Patterns {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Patterns {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Several(all) => all,
        }
    }
}

impl From<Match> for Action {
    fn from(rule: Match) -> Self {
        Self::Match(rule.into())
    }
}

impl Match {
    pub fn new(find: impl Into<String>, count: Count) -> Self {
        Self {
            find: Patterns::One(find.into()),
            count,
            ..Self::default()
        }
    }

    /// The steps that take the entry `from` out of its table, and give its value to the member `to`
    /// in the driver's one table of another struct.
    pub fn moving_entry(from: &str, container: &str, to: &str) -> Vec<Action> {
        let take = Self {
            write: Some(String::new()),
            ..Self::new(format!(".{from} = $value"), Count::One)
        };
        vec![
            take.into(),
            Self::adding_entry(container, format!(".{to} = $value")),
        ]
    }

    pub fn adding_entry(container: &str, entry: String) -> Action {
        Action::from(Self {
            of: Some(container.to_owned()),
            prepend: Some(entry),
            ..Self::new("{ ... }", Count::One)
        })
    }

    /// All the code that it writes, with the definitions last.
    pub fn templates(&self) -> impl Iterator<Item = &String> {
        [&self.write, &self.prepend, &self.append, &self.define]
            .into_iter()
            .flatten()
    }

    /// The holes of the patterns, which stand for code at the match itself.
    pub(super) fn sought_holes(&self) -> Vec<String> {
        let patterns = [&self.find]
            .into_iter()
            .chain(&self.inside)
            .flat_map(Patterns::all);
        patterns.flat_map(|text| holes_in(text)).collect()
    }

    fn written_holes(&self) -> Vec<String> {
        self.templates().flat_map(|text| holes_in(text)).collect()
    }

    pub(super) fn bound_holes(&self) -> Vec<String> {
        let mut holes = self.written_holes();
        holes.retain(|hole| shared::fresh_part(hole).is_some());
        holes.extend(self.types.keys().chain(&self.whole).cloned());
        holes.extend(self.sought_holes());
        holes
    }

    pub(super) fn validate(&self, declared: &[String]) -> Result<(), String> {
        for text in self.find.all() {
            let is_head = matches!(Sought::parse(text)?, Sought::Head { .. });
            if let Some(bad) = self
                .write
                .as_ref()
                .filter(|it| is_head && Head::parse(it).is_none())
            {
                return Err(format!("`{bad:.100}` is not a function's head"));
            }
        }
        let mut others = self
            .inside
            .iter()
            .flat_map(Patterns::all)
            .chain(&self.default);
        others.try_for_each(|text| crate::pattern::Pattern::parse(text).map(drop))?;
        if let Some(bad) = self.types.values().find(|text| Type::parse(text).is_none()) {
            return Err(format!("`{bad}` is not a type"));
        }
        let (own, written) = (self.bound_holes(), self.written_holes());
        let written = written.iter().filter(|hole| !own.contains(hole));
        (written.chain(&self.beside).chain(&self.after))
            .try_for_each(|hole| shared::check_declared(hole, declared))
    }

    /// Gives the holes that it binds, as one row for each match.
    pub(super) fn make(
        &self,
        known: &Row,
        fresh: &mut FreshNames,
        work: &mut Work,
    ) -> Made<Vec<Row>> {
        let mut sites = sites::find(self, known, work)?;
        sites.retain(|site| !self.is_exempt(site, work));
        let sites = self.counted(sites, known, work)?;
        let (mut rows, mut edits) = (Vec::new(), Vec::new());
        let mut suits_old = self.suits_old;
        for site in &sites {
            let mut row = site.bound(self, known, work);
            let own = self.edits_at(site, &mut row, fresh, work)?;
            edits.extend(own.into_iter().map(|edit| (site.file, edit)));
            edits.extend(placing::prototypes(&self.written_holes(), &row, site, work));
            if let Some(check) = &self.check {
                let check = shared::spelt(check, |hole| row.get(hole)?.name());
                work.ask_to_check(format!("{}: {check}", work.place(site.spot())));
            }
            // An `#if` within the match gives the old kernel other code.
            suits_old &= !work.files[site.file].hides(site.term.range.clone());
            row.retain(|hole, _| !shared::is_private(hole) && !known.contains_key(hole));
            rows.push(row);
        }
        work.wants.suits_old = suits_old || edits.is_empty();
        // Prototypes must come before the definitions that are put at the same place.
        edits.reverse();
        work.edit_all(edits)?;
        rows.extend(sites.is_empty().then(|| self.defaults(known, work)));
        Ok(rows)
    }

    fn is_exempt(&self, site: &Site, work: &Work) -> bool {
        let file = &work.files[site.file];
        (self.unless.iter().flat_map(Patterns::all)).any(|name| {
            items::at(file.items(), site.spot().offset)
                .is_some_and(|item| tokens::has_identifier(&file.live()[item.range.clone()], name))
        })
    }

    fn counted(&self, mut sites: Vec<Site>, known: &Row, work: &Work) -> Made<Vec<Site>> {
        let sought = || {
            let patterns = self.find.all().join("` or `");
            let patterns = shared::spelt(&patterns, |hole| known.get(hole)?.name());
            let patterns = format!("`{patterns}`").replace("`{ ... }`", "table");
            let table = self.of.as_ref().map(|tag| format!(" of `struct {tag}`"));
            let near = self.beside.as_ref().or(self.after.as_ref());
            let near =
                near.map(|hole| format!(" near {}", work.place(work.spot(known[hole].mark))));
            format!(
                "{patterns}{}{}",
                table.unwrap_or_default(),
                near.unwrap_or_default()
            )
        };
        let fault = match (self.count, &sites[..]) {
            (Count::Each | Count::First | Count::One, []) => {
                format!("The driver has no {}.", sought())
            }
            (Count::None, [first, ..]) => format!("{} has {}.", work.place(first.spot()), sought()),
            (Count::One | Count::Optional, [first, second, ..]) => {
                let (first, second) = (work.place(first.spot()), work.place(second.spot()));
                format!("Both {first} and {second} have {}.", sought())
            }
            _ => {
                sites.truncate(if self.count == Count::First {
                    1
                } else {
                    usize::MAX
                });
                return Ok(sites);
            }
        };
        let sentences: Vec<&str> = self
            .otherwise
            .iter()
            .chain([&fault])
            .map(String::as_str)
            .collect();
        Err(sentences.join(" ").into())
    }

    fn defaults(&self, known: &Row, work: &mut Work) -> Row {
        let default = self.default.as_ref().filter(|_| !work.files.is_empty());
        let Some(piece) = default.and_then(|it| Piece::parse(it)) else {
            return Row::new();
        };
        let bound = Bound {
            pieces: vec![piece],
            mark: work.mark(Spot { file: 0, offset: 0 }),
            reach: Reach::Driver,
        };
        let holes = self
            .sought_holes()
            .into_iter()
            .filter(|it| !known.contains_key(it));
        holes.map(|hole| (hole, bound.clone())).collect()
    }

    /// `row` gains the holes that are filled from the scope, and the fresh names.
    fn edits_at(
        &self,
        site: &Site,
        row: &mut Row,
        fresh: &mut FreshNames,
        work: &mut Work,
    ) -> Made<Vec<Edit>> {
        let (spot, mut edits) = (site.spot(), Vec::new());
        let at =
            |reason: super::Refusal, work: &Work| format!("At {}, {}.", work.place(spot), reason.0);
        let mut more = Values::new();
        let is_open =
            |hole: &String| !row.contains_key(hole) && self.written_holes().contains(hole);
        for (hole, wanted) in self.types.iter().filter(|(hole, _)| is_open(hole)) {
            let wanted = Type::parse(wanted).ok_or("A type in the rule cannot be read.")?;
            let value = scope::value_of_type(work, spot, site.node(), &wanted, &mut edits);
            more.insert(hole.clone(), vec![value.map_err(|it| at(it, work))?]);
        }
        let (names, is_defined) = self.fresh_names(site, row, fresh, work);
        for (reach, values) in [(Reach::Here, more), (Reach::File, names)] {
            let mark = work.mark(spot);
            let bound = |(hole, pieces)| {
                (
                    hole,
                    Bound {
                        pieces,
                        mark,
                        reach,
                    },
                )
            };
            row.extend(values.into_iter().map(bound));
        }
        moving::check_shared(work, self, row, site).map_err(|it| at(it, work))?;
        let placed = placing::edits(self, site, row, is_defined, work);
        edits.extend(placed.map_err(|it| at(it, work))?);
        Ok(edits)
    }

    /// Also tells whether they are those of an equal definition that the file has gained already.
    fn fresh_names(
        &self,
        site: &Site,
        row: &Row,
        fresh: &mut FreshNames,
        work: &Work,
    ) -> (Values, bool) {
        let mut holes = self.written_holes();
        holes.retain(|hole| !row.contains_key(hole));
        holes.sort();
        holes.dedup();
        let or_itself = |hole: &str| match row.get(hole) {
            Some(bound) => Some(bound.pieces.clone()),
            None => Some(vec![Piece::parse(hole)?]),
        };
        let code = self.define.as_ref().and_then(|code| fill(code, or_itself));
        let key = code.map(|code| (site.file, code));
        if let Some((_, names)) = fresh
            .defined
            .iter()
            .find(|(it, _)| Some(it) == key.as_ref())
        {
            return (names.clone(), true);
        }
        let names = fresh.make(&holes, row, site.file, work);
        fresh.defined.extend(key.map(|key| (key, names.clone())));
        (names, false)
    }
}

/// The members that entries such as `.open = f, .close = g` set.
pub fn members_set_by(entries: &str) -> Vec<String> {
    let all = tokens::of(entries.as_bytes());
    let parts = prequel_syntax::words::split(&all, 0..all.len(), ",");
    let member = |part: Range<usize>| match &all[part] {
        [dot, name, equals, ..] if dot.is(".") && equals.is("=") => Some(name.string()),
        _ => None,
    };
    parts.filter_map(member).collect()
}
