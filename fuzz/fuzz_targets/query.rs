//! Any text is a query or an error with a place, and any query can be explained and matched.

#![no_main]

use libfuzzer_sys::fuzz_target;
use prequel_pql::{Query, match_change};
use prequel_syntax::types::NoDefinitions;

const BEFORE: &[u8] = b"#include <a.h>
#define M(x) f(x)
static struct s t[] = { { .m = f, }, [1] = { 0 } };
int f(struct s *e, int i)
{
#ifdef M
\tif (e)
\t\tf(e->m, 0);
#endif
\treturn i;
}
";
const AFTER: &[u8] = b"#include <b.h>
static const struct s t[] = { { .n = &f, } };
void f(struct s *e)
{
\tg(&e->m);
}
";

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match Query::parse(&text) {
        Ok(query) => {
            assert!(!query.summary().is_empty());
            // Running out of steps is an answer too.
            let _ = match_change(&query, BEFORE, AFTER, &NoDefinitions);
        }
        Err(error) => assert!(error.line as usize <= text.split(['\n', '\r']).count()),
    }
});
