//! Compile tests that tell a kernel with the target's form of an API from one with the driver's.

use prequel_reduce::Kind;
use prequel_syntax::{Declaration, DeclarationKind};

use super::guards::Guard;
use crate::code::Code;
use crate::evidence::{Driver, Evidence};
use crate::includes;

pub const TESTS_FILE: &str = "compat-tests.c";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Probe {
    /// The macro that is defined where the test compiles.
    pub name: String,
    code: String,
    passes_on_target: bool,
}

impl Probe {
    pub fn new(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Option<Self> {
        let issue = evidence.issue;
        let symbol = evidence.symbol();
        let first = |revision| {
            evidence
                .declarations(revision)
                .into_iter()
                .next()
                .map(|(_, found)| found)
        };
        let object = match &issue.container {
            Some(container) if evidence.is_member() => {
                format!("((struct {container} *)0)->{symbol}")
            }
            _ => symbol.to_owned(),
        };
        let name = issue.name();
        let (name, test, passes_on_target) = match issue.kind {
            Kind::MissingHeader => (name, format!("#include <{symbol}>"), false),
            Kind::MissingInclude => {
                let header = evidence.header.clone()?;
                (header.clone(), format!("#include <{header}>"), true)
            }
            Kind::ModpostNamespace => ("namespaces".to_owned(), exists("MODULE_IMPORT_NS"), true),
            Kind::Redefinition if !evidence.is_tag() => (name, exists(symbol), true),
            Kind::ReadOnlyMember => (
                format!("writable_{name}"),
                format!("void test(void);\nvoid test(void) {{ {object} = {object}; }}"),
                false,
            ),
            _ if evidence.is_tag() => {
                let tag = issue.details.tag.as_deref().unwrap_or("struct");
                (
                    name,
                    format!("int test = sizeof({tag} {symbol});"),
                    issue.kind == Kind::Redefinition,
                )
            }
            _ => match first(evidence.target) {
                Some(declaration) => (
                    format!("changed_{name}"),
                    has_form(&object, &declaration)?,
                    true,
                ),
                None if evidence.is_member() => {
                    (name, format!("extern __typeof__({object}) *test;"), false)
                }
                None => (name, exists(symbol), false),
            },
        };
        let name = name
            .to_ascii_uppercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Some(Self {
            name: format!("HAVE_{name}"),
            code: headers(evidence, driver) + &test,
            passes_on_target,
        })
    }

    pub fn guard(&self, comment: Option<String>) -> Guard {
        let (defined, undefined) = (
            format!("defined({})", self.name),
            format!("!defined({})", self.name),
        );
        let (condition, negation) = if self.passes_on_target {
            (defined, undefined)
        } else {
            (undefined, defined)
        };
        Guard {
            condition,
            negation,
            comment,
        }
    }
}

fn exists(name: &str) -> String {
    format!("#ifndef {name}\nextern __typeof__({name}) *test;\n#endif")
}

fn has_form(object: &str, declaration: &Declaration) -> Option<String> {
    if declaration.kind == DeclarationKind::Macro {
        let count = declaration
            .text
            .split_once('(')?
            .1
            .trim_end_matches(')')
            .split_terminator(',')
            .count();
        let call = format!("{object}({})", vec!["x"; count].join(", "));
        return Some(format!(
            "#ifndef {object}\n#error\n#endif\n#define QUOTE(...) #__VA_ARGS__\n\
             #define EXPAND(...) QUOTE(__VA_ARGS__)\nconst char *test = EXPAND({call});"
        ));
    }
    let ty = declaration.ty()?;
    Some(format!(
        "_Static_assert(__builtin_types_compatible_p(__typeof__({object}),\n\t{ty}), \"\");"
    ))
}

/// Those includes of the file with the issue that both kernels have.
fn headers(evidence: &Evidence<'_>, driver: &Driver<'_>) -> String {
    let is_header = matches!(
        evidence.issue.kind,
        Kind::MissingHeader | Kind::MissingInclude
    );
    let mut paths = vec!["linux/module.h"];
    let files = driver
        .files
        .iter()
        .filter(|file| !is_header && (!file.reported.is_empty() || file.path.ends_with(".h")));
    for file in files {
        let includes = includes::of_file(&Code::new(file.text));
        paths.extend(
            includes
                .iter()
                .filter(|include| include.is_system)
                .map(|include| include.path),
        );
    }
    let mut lines: Vec<String> = Vec::new();
    for path in paths
        .into_iter()
        .filter(|path| evidence.source.has_header(path) && evidence.target.has_header(path))
    {
        let line = format!("#include <{path}>\n");
        lines.extend((!lines.contains(&line)).then_some(line));
    }
    lines.concat()
}

pub fn tests_file(probes: &[&Probe]) -> String {
    let test = |probe: &&Probe| format!("\n#ifdef TEST_{}\n{}\n#endif\n", probe.name, probe.code);
    let tests: String = probes.iter().map(test).collect();
    format!(
        "/* Compile tests. The build defines HAVE_X if this file compiles with TEST_HAVE_X. */\n{tests}"
    )
}

/// What to append to a Kbuild file that is this many folders below the tests.
pub fn kbuild_lines(probes: &[&Probe], depth: usize) -> String {
    let uses = probes
        .iter()
        .map(|probe| format!("ccflags-y += $(call compat-test,{})\n", probe.name));
    format!(
        "\n# Vendor kernels backport APIs, so ask the compiler and not the version number.\n\
         ifneq ($(KERNELRELEASE),)\n\
         compat-test = $(shell $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) \\\n\
         \t$(KBUILD_CFLAGS) -DKBUILD_MODNAME='\"test\"' -DMODULE -DTEST_$(1) -w -fsyntax-only \\\n\
         \t'$(src)/{}{TESTS_FILE}' >/dev/null 2>&1 && echo -D$(1))\n{}endif\n",
        "../".repeat(depth),
        uses.collect::<String>()
    )
}
