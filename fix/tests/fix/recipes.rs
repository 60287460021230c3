//! Recipes whose code is too long to repeat in a case.

use std::collections::BTreeSet;

use prequel_fix::{Api, MigrationFile, Study, Trouble, learn, recipes};
use prequel_kernel::Kernel;

fn kernel(name: &str, header: String) -> Kernel<'static> {
    let files = [("include/linux/api.h".to_owned(), header.into_bytes())];
    Kernel::in_memory(name, files)
}

/// A header that declares each word of the API's recipe, other than those that are lost.
fn header_without(api: &Api, lost: &[&str]) -> String {
    let own = recipes().iter().filter(|recipe| recipe.api == *api);
    let text = MigrationFile::learnt("old", "new", own.cloned().collect()).to_text();
    let words: BTreeSet<&str> = text
        .split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
        .filter(|word| word.starts_with(char::is_alphabetic) && !lost.contains(word))
        .collect();
    let declared = |word: &str| format!("#define {word} 1\nstruct {word} {{ int own; }};\n");
    words.into_iter().map(declared).collect()
}

#[test]
fn carried_code_takes_a_typedef_in_the_form_that_the_old_kernel_had() {
    let api = Api::Tag("acpi_driver".into());
    let common = header_without(&api, &["acpi_driver", "acpi_op_remove"]);
    for result in ["int", "void"] {
        let typedef = format!("typedef {result} (*acpi_op_remove)(struct acpi_device *device);");
        let old = format!("{typedef}\nstruct acpi_driver {{ int flags; }};\n{common}");
        let migration = learn(&Study {
            api: &api,
            trouble: Trouble::default(),
            old: &kernel("6.1", old),
            new: &kernel("7.3", common.clone()),
            brink: None,
            examples: &[],
            hint: None,
            is_backport: false,
            uses_recipes: true,
        });
        let text = MigrationFile::learnt("6.1", "7.3", vec![migration]).to_text();
        assert!(text.contains(&typedef), "{text}");
        assert!(text.contains("acpi_op_remove remove;"), "{text}");
    }
}
