//! How the log's paths, lines and names are matched with the driver's folder.

use prequel_reduce::{Arity, Kind, Sources, parse_log, reduce};
use prequel_syntax::types::{NoDefinitions, Scope};

use crate::support::{folder, outline, reduced_with};

#[test]
fn a_path_means_the_file_with_the_longest_tail() {
    let names = [
        "main.c",
        "usb/main.c",
        "pci/main.c",
        "compat.h",
        "include/linux/fan.h",
        "my fan.c",
    ];
    let folder = folder(&names.map(|name| (name, "")));
    let sources = Sources::open(folder.path()).unwrap();
    let likeliest = |logged| sources.resolve(logged).first().copied();
    assert_eq!(likeliest("/build/1.0/usb/main.c"), Some("usb/main.c"));
    assert_eq!(likeliest("/build/1.0/main.c"), Some("main.c"));
    assert_eq!(likeliest("/build/usb/../pci/./main.c"), Some("pci/main.c"));
    assert_eq!(
        likeliest("/build/usb/../include/linux/fan.h"),
        Some("include/linux/fan.h")
    );
    assert_eq!(likeliest("fan.c"), Some("my fan.c"));
    assert_eq!(likeliest("/build/compat.h"), Some("compat.h"));
    assert_eq!(likeliest("./include/linux/compat.h"), None);
    assert_eq!(sources.read("../outside.c"), None);
}

#[test]
fn an_absolute_path_may_hold_spaces() {
    let log = "/home/me/My Drivers/old fan/a.c:1:1: error: unknown type name 'x_t'";
    let files = [("a.c", "\n"), ("old fan/a.c", "x_t x;\n")];
    assert_eq!(
        outline(&reduced_with(log, &files)),
        ["unknown-type x_t old fan/a.c:1"]
    );
}

#[test]
fn uses_kept_for_other_kernels_need_no_change() {
    let driver = "\
void f(void) { gone(); }
#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 0, 0)
void g(void) { gone(); }
#elif LINUX_VERSION_CODE >= KERNEL_VERSION(6, 1, 0)
void g(void) { gone(); }
#else
void g(void) { gone(); }
#endif
#ifdef CONFIG_PM
void h(void) { gone(); ops->gone(); }
#endif
void i(int gone) { use(gone); /* gone() */ }
";
    let log = "make -C /lib/modules/6.8.0/build\na.c:1:16: error: implicit declaration of function 'gone'";
    assert_eq!(
        outline(&reduced_with(log, &[("a.c", driver)])),
        ["unknown-function gone a.c:1 a.c:5 a.c:10"]
    );
}

#[test]
fn a_file_edited_since_the_build_is_followed_and_reported() {
    let log = "a.c:1:1: error: unknown type name 'x_t'\n    1 | x_t x;\n      | ^~~\n";
    let reduction = reduced_with(log, &[("a.c", "/* new */\n\nx_t x;\n")]);
    assert_eq!(outline(&reduction), ["unknown-type x_t a.c:3"]);
    assert!(reduction.warnings[0].contains("a.c has changed"));
    assert!(
        reduced_with(log, &[("b.c", "")]).warnings[0].contains("a.c is not in the source folder")
    );
}

#[test]
fn columns_may_count_bytes_or_cells() {
    let driver = "void f(struct ops *a, struct bus *b)\n{\n\ta->x = 0; b->stop = g; a->y = 0;\n}\n";
    for (column, other) in [(20, 2), (27, 9)] {
        let log = format!(
            "a.c:3:{other}: warning: unused variable 'a'\n\
             a.c:3:{column}: error: assignment to 'void (*)(int)' from incompatible pointer type 'int (*)(int)'"
        );
        let reduction = reduced_with(&log, &[("a.c", driver)]);
        assert_eq!(outline(&reduction), ["callback-type bus.stop a.c:3"]);
        assert_eq!(reduction.issues[0].locations[0].column, Some(15));
    }
}

#[test]
fn the_kernels_headers_name_the_struct_of_a_nested_member() {
    let driver = "struct bus_driver fan = {\n.driver = { .stop = fan_stop },\n};\nDEVICE_ATTR(speed, show_speed);\n";
    let header =
        b"struct driver { void (*stop)(int); }; struct bus_driver { struct driver driver; };
                   struct attribute { long (*show)(char *to); }; struct other { int show; };";
    let log = "\
a.c:2:21: error: initialization of 'void (*)(int)' from incompatible pointer type 'int (*)(int)'
a.c:2:21: note: (near initialization for 'fan.driver.stop')
a.c:4:20: error: initialization of 'long int (*)(char *)' from incompatible pointer type 'int (*)(char *)'
a.c:4:20: note: (near initialization for 'dev_attr_speed.show')";
    let folder = folder(&[("a.c", driver)]);
    let (log, sources) = (
        parse_log(log.as_bytes()).unwrap(),
        Sources::open(folder.path()).unwrap(),
    );
    assert_eq!(
        outline(&reduce(&log, &sources, None)),
        ["callback-type stop a.c:2", "callback-type show a.c:4"]
    );
    let reduction = reduce(
        &log,
        &sources,
        Some(&Scope::of_file(header, &NoDefinitions)),
    );
    assert_eq!(
        outline(&reduction),
        [
            "callback-type driver.stop a.c:2",
            "callback-type attribute.show a.c:4"
        ]
    );
    assert_eq!(
        reduction.issues[1].details.value.as_deref(),
        Some("show_speed")
    );
}

#[test]
fn details_describe_the_call() {
    let driver = "void f(struct port *port)\n{\ndown(&port->lock);\nmap(1, g(2, 3));\n}\n";
    let log = "\
a.c:3:6: error: passing argument 1 of 'down' from incompatible pointer type
include/linux/sem.h:9:30: note: expected 'struct semaphore *' but argument is of type 'struct mutex *'
a.c:4:1: error: too few arguments to function 'map'";
    let reduction = reduced_with(log, &[("a.c", driver)]);
    let (down, map) = (&reduction.issues[0].details, &reduction.issues[1].details);
    assert_eq!(
        (down.argument, down.expected_type.as_deref()),
        (Some(1), Some("struct semaphore *"))
    );
    assert_eq!(down.declared_in.as_deref(), Some("include/linux/sem.h"));
    let suspect = down.suspect.as_ref().unwrap();
    assert_eq!(
        (suspect.kind, &*suspect.symbol, suspect.container.as_deref()),
        (Kind::FieldType, "lock", Some("port"))
    );
    assert_eq!(
        (map.arity, map.given_arguments),
        (Some(Arity::TooFew), Some(2))
    );
}

#[test]
fn only_the_arguments_that_the_compiler_saw_are_counted() {
    let source = "long pin(long at)\n{\n\treturn get_pages(at,\n#if LINUX_VERSION_CODE >= KERNEL_VERSION(4, 9, 0)\n\
                  \t\tWRITE,\n#else\n\t\t1, 0,\n#endif\n\t\tNULL);\n}\n";
    let error = "pin.c:3:16: error: too many arguments to function 'get_pages'\n";
    let given = |heading: &str| {
        let reduction = reduced_with(&format!("{heading}\n{error}"), &[("pin.c", source)]);
        reduction.issues[0].details.given_arguments
    };
    assert_eq!(given("make -C /lib/modules/6.12.9/build"), Some(3));
    assert_eq!(given("make -C /lib/modules/4.4.0/build"), Some(4));
    assert_eq!(given("make"), None);
}
