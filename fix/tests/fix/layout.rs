use crate::calls::renamed;
use crate::port::function;

#[test]
fn spacing_and_comments_are_the_drivers_own() {
    renamed().changes("[-old-]{+newer+} ( 1 /* old(1) */,2 ); say(\"old(1, 2)\");");
}

#[test]
fn a_continued_call_stays_aligned() {
    renamed().changes("[-old-]{+newer+}(1,\n\t    {+  +}2);");
}

#[test]
fn a_line_that_grows_too_long_is_broken() {
    let long = "x".repeat(62);
    renamed().changes(&format!(
        "[-old-]{{+newer+}}({long},[- -]{{+\n\t      +}}n);"
    ));
}

#[test]
fn uses_that_the_compiler_has_not_reported_yet_are_fixed_too() {
    renamed().changes_file(&format!(
        "#define GO(n) \\\n\t[-old-]{{+newer+}}(n, 1)\n{}",
        function("[-old-]{+newer+}(1, 2); //!")
    ));
}

#[test]
fn code_for_other_kernels_is_left_alone() {
    renamed().changes_file(&function(
        "[-old-]{+newer+}(1, 2); //!\n#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 0, 0)\nold(3, 4);\n#else\n[-old-]{+newer+}(5, 6);\n#endif\n\
         #ifdef HAVE_OLD\nold(7, 8);\n#endif\n#if 0\nold(9, 0);\n#endif\n#ifdef CONFIG_PM\n[-old-]{+newer+}(1, 1);\n#endif",
    ));
}

#[test]
fn damaged_code_never_panics() {
    let port = renamed();
    let whole = format!(
        "#define A(x) old(x, 1) //!\nstatic int a[] = {{ old(1, 2) }};\n{}",
        function("if (old((n), d->a[1]))\n#if X\nold(1, 2); //!\n#else\n{\n#endif")
    );
    let mut fixed = 0;
    for start in 0..whole.len() {
        for length in [1, 3, 17, whole.len()] {
            let damaged = [
                &whole[..start],
                whole.get(start + length..).unwrap_or_default(),
            ]
            .concat();
            fixed += usize::from(port.infer(&damaged).is_ok_and(|fix| !fix.texts.is_empty()));
        }
    }
    assert!(fixed > whole.len());
}
