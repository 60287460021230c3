//! The macros that the compiler and Kbuild define before a unit's first line.

use prequel_syntax::Version;
use prequel_syntax::condition::{Macro, Meaning, value, version_macros};
use prequel_syntax::preprocessor::{Binding, MacroTable};

use crate::Kernel;

const ALWAYS: [&str; 12] = [
    "__KERNEL__ 1",
    "MODULE 1",
    "__STDC__ 1",
    "__linux__ 1",
    "__linux 1",
    "linux 1",
    "__unix__ 1",
    "__ELF__ 1",
    "__CHAR_BIT__ 8",
    "__SIZEOF_INT__ 4",
    "__ORDER_LITTLE_ENDIAN__ 1234",
    "__ORDER_BIG_ENDIAN__ 4321",
];

/// Defined by every compiler that builds a kernel, with a value that depends on which.
const VALUE_UNKNOWN: [&str; 14] = [
    "__GNUC__",
    "__GNUC_MINOR__",
    "__GNUC_PATCHLEVEL__",
    "__STDC_VERSION__",
    "__VERSION__",
    "__OPTIMIZE__",
    "__BYTE_ORDER__",
    "__SIZEOF_LONG__",
    "__SIZEOF_POINTER__",
    "__has_attribute",
    "__has_builtin",
    "__COUNTER__",
    "KBUILD_MODNAME",
    "KBUILD_BASENAME",
];

/// For each architecture: its macros when it has 64 bits, and when it has 32.
const ARCHITECTURES: [(&str, &[&str], &[&str]); 6] = [
    (
        "x86",
        &["__x86_64__", "__x86_64", "__amd64__"],
        &["__i386__", "__i386"],
    ),
    ("arm64", &["__aarch64__"], &[]),
    ("arm", &[], &["__arm__"]),
    ("riscv", &["__riscv"], &["__riscv"]),
    (
        "powerpc",
        &["__powerpc__", "__powerpc64__"],
        &["__powerpc__"],
    ),
    ("s390", &["__s390__", "__s390x__"], &["__s390__"]),
];

pub(super) fn macros_of(kernel: &Kernel<'_>) -> MacroTable {
    let mut table = MacroTable::default();
    let configuration = kernel.configuration();
    table.lacks_configuration = configuration.is_none();
    for name in VALUE_UNKNOWN {
        table.bind(Binding::opaque(name));
    }
    define(&mut table, ALWAYS);
    for (option, _) in configuration.iter().flat_map(|it| it.directives.macros()) {
        table.bind(Binding::defined(option.clone()));
    }
    // A tree that was never built has no `linux/version.h`. Boot loaders never have one.
    if kernel.header("linux/version.h").is_none() {
        match kernel.version() {
            Some(version) if version.is_date() => {}
            Some(version) => bind_version(&mut table, version),
            None => drop(
                ["LINUX_VERSION_CODE", "KERNEL_VERSION"].map(|it| table.bind(Binding::opaque(it))),
            ),
        }
    }
    bind_compiler(&mut table);
    bind_architecture(&mut table, kernel.architecture());
    table
}

fn define<T: AsRef<str>>(table: &mut MacroTable, definitions: impl IntoIterator<Item = T>) {
    for definition in definitions
        .into_iter()
        .filter_map(|it| Macro::parse(it.as_ref()))
    {
        table.bind(Binding::defined(definition));
    }
}

fn bind_version(table: &mut MacroTable, version: Version) {
    for definition in version_macros(version) {
        table.bind(Binding::defined(definition));
    }
}

fn bind_compiler(table: &mut MacroTable) {
    if let Some(gcc) = value("CONFIG_GCC_VERSION", table).filter(|version| *version > 0) {
        let parts = [
            ("", gcc / 10_000),
            ("_MINOR", gcc / 100 % 100),
            ("_PATCHLEVEL", gcc % 100),
        ];
        define(
            table,
            parts.map(|(part, number)| format!("__GNUC{part}__ {number}")),
        );
    }
    if value("CONFIG_CC_IS_CLANG", table) == Some(1) {
        define(table, ["__clang__ 1"]);
    }
}

fn bind_architecture(table: &mut MacroTable, architecture: &str) {
    let known = ARCHITECTURES
        .iter()
        .find(|(name, ..)| *name == architecture);
    let (wide, narrow) = known.map_or((&[][..], &[][..]), |(_, wide, narrow)| (*wide, *narrow));
    let wide = [wide, &["__LP64__", "_LP64", "__SIZEOF_INT128__"]].concat();
    if table.lacks_configuration {
        for name in wide.iter().chain(narrow) {
            table.bind(Binding::unknown(name));
        }
        return;
    }
    let is_wide = table
        .get("CONFIG_64BIT")
        .is_some_and(|it| it.meaning() != Meaning::Undefined);
    let (names, bytes) = if is_wide { (&wide[..], 8) } else { (narrow, 4) };
    define(table, names.iter().map(|name| format!("{name} 1")));
    define(
        table,
        ["LONG", "POINTER"].map(|it| format!("__SIZEOF_{it}__ {bytes}")),
    );
    if architecture == "x86" {
        define(table, ["__BYTE_ORDER__ 1234"]);
    }
}
