mod breaks;
mod cautions;
mod set_up;

use prequel_check::{Forecast, detect};
use prequel_kernel::{Driver, Kernel};
use prequel_reduce::Issue;

type Files<'a> = &'a [(&'a str, &'a str)];

fn owned(files: Files<'_>) -> Vec<(String, Vec<u8>)> {
    files
        .iter()
        .map(|(path, text)| ((*path).into(), (*text).into()))
        .collect()
}

/// A configured kernel, in which `<api.h>` is `header`.
fn kernel(name: &str, header: &str, others: Files<'_>) -> Kernel<'static> {
    let base = [
        ("include/api.h", header),
        ("include/generated/autoconf.h", ""),
    ];
    Kernel::in_memory(name, owned(&[others, &base].concat()))
}

/// A driver whose code starts on line 2 of `a.c`.
fn driver(code: &str, others: Files<'_>) -> Driver {
    let code = format!("#include <api.h>\n{code}\n");
    Driver::in_memory(owned(&[&[("a.c", &*code)], others].concat()))
}

fn forecast(old: &str, new: &str, code: &str) -> Forecast {
    detect(
        &driver(code, &[]),
        &kernel("6.1", old, &[]),
        &kernel("6.2", new, &[]),
    )
}

/// Each issue as `kind name line,line`.
fn listed(issues: &[Issue]) -> Vec<String> {
    let describe = |issue: &Issue| {
        let lines: Vec<_> = issue
            .locations
            .iter()
            .map(|place| place.line.to_string())
            .collect();
        format!("{} {} {}", issue.kind, issue.name(), lines.join(","))
    };
    issues.iter().map(describe).collect()
}
