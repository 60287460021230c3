//! One log, in the shapes that it reaches us in.

use crate::support::{outline, reduced};

const LOG: &str = "\
make -C /lib/modules/6.8.0-31-generic/build M=/src/fan modules
/src/fan/fan.c: In function ‘fan_probe’:
/src/fan/fan.c:12:9: error: implicit declaration of function ‘strlcpy’; did you mean ‘strncpy’? [-Werror=implicit-function-declaration]
   12 |         strlcpy(fan->name, name, 8);
      |         ^~~~~~~
/src/fan/fan.c:14:15: error: assignment to ‘void (*)(struct device *)’ from incompatible pointer type ‘int (*)(struct device *)’ [-Werror=incompatible-pointer-types]
   14 |         ops->stop = fan_stop;
      |                   ^
/src/fan/fan.c:17:16: error: too many arguments to function ‘class_create’ whose prototype has changed since the driver was written
   17 |         return class_create(THIS_MODULE, \"fan\");
      |                ^~~~~~~~~~~~
make[1]: *** [Makefile:1926: /src/fan] Error 2
";

const ISSUES: [&str; 3] = [
    "unknown-function strlcpy /src/fan/fan.c:12",
    "callback-type stop /src/fan/fan.c:14",
    "arg-count class_create /src/fan/fan.c:17",
];

fn check(log: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(log.as_ref()).into_owned();
    assert_eq!(outline(&reduced(log)), ISSUES, "{shown}");
}

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    let lines = LOG.lines().enumerate();
    lines
        .map(|(index, line)| change(index, line) + "\n")
        .collect()
}

#[test]
fn prefixes_of_ci_systems_pagers_and_mail_are_passed_over() {
    let prefixes = [
        "",
        "> > ",
        "    ",
        "fan-1.0> ",
        "| ",
        "[  12s] ",
        "12:00:01 ",
        "#8 3.512 ",
        "DEBUG: ",
        "2025-01-02T03:04:05.678Z ",
        "Jan 02 03:04:05 host dkms[812]: ",
        "[build] ",
    ];
    for prefix in prefixes {
        check(each_line(|_, line| format!("{prefix}{line}")));
    }
    check(each_line(|index, line| {
        format!("{:>4} │ {line}", index + 1)
    }));
    check(each_line(|index, line| {
        format!("{:>4} | {line}", index + 1)
    }));
    check(each_line(|index, line| {
        format!("#8 {}.5 {line}", index + 6)
    }));
}

#[test]
fn line_endings_and_encodings_do_not_matter() {
    for ending in ["\r\n", "\r", "\r\r\n"] {
        check(LOG.replace('\n', ending));
    }
    check(format!("\u{feff}{}", LOG.split_once('\n').unwrap().1));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let marked = format!("\u{feff}{LOG}");
        check(marked.encode_utf16().flat_map(order).collect::<Vec<_>>());
    }
    check(encoding_rs::WINDOWS_1252.encode(LOG).0);
}

#[test]
fn mangled_quotes_are_read() {
    let pairs = [
        ("'", "'"),
        ("`", "'"),
        ("â€˜", "â€™"),
        ("â", "â"),
        ("&lsquo;", "&rsquo;"),
    ];
    for (open, close) in pairs {
        check(LOG.replace('‘', open).replace('’', close));
    }
}

#[test]
fn colours_are_dropped_even_when_their_escape_byte_is_lost() {
    for escape in ["\x1b", "^[", ""] {
        check(LOG.replace(
            "error: ",
            &format!("{escape}[01;31m{escape}[Kerror: {escape}[m{escape}[K"),
        ));
    }
}

#[test]
fn a_paste_may_squeeze_the_spaces() {
    check(each_line(|_, line| {
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    }));
}

#[test]
fn lines_cut_by_a_terminal_are_joined() {
    for width in 60..=120 {
        check(each_line(|_, line| {
            let characters: Vec<char> = line.chars().collect();
            let rows: Vec<String> = characters.chunks(width).map(String::from_iter).collect();
            rows.join("\n")
        }));
    }
}

#[test]
fn lines_wrapped_by_a_mail_program_are_joined() {
    for width in 66..=100 {
        check(each_line(|_, line| {
            let mut rows = vec![String::new()];
            for word in line.split_inclusive(' ') {
                if rows.last().unwrap().chars().count() + word.trim_end().chars().count() > width {
                    rows.push(String::new());
                }
                rows.last_mut().unwrap().push_str(word);
            }
            rows.iter()
                .map(|row| row.trim_end())
                .collect::<Vec<_>>()
                .join("\n")
        }));
    }
}

#[test]
fn a_log_cut_off_anywhere_keeps_the_issues_before_the_cut() {
    let last = LOG.find("/src/fan/fan.c:17").unwrap();
    for length in last..LOG.len() {
        assert_eq!(
            outline(&reduced(&LOG.as_bytes()[..length]))[..2],
            ISSUES[..2]
        );
    }
}

