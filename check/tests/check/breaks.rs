use prequel_check::detect;

use crate::{driver, forecast, kernel, listed};

/// The old header, the new one, the driver's code, and its one issue.
const BREAKS: [[&str; 4]; 22] = [
    [
        "int get(void);",
        "",
        "int f(void) { return get(); }",
        "unknown-function get 2",
    ],
    [
        "#define FLAG 1",
        "",
        "int x = FLAG;",
        "unknown-identifier FLAG 2",
    ],
    ["typedef int id_t;", "", "id_t x;", "unknown-type id_t 2"],
    [
        "struct s { int a; };",
        "",
        "struct s *p;\nstruct s x;",
        "incomplete-type s 2,3",
    ],
    [
        "struct s { int a; };",
        "struct s { int b; };",
        "struct s x = { .a = 1 };",
        "unknown-field s.a 2",
    ],
    [
        "struct s { int a; };",
        "struct s { int b; };",
        "int f(struct s *p) { return p->a; }",
        "unknown-member s.a 2",
    ],
    [
        "struct s { int a; };",
        "struct s { const int a; };",
        "void f(struct s *p) {\np->a |= p->a; }",
        "read-only-member s.a 3",
    ],
    [
        "struct s { int (*go)(int); };",
        "struct s { void (*go)(int); };",
        "int go(int n) { return n; }\nstruct s x = { .go = go };",
        "callback-type s.go 3",
    ],
    [
        "struct s { int (*go)(int); };",
        "struct s { int (*go)(long); };",
        "int go(int n) { return n; }\nstruct s x = { go };",
        "callback-type s.go 3",
    ],
    [
        "struct s { int a; };",
        "struct w { int v; }; struct s { struct w a; };",
        "int f(struct s *p) { return p->a & 1; }",
        "field-type s.a 2",
    ],
    [
        "int get(int);",
        "int get(int, int);",
        "int f(void) { return get(1); }",
        "arg-count get 2",
    ],
    [
        "struct a; int get(struct a *);",
        "struct b; int get(struct b *);",
        "struct a; int f(struct a *p) { return get(p); }",
        "arg-type get 2",
    ],
    [
        "int get(void);",
        "void get(void);",
        "void f(void) { get();\nif (get()) return; }",
        "return-type get 3",
    ],
    [
        "#define SEM(n) int n",
        "#define SEM(n, count) int n",
        "SEM(lock);",
        "macro-args SEM 2",
    ],
    [
        "#define NS(n) char i[] = \"ns=\" #n",
        "#define NS(n) char i[] = \"ns=\" n",
        "NS(BUF);",
        "macro-args NS 2",
    ],
    [
        "",
        "int get(int);",
        "static int get(int n) { return n; }",
        "redefinition get 2",
    ],
    [
        "",
        "#define get(n) (n)",
        "static int get(int n) { return n; }",
        "redefinition get 2",
    ],
    [
        "int get(void);",
        "",
        "#define MINE() get()\nint f(void) { return MINE(); }",
        "unknown-function get 2",
    ],
    [
        "struct a { int (*show)(int); };\n#define ATTR(n) struct a n = { .show = n##_show }",
        "struct a { int (*show)(long); };\n#define ATTR(n) struct a n = { .show = n##_show }",
        "int x_show(int n) { return n; }\nATTR(x);",
        "callback-type a.show 3",
    ],
    [
        "#define from(x) x\nint newer(void);",
        "int newer(void);",
        "#ifdef from\n#define HAVE_NEWER\n#endif\n#ifndef HAVE_NEWER\nint f(void) { return ancient(); }\n#endif",
        "unknown-function from 2",
    ],
    [
        "#define kind(x) x\ntypedef int kind;",
        "typedef int kind;",
        "int f(void) { return kind(1); }",
        "unknown-function kind 2",
    ],
    [
        "",
        "",
        "#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 2, 0)\n#error too new\n#endif",
        "build-setup #error 3",
    ],
];

/// The same, for changes that a driver survives.
const HARMLESS: [[&str; 3]; 9] = [
    [
        "int get(void);",
        "",
        "#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)\nint f(void) { return get(); }\n#endif",
    ],
    [
        "int get(void);",
        "#define get() 1",
        "int f(void) { return get(); }",
    ],
    ["int count;", "", "int f(int count) { return count; }"],
    [
        "int get(char *);",
        "int get(const unsigned char *);",
        "int f(char *p) { return get(p); }",
    ],
    [
        "typedef unsigned int u32; struct s { void (*go)(u32); };",
        "struct s { void (*go)(unsigned); }; typedef unsigned int u32;",
        "void go(u32 n) {}\nstruct s x = { .go = go };",
    ],
    [
        "struct s { int a; };",
        "#define COMMON { int a; }\nstruct s { struct COMMON; int b; };\n#undef COMMON",
        "struct s x = { .a = 1 };",
    ],
    [
        "struct s { int a; };",
        "#define LOCK(n) struct n\nLOCK(s) { int a; };",
        "struct s x = { .a = 1 };",
    ],
    [
        "",
        "#ifdef CONFIG_OFF\nint get(int);\n#endif",
        "static int get(int n) { return n; }",
    ],
    [
        "",
        "",
        "#define ONE(x) x\nint f(void) { return ONE(made_by_magic()); }\n#undef ONE",
    ],
];

#[test]
fn each_kind_of_break_is_one_issue() {
    for [old, new, code, expected] in BREAKS {
        let forecast = forecast(old, new, code);
        assert_eq!(listed(&forecast.issues), [expected], "{code}");
        assert_eq!(forecast.builds, Some(false), "{code}");
    }
}

#[test]
fn a_harmless_change_is_no_issue() {
    for [old, new, code] in HARMLESS {
        let forecast = forecast(old, new, code);
        assert_eq!(
            (listed(&forecast.issues), forecast.builds),
            (vec![], Some(true)),
            "{code}"
        );
    }
}

#[test]
fn a_dropped_const_is_an_issue_that_stops_only_a_strict_build() {
    let [old, new] = [
        kernel("6.1", "char *name(void);", &[]),
        kernel("6.2", "const char *name(void);", &[]),
    ];
    let with = |kbuild| {
        detect(
            &driver("void f(void) { char *p = name(); }", &[("Kbuild", kbuild)]),
            &old,
            &new,
        )
    };
    let lenient = with("obj-m := a.o\n");
    assert_eq!(
        (listed(&lenient.issues), lenient.builds),
        (vec!["return-type name 2".into()], Some(true))
    );
    assert_eq!(
        with("obj-m := a.o\nccflags-y := -Werror\n").builds,
        Some(false)
    );
}

#[test]
fn damaged_code_gives_a_forecast_and_no_panic() {
    let mut random = fastrand::Rng::with_seed(15);
    for [old, new, code, _] in BREAKS {
        let (old, new) = (kernel("6.1", old, &[]), kernel("6.2", new, &[]));
        for _ in 0..10 {
            let mut bytes = code.as_bytes().to_vec();
            let junk = b"#(){},;\"\\\n\r\xFF\0";
            for _ in 0..3 {
                bytes.insert(
                    random.usize(..bytes.len()),
                    junk[random.usize(..junk.len())],
                );
            }
            let mut driver = driver("", &[]);
            driver.set("a.c", [b"#include <api.h>\n", &bytes[..]].concat());
            let issues = detect(&driver, &old, &new).issues;
            assert!(issues.iter().all(|issue| !issue.locations.is_empty()));
        }
    }
}
