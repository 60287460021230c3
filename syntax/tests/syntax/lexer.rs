use prequel_syntax::{LineIndex, decode, lexer};

fn texts(src: &str) -> Vec<&str> {
    lexer::tokens(src.as_bytes())
        .map(|token| &src[token.range])
        .collect()
}

#[test]
fn operators_take_the_longest_match() {
    assert_eq!(
        texts("a->b<<=c++ ...1e-3"),
        ["a", "->", "b", "<<=", "c", "++", "...", "1e-3"]
    );
}

#[test]
fn a_directive_runs_over_spliced_lines() {
    assert_eq!(
        texts("# define A \\\r\n #x\r\nb"),
        ["# define", "A", "#", "x", "", "b"]
    );
    assert_eq!(texts("#include <a//b.h>"), ["#include", "<a//b.h>", ""]);
}

#[test]
fn identifiers_come_from_code_alone() {
    let src = b"\xEF\xBB\xBF#include <no.h>\na /* no \xE9 */ \"no\\\"\" L'n' 0xno // no \\\n no\nb";
    assert_eq!(lexer::identifiers(src).collect::<Vec<_>>(), [b"a", b"b"]);
}

#[test]
fn an_unclosed_quote_costs_one_line() {
    assert_eq!(texts("#error don't\nx"), ["#error", "don", "'t", "", "x"]);
}

#[test]
fn lines_count_from_one() {
    let lines = LineIndex::new(b"ab\r\ncd\n");
    assert_eq!((lines.line(3), lines.line(4), lines.column(5)), (1, 2, 2));
    assert_eq!(
        (lines.range(2), lines.lines(&(1..7)), lines.offset(9)),
        (4..7, 1..3, 7)
    );
}

#[test]
fn saved_files_become_readable() {
    assert_eq!(*decode(b"// a\rb\r"), *b"// a\nb\n");
    assert_eq!(*decode(b"\xFF\xFEa\0;\0"), *b"a;");
    assert_eq!(*decode(b"\xFE\xFF\0a\0;"), *b"a;");
    assert_eq!(*decode(b"\xE9;"), *b"\xE9;");
}