#[test]
fn parallel_jobs_may_come_between_a_message_and_its_excerpt_or_notes() {
    let log = "\
a.c:30:12: error: assignment to 'void (*)(int)' from incompatible pointer type 'int (*)(int)'
b.c:200:9: error: initialization of 'void (*)(long)' from incompatible pointer type 'int (*)(long)'
   30 |  ops->stop = a_stop;
      |            ^
c.c:7:1: error: unknown type name 'cycle_t'
b.c:200:9: note: (near initialization for 'b_driver.remove')
";
    let expected = [
        "callback-type stop a.c:30",
        "callback-type remove b.c:200",
        "unknown-type cycle_t c.c:7",
    ];
    assert_eq!(outline(&reduced(log)), expected);
}

#[test]
fn gcc_4_8_has_its_own_wordings_and_excerpts() {
    let log = "\
fan.c:20:2: error: unknown field 'suspend' specified in initializer
  .suspend = fan_suspend,
  ^
fan.c:20:2: warning: initialization from incompatible pointer type [enabled by default]
fan.c:20:2: warning: (near initialization for 'fan_driver.id_table') [enabled by default]
fan.c:21:2: warning: initialization from incompatible pointer type [enabled by default]
  .level = &fan_level,
  ^
fan.c:21:2: warning: (near initialization for 'fan_driver.level') [enabled by default]
";
    assert_eq!(
        outline(&reduced(log)),
        [
            "unknown-field suspend fan.c:20",
            "field-type level fan.c:21"
        ]
    );
}

#[test]
fn json_that_is_cut_off_keeps_its_whole_messages() {
    let message = |name: &str| {
        format!(
            r#"{{"kind": "error", "message": "unknown type name '{name}'",
                 "locations": [{{"caret": {{"file": "fan.c", "line": 3, "column": 1}}}}]}}"#
        )
    };
    let cut = &message("second_t")[..60];
    let log = format!(
        "[{},\n{cut}\nfan.c:9:1: error: unknown type name 'third_t'",
        message("first_t")
    );
    assert_eq!(
        outline(&reduced(log)),
        [
            "unknown-type first_t fan.c:3",
            "unknown-type third_t fan.c:9"
        ]
    );
}

#[test]
fn json_on_one_long_line_is_read_to_its_end() {
    let message = |line| {
        format!(
            r#"{{"kind": "error", "message": "‘x’ undeclared", "locations": [{{"caret": {{"file": "a.c", "line": {line}}}}}]}}"#
        )
    };
    let log = format!(
        "[{}]",
        (1..=3000).map(message).collect::<Vec<_>>().join(", ")
    );
    assert_eq!(reduced(log).issues[0].locations.len(), 3000);
}

#[test]
fn the_kernel_is_the_one_that_the_best_clue_names() {
    let kernel = |lines: &str| reduced(lines).kernel;
    let cases = [
        (
            "DKMS make.log for fan-1.0 for kernel 6.9.3-arch1-1 (x86_64)",
            "6.9.3-arch1-1",
        ),
        (
            "make -C /lib/modules/5.15.0-91-generic/build M=/src",
            "5.15.0-91-generic",
        ),
        (
            "Entering directory '/usr/src/kernels/6.8.5-301.fc40.x86_64'",
            "6.8.5-301.fc40.x86_64",
        ),
        (
            "from /usr/src/linux-headers-6.1.0-18-common/include/a.h:1,",
            "6.1.0-18",
        ),
        (
            "Entering directory '/nix/store/abc-linux-6.6.30-dev/lib'",
            "6.6.30",
        ),
        (
            "/home/me/linux-6.15-rc2/include/a.h\n/lib/modules/6.14.1/build",
            "6.14.1",
        ),
        (
            "from /usr/src/linux-headers-6.6.31+rpt-common-rpi/include/a.h:1,",
            "6.6.31+rpt",
        ),
        (
            "make -C /lib/modules/6.1.0-9-amd64/build\nError! Bad return status for module build on kernel: 6.8.0-45-generic (x86_64)",
            "6.8.0-45-generic",
        ),
        (
            "==> dkms install fan/1 -k 6.6.9-1-lts\n==> WARNING: `dkms install fan/1 -k 6.15.2-arch1-1' exited 10",
            "6.15.2-arch1-1",
        ),
        (
            "Building initial module fan/1.0 for 6.14.0-15-generic",
            "6.14.0-15-generic",
        ),
        (
            "Linux pi 6.1.21-v8+ #1642 SMP PREEMPT aarch64 GNU/Linux",
            "6.1.21-v8+",
        ),
        (
            "It fails on Red Hat 9 kernel 5.14.0-427.el9.x86_64.",
            "5.14.0-427.el9.x86_64",
        ),
        (
            "- **Kernel version:** `5.14.0-427.16.1.el9_4.x86_64`",
            "5.14.0-427.16.1.el9_4.x86_64",
        ),
    ];
    for (lines, release) in cases {
        assert_eq!(kernel(lines).as_deref(), Some(release));
    }
    assert_eq!(
        kernel("make -C /src/kernel M=/src/linux-6.6.1/drivers/fan"),
        None
    );
    assert_eq!(
        kernel("It worked with kernel 6.1, on Rocky Linux 9.4"),
        None
    );
    assert_eq!(kernel("x86_64-linux-gnu-gcc-12.2 -c fan-2.6.c"), None);
}
