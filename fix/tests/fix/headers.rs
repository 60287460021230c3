use prequel_reduce::Kind;

use crate::port::Port;

#[test]
fn an_include_goes_among_its_kind_and_outside_conditionals() {
    let mut port = Port::new(Kind::MissingInclude, "kfree", "");
    port.header = Some("linux/slab.h".into());
    port.changes_file("#include <linux/fs.h>\n{+#include <linux/slab.h>\n+}#include <linux/usb.h>\n#include \"own.h\"\nint x; //!\n");
    port.changes_file("#include <linux/fs.h>\r\n{+#include <linux/slab.h>\r\n+}#ifdef A\r\n#include <linux/pm.h>\r\n#endif\r\nint x; //!\r\n");
    port.changes_file("/* Licence. */\n{+#include <linux/slab.h>\n\n+}int x; //!\n");
}

#[test]
fn a_header_that_is_gone_is_replaced_or_dropped_as_the_examples_show() {
    let port = || Port::new(Kind::MissingHeader, "asm/a.h", "");
    let moved = port().files(&["#include <[-asm-]{+linux+}/a.h>\n"]);
    moved.changes_file("#include <[-asm-]{+linux+}/a.h> //!\n");
    moved.changes_file("#include <linux/a.h>\n[-#include <asm/a.h> //!\n-]int x;\n");
    port()
        .files(&["[-#include <asm/a.h>\n-]"])
        .changes_file("[-#include <asm/a.h> //!\n-]int x;\n");
    port().refuses_file("#include <asm/a.h> //!\n", "one header");
}

#[test]
fn a_definition_is_deleted_only_if_it_means_what_the_kernels_does() {
    let port = Port::new(
        Kind::Redefinition,
        "TWICE",
        "{+#define TWICE(a) ((a) * 2)\n+}",
    );
    port.changes_file("[-#define TWICE(a) (a * 2) //!\n-]int x;\n");
    port.refuses_file("#define TWICE(a) (a, a) //!\n", "rename it if not");
}

#[test]
fn a_namespace_is_imported_as_the_target_spells_it() {
    for (definition, argument) in [("__stringify(ns)", "DMA"), ("ns", "\"DMA\"")] {
        let mut port = Port::new(
            Kind::ModpostNamespace,
            "map",
            &format!("#define MODULE_IMPORT_NS(ns) INFO({definition})\n"),
        );
        port.issue.details.namespace = Some("DMA".into());
        port.changes_file(&format!(
            "{{+MODULE_IMPORT_NS({argument});\n+}}MODULE_LICENSE(\"GPL\");\n"
        ));
    }
}
