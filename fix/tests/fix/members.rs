use prequel_reduce::Kind;

use crate::port::Port;

fn hidden() -> Port {
    let header = "struct dev { void *[-priv-]{+hidden+}; }; struct other { void *priv; };\n\
                  void *get(struct dev *d); void set(struct dev *d, void *p);";
    Port::new(Kind::UnknownMember, "dev.priv", header).bodies(&[
        "void *p = [-d->priv-]{+get(d)+};",
        "use([-d->priv-]{+get(d)+}, n);",
        "return [-d->up->priv-]{+get(d->up)+};",
    ])
}

#[test]
fn a_member_gives_way_to_its_getter_and_its_setter() {
    let port = hidden().bodies(&["[-d->priv = &n-]{+set(d, &n)+};"]);
    let fix = port.changes("[-d->priv = next(d->priv)-]{+set(d, next(get(d)))+};");
    assert_eq!(
        fix.rules[0],
        "@@\nstruct dev *x;\nexpression E2;\n@@\n- x->priv = E2\n+ set(x, E2)\n"
    );
}

#[test]
fn a_getter_is_never_assigned_to() {
    hidden().refuses("d->priv = NULL;", "written to");
}

#[test]
fn a_namesake_in_another_struct_is_left_alone() {
    hidden().changes("struct other *o = NULL; o->priv = [-d->priv-]{+get(d)+};");
}

#[test]
fn each_operator_on_a_read_only_member_has_its_own_helper() {
    let header = "struct dev { {+const +}long flags; }; void on(struct dev *d, long f); void off(struct dev *d, long f);";
    let port = Port::new(Kind::ReadOnlyMember, "dev.flags", header);
    let port = port.bodies(&[
        "[-d->flags |= A-]{+on(d, A)+};",
        "[-d->flags &= ~B-]{+off(d, B)+};",
    ]);
    port.changes(
        "[-d->flags |= C | D-]{+on(d, C | D)+}; [-d->flags &= ~E-]{+off(d, E)+}; n = d->flags;",
    );
    port.refuses("d->flags ^= C;", "do not agree");
}

#[test]
fn two_members_that_became_one_are_set_once_and_only_to_one_value() {
    let port = Port::new(
        Kind::UnknownMember,
        "dev.hw_segs",
        "struct dev { int [-hw_segs-]{+segs+}; };",
    )
    .bodies(&["d->[-hw_segs-]{+segs+} = n;"]);
    port.changes("d->segs = 8;[- d->hw_segs = 8;-]");
    port.refuses("d->segs = 8; d->hw_segs = 1;", "another value");
}

fn lost_callback() -> Port {
    Port::new(
        Kind::UnknownField,
        "ops.poll",
        "struct ops { int (*open)(void); [-int (*poll)(void);-] };",
    )
}

#[test]
fn an_initializer_is_deleted_with_all_that_only_it_used() {
    let port = lost_callback().files(&["struct ops o = { .open = a, [-.poll = b,-] };"]);
    port.changes_file(
        "static int shared;\n\n[-static int helper(void)\n{\n\treturn shared;\n}\n\n/* Polls. */\n\
         static int poll(void)\n{\n\treturn helper();\n}\n\n-]static int never_used;\nint *p = &shared;\n\
         struct ops o = {\n\t.open = NULL,\n[-\t.poll = poll, //!\n-]};\n",
    );
    port.changes_file("#define OPS { .open = NULL[-, .poll = x-] } //!\n");
}

#[test]
fn a_callback_that_authors_registered_elsewhere_is_not_deleted() {
    let port = lost_callback()
        .files(&["struct ops o = { .open = a, [-.poll = b,-] };\nvoid g(void) { {+hook(b);+} }"]);
    port.refuses_file(
        "struct ops o = {\n\t.poll = poll, //!\n};\n",
        "do not agree",
    );
}

#[test]
fn a_backport_deletes_nothing() {
    let mut port = lost_callback().files(&["struct ops o = { .open = a, [-.poll = b,-] };"]);
    port.backport = true;
    port.refuses_file("struct ops o = {\n\t.poll = poll, //!\n};\n", "No example");
}

#[test]
fn a_callback_is_not_moved_to_a_member_of_another_type() {
    let header = "struct ops { [-int (*ioctl)(char *a, int b);-] long (*unlocked_ioctl)(int b); };";
    let port = Port::new(Kind::UnknownField, "ops.ioctl", header)
        .files(&["struct ops o = { .[-ioctl-]{+unlocked_ioctl+} = a };"]);
    port.refuses_file(
        "struct ops o = {\n\t.ioctl = mine, //!\n};\n",
        "not of the same type",
    );
}

#[test]
fn the_whole_body_of_an_if_is_not_deleted() {
    let port = Port::new(
        Kind::UnknownMember,
        "dev.owner",
        "struct dev { int a; [-int owner;-] };",
    )
    .bodies(&["go(); [-d->owner = n;-]"]);
    port.changes("go();[- d->owner = 2;-]");
    port.refuses("if (n) d->owner = 2;", "whole body");
}

#[test]
fn a_member_that_became_two_is_not_renamed_to_one() {
    let port = Port::new(
        Kind::UnknownMember,
        "dev.max_segs",
        "struct dev { int [-max_segs-]{+max_hw_segs, max_phys_segs+}; };",
    );
    port.bodies(&["d->[-max_segs-]{+max_hw_segs = n; d->max_phys_segs+} = n;"])
        .refuses("d->max_segs = 4;", "do not agree");
}
