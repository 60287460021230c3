//! Damaged code never panics, and what is made of it stays consistent.

use prequel_syntax::types::{self, NoDefinitions, Scope};
use prequel_syntax::{Fragment, Macros, Tree, declarations, items, lexer};

const SAMPLE: &str = r#"
#include <a.h>
#define M(a, b...) do { f(#a, x##a, ##b); } while (0)
typedef struct __packed { u8 a:1, :2; DECLARE_BITMAP(b, 8); struct_group(g, int c;); } t;
enum e : u8 { A = 1, X(B) C };
static DEFINE_PER_CPU(t, v) = { .a = 1, OPS(f) [1 ... 2] = { 0 } };
int k(a) int a; { }
static int __init f(t __user *p, void (*g)(int), ...) __acquires(p)
{
    typeof(*p) *q = container_of(p, struct s, m), r[2] = { 1 };
#if A
    list_for_each(q, &p->b) if (!q) goto out;
#else
    switch ((u8)-1) { case 1 ... 2: asm volatile("a" : [o] "=r"(q)); default: }
#endif
    for (int i = 0; i < sizeof(t); i++) printk(KERN_ERR "a" S(b), ({ i; }), <);
out:
    return p ? q->a : 'c';
}
EXPORT_SYMBOL(f);
"#;
const ROUNDS: u64 = 400;

/// Deletes, repeats and moves a few tokens, and may cut the text anywhere.
fn damaged(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut ends: Vec<_> = lexer::tokens(SAMPLE.as_bytes())
        .map(|token| token.range.end)
        .collect();
    ends.insert(0, 0);
    let mut parts: Vec<_> = ends
        .windows(2)
        .map(|pair| &SAMPLE[pair[0]..pair[1]])
        .collect();
    for _ in 0..random.usize(1..30) {
        let (from, to) = (random.usize(..parts.len()), random.usize(..parts.len()));
        match random.u8(..3) {
            0 => _ = parts.remove(from),
            1 => parts.insert(to, parts[from]),
            _ => parts.swap(from, to),
        }
    }
    let text = parts.concat().into_bytes();
    text[..random.usize(..text.len() * 4).min(text.len())].to_vec()
}

fn check_tree(src: &[u8], tree: &Tree) {
    let definitions = Scope::of_file(src, &NoDefinitions);
    for node in tree.nodes() {
        assert_eq!(node.text(), &src[node.range()]);
        let mut reached = node.range().start;
        for child in node.children() {
            let is_in_place =
                reached <= child.range().start && child.range().end <= node.range().end;
            assert!(is_in_place, "{child:?} in {node:?}");
            assert_eq!(child.parent(), Some(node));
            reached = child.range().end;
        }
        types::type_of(node, &definitions);
        types::initialized_struct(node, &definitions);
    }
}

#[test]
fn damaged_files_give_consistent_items_and_trees() {
    for seed in 0..ROUNDS {
        let src = damaged(seed);
        let mut reached = 0;
        for item in items::split(&src) {
            assert!(
                reached <= item.range.start && !item.range.is_empty(),
                "seed {seed}"
            );
            reached = item.range.end;
            for declaration in declarations::of_item(&src, &item) {
                assert!(!declaration.signature().is_empty(), "seed {seed}");
            }
            check_tree(&src, &Tree::parse(&src, &item, Macros::builtin()));
        }
    }
}

#[test]
fn any_stretch_of_code_may_be_given_as_any_fragment() {
    use Fragment::*;
    for seed in 0..ROUNDS {
        let (src, mut random) = (damaged(seed), fastrand::Rng::with_seed(seed));
        let src = &src[random.usize(..=src.len())..];
        let src = &src[..random.usize(..40).min(src.len())];
        for fragment in [
            Item,
            Statements,
            Expression,
            Type,
            Initializers,
            Members,
            Parameters,
        ] {
            check_tree(src, &Tree::fragment(src, fragment, Macros::builtin()));
        }
    }
}
