use prequel_syntax::types::{self, NoDefinitions, Scope};
use prequel_syntax::{Macros, Node, Tree, items};

const HEADER: &str = "
    struct dev_pm_ops { int (*suspend)(void); };
    struct device_driver { const char *name; const struct dev_pm_ops pm; };
    struct spi_driver { int id; struct device_driver driver; };
    struct net_device { union { struct list *mc_list; }; struct { u8 flag; } inner; };
    typedef struct net_device *net_t;
    struct net_device *alloc(void);
    extern struct net_device global[2];";

/// Asks about the node between `«` and `»`, in a file that includes `HEADER`.
fn ask<T>(marked: &str, question: impl Fn(Node<'_>, &Scope<'_>) -> T) -> T {
    let range = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
    let src = marked.replace(['«', '»'], "").into_bytes();
    let items = items::split(&src);
    let tree = Tree::parse(
        &src,
        items::at(&items, range.start).unwrap(),
        Macros::builtin(),
    );
    let headers = Scope::of_file(HEADER.as_bytes(), &NoDefinitions);
    question(tree.node_at(range), &Scope::of_file(&src, &headers))
}

fn type_in(body: &str) -> Option<String> {
    let src =
        format!("struct priv {{ net_t dev; }};\nvoid f(struct priv *priv, int n) {{ {body} }}");
    ask(&src, |node, known| {
        Some(types::resolve(types::type_of(node, known)?, known).to_string())
    })
}

#[test]
fn expressions_have_their_declared_types() {
    for (body, wanted) in [
        ("«priv->dev»;", "struct net_device *"),
        ("«priv->dev->mc_list»;", "struct list *"),
        ("«alloc()->inner.flag»;", "u8"),
        ("«&global[n]»;", "struct net_device *"),
        ("«*(net_t)p»;", "struct net_device"),
        ("long n; { char n; } «n»;", "long"),
        ("«n»; long n;", "int"),
        ("for (unsigned i = 0;;) «i»;", "unsigned int"),
        ("switch (n) { case 1: ; short s; case 2: «s»; }", "short"),
        ("typeof(*priv) *copy; «copy->dev»;", "struct net_device *"),
        (
            "«container_of(p, struct priv, dev)->dev»;",
            "struct net_device *",
        ),
        ("LIST_HEAD(queue); «&queue»;", "struct list_head *"),
        ("struct { char c; } v; «v.c»;", "char"),
        ("«n ? global + 1 : 0»;", "struct net_device *"),
    ] {
        assert_eq!(type_in(body).as_deref(), Some(wanted), "{body}");
    }
}

#[test]
fn what_is_not_declared_has_no_type() {
    assert_eq!(type_in("«stranger»;"), None);
    assert_eq!(type_in("«priv->missing»;"), None);
    assert_eq!(
        ask("int a;\n#define M(a) «a»", |node, known| types::type_of(
            node, known
        )),
        None
    );
}

#[test]
fn a_cycle_of_typedefs_ends() {
    let src = "typedef a b; typedef b a; void f(a x) { «x.m»; }";
    assert_eq!(ask(src, |node, known| types::type_of(node, known)), None);
}

#[test]
fn designators_belong_to_their_struct() {
    for (src, wanted) in [
        ("struct spi_driver d = { .«id» = 1 };", "spi_driver"),
        (
            "struct spi_driver d = { .driver = { «.name» = 1 } };",
            "device_driver",
        ),
        (
            "struct spi_driver d = { .driver.pm.«suspend» = f };",
            "dev_pm_ops",
        ),
        (
            "struct spi_driver d[] = { [1] = { «.id = 1» } };",
            "spi_driver",
        ),
        (
            "struct spi_driver d[] = { { 1, «{ 0 }» } };",
            "device_driver",
        ),
        (
            "void f(void) { g(&(struct device_driver){ .«name» = 1 }); }",
            "device_driver",
        ),
        (
            "static DEFINE_PER_CPU(struct spi_driver, d) = { .«id» = 1 };",
            "spi_driver",
        ),
    ] {
        let found = ask(src, |node, known| types::initialized_struct(node, known));
        assert_eq!(found.as_deref(), Some(wanted), "{src}");
    }
}
