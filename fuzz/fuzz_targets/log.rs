//! Any bytes are a log: reading and reducing them must not panic.

#![no_main]

use libfuzzer_sys::fuzz_target;
use prequel_reduce::query::{Direction, generate};
use prequel_reduce::{Sources, parse_log, reduce};

fuzz_target!(|bytes: &[u8]| {
    let log = parse_log(bytes).expect("bytes in memory can be read");
    let reduction = reduce(&log, &Sources::none(), None);
    let mut accounted: usize = reduction.ignored.iter().map(|sort| sort.count).sum();
    for issue in &reduction.issues {
        accounted += issue.messages.len() + issue.messages_omitted;
        generate(issue, Direction::Forward);
    }
    assert_eq!(accounted, reduction.message_count, "a message was lost");
});
