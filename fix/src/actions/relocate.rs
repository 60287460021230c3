//! A member moved to another struct. Its value moves to the driver's one object of that struct.

use prequel_syntax::types::initialized_struct;
use serde::{Deserialize, Serialize};

use super::replacing::deletion;
use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::function::Function;
use crate::code::{tokens, uses};
use crate::draft::{Spot, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relocate {
    pub container: String,
    pub member: String,
}

impl Act for Relocate {
    fn make(&self, work: &mut Work) -> Made {
        let [spot] = work.spots()[..] else {
            return Err("The driver does not set it in exactly one place.".into());
        };
        let tree = work.tree_at(spot)?;
        let name = tree.node_at(spot.offset..spot.offset + 1);
        let (Some(pair), Some(value)) = (uses::initializer_of(name), uses::value_given(name))
        else {
            return Err(format!("{} does not set it in an initialiser.", work.place(spot)).into());
        };
        let (home, start) = self.home(work)?;
        let value = tokens::show(value);
        let indentation = edit::indentation(work.files[home.file].live(), home.offset);
        let line = format!("{indentation}.{} = {value},\n", self.member);
        let at = edit::line_start(work.files[home.file].live(), home.offset);
        let mut edits = vec![
            (spot.file, deletion(&work.files[spot.file], pair)?),
            (home.file, Edit::insert(at, line)),
        ];
        edits.extend(declare(
            work,
            &value,
            spot.file,
            Spot {
                offset: start,
                ..home
            },
        ));
        work.edit_all(edits)
    }
}

impl Relocate {
    /// The first element of the one initialiser of the struct, and the start of its item.
    fn home(&self, work: &Work) -> Made<(Spot, usize)> {
        let mut found = Vec::new();
        for (file, source) in work.files.iter().enumerate() {
            for tree in source.trees_with(&self.container) {
                let is_home = |list: &prequel_syntax::Node<'_>| {
                    list.kind() == "initializer_list"
                        && work
                            .typed(file, |known| initialized_struct(*list, known))
                            .as_ref()
                            == Some(&self.container)
                };
                let firsts = tree
                    .nodes()
                    .filter(is_home)
                    .filter_map(|list| list.named_children().next());
                found.extend(firsts.map(|first| {
                    (
                        Spot {
                            file,
                            offset: first.range().start,
                        },
                        tree.root().range().start,
                    )
                }));
            }
        }
        match found[..] {
            [only] => Ok(only),
            _ => Err(format!(
                "It belongs in a `struct {}` now, and the driver has not exactly one.",
                self.container
            )
            .into()),
        }
    }
}

/// Makes the driver's function known at its new place, which may be in another file.
fn declare(work: &Work, name: &str, from: usize, place: Spot) -> Vec<(usize, Edit)> {
    let declared = work.declarations_of_function(name, from);
    let is_known = |(file, tree): &(usize, prequel_syntax::Tree)| {
        *file == place.file && tree.root().range().end <= place.offset
            || work.files[*file].path.ends_with(".h")
    };
    let signature = declared
        .first()
        .and_then(|(_, tree)| Function::named(tree, name)?.signature());
    let Some(signature) = signature.filter(|_| !declared.iter().any(is_known)) else {
        return Vec::new();
    };
    let prototype = signature.to_string().replacen("f(", &format!("{name}("), 1);
    let before = |file: usize, offset, code| {
        (
            file,
            Edit::insert(edit::line_start(work.files[file].live(), offset), code),
        )
    };
    let mut edits = Vec::new();
    let mut storage = "";
    for (file, tree) in &declared {
        let keyword = tree
            .root()
            .leaves()
            .take(3)
            .find(|leaf| leaf.text() == b"static");
        match keyword {
            Some(_) if *file == place.file => storage = "static ",
            Some(keyword) => {
                let range = keyword.range();
                edits.push(before(*file, range.start, format!("{prototype};\n")));
                edits.push((*file, Edit::delete(range.start..range.end + 1)));
            }
            None => {}
        }
    }
    edits.push(before(
        place.file,
        place.offset,
        format!("{storage}{prototype};\n\n"),
    ));
    edits
}
