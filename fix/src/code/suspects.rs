//! Finds what a line of a driver uses of the kernel, for a message that names nothing.

use std::collections::BTreeSet;

use prequel_kernel::Api;
use prequel_kernel::Kernel;
use prequel_syntax::types::Scope;
use prequel_syntax::{LineIndex, Node, items};

use super::source::Source;
use super::{tokens, uses};

/// The APIs on a line that both kernels have, and declare differently.
pub fn changed_on_line(text: &[u8], line: u32, old: &Kernel, new: &Kernel) -> BTreeSet<Api> {
    let (source, bytes) = (Source::whole("", text), LineIndex::new(text).range(line));
    let definitions = Scope::of_file(text, old);
    let api_of = |leaf: Node<'_>| match uses::is_member(leaf) {
        true => Some(Api::Member {
            container: uses::owner(leaf, &definitions)?,
            name: tokens::show(leaf),
        }),
        false => uses::is_plain_use(leaf).then(|| Api::Name(tokens::show(leaf))),
    };
    let mut found = BTreeSet::new();
    for item in items::touching(source.items(), bytes.clone()) {
        let tree = source.parse(item);
        let leaves = tree.root().leaves();
        let on_line = leaves.filter(|leaf| bytes.contains(&leaf.range().start));
        found.extend(on_line.filter_map(api_of));
    }
    found.retain(|api| api.is_in(old) && api.is_in(new) && api.has_changed(old, new));
    found
}
