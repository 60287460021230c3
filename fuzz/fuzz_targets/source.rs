//! Any bytes split into items, and each item gives declarations, a tree and types.

#![no_main]

use libfuzzer_sys::fuzz_target;
use prequel_syntax::types::{self, Scope, NoDefinitions};
use prequel_syntax::{Macros, Tree, declarations, items};

fuzz_target!(|src: &[u8]| {
    // A file of definitions is also its own macros file.
    let mut macros = Macros::default();
    let _ = macros.extend(src);
    let definitions = Scope::of_file(src, &NoDefinitions);
    for item in items::split(src) {
        for declaration in declarations::of_item_with(src, &item, &macros) {
            declaration.signature();
        }
        for node in Tree::parse(src, &item, &macros).nodes() {
            assert_eq!(node.text(), &src[node.range()]);
            types::type_of(node, &definitions);
            types::initialized_struct(node, &definitions);
        }
    }
});
