//! Relative paths, which start from the folder that make is in.

use crate::support::{outline, reduced, reduced_with};

const INTO_KERNEL: &str = "make: Entering directory '/usr/src/linux-headers-6.14.0'\n";
const NAMESAKES: [(&str, &str); 2] = [
    ("common/init.c", "old_t shared;\n"),
    ("nat64/init.c", "gone_t table;\n"),
];

fn unknown_type(file: &str, name: &str) -> String {
    format!("{file}:1:1: error: unknown type name '{name}'\n")
}

fn built_in(folder: &str, messages: &str) -> String {
    format!(
        "make[1]: Entering directory '{folder}'\n{messages}make[1]: Leaving directory '{folder}'\n"
    )
}

#[test]
fn files_of_one_name_are_told_apart_by_the_folder_that_make_entered() {
    let log = [
        INTO_KERNEL,
        &built_in("/build/nat64", &unknown_type("init.c", "gone_t")),
        &built_in("/build/common", &unknown_type("init.c", "old_t")),
    ]
    .concat();
    assert_eq!(
        outline(&reduced_with(&log, &NAMESAKES)),
        [
            "unknown-type gone_t nat64/init.c:1",
            "unknown-type old_t common/init.c:1"
        ]
    );
    assert_eq!(
        outline(&reduced(&log)),
        [
            "unknown-type gone_t /build/nat64/init.c:1",
            "unknown-type old_t /build/common/init.c:1"
        ]
    );
}

#[test]
fn make_is_followed_in_other_languages() {
    let log = [
        "make[1]: Verzeichnis „/build/nat64“ wird betreten\n",
        "make[2]: Verzeichnis „/build/common“ wird betreten\n",
        "make[2]: Verzeichnis „/build/common“ wird verlassen\n",
        &unknown_type("init.c", "gone_t"),
    ];
    assert_eq!(
        outline(&reduced_with(&log.concat(), &NAMESAKES)),
        ["unknown-type gone_t nat64/init.c:1"]
    );
}

#[test]
fn where_make_is_quiet_the_line_that_the_log_shows_tells_the_file() {
    let log = [
        &unknown_type("init.c", "gone_t"),
        "    1 | gone_t table;\n",
        &unknown_type("init.c", "old_t"),
        "    1 | old_t shared;\n",
    ];
    let reduction = reduced_with(&log.concat(), &NAMESAKES);
    assert_eq!(
        outline(&reduction),
        [
            "unknown-type gone_t nat64/init.c:1",
            "unknown-type old_t common/init.c:1"
        ]
    );
    assert!(reduction.warnings.is_empty(), "{:?}", reduction.warnings);
}

#[test]
fn a_relative_include_folder_belongs_to_whoever_make_is_building_in() {
    let message = unknown_type("./include/fan.h", "gone_t");
    let files = [("include/fan.h", "gone_t speed;\n")];
    let in_module = [INTO_KERNEL, &built_in("/build", &message)].concat();
    assert_eq!(
        outline(&reduced_with(&in_module, &files)),
        ["unknown-type gone_t include/fan.h:1"]
    );
    assert_eq!(
        outline(&reduced(&in_module)),
        ["unknown-type gone_t ./include/fan.h:1"]
    );
    let in_kernel = [INTO_KERNEL, &message].concat();
    assert_eq!(outline(&reduced(&in_kernel)), ["unknown-type gone_t"]);
}
