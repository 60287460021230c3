//! Typed metavariables.

use crate::support::sites;

const QUERY: &str = "@@ struct net_device *e; @@ e->mc_list";

/// For each site, whether its type is known.
fn known(query: &str, src: &str) -> Vec<bool> {
    sites(query, "", src)
        .iter()
        .map(|site| site.types_known)
        .collect()
}

#[test]
fn a_type_is_followed_wherever_it_is_declared() {
    for src in [
        "void f(struct net_device *d) { g(d->mc_list); }",
        "void f(void) { const struct net_device *d; g(d->mc_list); }",
        "struct net_device *d; void f(void) { g(d->mc_list); }",
        "typedef struct net_device dev_t; void f(dev_t *d) { g(d->mc_list); }",
        "typedef struct net_device *dev_p; void f(dev_p d) { g(d->mc_list); }",
        "void f(void *d) { g(((struct net_device *)d)->mc_list); }",
        "struct priv { struct net_device *dev; }; void f(struct priv *p) { g(p->dev->mc_list); }",
    ] {
        assert_eq!(known(QUERY, src), [true], "{src}");
    }
}

#[test]
fn another_type_is_refused_and_an_unknown_one_is_kept() {
    assert_eq!(
        known(QUERY, "void f(struct in_device *d) { g(d->mc_list); }"),
        [false; 0]
    );
    assert_eq!(
        known(QUERY, "void f(struct priv *p) { g(p->dev->mc_list); }"),
        [false]
    );
    assert_eq!(
        known(QUERY, "void f(opaque_t *d) { g(d->mc_list); }"),
        [false]
    );
}

#[test]
fn a_type_can_be_one_of_several_or_a_metavariable() {
    let src = "void f(int a, long b, char *c) { g(a); g(b); g(c); }";
    assert_eq!(known("@@ {int, long} e; @@ g(e)", src).len(), 2);
    assert_eq!(known("@@ expression *e; @@ g(e)", src).len(), 1);
    assert_eq!(
        sites("@@ type T; T *e; @@ g(e)", "", src)[0].bindings["T"],
        "char"
    );
}

#[test]
fn a_compound_literal_stands_for_every_initialiser_of_its_struct() {
    let query = "@@ expression e; @@ (struct ops){ .open = e, }";
    let src = "struct outer { struct ops ops; struct file file; };
        struct ops plain = { .open = a };
        struct ops table[] = { { .open = b } };
        struct outer nested = { .ops = { .open = c }, .file = { .open = no } };
        void f(void) { g(&(struct ops){ .open = d }); }";
    let values: Vec<_> = sites(query, "", src)
        .into_iter()
        .map(|site| site.bindings["e"].clone())
        .collect();
    assert_eq!(values, ["a", "b", "c", "d"]);
}
