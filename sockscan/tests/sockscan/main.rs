//! Tests of the audit through its public interface.

mod cases;
mod counting;
mod findings;
mod libraries;
mod profile;
mod robustness;

use prequel_sockscan::{Options, Report};

const OPENSSL_3: i64 = 0x3000_0000;
const OPENSSL_1_0_2: i64 = 0x1000_200F;
const INDICATORS: [&str; 5] = ["AF_INET", "bind", "connect", "gethostbyname", "socket"];

fn scan_for(openssl: i64, files: &[(&str, &[u8])]) -> Report {
    let options = Options {
        indicators: &INDICATORS.map(String::from),
        openssl,
        profile: true,
    };
    prequel_sockscan::scan(files, &[], &options)
}

fn scan(source: &str) -> Report {
    scan_for(OPENSSL_3, &[("main.c", source.as_bytes())])
}
