//! Causes that a compiler's log never names: a build variable that Kbuild no longer reads, and a test
//! of a macro that is gone. The log shows only the damage that they do, if any.

use prequel_kernel::{Driver, Kernel};
use prequel_reduce::{Issue, Kind};
use prequel_syntax::{conditionals, lexer};

use crate::flips::{flips, is_lost_macro};
use crate::forecast::Pair;
use crate::reading::location_in;
use crate::rules::variables;

pub fn unnamed_causes(driver: &Driver, old: &Kernel<'_>, new: &Kernel<'_>) -> Vec<Issue> {
    let mut causes = variables::settings(driver, old, new);
    // Reading the driver on both kernels takes long, and few drivers need it.
    if !driver.is_kernel_tree() && tests_a_lost_macro(driver, old, new) {
        Pair::with(driver, old, new, |pair| {
            let found = flips(pair).into_iter().map(|flip| (flip.file, flip.cause));
            // A driver that defines the macro where the kernel does not has meant the test to flip.
            causes.extend(found.filter(|(_, cause)| !pair.new.own_macros.contains(&cause.symbol)));
        });
    }
    let mut issues: Vec<Issue> = Vec::new();
    for (path, cause) in causes {
        let name = &cause.symbol;
        let known = issues
            .iter()
            .position(|it| it.symbol.as_ref() == Some(name));
        let at = known.unwrap_or_else(|| {
            let summary = match cause.kind {
                Kind::BuildSetup => format!("Kbuild no longer reads {name}, so the flags in it are lost."),
                _ => format!("The driver tests whether {name} is defined. It no longer is, so the test now picks other code."),
            };
            issues.push(Issue::new(cause.kind, name, summary));
            issues.len() - 1
        });
        let text = driver.text(&path).unwrap_or_default();
        issues[at].locations.push(location_in(
            &path,
            &prequel_syntax::decode(&text),
            cause.offset,
        ));
    }
    issues
}

fn tests_a_lost_macro(driver: &Driver, old: &Kernel<'_>, new: &Kernel<'_>) -> bool {
    let paths = driver.paths().into_iter();
    let code = paths.filter(|path| path.ends_with(".c") || path.ends_with(".h"));
    let groups = code.flat_map(|path| conditionals::of(&driver.text(path).unwrap_or_default()));
    let mut tests = groups
        .flat_map(|it| it.branches)
        .filter_map(|it| it.condition);
    tests.any(|test| {
        lexer::identifiers(test.as_bytes())
            .any(|name| is_lost_macro(&String::from_utf8_lossy(name), old, new))
    })
}
