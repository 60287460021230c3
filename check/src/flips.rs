//! Tests of a kernel macro that come out the other way, because the new kernel lost the macro.

use std::ops::Range;

use prequel_kernel::Kernel;
use prequel_reduce::Kind;
use prequel_syntax::DeclarationKind;
use prequel_syntax::condition::Meaning;
use prequel_syntax::conditionals::{self, Conditional};
use prequel_syntax::preprocessor::Directives;

use crate::complaint::Cause;
use crate::forecast::Pair;

pub struct Flip {
    pub file: String,
    /// The lost name, at the test.
    pub cause: Cause,
    /// The conditional, and those that test a macro which it defines, each with its file.
    pub ranges: Vec<(String, Range<usize>)>,
    /// The macros that these define.
    pub macros: Vec<String>,
}

impl Flip {
    fn new(pair: &Pair<'_>, file: &str, cause: Cause, range: Range<usize>) -> Self {
        let (mut ranges, mut macros) = (vec![(file.to_owned(), range)], Vec::new());
        let mut followed = 0;
        while let Some((path, range)) = ranges.get(followed).cloned() {
            followed += 1;
            let text = pair.new.driver.text(&path).unwrap_or_default();
            let directives = Directives::read(text.get(range).unwrap_or_default());
            let defined: Vec<_> = directives
                .macros()
                .map(|(it, _)| it.name().to_owned())
                .collect();
            for path in pair.new.files.keys() {
                let tests = pair.new.view.tested_names(path).into_iter();
                for (offset, _) in tests.filter(|(_, name)| defined.contains(name)) {
                    let found =
                        conditional_at(pair, path, offset).map(|it| (path.clone(), it.range()));
                    ranges.extend(found.filter(|found| !ranges.contains(found)));
                }
            }
            macros.extend(defined);
        }
        Self {
            file: file.to_owned(),
            cause,
            ranges,
            macros,
        }
    }
}

/// The conditional that has this offset in one of its directives.
fn conditional_at(pair: &Pair<'_>, path: &str, offset: usize) -> Option<Conditional> {
    let saved = pair.new.driver.text(path)?;
    let mut all = conditionals::of(&prequel_syntax::decode(&saved)).into_iter();
    all.find(|it| {
        it.branches
            .iter()
            .any(|branch| branch.directive.contains(&offset))
    })
}

pub fn is_lost_macro(name: &str, old: &Kernel<'_>, new: &Kernel<'_>) -> bool {
    let is_macro_in = |kernel: &Kernel<'_>| {
        (kernel.declared(name).iter()).any(|it| it.declaration.kind == DeclarationKind::Macro)
    };
    !name.starts_with("CONFIG_") && is_macro_in(old) && !is_macro_in(new)
}

pub fn flips(pair: &Pair<'_>) -> Vec<Flip> {
    let (new, mut found) = (&pair.new, Vec::new());
    for (path, file) in &new.files {
        for (offset, name) in new.view.tested_names(path) {
            if !is_lost_macro(&name, pair.old_kernel, new.kernel) {
                continue;
            }
            let Meaning::Defined(lost) = pair.old().view.meaning(&file.unit, &name) else {
                continue;
            };
            let conditional = conditional_at(pair, path, offset);
            let dead = |reading: &crate::reading::Reading<'_>| {
                let [dead, _] = reading.view.dead_and_doubtful(path);
                let bodies = conditional.iter().flat_map(|it| &it.branches);
                bodies
                    .map(|branch| dead.contains(&branch.body))
                    .collect::<Vec<_>>()
            };
            let kind = if lost.takes_arguments() {
                Kind::UnknownFunction
            } else {
                Kind::UnknownIdentifier
            };
            let is_flipped = dead(new) != dead(pair.old());
            found.extend(conditional.filter(|_| is_flipped).map(|conditional| {
                Flip::new(
                    pair,
                    path,
                    Cause::new(kind, &name, offset),
                    conditional.range(),
                )
            }));
        }
    }
    found
}
