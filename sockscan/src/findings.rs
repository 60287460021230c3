//! Turns the rules' faults into findings: placed, fingerprinted, and suppressed by comments.

use rustc_hash::FxHashMap;

use crate::program::Program;
use crate::report::Finding;
use crate::rules::Fault;
use crate::source::File;

const MARK: &str = "sockscan:";

pub fn present(program: &Program, mut faults: Vec<Fault>) -> Vec<Finding> {
    let place = |fault: &Fault| {
        let text = program.files[fault.site.file as usize].text;
        (
            text.path,
            text.line_of(fault.site.offset),
            fault.page.id,
            fault.library,
        )
    };
    // A line reached by several callers is one finding, the surest.
    faults.sort_by_key(|it| {
        (
            place(it),
            std::cmp::Reverse((it.severity, it.confidence)),
            it.site,
        )
    });
    faults.dedup_by_key(|it| place(it));
    let mut repeats = FxHashMap::default();
    faults
        .into_iter()
        .map(|fault| finding(program, fault, &mut repeats))
        .collect()
}

fn finding(program: &Program, fault: Fault, repeats: &mut FxHashMap<String, u32>) -> Finding {
    let file = &program.files[fault.site.file as usize];
    let (text, page) = (file.text, fault.page);
    let line = text.line_of(fault.site.offset);
    let function = program
        .function_at(fault.site)
        .map_or("", |it| it.outline.name);
    let code: String = text.line(line).split_whitespace().collect();
    let code = code
        .split("//")
        .flat_map(|it| it.split("/*"))
        .next()
        .unwrap_or_default();
    let identity = [page.id, text.path, function, code].join("\n");
    let repeat = repeats
        .entry(identity.clone())
        .and_modify(|it| *it += 1)
        .or_insert(1);
    Finding {
        rule: page.id,
        file: text.path.to_owned(),
        line,
        column: text.line_before(fault.site.offset).chars().count() as u32 + 1,
        function: function.to_owned(),
        message: fault.message,
        severity: fault.severity,
        confidence: fault.confidence,
        cwe: page.cwe,
        fix: fault.fix,
        evidence: fault
            .evidence
            .iter()
            .map(|(site, note)| program.evidence(*site, note))
            .collect(),
        change: fault.change,
        excerpt: text.excerpt(line),
        fingerprint: format!("{:016x}", fnv1a(&format!("{identity}\n{repeat}"))),
        suppressed: is_suppressed(file, line, page.id).then_some("comment"),
    }
}

/// Baselines keep these for years, so the hash must not depend on a library's version.
fn fnv1a(text: &str) -> u64 {
    text.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })
}

/// `sockscan: ignore [RULES]` holds for its own line, or for the next if it stands alone.
/// `sockscan: ignore-file [RULES]` holds for the file. A reason may follow `--`.
fn is_suppressed(file: &File, line: u32, rule: &str) -> bool {
    file.remarks.iter().any(|remark| {
        let Some((_, order)) = file.spelling(remark).split_once(MARK) else {
            return false;
        };
        let order = order
            .split("--")
            .flat_map(str::lines)
            .next()
            .unwrap_or_default();
        let mut words = order
            .split(|it: char| !it.is_alphanumeric() && it != '-')
            .filter(|it| !it.is_empty());
        let last = file.text.line_of(remark.end);
        let alone = file.text.line_before(remark.start).trim().is_empty();
        let covers = match words.next() {
            Some("ignore") => {
                (file.text.line_of(remark.start)..=last + u32::from(alone)).contains(&line)
            }
            command => command == Some("ignore-file"),
        };
        covers && (words.clone().next().is_none() || words.any(|it| it == rule))
    })
}
