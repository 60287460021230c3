//! Failures that come from modpost, the linker, the build files and the toolchain.

use crate::support::{outline, reduced, reduced_with};

fn only(log: &str) -> String {
    outline(&reduced(log)).join(", ")
}

#[test]
fn changed_exports_are_named() {
    assert_eq!(
        only(r#"ERROR: modpost: "set_fs" [/src/fan.ko] undefined!"#),
        "modpost-undefined set_fs"
    );
    assert_eq!(
        only(r#"WARNING: "set_fs" [/src/fan.ko] undefined!"#),
        "modpost-undefined set_fs"
    );
    assert_eq!(
        only("fan.c:(.text+0x1c): undefined reference to `set_fs'"),
        "modpost-undefined set_fs"
    );
    assert_eq!(
        only("ld.lld: error: undefined symbol: set_fs"),
        "modpost-undefined set_fs"
    );
    assert_eq!(
        only("[ 12.5] fan: Unknown symbol set_fs (err -2)"),
        "modpost-undefined set_fs"
    );
    assert_eq!(
        only("ld: b.o: multiple definition of `fan_lock'; a.o: first defined here"),
        "redefinition fan_lock"
    );
    let gpl =
        "FATAL: modpost: GPL-incompatible module fan.ko uses GPL-only symbol 'cpu_feature_keys'";
    assert_eq!(only(gpl), "modpost-gpl-only cpu_feature_keys");
}

#[test]
fn a_namespace_issue_has_the_namespace_and_the_uses() {
    let log = "ERROR: modpost: module fan uses symbol dma_buf_get from namespace DMA_BUF, but does not import it.";
    let reduction = reduced_with(
        log,
        &[(
            "fan.c",
            "/* dma_buf_get */\nvoid f(void) { dma_buf_get(1); }\n",
        )],
    );
    assert_eq!(
        outline(&reduction),
        ["modpost-namespace dma_buf_get fan.c:2"]
    );
    assert_eq!(
        reduction.issues[0].details.namespace.as_deref(),
        Some("DMA_BUF")
    );
}

#[test]
fn one_symbol_may_need_both_a_namespace_and_a_licence() {
    let log =
        "ERROR: modpost: module fan uses symbol get from namespace BUF, but does not import it.
               ERROR: modpost: GPL-incompatible module fan.ko uses GPL-only symbol 'get'";
    assert_eq!(only(log), "modpost-namespace get, modpost-gpl-only get");
}

#[test]
fn an_undefined_symbol_of_the_drivers_own_is_a_fault_of_its_makefile() {
    let log = r#"ERROR: modpost: "fan_helper" [fan.ko] undefined!"#;
    let reduction = reduced_with(log, &[("helper.c", "int fan_helper(void) { return 0; }\n")]);
    assert_eq!(outline(&reduction), ["build-setup fan_helper helper.c:1"]);
}

#[test]
fn a_missing_symbol_table_explains_every_undefined_symbol() {
    let log = "WARNING: Module.symvers is missing.\nERROR: modpost: \"printk\" [fan.ko] undefined!";
    assert_eq!(only(log), "build-setup Module.symvers");
}

#[test]
fn the_toolchain_and_the_kernel_tree_are_blamed_plainly() {
    let cases = [
        (
            "make[1]: *** /lib/modules/6.1.0/build: No such file or directory.  Stop.",
            "/lib/modules/6.1.0/build",
        ),
        (
            "make[1]: *** No rule to make target 'modules'.  Stop.",
            "modules",
        ),
        (
            "gcc: error: unrecognized command-line option ‘-ftrivial-auto-var-init=zero’",
            "-ftrivial-auto-var-init=zero",
        ),
        ("/bin/sh: 1: gcc-12: not found", "gcc-12"),
        ("  ERROR: Kernel configuration is invalid.", ".config"),
        (
            "Error! Your kernel headers for kernel 6.1.0 cannot be found at /x",
            "kernel headers",
        ),
        (
            "ERROR: modpost: fan.ko: local symbol 'fan_probe' was exported",
            "fan_probe",
        ),
        (
            "ERROR: modpost: missing MODULE_LICENSE() in fan.o",
            "MODULE_LICENSE",
        ),
        (
            "fan.o: error: objtool: cleanup_module(): Magic init_module() function name is deprecated, use module_init(fn) instead",
            "init_module",
        ),
        (
            "fan.o: warning: objtool: cleanup_module(): not an indirect call target",
            "init_module",
        ),
        (
            "fan.o: warning: objtool: .rodata+0x10: data relocation to !ENDBR: fan_spin+0x0",
            "fan_spin",
        ),
        (
            "fan.o: error: objtool: fan_read+0x10: 'naked' return found",
            "objtool",
        ),
        ("Makefile:4: *** missing separator.  Stop.", "Makefile"),
        (
            "gcc: fatal error: Killed signal terminated program cc1",
            "memory",
        ),
        (
            "/k/include/linux/a.h:5:10: fatal error: generated/autoconf.h: No such file or directory",
            "generated/autoconf.h",
        ),
        (
            "/k/include/linux/a.h:5:3: error: impossible constraint in 'asm'",
            "kernel headers",
        ),
    ];
    for (log, symbol) in cases {
        let reduction = reduced(log);
        assert_eq!(outline(&reduction), [format!("build-setup {symbol}")]);
        assert!(reduction.issues[0].details.advice.is_some(), "{log}");
    }
}

#[test]
fn a_hint_is_an_issue_only_when_nothing_else_failed() {
    let hint = "warning: the compiler differs from the one used to build the kernel\n";
    assert_eq!(only(hint), "build-setup compiler");
    assert_eq!(
        only(&format!("{hint}a.c:1:1: error: unknown type name 'x_t'")),
        "unknown-type x_t a.c:1"
    );
}

#[test]
fn the_drivers_own_header_is_missing_because_of_its_flags() {
    let log = "/b/fan.c:1:10: fatal error: fan/regs.h: No such file or directory";
    let mut files = vec![("fan.c", "#include <fan/regs.h>\n")];
    assert_eq!(
        outline(&reduced_with(log, &files)),
        ["missing-header fan/regs.h fan.c:1"]
    );
    files.push(("include/fan/regs.h", ""));
    assert_eq!(
        outline(&reduced_with(log, &files)),
        ["build-setup fan/regs.h fan.c:1"]
    );
    files.push(("Makefile", "EXTRA_CFLAGS += -I$(src)/include\n"));
    assert_eq!(
        outline(&reduced_with(log, &files)),
        ["build-setup EXTRA_CFLAGS fan.c:1"]
    );
}

#[test]
fn a_warning_about_style_is_an_issue_only_as_an_error() {
    let line = |number, severity, tag| {
        format!("a.c:{number}:5: {severity}: no previous prototype for 'f{number}' [{tag}]\n")
    };
    let lenient = reduced(line(1, "warning", "-Wmissing-prototypes"));
    assert_eq!((lenient.issues.len(), lenient.ignored[0].count), (0, 1));
    let strict = [1, 2].map(|number| line(number, "error", "-Werror=missing-prototypes"));
    assert_eq!(
        only(&strict.concat()),
        "build-setup -Werror=missing-prototypes a.c:1 a.c:2"
    );
}

#[test]
fn an_error_that_no_rule_knows_is_shown() {
    assert_eq!(
        only("a.c:4:1: error: section type conflict for 'fan_table'"),
        "other fan_table a.c:4"
    );
    assert_eq!(only("cc1: error: something new went wrong"), "other ");
    assert_eq!(only("collect2: error: ld returned 1 exit status"), "");
}

#[test]
fn a_symbol_that_the_kernel_refuses_is_no_lost_export() {
    let stale = "[ 3.1] fan: disagrees about version of symbol kmalloc_trace
[ 3.1] fan: Unknown symbol kmalloc_trace (err -22)
[ 3.1] fan: disagrees about version of symbol device_add
[ 3.1] fan: Unknown symbol device_add (err -22)
[ 3.1] fan: Unknown symbol set_fs (err -2)";
    assert_eq!(
        only(stale),
        "build-setup symbol versions, modpost-undefined set_fs"
    );
    let unimported =
        "fan: module uses symbol (dma_buf_get) from namespace DMA_BUF, but does not import it.
fan: Unknown symbol dma_buf_get (err -22)";
    assert_eq!(only(unimported), "modpost-namespace dma_buf_get");
}

#[test]
fn a_command_that_would_print_a_message_is_not_the_message() {
    let log = r#"echo >&2 "  ERROR: Kernel configuration is invalid."; \\
test -e x || { echo "ERROR: modpost: something new"; }"#;
    assert_eq!(reduced(log).message_count, 0);
}

#[test]
fn a_running_kernels_message_is_an_issue() {
    for (line, issue) in [
        (
            "[  4.1] WARNING: CPU: 1 PID: 70 at drivers/gpu/drm/drm_file.c:312 drm_open_helper+0x135/0x150 [drm]",
            "other drm_open_helper",
        ),
        (
            "Jan 02 10:00:00 desk kernel: WARNING: net/core/dev.c:90 at add_napi.cold+0x1/0x9, CPU#2: ip/7",
            "other add_napi",
        ),
        (
            "[ 9.0] RIP: 0010:fan_probe+0x1c/0x80 [fan]",
            "other fan_probe",
        ),
        ("kernel BUG at mm/slub.c:553!", "other mm/slub.c:553"),
        (
            "sysctl table check failed: dev/fan/(null) procname is null",
            "other dev/fan/(null)",
        ),
        (
            "traps: Missing ENDBR: find_name+0x4/0xd0",
            "other find_name",
        ),
    ] {
        assert_eq!(only(line), issue);
    }
    let head =
        "CPU: 1 UID: 0 PID: 70 Comm: insmod Tainted: G           OE      6.12.9-amd64 #1  Debian";
    let log = prequel_reduce::parse_log(head.as_bytes()).unwrap();
    assert_eq!(log.kernel.as_deref(), Some("6.12.9-amd64"));
}

#[test]
fn messages_about_an_address_space_are_one_issue() {
    let log = "fan.c:2:9: error: assignment from pointer to non-enclosed address space\n\
        fan.c:3:9: error: passing argument 1 of 'free_percpu' from pointer to non-enclosed address space\n\
        fan.c:4:9: error: cast to generic address space pointer from disjoint '__seg_gs' address space pointer\n";
    assert_eq!(only(log), "field-type __percpu fan.c:2 fan.c:3 fan.c:4");
}
