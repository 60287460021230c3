//! Handles two members that became one, where the driver sets both.

use super::place::Place;
use super::rule::{Match, Piece, Rule};

/// The rule as it is, unless its result sets a member that a statement beside it sets too. Then
/// the statement is deleted if the values are the same, and the fix is refused if they are not.
pub fn with_twin(place: &Place<'_>, rule: Rule, found: Match) -> Result<(Rule, Match), String> {
    let (code, at) = (place.code, place.at);
    let is_renaming = code.is_member(at) && found.span.end == at + 1 && code.text(at + 1) == "=";
    let setting = place
        .extents
        .iter()
        .find(|extent| code.is_clause(&extent.span));
    let (Some(setting), Some(words), true) = (setting, rule.result(code, &found), is_renaming)
    else {
        return Ok((rule, found));
    };
    let own = &setting.span;
    let target: Vec<&str> = (code.texts(own.start..found.span.start))
        .chain(words.iter().map(String::as_str))
        .chain(["="])
        .collect();
    let twin = code.clauses().into_iter().find(|other| {
        code.parent(other.start) == code.parent(own.start)
            && code
                .texts(other.clone())
                .take(target.len())
                .eq(target.iter().copied())
            && code.is_clause(other)
    });
    let Some(twin) = twin else {
        return Ok((rule, found));
    };
    if !code.same(twin.start + target.len()..twin.end, code, at + 2..own.end) {
        return Err(format!(
            "`{}` gives the new member another value",
            code.show(twin)
        ));
    }
    let word = Piece::word;
    let mut before = vec![
        word(code.text_before(at)),
        word(code.text(at)),
        word("="),
        Piece::Hole(1),
    ];
    if own.start + 1 < at {
        before.insert(0, Piece::Hole(0));
    }
    let deletion = Rule {
        anchor: before.len() - 3,
        before,
        after: Vec::new(),
    };
    let found = place
        .find(&deletion)
        .ok_or("the member would be set twice")?;
    Ok((deletion, found))
}
