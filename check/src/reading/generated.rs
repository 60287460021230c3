//! Declarations that a kernel's macros make, which only expansion shows.

use prequel_kernel::{Found, Kernel};
use prequel_syntax::lexer::is_name_byte;
use prequel_syntax::{items, words};

use super::{Expanded, OwnMacros, Reading};

/// How far into an item the name of what it declares can be.
const HEAD_BYTES: usize = 200;

/// What the items that start by naming `name` expand to, in the headers that a unit reads. This
/// finds a struct that a macro opens, and members that a macro lists.
pub fn declarations(reading: &Reading<'_>, unit: &str, name: &str) -> Vec<Found> {
    let in_sight = |kernel: &Kernel<'_>| -> Vec<String> {
        let paths = kernel.declared(name).into_iter().map(|found| found.path);
        paths
            .filter(|path| reading.view.reaches(unit, path))
            .collect()
    };
    let mut paths = in_sight(reading.kernel);
    if paths.is_empty() && !reading.other.declared(name).is_empty() {
        paths = reading.view.headers(unit);
        paths.retain(|path| {
            reading
                .kernel
                .file(path)
                .is_some_and(|text| passes_to_macro(&text, name))
        });
    }
    paths.sort();
    paths.dedup();
    let in_header = |path: &String| {
        let live = reading.view.live_header(unit, reading.kernel, path)?;
        let mut code = Vec::new();
        for item in items::split(&live) {
            let text = &live[item.range.clone()];
            let is_about_name = || {
                let words = words::read(text, 0..text.len().min(HEAD_BYTES));
                let mut head = words.iter().take_while(|it| !it.is("{"));
                // With a star, it is a function or variable that merely has a pointer to the struct.
                head.clone().any(|it| it.is(name)) && !head.any(|it| it.is("*"))
            };
            if !text.starts_with(b"#")
                && memchr::memmem::find(text, name.as_bytes()).is_some()
                && is_about_name()
            {
                code.extend_from_slice(text);
                code.extend_from_slice(b";\n");
            }
        }
        let mut own = OwnMacros::default();
        own.add_from(&live);
        let expanded = Expanded::in_full(&code, reading.view.macros(unit)?, &own)?;
        let mut all: Vec<_> = expanded.declared.into_values().flatten().collect();
        all.sort_by_key(|own| (own.item, own.declaration.line));
        let found = all.into_iter().map(|own| Found {
            path: path.clone(),
            declaration: own.declaration,
        });
        Some(found.collect::<Vec<_>>())
    };
    paths.iter().filter_map(in_header).flatten().collect()
}

/// Whether a line starts with `MACRO(name`.
fn passes_to_macro(header: &[u8], name: &str) -> bool {
    memchr::memmem::find_iter(header, &format!("({name}")).any(|at| {
        let line = header[..at].rsplit(|byte| *byte == b'\n').next();
        line.is_some_and(|start| start.iter().all(|byte| is_name_byte(*byte)))
    })
}
