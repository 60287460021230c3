//! What a finding holds, and suppression by comments.

use prequel_sockscan::Level;

use crate::scan;

fn is_suppressed(body: &str) -> bool {
    scan(&format!("void f(void) {{\n{body}\n}}")).findings[0]
        .suppressed
        .is_some()
}

#[test]
fn a_comment_suppresses_its_own_line_or_the_next() {
    assert!(is_suppressed("gethostbyname(h); // sockscan: ignore"));
    assert!(is_suppressed(
        "/* sockscan: ignore obsolete-resolver -- for AIX */\ngethostbyname(h);"
    ));
    assert!(is_suppressed(
        "gethostbyname(h); /* sockscan: ignore[ipv4-only, obsolete-resolver] */"
    ));
    assert!(is_suppressed(
        "// sockscan: ignore-file obsolete-resolver\n\n\ngethostbyname(h);"
    ));
    assert!(!is_suppressed(
        "gethostbyname(h); // sockscan: ignore ipv4-only"
    ));
    assert!(!is_suppressed(
        "g(); // sockscan: ignore\ngethostbyname(h);"
    ));
    assert!(!is_suppressed("// sockscan: ignore\n\ngethostbyname(h);"));
    assert!(!is_suppressed("gethostbyname(\"// sockscan: ignore\");"));
}

#[test]
fn fingerprints_survive_moves_and_tell_repeats_apart() {
    let prints =
        |source: &str| Vec::from_iter(scan(source).findings.into_iter().map(|it| it.fingerprint));
    let before = prints("void f(void) {\ngethostbyname(h);\ngethostbyname(h);\n}");
    let moved =
        prints("int x;\n\nvoid f(void)\n{\n\tgethostbyname (h); // old\n\tgethostbyname(h);\n}");
    assert_eq!(before, moved);
    assert_ne!(before[0], before[1]);
}

#[test]
fn a_finding_carries_its_place_and_its_evidence() {
    let report = scan(
        "void dial(void) {\nSSL_CTX *c = SSL_CTX_new(TLSv1_2_method());\nSSL *s = SSL_new(c); SSL_set_tlsext_host_name(s, host);\n  SSL_connect(s); SSL_shutdown(s);\n}",
    );
    let [finding] = &report.findings[..] else {
        panic!("{:?}", report.findings)
    };
    assert_eq!(
        (finding.line, finding.column, &*finding.function),
        (4, 3, "dial")
    );
    assert_eq!((finding.severity, finding.cwe), (Level::High, Some(295)));
    assert_eq!(
        Vec::from_iter(finding.evidence.iter().map(|it| it.line)),
        [2, 3]
    );
    assert_eq!(
        (finding.excerpt.first_line, finding.excerpt.lines.len()),
        (1, 5)
    );
}
