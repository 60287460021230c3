//! The kernel takes a plain pointer where the driver's own kernel took one to `const`, as is common
//! in a backport. It may write there, so the object loses its `const`, and no cast hides it.
//!
//! ```diff
//! - static const struct host_template dial = { ... };
//! + static struct host_template dial = { ... };
//!   host_alloc(&dial);
//! ```

use prequel_syntax::types::{declared_type, local_declaration};
use prequel_syntax::{Field, Node, NodeKind, Type};

use super::{Made, holders};
use crate::code::edit::Edit;
use crate::code::function::sole_declaration;
use crate::code::tokens;
use crate::work::Work;

/// The edits that make the object to which `pointer` points writable.
pub fn edits(work: &Work, file: usize, pointer: Node<'_>) -> Made<Vec<(usize, Edit)>> {
    let is_address = pointer.operator() == Some("&");
    let object = pointer
        .field(Field::Argument)
        .filter(|_| is_address)
        .unwrap_or(pointer);
    let stuck = || {
        format!(
            "{} passes on a pointer to `const`.",
            work.files[file].place(pointer.range().start)
        )
    };
    let name = holders::name_in(object)
        .filter(|it| it.kind() == NodeKind::Identifier && local_declaration(*it).is_none());
    let Some(holder) = name.and_then(|it| holders::of(work, file, it)) else {
        let ty = work.typed(file, |known| prequel_syntax::types::type_of(pointer, known));
        let is_const = ty.is_some_and(|ty| crate::code::typing::points_to_const(&ty));
        return if is_const {
            Err(stuck().into())
        } else {
            Ok(Vec::new())
        };
    };
    let mut edits = Vec::new();
    for (spot, tree) in &holder.declared {
        let name = spot.in_tree(tree);
        let whole = sole_declaration(name).ok_or_else(stuck)?;
        let is_object = is_address || matches!(declared_type(name), Some(Type::Array(..)));
        // A section for constants would stay read-only.
        let head = &work.files[spot.file].live()[whole.range().start
            ..whole
                .leaves()
                .find(|it| it.is("="))
                .unwrap_or(name)
                .range()
                .end];
        if !is_object
            || tokens::of(head)
                .iter()
                .any(|it| it.text.starts_with(b"__") && it.text.ends_with(b"const"))
        {
            return Err(stuck().into());
        }
        // The object's own `const` is the one after the last star.
        let mut nearest = whole
            .leaves()
            .rev()
            .filter(|it| it.id() < name.id())
            .take_while(|it| !it.is("*"));
        let keyword = nearest.find(|it| it.is("const")).map(Node::range);
        edits.extend(keyword.map(|it| (spot.file, Edit::delete(it.start..it.end + 1))));
    }
    Ok(edits)
}
