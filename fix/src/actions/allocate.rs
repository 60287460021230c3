//! The kernel now allocates a struct that drivers kept inside their own. The driver's member becomes
//! a pointer, and the assignments that described the object become the allocator's arguments.

use std::collections::BTreeMap;

use prequel_syntax::types::local_declaration;
use prequel_syntax::{Node, words};
use serde::{Deserialize, Serialize};

use super::embedding::{self, Embedded};
use super::replacing::deletion;
use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::function::Function;
use crate::code::{tokens, uses};
use crate::draft::{Spot, Work};
use crate::migration::Api;
use crate::pattern::term::Term;
use crate::pattern::{clause, fill_with_text, holes_in};

const OBJECT: &str = "$object";
const OWNER: &str = "$owner";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allocate {
    #[serde(rename = "struct")]
    pub tag: String,
    /// The members whose values the allocator takes. `$m` is what the driver assigned to `m`.
    pub takes: Vec<String>,
    /// Statements that set `$object`, tie `$owner` to it, and return an `int` if that fails.
    pub code: String,
    /// How to get from `$object` back to the driver's struct.
    pub owner: String,
}

impl Act for Allocate {
    fn make(&self, work: &mut Work) -> Made {
        let tag = &self.tag;
        let [member] = &embedding::members(work, tag)?[..] else {
            return Err(format!("The driver has not exactly one `struct {tag}` member.").into());
        };
        self.insert_allocation(work, member)?;
        // That edit may have moved the declaration.
        let member = embedding::members(work, tag)?.remove(0);
        let pointer = format!("struct {tag} *{};", member.name);
        let mut edits = uses_as_pointer(work, &member)?;
        edits.extend(self.ways_back(work, &member));
        edits.push((member.file, Edit::replace(member.declaration, pointer)));
        work.edit_all(edits)
    }

    fn validate(&self) -> Result<(), String> {
        let is_known = |hole: &&String| {
            [OBJECT, OWNER].contains(&hole.as_str())
                || self.takes.iter().any(|member| *member == hole[1..])
        };
        match holes_in(&self.code).iter().find(|hole| !is_known(hole)) {
            Some(hole) => Err(format!("nothing gives `{hole}` a value")),
            None if self.takes.is_empty() => Err("the allocator must take a member".to_owned()),
            None if holes_in(&self.owner) != [OBJECT] => Err(format!(
                "`owner` must use `{OBJECT}` once, and no other hole"
            )),
            None => Ok(()),
        }
    }
}

impl Allocate {
    /// The one assignment to each member that the allocator takes.
    fn setters(&self, work: &Work) -> Made<Vec<Spot>> {
        let setter = |name: &String| {
            let api = Api::Member {
                container: self.tag.clone(),
                name: name.clone(),
            };
            let mut spots = work.spots_of(&api);
            spots.retain(|spot| {
                let tree = work.tree_at(*spot);
                tree.is_ok_and(|tree| uses::value_given(spot.in_tree(&tree)).is_some())
            });
            match spots[..] {
                [only] => Ok(only),
                _ => Err(format!("The driver does not set `{api}` in exactly one place.").into()),
            }
        };
        self.takes.iter().map(setter).collect()
    }

    /// Allocates before the first statement that uses the member, in the function that sets it up.
    fn insert_allocation(&self, work: &mut Work, member: &Embedded) -> Made {
        let setters = self.setters(work)?;
        let (file, tree) = (setters[0].file, work.tree_at(setters[0])?);
        let place = work.place(setters[0]);
        let scattered = || format!("Near {place}, the object is not set up in one run of code.");
        let source = &work.files[file];
        let function = Function::around(setters[0].in_tree(&tree))
            .filter(|own| {
                own.signature()
                    .is_some_and(|it| it.returns.to_string() == "int")
            })
            .ok_or_else(|| format!("The function at {place} cannot report a failure."))?;
        let is_inside =
            |spot: &Spot| spot.file == file && function.node.range().contains(&spot.offset);
        let statements = function.statements();
        let position = |at: usize| statements.iter().position(|own| own.range().contains(&at));
        let first_use = (work.spots_of(&member.api()).into_iter())
            .find(is_inside)
            .ok_or_else(scattered)?;
        let first = position(first_use.offset)
            .filter(|first| statements[*first].kind() != "declaration")
            .ok_or_else(scattered)?;
        let owner = first_use.in_tree(&tree).parent().map(Term::of);
        let owner = owner
            .and_then(|access| Some(tokens::string(&access.kids.first()?.text(source.live()))));
        let owner = owner.ok_or_else(scattered)?;
        // Written as an address, so that the later edit of every use mends this one too.
        let object = format!("&{owner}->{}", member.name);
        let mut values = BTreeMap::from([(OBJECT.to_owned(), object), (OWNER.to_owned(), owner)]);
        let mut edits = Vec::new();
        for (name, spot) in self.takes.iter().zip(&setters) {
            let last = position(spot.offset).filter(|last| is_inside(spot) && *last >= first);
            let (last, setter) = (last.ok_or_else(scattered)?, spot.in_tree(&tree));
            let value = uses::value_given(setter).ok_or_else(scattered)?;
            let assignment = clause::around(setter);
            let mut between = statements[first..last].iter();
            if clause::statement_of(assignment) != Some(statements[last])
                || tokens::mentions(value.text(), &member.name)
                || between.any(|statement| may_change(*statement, value))
            {
                return Err(scattered().into());
            }
            values.insert(format!("${name}"), tokens::show(value));
            edits.push(deletion(source, assignment)?);
        }
        let start = statements[first].range().start;
        let margin = edit::indentation(source.live(), start);
        let code = fill_with_text(&self.code, |hole| values.get(hole)).ok_or_else(scattered)?;
        let line = |line: &str| format!("{margin}{line}\n");
        let lines: String = code.trim().lines().map(line).collect();
        edits.push(Edit::insert(edit::line_start(source.live(), start), lines));
        let check = format!(
            "{}: `{}` is allocated here. See that no earlier code uses it, and that nothing must \
             be undone if this fails.",
            source.place(start),
            member.name
        );
        work.ask_to_check(check);
        work.now_uses(file, &self.code);
        work.edit(file, &mut edits)
    }

