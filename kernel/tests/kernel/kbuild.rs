use std::fs;

use crate::{driver, kernel, live};

const EMPTY: &str = "int x;\n";

#[test]
fn units_follow_composite_objects_folders_and_includes() {
    let makefile = "ifneq ($(KERNELRELEASE),)\ninclude $(src)/parts.mk\nobj-$(CONFIG_MINE) += mine.o sub/\n\
                    mine-y := main.o $(addprefix hal/,$(PARTS:.c=.o))\nmine-$(CONFIG_PM) += pm.o\n\
                    else\nobj-m := tool.o\nall:\n\tobj-m=no.o\nendif\n";
    let driver = driver(&[
        ("Makefile", makefile),
        ("parts.mk", "PARTS = a.c \\\n b.c # c.c\n"),
        (
            "sub/Kbuild",
            "obj-m += $(patsubst $(src)/%.c,%.o,$(wildcard $(src)/*.c))\n",
        ),
        ("main.c", EMPTY),
        ("pm.c", EMPTY),
        ("tool.c", EMPTY),
        ("sub/s.c", EMPTY),
        ("hal/a.c", EMPTY),
        ("hal/b.c", EMPTY),
        ("hal/c.c", EMPTY),
    ]);
    assert_eq!(
        driver.units(),
        ["hal/a.c", "hal/b.c", "main.c", "pm.c", "sub/s.c"]
    );
    assert_eq!(driver.build_files(), ["Makefile", "parts.mk", "sub/Kbuild"]);
    let configured = kernel("6.1", &[(".config", "# CONFIG_PM is not set\n")]);
    assert!(
        !driver
            .view(&configured)
            .units()
            .contains(&"pm.c".to_owned())
    );
}

#[test]
fn a_folder_that_the_caller_names_is_taken_for_the_drivers_top() {
    let driver = driver(&[
        ("options", "build_b = m\n"),
        (
            "src/Kbuild",
            "include $(TOP)/options\nobj-m := a.o\nobj-$(build_b) += b.o\n",
        ),
        ("src/a.c", EMPTY),
        ("src/b.c", EMPTY),
    ]);
    assert_eq!(driver.build_files(), ["options", "src/Kbuild"]);
}

#[test]
fn without_build_files_every_file_but_a_program_is_a_unit() {
    let files = [
        ("a.c", EMPTY),
        ("a.mod.c", EMPTY),
        ("ctl.c", "int main(void) { return 0; }"),
    ];
    assert_eq!(driver(&files).units(), ["a.c"]);
    assert_eq!(
        driver(&files).only_beside(&["ctl.c".into()]).units(),
        ["a.c", "ctl.c"]
    );
}

#[test]
fn an_option_that_a_shell_decides_is_unknown() {
    let kbuild = "obj-m := a.o\nccflags-y := -DSURE=2\nifeq ($(shell probe),y)\nccflags-y += -DMAYBE\nendif\n";
    let code =
        "#if SURE == 2\nsure\n#endif\n#ifdef MAYBE\nmaybe\n#endif\n#ifdef NEVER\nnever\n#endif\n";
    let driver = driver(&[("Kbuild", kbuild), ("a.c", code)]);
    assert_eq!(
        live(&driver, &kernel("6.1", &[]), "a.c"),
        "sure #ifdef MAYBE maybe #endif"
    );
}

#[test]
fn extra_cflags_count_only_while_kbuild_reads_them() {
    let driver = driver(&[
        ("Kbuild", "obj-m := a.o\nEXTRA_CFLAGS += -DON\n"),
        ("a.c", "#ifdef ON\non\n#endif\n"),
    ]);
    let with = |script| {
        live(
            &driver,
            &kernel("6.1", &[("scripts/Makefile.lib", script)]),
            "a.c",
        )
    };
    assert_eq!(
        [with("ccflags-y += $(EXTRA_CFLAGS)\n"), with("\n")],
        ["on", ""]
    );
}

#[test]
fn variables_that_refer_to_themselves_end() {
    let kbuild = "A = $(A) $(A) $(A)\nobj-m := a.o ./ $(A)\ninclude Kbuild\nccflags-y = $(\n";
    assert_eq!(
        driver(&[("Kbuild", kbuild), ("a.c", EMPTY)]).units(),
        ["a.c"]
    );
}

#[test]
fn a_builds_command_lines_and_generated_headers_overrule_the_build_files() {
    let code = "#include <made.h>\n#if REAL + MADE == 3\nreal\n#endif\n";
    let mut driver = driver(&[("Kbuild", "obj-m := a.o\n"), ("a.c", code)]);
    let copy = tempfile::tempdir().unwrap();
    fs::create_dir(copy.path().join("out")).unwrap();
    fs::write(copy.path().join("a.c"), code).unwrap();
    fs::write(copy.path().join("out/made.h"), "#define MADE 2\n").unwrap();
    let log = b"  gcc -D__KERNEL__ -I./out -DREAL -DNAME='\"a b\"' -c -o a.o a.c ; objtool a.o\n";
    assert_eq!(driver.learn_from_build(log, copy.path()), ["a.c"]);
    let kernel = kernel("6.1", &[]);
    assert_eq!(live(&driver, &kernel, "a.c"), "#include <made.h> real");
    assert_eq!(driver.view(&kernel).files(), ["a.c"]);
    driver.forget_build();
    assert_eq!(live(&driver, &kernel, "a.c"), "#include <made.h>");
}

#[test]
fn a_folder_that_make_enters_in_silence_is_read_from_its_command() {
    let copy = tempfile::tempdir().unwrap();
    let module = copy.path().canonicalize().unwrap().join("src");
    std::fs::create_dir(&module).unwrap();
    std::fs::write(module.join("a.c"), "").unwrap();
    let log = format!(
        "make --no-print-directory -C {} \\\n-f /k/Makefile modules\n  gcc -D__KERNEL__ -c -o a.o a.c\n",
        module.display()
    );
    let runs = prequel_kernel::compilations(log.as_bytes(), copy.path());
    let sources: Vec<_> = runs.into_iter().map(|run| run.source).collect();
    assert_eq!(sources, [module.join("a.c")]);
}
