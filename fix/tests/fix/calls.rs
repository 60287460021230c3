use prequel_fix::Support;
use prequel_reduce::Kind;

use crate::port::Port;

pub fn renamed() -> Port {
    Port::new(
        Kind::UnknownFunction,
        "old",
        "int [-old-]{+newer+}(int a, int b);",
    )
    .bodies(&["[-old-]{+newer+}(n, 1);"])
}

fn gained_lock() -> Port {
    Port::new(
        Kind::ArgCount,
        "init",
        "void init(struct dev *d, void *p{+, struct lock *l+});",
    )
}

#[test]
fn a_rename_gives_a_rule_with_its_support() {
    let port = renamed().bodies(&[
        "[-old-]{+newer+}(2, n);",
        "n = [-old-]{+newer+}(3, 4);",
        "[-old(5, 6)-]{+other(5)+};",
    ]);
    let fix = port.changes("[-old-]{+newer+}(d->x, g(n));");
    assert_eq!(
        fix.rules,
        ["@@\nexpression list rest;\n@@\n- old(rest)\n+ newer(rest)\n"]
    );
    assert_eq!(
        fix.support,
        Some(Support {
            agreeing: 3,
            sites: 4
        })
    );
    assert_eq!(fix.commits.len(), 3);
}

#[test]
fn an_argument_that_all_authors_add_is_added() {
    gained_lock()
        .bodies(&["init(d, NULL{+, NULL+});", "init(d, &n{+, NULL+});"])
        .changes("init(d, d->p{+, NULL+});");
}

#[test]
fn an_argument_that_differs_by_driver_is_never_invented() {
    let port = gained_lock().bodies(&[
        "init(d, 0{+, &d->a+});",
        "init(d, 0{+, &d->a+});",
        "init(d, 0{+, &d->b+});",
        "init(d, 0{+, NULL+});",
    ]);
    let refusal = port.refuses("init(d, 0);", "do not agree");
    let ways: Vec<_> = refusal
        .alternatives
        .iter()
        .map(|way| (way.after.as_str(), way.sites))
        .collect();
    assert_eq!(
        ways,
        [
            ("init(d, 0, &d->a)", 2),
            ("init(d, 0, &d->b)", 1),
            ("init(d, 0, NULL)", 1)
        ]
    );
    gained_lock().refuses("init(d, 0);", "No example");
}

#[test]
fn one_author_is_not_enough_for_a_number() {
    let port = || {
        Port::new(Kind::ArgCount, "set", "void set(int a{+, int priority+});")
            .bodies(&["set(n{+, 200+});"])
    };
    port().refuses("set(1);", "Too few");
    port()
        .bodies(&["set(2{+, 200+});"])
        .changes("set(1{+, 200+});");
}

#[test]
fn the_declarations_place_a_new_null_beside_an_old_one() {
    let port = Port::new(
        Kind::ArgCount,
        "walk",
        "void walk(int *pre, {+long *post, +}void *data);",
    );
    port.bodies(&["walk(&n, {+NULL, +}NULL);"])
        .changes("walk(&n, {+NULL, +}d);");
}

#[test]
fn arguments_are_reordered_wrapped_and_unwrapped() {
    let port = |header| Port::new(Kind::ArgType, "go", header);
    port("void go([-int a, struct dev *d-]{+struct dev *d, int a+});")
        .bodies(&["go([-n, d-]{+d, n+});"])
        .changes("go([-n + 1, d->up-]{+d->up, n + 1+});");
    port("void go([-struct dev *d-]{+node_t d+}); node_t node(struct dev *d);")
        .bodies(&["go({+node(+}d{+)+});"])
        .changes("go({+node(+}d->up{+)+});");
    port("void go(int [-*-]a);")
        .bodies(&["go([-&-]n);"])
        .changes("go([-&-]d->x);");
}

#[test]
fn a_value_is_parenthesised_where_its_new_place_needs_it() {
    let port = Port::new(
        Kind::ArgType,
        "go",
        "void go([-struct dev-]{+struct bus+} *d);",
    )
    .bodies(&["go(d{+->bus+});"]);
    port.changes("go([-n ? d : d->up-]{+(n ? d : d->up)->bus+});");
}

#[test]
fn a_variable_of_the_right_type_is_passed_only_if_there_is_exactly_one() {
    let port = Port::new(
        Kind::ArgCount,
        "alloc",
        "void alloc({+struct dev *d, +}int size);",
    )
    .bodies(&["alloc({+d, +}n);", "alloc({+d, +}4);"]);
    port.changes_file("void g(struct dev *mine)\n{\n\talloc({+mine, +}8); //!\n}\n");
    port.refuses_file(
        "void g(struct dev *a, struct dev *b)\n{\n\talloc(8); //!\n}\n",
        "not exactly one",
    );
}

fn lost_argument() -> Port {
    Port::new(
        Kind::ArgCount,
        "enable",
        "void enable(struct dev *d[-, int mode-]);",
    )
}

#[test]
fn an_argument_is_dropped_with_the_variable_that_it_leaves_unused() {
    let port = lost_argument().bodies(&["enable(d[-, n-]);"]);
    port.changes_file(
        "void g(struct dev *d)\n{\n[-\tint mode = 3;\n\n-]\tenable(d[-, mode-]); //!\n}\n",
    );
    port.refuses("enable(d, next(d));", "may have effects");
}

#[test]
fn an_argument_that_authors_moved_elsewhere_is_not_dropped() {
    lost_argument()
        .bodies(&["{+d->mode = n;+} enable(d[-, n-]);"])
        .refuses("enable(d, n);", "do not agree");
}

