//! Indicators and frameworks.

use prequel_sockscan::Options;

use crate::{OPENSSL_3, scan, scan_for};

fn count(name: &str, source: &str) -> u64 {
    scan(source).indicators.get(name).copied().unwrap_or(0)
}

#[test]
fn only_code_counts() {
    assert_eq!(
        count("AF_INET", "int a = AF_INET, b = AF_INET6, c = AF_INET;"),
        2
    );
    assert_eq!(
        count(
            "AF_INET",
            "/* AF_INET */ // AF_INET\nchar *s = \"AF_INET\";"
        ),
        0
    );
    assert_eq!(
        count(
            "AF_INET",
            "auto s = R\"x(\n\" AF_INET )\" \n)x\"; int a = AF_INET;"
        ),
        1
    );
    assert_eq!(count("AF_INET", "int a[] = {1'000, AF_INET};"), 1);
    assert_eq!(count("AF_INET", "#define FAMILY AF_INET\n"), 1);
    assert_eq!(
        count("AF_INET", "#ifndef AF_INET\n#define AF_INET 2\n#endif\n"),
        0
    );
}

#[test]
fn arms_that_no_build_compiles_do_not_count() {
    let arms = |condition| format!("#if {condition}\nAF_INET;\n#else\nAF_INET; AF_INET;\n#endif\n");
    assert_eq!(count("AF_INET", &arms("0")), 2);
    assert_eq!(count("AF_INET", &arms("(0) && defined(X)")), 2);
    assert_eq!(count("AF_INET", &arms("1")), 1);
    assert_eq!(count("AF_INET", &arms("X")), 3);
    assert_eq!(
        count("AF_INET", &arms("OPENSSL_VERSION_NUMBER < 0x10100000L")),
        3
    );
    assert_eq!(
        count(
            "AF_INET",
            "#if 0\n#if X\n#else\nAF_INET\n#endif\nAF_INET\n#endif\n"
        ),
        0
    );
}

#[test]
fn namesakes_of_the_api_do_not_count() {
    assert_eq!(
        count("socket", "int f(int socket) { return socket(0, 0, 0); }"),
        1
    );
    assert_eq!(
        count(
            "bind",
            "void f() { std::bind(g); ::bind(fd, a, n); return ::bind(fd); }"
        ),
        2
    );
    assert_eq!(
        count(
            "connect",
            "void connect(int); void f() { ops->connect(1); a.connect(); }"
        ),
        0
    );
}

#[test]
fn every_encoding_gives_the_same_result() {
    let text = "/* caf\u{e9} */\nvoid f(void) {\n  gethostbyname(\"\u{e9}\");\n}\n";
    let wide = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved: [Vec<u8>; 5] = [
        text.chars().map(|it| it as u8).collect(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        wide,
    ];
    let clean = format!("{:?}", scan(text));
    assert!(clean.contains("obsolete-resolver"));
    for bytes in saved {
        assert_eq!(
            format!("{:?}", scan_for(OPENSSL_3, &[("main.c", &bytes)])),
            clean
        );
    }
}

fn frameworks(code: &[(&str, &str)], other: &[(&str, &str)]) -> Vec<&'static str> {
    let [code, other] = [code, other].map(|files| {
        files
            .iter()
            .map(|(name, text)| (*name, text.as_bytes()))
            .collect::<Vec<_>>()
    });
    let options = Options {
        indicators: &[],
        openssl: OPENSSL_3,
        profile: false,
    };
    let report = prequel_sockscan::scan(&code, &other, &options);
    report.frameworks.iter().map(|it| it.name).collect()
}

#[test]
fn frameworks_show_in_includes_and_imports() {
    let includes = "#include <ace/Reactor.h>\n#include <boost/asio.hpp>\n#include <event2/event.h>\n#include \"uv.h\"\n#include <curl/curl.h>\n";
    let other = [
        ("A.java", "import java.net.Socket;"),
        ("a.py", "from twisted.internet import reactor"),
    ];
    assert_eq!(
        frameworks(&[("a.cc", includes)], &other),
        [
            "ACE",
            "Boost.Asio",
            "libevent",
            "libuv",
            "libcurl",
            "java.net",
            "Twisted"
        ]
    );
}

#[test]
fn own_headers_and_comments_are_no_frameworks() {
    let code = [
        ("a.c", "#include \"event.h\"\n// #include <uv.h>\n"),
        ("src/event.h", ""),
    ];
    assert!(frameworks(&code, &[("a.py", "# import twisted\nimport twisted_pair")]).is_empty());
}
