//! `weak-key`: an RSA, DSA or Diffie-Hellman key is too short.

use super::{Fault, Rule, Subject};
use crate::flow::Value;
use crate::libraries::Effect;
use crate::report::{Level, Page};
use crate::tls::Use;

const ENOUGH_BITS: i64 = 2048;
/// Some of the calls make keys on curves too, which have this many bits, or fewer than 512.
const LARGEST_CURVE: i64 = 521;

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "weak-key",
        title: "A key of fewer than 2048 bits is made or accepted",
        severity: Level::Medium,
        cwe: Some(326),
        what: "An RSA, DSA or Diffie-Hellman key or group that is made with fewer than 2048 bits, \
            or a lower limit for the peer's group.",
        why: "Keys of 512 bits are broken in hours, and those of 1024 are within reach of a large \
            attacker. Current libraries refuse them.",
        fix: "Use at least 2048 bits, or a key on an elliptic curve.",
        example: "
EVP_PKEY *key = EVP_RSA_gen(1024);
",
        instead: "
EVP_PKEY *key = EVP_RSA_gen(3072);
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let fault = |call: &Use| {
        let bits = call.value()?.values.agree(Value::number)?;
        if !(512..ENOUGH_BITS).contains(&bits) || bits == LARGEST_CURVE {
            return None;
        }
        let message = format!("{} is given a size of {bits} bits.", call.event.name);
        Some(RULE.fault(call.event.site, Level::High, message))
    };
    subject
        .calls
        .with(Effect::KeySize)
        .filter_map(fault)
        .collect()
}
