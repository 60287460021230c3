//! The kernel now takes a struct to be the first member of a larger one. Wherever the driver makes
//! room for the struct, it makes room for the larger.

use prequel_syntax::types::type_of;
use prequel_syntax::{Node, Type};
use serde::{Deserialize, Serialize};

use super::{Act, Made, embedding};
use crate::code::edit::{self, Edit};
use crate::code::function::passed_to;
use crate::code::tokens;
use crate::draft::{Spot, Work};
use crate::learn::header_for;
use crate::migration::Api;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enlarge {
    #[serde(rename = "struct")]
    pub tag: String,
    /// The tag of the larger struct.
    pub into: String,
}

impl Act for Enlarge {
    fn make(&self, work: &mut Work) -> Made {
        let (tag, into) = (&self.tag, &self.into);
        let mut edits = self.allocations(work)?;
        for member in embedding::members(work, tag)? {
            let (name, text) = (&member.name, work.files[member.file].live());
            let margin = edit::indentation(text, member.declaration.start);
            // In a union the member keeps its name and place, so none of its uses changes.
            let union = format!(
                "union {{\n{margin}\tstruct {tag} {name};\n\
                 {margin}\tstruct {into} {name}_in_full;\n{margin}}};"
            );
            edits.push((member.file, Edit::replace(member.declaration, union)));
        }
        if edits.is_empty() {
            return Err(format!("The driver makes no `struct {tag}` of its own.").into());
        }
        if let Some(header) = header_for(&Api::Tag(into.clone()), work.new) {
            for (file, edit) in &edits {
                let (file, offset) = (*file, edit.bytes.start);
                (work.wants.headers).push((Spot { file, offset }, header.clone()));
            }
        }
        work.edit_all(edits)
    }
}

impl Enlarge {
    /// The edits to each `sizeof` that asks an allocator for the struct.
    fn allocations(&self, work: &Work) -> Made<Vec<(usize, Edit)>> {
        let mut edits = Vec::new();
        for (file, source) in work.files.iter().enumerate() {
            for tree in source.trees_with("sizeof") {
                for size in tree.nodes().filter(|it| self.measures(work, file, *it)) {
                    let callee = passed_to(size).and_then(|(call, _)| call.field("function"));
                    if !callee.is_some_and(|name| allocates_one(&tokens::show(name))) {
                        let (place, tag) = (source.place(size.range().start), &self.tag);
                        return Err(format!("{place} relies on the size of `struct {tag}`.").into());
                    }
                    let larger = format!("sizeof(struct {})", self.into);
                    edits.push((file, Edit::replace(size.range(), larger)));
                }
            }
        }
        Ok(edits)
    }

    fn measures(&self, work: &Work, file: usize, node: Node<'_>) -> bool {
        let measured = || match node.field("type") {
            Some(written) => Type::parse(&tokens::show(written)),
            None => work.typed(file, |known| type_of(node.field("value")?, known)),
        };
        node.kind() == "sizeof_expression"
            && matches!(measured(), Some(Type::Struct(tag)) if tag == self.tag)
    }
}

/// An array would also be indexed by the old size.
fn allocates_one(function: &str) -> bool {
    function.ends_with("alloc") && !function.ends_with("calloc")
}