#[test]
fn without_examples_only_a_null_argument_is_dropped() {
    assert_eq!(lost_argument().changes("enable(d[-, 0-]);").support, None);
    lost_argument().refuses("enable(d, n);", "No example");
}

#[test]
fn a_backport_drops_only_the_value_that_the_examples_had() {
    let mut port =
        lost_argument().bodies(&["enable(d[-, NORMAL-]);", "enable(d->up[-, NORMAL-]);"]);
    port.backport = true;
    port.changes("enable(d[-, NORMAL-]);");
    port.refuses("enable(d, FORCED);", "Too few");
}

#[test]
fn a_result_whose_type_changed_is_not_used_blindly() {
    let port = Port::new(
        Kind::UnknownFunction,
        "lcpy",
        "[-unsigned lcpy-]{+int scpy+}(char *to);",
    )
    .bodies(&["[-lcpy-]{+scpy+}(d->s);"]);
    port.changes("[-lcpy-]{+scpy+}(d->t);");
    port.refuses("n = lcpy(d->t);", "the result is used");
}

#[test]
fn a_name_that_the_target_lacks_is_not_offered() {
    let port = Port::new(Kind::UnknownFunction, "old", "[-void old(int a);-]")
        .bodies(&["[-old-]{+passing+}(n);"]);
    port.refuses("old(n);", "`passing`, which the target does not declare");
}

#[test]
fn a_variadic_call_keeps_any_number_of_arguments() {
    let port = Port::new(
        Kind::UnknownFunction,
        "DEBUG",
        "#define [-DEBUG(level, -]{+note(+}...) x\n",
    );
    let port = port.bodies(&[
        "[-DEBUG(1, -]{+note(+}\"a\");",
        "[-DEBUG(3, -]{+note(+}\"%d\", n);",
    ]);
    port.changes("[-DEBUG(2, -]{+note(+}\"%d %d %d\", n, n, 1);");
}

#[test]
fn a_thin_wrapper_is_written_out_when_authors_disagree() {
    let header =
        "void sema(int *s, int n); void mutex(int *s);\n[-#define once(s) sema((s), 1)\n-]";
    let port = Port::new(Kind::UnknownFunction, "once", header)
        .bodies(&["[-once-]{+sema+}(&n{+, 1+});", "[-once-]{+mutex+}(&n);"]);
    assert_eq!(
        port.changes("[-once-]{+sema+}(&d->s{+, 1+});").support,
        Some(Support {
            agreeing: 1,
            sites: 2
        })
    );
}

#[test]
fn a_constant_renamed_in_its_header_needs_no_example() {
    let port = |header| Port::new(Kind::UnknownIdentifier, "RAW_ETY", header);
    port("enum t { A, [-RAW_ETY-]{+RAW_ETHER+}, B };").changes("n = [-RAW_ETY-]{+RAW_ETHER+};");
    port("enum t { A, [-RAW_ETY-]{+UNRELATED+}, B };").refuses("n = RAW_ETY;", "No example");
    port("#define [-RAW_ETY 1-]{+RAW_ETHER 2+}\n").refuses("n = RAW_ETY;", "No example");
}

#[test]
fn a_tag_is_renamed_and_a_variable_of_its_name_is_not() {
    let port = Port::new(
        Kind::IncompleteType,
        "plat",
        "struct [-plat-]{+config+} { int a; };",
    )
    .bodies(&["struct [-plat-]{+config+} *p = d->p;"]);
    port.changes("struct [-plat-]{+config+} *plat = get(sizeof(struct [-plat-]{+config+}));");
}

#[test]
fn a_new_void_pointer_is_never_filled_in() {
    let port = Port::new(
        Kind::ArgCount,
        "release",
        "void release(struct dev *d{+, void *data+});",
    );
    port.bodies(&["release(d{+, d+});", "release(d->up{+, d->up+});"])
        .refuses("release(d);", "what to pass as `void *data`");
}

#[test]
fn a_call_whose_work_moved_to_another_is_not_deleted() {
    let port = |body| {
        Port::new(Kind::UnknownFunction, "attach", "[-void attach(int a);-]").bodies(&[body])
    };
    port("find(); go(); [-attach(n);-]").changes("find();[- attach(2);-]");
    port("[-find-]{+connect+}(); go(); [-attach(n);-]")
        .refuses("find(); attach(2);", "do not agree");
}

#[test]
fn an_unused_parameter_with_the_new_name_and_type_is_passed_on() {
    let port = Port::new(
        Kind::ArgCount,
        "send",
        "void send(struct dev *d{+, int n+});",
    );
    port.changes("send(d{+, n+});");
    port.refuses("n++; send(d);", "No example");
}

#[test]
fn an_address_is_not_taken_for_the_object() {
    let port = Port::new(
        Kind::UnknownFunction,
        "lock",
        "[-void lock(struct dev *d);-] void down(int *s);",
    );
    let port = port.bodies(&["[-lock-]{+down+}(&d->own{+.sem+});"]);
    port.changes("[-lock-]{+down+}(&d->other{+.sem+});");
    port.refuses("lock(d);", "do not agree");
}

#[test]
fn a_value_that_changed_with_its_format_is_not_changed_alone() {
    let port = Port::new(
        Kind::UnknownFunction,
        "name",
        "[-char *name(struct dev *d);-]",
    );
    port.bodies(&["say([-\"%s\", name(d)-]{+\"%d\", d->number+});"])
        .refuses("say(\"at %s\", name(d));", "Too few");
}
