//! The quick look at an item's tokens never hides a match.

use crate::support::{found, found_in_body};

#[test]
fn what_the_search_skips_may_stand_between_tokens() {
    let head = "static int __printf(1, 2) __init g(const char __user *s) __acquires(&a->b) { }";
    assert_eq!(found("int f(char *i) { ... }", head).len(), 1);
    assert_eq!(found("int g() { ... }", "int g(void) { }").len(), 1);
    assert_eq!(
        found_in_body(
            "g(a, b)",
            "g(a /* c */,\n#ifdef A\nb\n#else\n1 + 2\n#endif\n);"
        )
        .len(),
        1
    );
    assert_eq!(found("a + 1", "#define A (a \\\n + 1)\n").len(), 1);
}