    /// Replaces each `container_of(object, struct own, member)`.
    fn ways_back(&self, work: &Work, member: &Embedded) -> Vec<(usize, Edit)> {
        let mut edits = Vec::new();
        let tail = format!("struct {} {}", member.container, member.name);
        for (file, source) in work.files.iter().enumerate() {
            let all = tokens::of(source.live());
            for at in (0..all.len()).filter(|&at| all[at].is("container_of")) {
                let inside = words::inside(&all, at + 1);
                let parts = words::split(&all, inside.clone(), ",");
                let parts: Vec<String> = parts.map(|part| words::join(&all[part])).collect();
                let Some(close) = all.get(inside.end).filter(|_| parts.len() == 3) else {
                    continue;
                };
                if parts[1..].join(" ") == tail {
                    let values = BTreeMap::from([(OBJECT.to_owned(), parts[0].clone())]);
                    // A macro may reach into the result, which must then have the driver's type.
                    let is_reached_into = words::text_at(&all, inside.end + 1) == b"->"
                        || source.tree_at(all[at].start).is_some_and(|tree| {
                            tree.root().text().trim_ascii_start().starts_with(b"#")
                        });
                    let code = fill_with_text(&self.owner, |hole| values.get(hole)).map(|code| {
                        match is_reached_into {
                            true => format!("(({} *){code})", parts[1]),
                            false => code,
                        }
                    });
                    let range = all[at].start..close.end();
                    edits.extend(code.map(|code| (file, Edit::replace(range, code))));
                }
            }
        }
        edits
    }
}

/// Whether the value may be another after the statement, so that it cannot be read before.
fn may_change(statement: Node<'_>, value: Node<'_>) -> bool {
    let is_variable = |leaf: &Node<'_>| local_declaration(*leaf).is_some();
    let variables: Vec<Node<'_>> = value.leaves().filter(is_variable).collect();
    let is_read = |leaf: &Node<'_>| variables.iter().any(|own| own.text() == leaf.text());
    let expression = statement.named_children().next();
    match expression.and_then(|own| own.field("left").zip(own.field("right"))) {
        Some((target, given)) if !tokens::has_effects(given.text()) => {
            let last = target.leaves().next_back();
            last.is_none_or(|name| tokens::mentions(value.text(), &tokens::show(name)))
        }
        _ => statement.leaves().any(|leaf| is_read(&leaf)),
    }
}

/// Turns `&own->member` into `own->member`, and `own->member.x` into `own->member->x`.
fn uses_as_pointer(work: &Work, member: &Embedded) -> Made<Vec<(usize, Edit)>> {
    let edit = |spot: Spot| {
        let tree = work.tree_at(spot)?;
        let outer = spot.in_tree(&tree).parent().and_then(Node::parent);
        let edit = match outer.and_then(|outer| outer.field("operator")) {
            Some(dot) if dot.kind() == "." => Edit::replace(dot.range(), "->"),
            Some(address) if address.kind() == "&" => Edit::delete(address.range()),
            _ => {
                let place = work.place(spot);
                return Err(format!("{place} uses `{}` as a whole.", member.name).into());
            }
        };
        Ok((spot.file, edit))
    };
    work.spots_of(&member.api()).into_iter().map(edit).collect()
}
