//! A member moved to another struct. Its value moves to the driver's one object of that struct.

use prequel_syntax::items;
use serde::{Deserialize, Serialize};

use super::extend::tables;
use super::replacing::deletion;
use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::function::{Function, static_keyword};
use crate::code::{tokens, uses};
use crate::draft::{Spot, Work};
use crate::pattern::term::Term;
use crate::pattern::{Bindings, Pattern, Piece, clause, fill, values_of};

/// The hole for the name of a new table.
const TABLE: &str = "$table";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relocate {
    pub container: String,
    pub member: String,
    /// How a driver that has no such object hands a new one to the kernel.
    pub attach: Option<Attach>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attach {
    /// Patterns for the driver's one statement that the new one follows.
    pub after: Vec<String>,
    /// The new statement, with the holes of those patterns and `$table`.
    pub write: String,
}

impl Act for Relocate {
    fn make(&self, work: &mut Work) -> Made {
        let [spot] = work.spots()[..] else {
            return Err("The driver does not set it in exactly one place.".into());
        };
        let tree = work.tree_at(spot)?;
        let name = spot.in_tree(&tree);
        let (Some(pair), Some(value)) = (uses::initializer_of(name), uses::value_given(name))
        else {
            return Err(format!("{} does not set it in an initialiser.", work.place(spot)).into());
        };
        let (tag, value) = (&self.container, tokens::show(value));
        let initializer = format!(".{} = {value}", self.member);
        let mut edits = vec![(spot.file, deletion(&work.files[spot.file], pair)?)];
        let homeless =
            || format!("It belongs in a `struct {tag}` now, and the driver has not exactly one.");
        match (&tables(work, tag)[..], &self.attach) {
            ([table], _) => {
                edits.push((table.first.file, table.addition(work, &initializer)));
                edits.extend(declare(work, &value, spot.file, table.item));
            }
            ([], Some(attach)) if tokens::is_name(&value) => {
                let (source, table) = (&work.files[spot.file], format!("{value}_table"));
                let above = items::at(source.items(), spot.offset).ok_or_else(homeless)?;
                let code =
                    format!("static const struct {tag} {table} = {{\n\t{initializer},\n}};\n\n");
                let definition = edit::insert_above(source.text(), above.range.clone(), code);
                let statement = attach.statement(work, spot, &table).ok_or_else(homeless)?;
                edits.extend([(spot.file, definition), (spot.file, statement)]);
            }
            _ => return Err(homeless().into()),
        }
        work.edit_all(edits)
    }

    fn validate(&self) -> Result<(), String> {
        let mut patterns = self.attach.iter().flat_map(|attach| &attach.after);
        patterns.try_for_each(|text| Pattern::parse(text).map(drop))
    }
}

impl Attach {
    /// The edit that hands the table over, if the file has one place for that, below `table_at`.
    fn statement(&self, work: &Work, table_at: Spot, table: &str) -> Option<Edit> {
        let (source, mut found) = (&work.files[table_at.file], Vec::new());
        for pattern in self.after.iter().flat_map(|text| Pattern::parse(text)) {
            for tree in source.trees_with(pattern.term.callee()?) {
                for own in clause::all(tree.root()) {
                    let bindings = pattern.matches(&Term::of(own), &Bindings::new());
                    let statement =
                        clause::statement_of(own).filter(|it| !clause::is_controlled(*it));
                    found.extend(bindings.map(|it| (statement.map(|own| own.range()), it)));
                }
            }
        }
        let [(Some(statement), bindings)] = &found[..] else {
            return None;
        };
        let mut values = values_of(bindings, source.live());
        values.insert(TABLE.to_owned(), vec![Piece::parse(table)?]);
        let code = tokens::string(&fill(&self.write, |hole| values.get(hole).cloned())?);
        let line = format!(
            "{}{code}\n",
            edit::indentation(source.live(), statement.start)
        );
        (statement.start > table_at.offset)
            .then(|| Edit::insert(edit::line_end(source.live(), statement.end), line))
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
        let keyword = static_keyword(tree.root());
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
