//! The members of a table gave way to others that work differently. New code stands between the
//! kernel and what the driver gave, which stays as it is.

use std::collections::BTreeMap;

use prequel_syntax::{Node, items};
use serde::{Deserialize, Serialize};

use super::replacing::deletion;
use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::{tokens, uses};
use crate::draft::{Spot, Work};
use crate::pattern::{clause, fill_with_text, holes_in};

/// What the holes for the bridge's own definitions start with.
const NEW: &str = "$new_";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bridge {
    /// The other members that it takes out of the initialiser, besides the migration's own.
    #[serde(default)]
    pub takes: Vec<String>,
    /// The members that it sets. `m` is set to `$new_m`.
    pub gives: Vec<String>,
    /// Definitions. `$m` is what the driver gave to `m`, or NULL, and `$new_x` is a fresh name.
    pub code: String,
}

/// The text for each hole.
type Values = BTreeMap<String, String>;

impl Act for Bridge {
    fn make(&self, work: &mut Work) -> Made {
        // Tables of one file that give the same values share a bridge.
        let mut built: BTreeMap<(usize, Values), Values> = BTreeMap::new();
        // A member that the bridge sets again stays among the spots.
        let stays = self.gives.iter().any(|member| member == work.api.name());
        for done in 0..work.spots().len() {
            let Some(&spot) = work.spots().get(if stays { done } else { 0 }) else {
                break;
            };
            let tree = work.tree_at(spot)?;
            let own = uses::initializer_of(spot.in_tree(&tree))
                .filter(|own| member_of(*own).as_deref() == Some(work.api.name()))
                .ok_or(format!(
                    "{} does not set it in an initialiser.",
                    work.place(spot)
                ))?;
            let (given, mut edits) = self.take(work, spot, own)?;
            let key = (spot.file, given);
            if !built.contains_key(&key) {
                let names = self.fresh_names(work, spot, &key.1);
                edits.push(self.definitions(work, spot, [&key.1, &names])?);
                built.insert(key.clone(), names);
            }
            let indentation = edit::indentation(work.files[spot.file].live(), own.range().start);
            let pair = |member| format!(".{member} = {}", built[&key][&format!("{NEW}{member}")]);
            let pairs: Vec<String> = self.gives.iter().map(pair).collect();
            // A line break would end a macro.
            let separator = match clause::is_in_macro(own) {
                true => ", ".to_owned(),
                false => format!(",\n{indentation}"),
            };
            edits.push(Edit::replace(own.range(), pairs.join(&separator)));
            work.edit(spot.file, &mut edits)?;
            // Its other names are its own locals, or come with the table's header.
            let words = tokens::of(self.code.as_bytes());
            for pair in words.windows(2).filter(|pair| pair[1].is("(")) {
                work.now_uses(spot.file, &pair[0].string());
            }
        }
        Ok(())
    }

    fn validate(&self) -> Result<(), String> {
        let holes = holes_in(&self.code);
        let mut wanted = self.gives.iter().map(|member| format!("{NEW}{member}"));
        match wanted.find(|hole| !holes.contains(hole)) {
            Some(hole) => Err(format!("the code does not define `{hole}`")),
            None if self.gives.is_empty() => Err("a bridge must give a member".to_owned()),
            None => Ok(()),
        }
    }
}

impl Bridge {
    /// What the table around `own` gives to the members that go, and the edits that delete them.
    fn take(&self, work: &Work, spot: Spot, own: Node<'_>) -> Made<(Values, Vec<Edit>)> {
        let unset = |member: &String| (format!("${member}"), "NULL".to_owned());
        let (mut given, mut edits): (Values, _) =
            (self.takes.iter().map(unset).collect(), Vec::new());
        for pair in own.parent().into_iter().flat_map(Node::named_children) {
            let Some((member, value)) = member_of(pair).zip(pair.field("value")) else {
                continue;
            };
            if pair == own || self.takes.contains(&member) {
                given.insert(format!("${member}"), tokens::show(value));
                if pair != own {
                    edits.push(deletion(&work.files[spot.file], pair)?);
                }
            } else if self.gives.contains(&member) {
                return Err(
                    format!("Near {}, `{member}` is already set.", work.place(spot)).into(),
                );
            }
        }
        Ok((given, edits))
    }

    fn fresh_names(&self, work: &Work, spot: Spot, given: &Values) -> Values {
        let own = &given[&format!("${}", work.api.name())];
        let stem: String = own
            .chars()
            .filter(|it| it.is_alphanumeric() || *it == '_')
            .collect();
        let fresh = |hole: String| {
            let wish = format!("{stem}_as_{}", hole.strip_prefix(NEW)?);
            let numbered = (2..).map(|number| format!("{wish}_{number}"));
            let mut names = std::iter::once(wish.clone()).chain(numbered);
            Some((
                hole,
                names.find(|name| !tokens::mentions(work.files[spot.file].text(), name))?,
            ))
        };
        holes_in(&self.code).into_iter().filter_map(fresh).collect()
    }

    /// Puts the code above the table.
    fn definitions(&self, work: &Work, spot: Spot, values: [&Values; 2]) -> Made<Edit> {
        let value = |hole: &str| values.iter().find_map(|values| values.get(hole));
        let code =
            fill_with_text(self.code.trim(), value).ok_or("A hole of the bridge has no value.")?;
        let source = &work.files[spot.file];
        let table = items::at(source.items(), spot.offset).ok_or("The table could not be read.")?;
        Ok(edit::insert_above(
            source.text(),
            table.range.clone(),
            code + "\n\n",
        ))
    }
}

/// `m`, for `.m = value`.
fn member_of(pair: Node<'_>) -> Option<String> {
    let mut designators = pair.fields("designator");
    let only = designators
        .next()
        .filter(|_| designators.next().is_none())?;
    Some(tokens::show(only.leaves().next_back()?))
}
