use prequel_syntax::declarations::of_file;

/// Each declaration as "Kind container/name: text".
fn listed(src: &str) -> Vec<String> {
    let describe = |found: prequel_syntax::Declaration| {
        let container = found.container.map_or(String::new(), |tag| tag + "/");
        format!("{:?} {container}{}: {}", found.kind, found.name, found.text)
    };
    of_file(src.as_bytes()).into_iter().map(describe).collect()
}

fn signature(src: &str) -> String {
    of_file(src.as_bytes()).last().unwrap().signature()
}

#[test]
fn members_of_every_shape() {
    let src = "struct s {
        int (*probe)(struct device *dev,\n\t\tint id);
        unsigned a:1, :2, *b;
        union { u8 c[4] __aligned(4); struct { int d; } inner; };
    #ifdef A
        DECLARE_BITMAP(e, 8);
    #else
    #define F(x) 1
        struct_group(g, long h; );
    #endif
    };";
    let wanted = [
        "Macro F: #define F(x)",
        "Struct s: struct s",
        "Member s/probe: int (*probe)(struct device *dev, int id)",
        "Member s/a: unsigned a:1",
        "Member s/b: unsigned *b",
        "Member s/c: u8 c[4] __aligned(4)",
        "Member s.inner/d: int d",
        "Member s/inner: struct {...} inner",
        "Member s/e: unsigned long e[BITS_TO_LONGS(8)]",
        "Member s/h: long h",
        "Member s/g: struct {...} g",
    ];
    assert_eq!(listed(src), wanted);
}

#[test]
fn a_member_for_programs_alone_is_not_the_kernels() {
    let src = "struct s {
        int a;
    #ifndef __KERNEL__
        char b[];
    #else
        char c[];
    #endif
    # if !defined(__KERNEL__)
        int d;
    # endif
    };";
    let wanted = [
        "Struct s: struct s",
        "Member s/a: int a",
        "Member s/c: char c[]",
    ];
    assert_eq!(listed(src), wanted);
}

#[test]
fn top_level_declarations_of_every_kind() {
    let src = "#include <linux/a.h>
        struct forward;
        typedef struct { int counter; } atomic_t;
        enum e { A = F(1, 2), B };
        static inline int f(void) { return 0; }
        extern void (*hook)(int), g(int);
        EXPORT_SYMBOL_NS_GPL(f, NS);
        EXPORT_TRACEPOINT_SYMBOL(f);
        DECLARE_PER_CPU(struct s *, current);
        MODULE_LICENSE(\"GPL\");";
    let wanted = [
        "Include linux/a.h: #include <linux/a.h>",
        "Member atomic_t/counter: int counter",
        "Typedef atomic_t: typedef struct {...} atomic_t",
        "Enum e: enum e",
        "Enumerator e/A: A",
        "Enumerator e/B: B",
        "Function f: static inline int f(void)",
        "Variable hook: extern void (*hook)(int)",
        "Function g: extern void g(int)",
        "Export f: EXPORT_SYMBOL_NS_GPL(f, NS)",
        "Variable current: struct s * current",
    ];
    assert_eq!(listed(src), wanted);
}

#[test]
fn signatures_keep_only_what_users_can_tell_apart() {
    for (src, wanted) in [
        (
            "extern __printf(1, 2) int __must_check f(const char *s, ...);",
            "int f(const char *, ...)",
        ),
        (
            "static u32 __novel __f(void __iomem *p, unsigned) __locks(p) { }",
            "u32 __f(void *, unsigned int)",
        ),
        ("API_CALL size_t f(long int n) NOTHROW;", "size_t f(long)"),
        ("struct page * __novel f(u32);", "struct page *f(u32)"),
        (
            "char const *const names[N] __novel;",
            "const char *const names[N]",
        ),
        (
            "typedef irqreturn_t (*handler_t)(int irq, void *);",
            "irqreturn_t (*handler_t)(int, void *)",
        ),
        (
            "void (*signal(int n, void (*h)(int)))(int);",
            "void (*signal(int, void (*)(int)))(int)",
        ),
        ("struct s { __u8 __pad __novel; };", "__u8 __pad"),
        (
            "void *__f(PARAMS(a), int n) __novel __size(1);",
            "void *__f(PARAMS(a), int)",
        ),
        ("struct s { int a; } __ec_align4;", "int a"),
        ("int a; TRACE_DEFINE_ENUM(A);", "int a"),
        (
            "static DEFINE_THING(thing, 1);",
            "static DEFINE_THING(thing, 1)",
        ),
        ("#define m(a, rest...) a", "#define m(_, ...)"),
    ] {
        assert_eq!(signature(src), wanted);
    }
}

#[test]
fn the_line_is_that_of_the_name() {
    let lines: Vec<_> = of_file(b"\nstruct s {\n int\n a;\n} v;")
        .iter()
        .map(|d| d.line)
        .collect();
    assert_eq!(lines, [2, 4, 5]);
}
