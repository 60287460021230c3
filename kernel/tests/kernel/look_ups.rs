use prequel_kernel::{Evidence, Export, Found, included_as};

use crate::kernel;

fn paths(found: Vec<Found>) -> Vec<String> {
    found.into_iter().map(|found| found.path).collect()
}

#[test]
fn a_module_sees_only_public_headers_and_its_own_architecture() {
    let files = [
        ("arch/arm/include/asm/io.h", "int peek(void);"),
        ("arch/x86/include/asm/io.h", "int peek(void);"),
        ("drivers/net/own.h", "int peek(void);"),
    ];
    assert_eq!(paths(kernel("6.1", &files).declared("peek")), [files[1].0]);
    let arm = kernel("6.1", &files).with_architecture("arm");
    assert_eq!(paths(arm.declared("peek")), [files[0].0]);
    assert_eq!(arm.header("asm/io.h").as_deref(), Some(files[0].0));
    assert_eq!(arm.public_headers(), [files[0].0]);
}

#[test]
fn members_keep_their_order() {
    let kernel = kernel(
        "6.1",
        &[(
            "include/a.h",
            "struct s { int z; union { int a; }; int m; };",
        )],
    );
    let names: Vec<_> = kernel
        .members("s")
        .into_iter()
        .map(|it| it.declaration.name)
        .collect();
    assert_eq!(names, ["z", "a", "m"]);
    assert_eq!(
        kernel.members_named("a")[0]
            .declaration
            .container
            .as_deref(),
        Some("s")
    );
    assert_eq!(kernel.declared("a"), []);
}

#[test]
fn a_function_that_a_headers_macro_makes_is_declared() {
    let header =
        "#define FLAG(name) static inline int is_##name(void) { return 0; }\nFLAG(dirty)\n";
    let found = kernel("6.1", &[("include/a.h", header)]).declared("is_dirty");
    assert_eq!(
        (&*found[0].declaration.text, found[0].declaration.line),
        ("static inline int is_dirty (void)", 2)
    );
}

#[test]
fn sources_give_exports_bodies_and_users() {
    let kernel = kernel(
        "6.1",
        &[
            ("include/a.h", "int get(void);\n#define take() get()\n"),
            (
                "lib/get.c",
                "int get(void) { return 1; }\nEXPORT_SYMBOL_NS_GPL(get, BUF);\n",
            ),
            ("drivers/both.c", "void f(void) { get(); put(); }"),
            ("drivers/comment.c", "/* get put */"),
            ("tools/both.c", "void f(void) { get(); put(); }"),
        ],
    );
    assert_eq!(kernel.evidence(), Evidence::Sources);
    assert_eq!(
        kernel.export("get"),
        Some(Export {
            gpl_only: true,
            namespace: Some("BUF".into())
        })
    );
    assert_eq!(
        kernel.definitions("get")[0].text,
        "int get(void) { return 1; }"
    );
    assert_eq!(kernel.definitions("take")[0].text, "#define take() get()");
    assert_eq!(kernel.users(&["get", "put"]), ["drivers/both.c"]);
}

#[test]
fn module_symvers_overrules_the_sources() {
    let listed = "0x0\tget\tvmlinux\tEXPORT_SYMBOL\t\n0x0\tput\tBUF\tvmlinux\tEXPORT_SYMBOL_GPL\n";
    let kernel = kernel(
        "6.1",
        &[
            ("Module.symvers", listed),
            ("lib/a.c", "EXPORT_SYMBOL(off);"),
        ],
    );
    assert_eq!(kernel.export("get"), Some(Export::default()));
    assert_eq!(
        kernel.export("put").unwrap().namespace.as_deref(),
        Some("BUF")
    );
    assert_eq!(kernel.export("off"), None);
}

#[test]
fn a_vendors_kernel_is_told_by_its_own_version_numbers() {
    assert!(kernel("5.14", &[("Makefile", "RHEL_MAJOR = 9\n")]).is_vendor());
    assert!(!kernel("5.14", &[("Makefile", "VERSION = 5\n")]).is_vendor());
}

#[test]
fn a_header_is_named_from_its_include_folder() {
    assert_eq!(included_as("include/uapi/linux/fs.h"), "linux/fs.h");
    assert_eq!(
        included_as("arch/x86/include/generated/uapi/asm/errno.h"),
        "asm/errno.h"
    );
    assert_eq!(
        included_as("include/generated/utsrelease.h"),
        "generated/utsrelease.h"
    );
    assert_eq!(included_as("drivers/net/local.h"), "local.h");
}
