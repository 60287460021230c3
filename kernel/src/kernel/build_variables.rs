//! Variables that an old Kbuild added to others, and that a new one no longer reads.

use prequel_syntax::lexer;

use super::Kernel;

const RULES: &str = "scripts/Makefile.lib";

/// Each variable that only the old kernel reads, with the one that it was added to.
pub fn lost_variables(old: &Kernel, new: &Kernel) -> Vec<(String, String)> {
    let passed_on = |line: &str| {
        let (target, value) = line.split_once("+=")?;
        let name = value.trim().strip_prefix("$(")?.strip_suffix(')')?;
        let is_lost = name.bytes().all(lexer::is_name_byte)
            && new.reads_build_variable(name) == Some(false)
            && new.file_holds(RULES, target.trim());
        is_lost.then(|| (name.to_owned(), target.trim().to_owned()))
    };
    let rules = old.file(RULES).unwrap_or_default();
    String::from_utf8_lossy(&rules)
        .lines()
        .filter_map(passed_on)
        .collect()
}
