use prequel_reduce::Kind;

use crate::port::Port;

fn port(member: &str) -> Port {
    Port::new(
        Kind::CallbackType,
        "ops.run",
        &format!("struct ops {{ {member}; }};"),
    )
}

fn file(function: &str) -> String {
    format!("{function}\nstruct ops o = {{\n\t.run = run, //!\n}};\n")
}

fn with(port: Port, functions: &[&str]) -> Port {
    functions
        .iter()
        .fold(port, |port, function| port.files(&[&file(function)]))
}

#[test]
fn an_unused_parameter_goes_from_the_definition_the_prototype_and_calls() {
    let port = port("int (*run)(struct dev *d, [-struct file *f, -]int n)");
    port.changes_file(&file(
        "static int run(struct dev *, [-struct file *, -]int);\nint g(void) { return run(0, [-NULL, -]1); }\n\
         static int run(struct dev *d, [-struct file *f, -]int n) { return n; }",
    ));
    port.refuses_file(
        &file("int run(struct dev *d, struct file *f, int n) { return f->n; }"),
        "uses its parameter",
    );
}

#[test]
fn a_lost_parameter_is_worked_out_as_the_examples_do() {
    let port = Port::new(
        Kind::CallbackType,
        "ops.run",
        "struct ops { int (*run)(struct dev *d[-, struct id *id-]); }; struct id *id_of(struct dev *d);",
    );
    let example =
        "int run(struct dev *d[-, struct id *id-]) { {+struct id *id = id_of(d);+} return id->n; }";
    with(port, &[example, example])
        .changes_file(&file("int run(struct dev *mine[-, struct id *which-])\n{\n{+\tstruct id *which = id_of(mine);\n\n+}\treturn which->n;\n}"));
}

#[test]
fn a_new_parameter_takes_a_name_that_is_free() {
    let port = port("int (*run)(struct dev *d{+, int flags+})");
    port.changes_file(&file(
        "int run(struct dev *d{+, int flags+}) { return d->flags; }",
    ));
    port.changes_file(&file(
        "int run(struct dev *d{+, int arg2+}) { int flags = 1; return flags; }",
    ));
}

#[test]
fn a_guard_on_the_new_parameter_is_copied() {
    let example = "int run(struct dev *d{+, int why+}) { {+if (why != 0) return -1;+} return 0; }";
    with(port("int (*run)(struct dev *d{+, int why+})"), &[example, example])
        .changes_file(&file("int run(struct dev *d{+, int why+})\n{\n\tint n = 1;\n{+\n\tif (why != 0)\n\t\treturn -1;\n+}\n\treturn n;\n}"));
}

#[test]
fn an_output_that_the_callback_must_fill_is_refused() {
    let (port, driver) = (
        port("int (*run)(struct dev *d{+, int *out+})"),
        file("int run(struct dev *d) { return 0; }"),
    );
    port.refuses_file(&driver, "what to write through");
    with(
        port,
        &["int run(struct dev *d{+, int *out+}) { {+*out = 1;+} return 0; }"],
    )
    .refuses_file(&driver, "use the new `int *out`");
}

#[test]
fn a_result_whose_meaning_turned_around_is_refused() {
    let port = with(
        port("int (*run)({+const +}struct dev *d)"),
        &["int run({+const +}struct dev *d) { return [-0-]{+1+}; }"],
    );
    port.refuses_file(
        &file("int run(struct dev *d) { return 0; }"),
        "change the values",
    );
}

#[test]
fn const_is_added_in_place() {
    port("{+const +}char *(*run)({+const +}struct dev *d)").changes_file(&file(
        "static {+const +}char *run({+const +}struct dev * d) { return 0; }",
    ));
}

#[test]
fn a_status_is_dropped_only_if_it_is_always_success() {
    let port = port("[-int-]{+void+} (*run)(struct dev *d)");
    port.changes_file(&file("static [-int-]{+void+} __exit run(struct dev *d)\n{\n\tif (!d)\n\t\treturn[- 0-];\n\tgo(d);\n[-\n\treturn 0;\n-]}"));
    port.changes_file(&file(
        "[-int-]{+void+} run(struct dev *d)\n{\n\tgoto out;\nout:\n\treturn[- 0-];\n}",
    ));
    port.refuses_file(
        &file("int run(struct dev *d) { return stop(d); }"),
        "an error would be lost",
    );
}

#[test]
fn a_status_is_added_where_the_examples_always_succeed() {
    let port = with(
        port("[-void-]{+int+} (*run)(struct dev *d)"),
        &["[-void-]{+int+} run(struct dev *d) { {+return 0;+} }"],
    );
    port.changes_file(&file("[-void-]{+int+} run(struct dev *d)\n{\n\tif (!d)\n\t\treturn{+ 0+};\n\tgo(d);\n{+\n\treturn 0;\n+}}"));
}

#[test]
fn an_output_becomes_the_result() {
    let function = "[-int-]{+long+} run(struct dev *d[-, long *count-])\n{\n\t[-*count =-]{+return+} d->n;\n[-\n\treturn 0;\n-]}";
    with(
        port("[-int-]{+long+} (*run)(struct dev *d[-, long *count-])"),
        &[function],
    )
    .changes_file(&file(function));
}

#[test]
fn a_function_passed_as_an_argument_is_a_callback_too() {
    let mut port = Port::new(
        Kind::ArgType,
        "hook",
        "typedef void (*hook_t)({+long flags+}[-void-]); void hook(hook_t run);",
    );
    port.issue.details.argument = Some(1);
    port.changes_file(
        "void run([-void-]{+long flags+}) { }\nvoid g(void)\n{\n\thook(run); //!\n}\n",
    );
}

#[test]
fn a_widened_length_keeps_its_name_and_its_rule_declares_only_unknown_types() {
    let fix = port("int (*run)([-size_t-]{+uint64_t+} length)")
        .changes_file(&file("int run([-size_t-]{+uint64_t+} n) { return n > 1; }"));
    assert!(fix.rules[0].starts_with("@@\ntypedef uint64_t;\n@@\n"));
}
