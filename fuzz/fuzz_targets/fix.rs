//! Any bytes as two headers, an example, a driver and a migration file are learnt from and patched.

#![no_main]

use libfuzzer_sys::fuzz_target;
use prequel_fix::{Api, Compat, Draft, Example, MigrationFile, Study, Task, Trouble, learn};
use prequel_kernel::{Driver, Kernel};

fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(7, |byte| *byte == 0);
    let mut next = || parts.next().unwrap_or_default().to_vec();
    let Ok(api) = Api::try_from(String::from_utf8_lossy(&next()).into_owned()) else {
        return;
    };
    let [old, new] =
        ["6.1", "6.2"].map(|name| Kernel::in_memory(name, [("include/a.h".to_owned(), next())]));
    let example = Example {
        path: "drivers/a.c".to_owned(),
        commit: None,
        before: next().into(),
        after: next().into(),
        lines: Vec::new(),
    };
    let learnt = learn(&Study {
        api: &api,
        trouble: Trouble::Changed,
        old: &old,
        new: &new,
        brink: None,
        examples: &[example.clone(), example],
        hint: None,
        is_backport: false,
        uses_recipes: true,
    });
    let draft = Draft::new(Driver::in_memory([("a.c".to_owned(), next())]), &new);
    let written = MigrationFile::parse(&next()).map_or(Vec::new(), |file| file.migrations);
    for migration in written.iter().chain([&learnt]) {
        _ = draft.clone().make(&Task {
            migration,
            old: &old,
            new: &new,
            kept: &[],
            floor: None,
            reported: &[],
            choice: None,
            rejected: &[],
            compat: Some(Compat::Version),
        });
    }
});
