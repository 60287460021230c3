use prequel_check::{Forecast, detect};
use prequel_kernel::Driver;

use crate::{Files, driver, kernel, listed, owned};

#[test]
fn names_that_a_header_no_longer_pulls_in_are_one_issue() {
    let inner = [("include/inner.h", "int get(void); int put(void);")];
    let (old, new) = (
        kernel("6.1", "#include <inner.h>", &inner),
        kernel("6.2", "", &inner),
    );
    let issues = detect(
        &driver("int f(void) { return get()\n+ put(); }", &[]),
        &old,
        &new,
    )
    .issues;
    assert_eq!(listed(&issues), ["missing-include get 2,3"]);
    assert_eq!(
        issues[0].details.advice.as_deref(),
        Some("Include <inner.h>.")
    );
}

#[test]
fn a_lost_header_explains_its_names_and_hides_no_other_issue() {
    let old = kernel(
        "6.1",
        "int put(void);",
        &[("include/asm/get.h", "int get(void);")],
    );
    let driver = driver(
        "#include <asm/get.h>\nint f(void) { return get() + put(); }",
        &[],
    );
    let issues = detect(&driver, &old, &kernel("6.2", "", &[])).issues;
    assert_eq!(
        listed(&issues),
        ["missing-header asm/get.h 2", "unknown-function put 3"]
    );
}

#[test]
fn changed_exports_are_issues_unless_the_module_allows_for_them() {
    let with = |name, listed| kernel(name, "int get(void);", &[("Module.symvers", listed)]);
    let old = with("6.1", "0\tget\tvmlinux\tEXPORT_SYMBOL\t\n");
    let issues = |line, info: &str| {
        let driver = driver(&format!("int f(void) {{ return get(); }}\n{info};"), &[]);
        listed(&detect(&driver, &old, &with("6.2", line)).issues).join("")
    };
    let (gpl, namespace) = (
        "0\tget\tvmlinux\tEXPORT_SYMBOL_GPL\t\n",
        "0\tget\tvmlinux\tEXPORT_SYMBOL\tBUF\n",
    );
    assert_eq!(
        issues("0\tput\tvmlinux\tEXPORT_SYMBOL\t\n", ""),
        "modpost-undefined get 2"
    );
    assert_eq!(
        issues(gpl, "MODULE_LICENSE(\"Proprietary\")"),
        "modpost-gpl-only get 2"
    );
    assert_eq!(issues(gpl, "MODULE_LICENSE(\"Dual BSD/GPL\")"), "");
    assert_eq!(issues(namespace, ""), "modpost-namespace get 2");
    assert_eq!(issues(namespace, "MODULE_IMPORT_NS(\"BUF\")"), "");
}

#[test]
fn an_ignored_build_variable_stops_the_build_only_if_it_is_needed() {
    let old = kernel(
        "6.1",
        "",
        &[("scripts/Makefile.lib", "ccflags-y += $(EXTRA_CFLAGS)\n")],
    );
    let new = kernel(
        "6.15",
        "",
        &[("scripts/Makefile.lib", "_c_flags = $(ccflags-y)\n")],
    );
    let files = [
        (
            "Kbuild",
            "obj-m := a.o\nEXTRA_CFLAGS += -I$(src)/own -DN=1\n",
        ),
        ("own/own.h", ""),
    ];
    for (code, builds) in [
        ("#include <own.h>", false),
        ("int x = N;", false),
        ("int x;", true),
    ] {
        let forecast = detect(&driver(code, &files), &old, &new);
        assert_eq!(
            listed(&forecast.issues),
            ["build-setup EXTRA_CFLAGS 2"],
            "{code}"
        );
        assert_eq!(forecast.builds, Some(builds), "{code}");
    }
}

#[test]
fn what_a_configure_script_decides_is_not_guessed() {
    let driver = driver(
        "#include \"config.h\"\n#ifndef HAVE_NEW\nint f(void) { return get(); }\n#endif",
        &[],
    );
    let forecast = detect(
        &driver,
        &kernel("6.1", "int get(void);", &[]),
        &kernel("6.2", "", &[]),
    );
    assert_eq!((forecast.builds, forecast.issues.len()), (None, 0));
    assert_eq!(listed(&forecast.unsure), ["unknown-function get 4"]);
    let reason = forecast.unsure[0].details.advice.as_ref();
    assert!(reason.unwrap().contains("`#if !defined(HAVE_NEW)`"));
    assert!(forecast.notes[0].contains("config.h"));
}

/// What is foreseen when `get` goes away, for a driver of only these files.
fn without_get(files: Files<'_>) -> Forecast {
    detect(
        &Driver::in_memory(owned(files)),
        &kernel("6.1", "int get(void);", &[]),
        &kernel("6.2", "", &[]),
    )
}

#[test]
fn a_source_that_a_rule_writes_is_not_passed_unread() {
    let code = "#include <api.h>\nint f(void) { return get(); }";
    for (rule, builds) in [
        ("$(obj)/made.c: $(src)/real.c\n\tcp $< $@\n", None),
        ("$(obj)/ma%.c: $(src)/real.c\n\tcp $< $@\n", None),
        ("$(obj)/made.o: $(src)/blob\n\tcp $< $@\n", Some(true)),
    ] {
        let kbuild = format!("obj-m := m.o\nm-y := a.o made.o\n{rule}");
        let forecast = without_get(&[("Kbuild", &kbuild), ("a.c", "int x;"), ("real.c", code)]);
        assert_eq!(forecast.builds, builds, "{rule}");
        assert_eq!(forecast.unsure.len(), usize::from(builds.is_none()));
    }
}

#[test]
fn a_header_of_the_drivers_own_is_found_or_leaves_the_verdict_open() {
    for (folder, builds) in [
        ("$(TOP)/own", Some(false)),
        ("$(FROM_CALLER)/module/own", Some(false)),
        ("$(shell find-it)", None),
    ] {
        let kbuild = format!("TOP := $(shell pwd)\nobj-m := a.o\nccflags-y := -I{folder}\n");
        let forecast = without_get(&[
            ("module/Kbuild", &kbuild),
            (
                "module/a.c",
                "#include <own.h>\nint f(void) { return get(); }",
            ),
            ("module/own/own.h", "#include <api.h>"),
        ]);
        assert_eq!(forecast.builds, builds, "{folder}");
        let is_named = forecast.notes.iter().any(|it| it.contains("own.h"));
        assert_eq!(is_named, builds.is_none(), "{folder}");
    }
}
