//! Every message is accounted for, within bounds, and none misleads.

use prequel_reduce::Role;

use crate::support::{outline, reduced};

#[test]
fn each_message_has_its_role_and_its_line_in_the_log() {
    let log = "\
a.c:3:10: error: 'struct driver' has no member named 'suspend'; did you mean 'suspended'?
a.c:3:20: warning: excess elements in struct initializer
b.c:8:10: error: 'struct driver' has no member named 'suspend'
a.c:20:9: warning: passing argument 2 of 'map' makes pointer from integer without a cast
a.c:20:2: error: too few arguments to function 'map'";
    let reduction = reduced(log);
    let roles = |index: usize| -> Vec<_> {
        let messages = reduction.issues[index].messages.iter();
        messages
            .map(|message| (message.log_line, message.role))
            .collect()
    };
    assert_eq!(
        roles(0),
        [(1, Role::Cause), (2, Role::Fallout), (3, Role::Repeat)]
    );
    assert_eq!(roles(1), [(5, Role::Cause), (4, Role::Consequence)]);
}

#[test]
fn the_compilers_guess_is_never_passed_on() {
    let lines = [
        "a.c:1:1: error: implicit declaration of function 'del_timer'; did you mean 'add_timer'?",
        "a.c:1:1: Fehler: »del_timer« nicht deklariert (in dieser Funktion); meinten Sie »add_timer«?",
    ];
    for line in lines {
        let json = serde_json::to_string(&reduced(line)).unwrap();
        assert!(
            json.contains("del_timer") && !json.contains("add_timer"),
            "{json}"
        );
    }
}

#[test]
fn copies_of_one_message_are_counted() {
    let reduction = reduced("a.h:1:1: error: unknown type name 'x_t'\n".repeat(1000));
    assert_eq!(reduction.message_count, 1000);
    assert_eq!(
        (
            reduction.issues[0].messages.len(),
            reduction.issues[0].messages_omitted
        ),
        (1, 999)
    );
}

#[test]
fn a_flood_of_warnings_does_not_hide_a_later_error() {
    let warning = |line| format!("a.c:{line}:1: warning: a remark of no interest [-Wshadow]\n");
    let log: String = (1..30_000).map(warning).collect();
    let reduction = reduced(log + "b.c:1:1: error: unknown type name 'x_t'\n");
    assert_eq!(outline(&reduction), ["unknown-type x_t b.c:1"]);
    assert!(reduction.warnings[0].contains("only counted"));
}

#[test]
fn an_endless_line_is_passed_over() {
    let log = "é".repeat(1 << 20) + "\nb.c:1:1: error: unknown type name 'x_t'\n";
    let reduction = reduced(log);
    assert_eq!(reduction.issues[0].messages[0].log_line, 2);
}
