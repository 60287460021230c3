//! A summary claims no more than the messages show.

use prequel_reduce::{Sources, parse_log, reduce};
use prequel_syntax::types::Definitions;
use prequel_syntax::{Declaration, declarations};

use crate::support::{folder, outline, reduced, reduced_with};

#[test]
fn a_member_that_a_kernel_macro_names_is_the_macros_issue() {
    let driver = "void stop(void)\n{\n\tbus_remove(&fan.core);\n}\n";
    let log = "\
/k/include/linux/bus.h:9:37: error: 'struct core' has no member named 'core'
/m/fan.c:3:2: note: in expansion of macro 'bus_remove'
";
    let reduction = reduced_with(log, &[("fan.c", driver)]);
    assert_eq!(outline(&reduction), ["arg-type bus_remove fan.c:3"]);
}

#[test]
fn a_macro_whose_own_call_is_wrong_is_not_said_to_take_more_arguments() {
    let driver = "static int spin_locked(int fan, int done);\nstatic DEFINE_SPINNER(spin)\n";
    let log = "\
/m/fan.c:2:23: error: too few arguments to function 'spin_locked'
/k/include/linux/fan.h:9:8: note: in definition of macro 'DEFINE_SPINNER'
";
    let reduction = reduced_with(log, &[("fan.c", driver)]);
    assert_eq!(
        reduction.issues[0].summary,
        "DEFINE_SPINNER now calls spin_locked with other arguments."
    );
}

#[test]
fn a_header_that_does_not_compile_is_not_blamed_on_the_set_up() {
    let reduction = reduced("/k/include/linux/a.h:5:3: error: impossible constraint in 'asm'");
    assert!(
        reduction.issues[0]
            .summary
            .ends_with("the cause is not known.")
    );
}

#[test]
fn a_kernel_function_given_as_a_callback_may_be_what_changed() {
    let driver = "static struct fan_ops ops = {\n\t.stop = generic_stop,\n};\n";
    let log = "\
/m/fan.c:2:10: error: initialization of 'int (*)(int)' from incompatible pointer type 'int (*)(void)'
/m/fan.c:2:10: note: (near initialization for 'ops.stop')
";
    let reduction = reduced_with(log, &[("fan.c", driver)]);
    assert_eq!(
        reduction.issues[0].of_suspect().unwrap().name(),
        "generic_stop"
    );
}

#[test]
fn a_macros_own_variable_is_no_issue_of_the_drivers() {
    let driver = "int speed(struct fan *fan)\n{\n\treturn max(1, fan->rate);\n}\n";
    let log = "\
/m/fan.c:3:19: error: 'struct fan' has no member named 'rate'
/k/include/linux/minmax.h:9:45: error: '__UNIQUE_ID_y_1' undeclared (first use in this function)
/m/fan.c:3:9: note: in expansion of macro 'max'
";
    let reduction = reduced_with(log, &[("fan.c", driver)]);
    assert_eq!(outline(&reduction), ["unknown-member fan.rate fan.c:3"]);
}

/// As a kernel's history does, it answers a look-up by name with no member if anything else has it.
struct Kernel(Vec<Declaration>);

impl Definitions for Kernel {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        let all = self.0.iter().filter(|own| own.name == name);
        all.filter(|own| own.container.is_none()).cloned().collect()
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        let mut all = self.0.iter().filter(|own| own.name == name);
        all.find(|own| own.container.as_deref() == Some(tag))
            .cloned()
    }
}

#[test]
fn a_member_on_the_way_may_share_its_name_with_a_function() {
    let header = b"int fan(void);\nstruct fan { char *pin; };\nstruct job { struct fan *fan; };\n";
    let driver = "int pin(struct job *job)\n{\n\treturn job->fan->pin << 1;\n}\n";
    let log = "/m/a.c:3:23: error: invalid operands to binary << (have 'char *' and 'int')";
    let folder = folder(&[("a.c", driver)]);
    let reduction = reduce(
        &parse_log(log.as_bytes()).unwrap(),
        &Sources::open(folder.path()).unwrap(),
        Some(&Kernel(declarations::of_file(header))),
    );
    assert_eq!(outline(&reduction), ["field-type fan.pin a.c:3"]);
}
