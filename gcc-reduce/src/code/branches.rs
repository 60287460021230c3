//! Which uses of a name the compiler saw, as far as the conditionals around them tell.
//!
//! gcc reports an unknown function once for each file, so the other uses must be found here. Those
//! that a version test keeps for other kernels need no change.

use std::ops::Range;

use prequel_syntax::{TokenKind, lexer};

use super::{CodeFile, DriverWord};

struct Branch {
    bytes: Range<usize>,
    /// Where its `#if` starts, which its siblings share.
    group: usize,
    /// Whether the branch is compiled, if the kernel's version tells.
    taken: Option<bool>,
    /// Whether it tests something that another kernel would answer differently.
    for_compatibility: bool,
}

/// The uses of `name` in the file, other than as a member. `reported` are uses that the compiler saw.
pub fn compiled_uses<'a>(
    file: &'a CodeFile,
    name: &str,
    reported: &[usize],
    kernel: Option<&str>,
) -> Vec<DriverWord<'a>> {
    let is_use =
        |site: &DriverWord<'_>| site.is(name) && !site.is_member() && !site.follows(&["#define"]);
    let uses: Vec<DriverWord<'a>> = file.sites().filter(is_use).collect();
    if uses.iter().all(|site| reported.contains(&site.offset())) {
        return uses;
    }
    let branches = branches(file, kernel.map(version));
    let seen = |branch: &Branch| reported.iter().any(|offset| branch.bytes.contains(offset));
    let seen_groups: Vec<usize> = branches
        .iter()
        .filter(|branch| seen(branch))
        .map(|branch| branch.group)
        .collect();
    let skipped = |branch: &&Branch| {
        let doubtful = seen_groups.contains(&branch.group) || branch.for_compatibility;
        !seen(branch) && !branch.taken.unwrap_or(!doubtful)
    };
    let skipped: Vec<&Branch> = branches.iter().filter(skipped).collect();
    let is_compiled = |site: &DriverWord<'_>| {
        !skipped
            .iter()
            .any(|branch| branch.bytes.contains(&site.offset()))
    };
    uses.into_iter().filter(is_compiled).collect()
}

fn branches(file: &CodeFile, kernel: Option<[u32; 3]>) -> Vec<Branch> {
    let text = &file.text;
    // Each open branch, and whether an earlier one of its group was taken.
    let mut open = Vec::<(Branch, Option<bool>)>::new();
    let mut closed = Vec::new();
    let mut tokens = lexer::tokens(text);
    while let Some(start) = tokens.find(|token| token.kind == TokenKind::DirectiveStart) {
        let words = tokens
            .by_ref()
            .take_while(|token| token.kind != TokenKind::DirectiveEnd);
        let words = words.filter(|token| token.kind != TokenKind::Comment);
        let condition: Vec<u8> = words.flat_map(|token| token.text(text)).copied().collect();
        let condition = String::from_utf8_lossy(&condition);
        let (directive, at) = (lexer::directive_name(start.text(text)), start.range.start);
        let mut branch = Branch {
            bytes: at..text.len(),
            group: at,
            taken: evaluate(&condition, kernel),
            for_compatibility: ["VERSION", "HAVE_", "RELEASE"]
                .iter()
                .any(|word| condition.contains(word)),
        };
        if directive.starts_with(b"if") {
            open.push((branch, Some(false)));
        } else if matches!(directive, b"elif" | b"else" | b"endif")
            && let Some((mut above, earlier)) = open.pop()
        {
            let earlier = either(earlier, above.taken);
            let holds = if directive == b"else" {
                Some(true)
            } else {
                branch.taken
            };
            branch.taken = either(earlier, holds.map(|holds| !holds)).map(|skipped| !skipped);
            branch.group = above.group;
            branch.for_compatibility |= above.for_compatibility;
            above.bytes.end = at;
            closed.push(above);
            open.extend((directive != b"endif").then_some((branch, earlier)));
        }
    }
    closed
}

fn either(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        _ => left.and(right),
    }
}

/// Decides a lone comparison of `LINUX_VERSION_CODE` with `KERNEL_VERSION(a, b, c)`.
fn evaluate(condition: &str, kernel: Option<[u32; 3]>) -> Option<bool> {
    let (code, bound) = (
        condition.find("LINUX_VERSION_CODE")?,
        condition.find("KERNEL_VERSION(")?,
    );
    if condition.contains(['&', '|', '!']) {
        return None;
    }
    let mut order = kernel?.cmp(&version(&condition[bound..]));
    if bound < code {
        order = order.reverse();
    }
    let wanted = match order {
        std::cmp::Ordering::Less => '<',
        std::cmp::Ordering::Equal => '=',
        std::cmp::Ordering::Greater => '>',
    };
    Some(condition.contains(wanted))
}

fn version(text: &str) -> [u32; 3] {
    let numbers = text.split(|character: char| !character.is_ascii_digit());
    let mut numbers = numbers.filter_map(|number| number.parse().ok());
    std::array::from_fn(|_| numbers.next().unwrap_or(0))
}
