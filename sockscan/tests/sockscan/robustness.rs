//! Broken and hostile source ends in a report, never a panic or a hang.

use prequel_sockscan::pages;

use crate::{OPENSSL_3, cases, scan, scan_for};

const SPLINTERS: [&str; 20] = [
    "{",
    "}",
    "(",
    ")",
    "[",
    ";",
    ",",
    "<",
    "::",
    "\"",
    "'",
    "\n#if X\n",
    "\n#else\n",
    "\n#endif\n",
    " else ",
    "\u{e9}",
    "=",
    "&",
    " R\"(",
    "\n#define socket_of(a) a##",
];

#[test]
fn mangled_programs_are_scanned_and_findings_stay_within_the_file() {
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % limit
    };
    for text in pages().iter().map(|page| cases::text_of(page.id)) {
        for case in text.split("=== ").skip(1) {
            for round in 0..24 {
                let mut bytes = case.as_bytes().to_vec();
                for _ in 0..=round % 4 {
                    let at = below(bytes.len());
                    let end = bytes.len().min(at + below(12));
                    bytes.splice(at..end, SPLINTERS[below(SPLINTERS.len())].bytes());
                }
                bytes.truncate(if round % 6 == 0 {
                    below(bytes.len())
                } else {
                    usize::MAX
                });
                let report = scan_for(OPENSSL_3, &[(["a.c", "a.cc"][round % 2], &bytes)]);
                assert!(
                    report
                        .findings
                        .iter()
                        .all(|it| it.line as usize <= report.lines)
                );
            }
        }
    }
}

#[test]
fn macros_that_explode_are_left_unexpanded() {
    let levels = (1..40).map(|it| format!("#define M{it}(x) M{0}(x x) M{0}(x x)\n", it - 1));
    let source = format!(
        "{}void f(void) {{ gethostbyname(h); M39(1); }}",
        String::from_iter(levels)
    );
    assert_eq!(scan(&source).findings.len(), 1);
}

#[test]
fn calls_that_fan_out_are_walked_within_a_budget() {
    let levels = (1..12).map(|it| {
        format!(
            "int f{it}(int *p) {{ {} }}\n",
            format!("f{}(p);", it - 1).repeat(30)
        )
    });
    let leaf = "int f0(int *p) { return socket(AF_INET, SOCK_STREAM, 0); }\n";
    let source = format!(
        "{leaf}{}int main() {{ int n; f11(&n); }}",
        String::from_iter(levels)
    );
    assert_eq!(scan(&source).findings.len(), 1);
}

#[test]
fn a_binary_file_is_reported() {
    let report = scan_for(OPENSSL_3, &[("a.c", b"\x7FELF\0\0\0\0 gethostbyname")]);
    assert_eq!((report.problems.len(), report.indicators.len()), (1, 0));
}

#[test]
fn a_syntax_error_hides_no_function_in_silence() {
    let errors = [
        "int x = 1",
        "int f(int a { return a; }",
        "void f(void) { if (x) { g(); }",
        "void f(void) { g(); } }",
        "int t[] = {1, 2;",
        "/* no end",
    ];
    for error in errors {
        let report = scan(&format!(
            "{error}\nvoid next(void) {{\n  gethostbyname(h);\n}}\n"
        ));
        assert!(report.findings.len() + report.problems.len() > 0, "{error}");
    }
}
