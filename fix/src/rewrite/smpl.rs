//! Writes a rewrite as a Coccinelle rule.

use prequel_syntax::ItemKind;

use super::extents;
use super::place::Place;
use super::rule::{self, Piece, Rule, text_at};
use crate::smpl::Smpl;

/// The rule in the form that it takes at this place: in an initialiser, say, or in an access.
pub fn render(rule: &Rule, place: &Place<'_>, container: Option<&str>) -> String {
    let (code, at) = (place.code, place.at);
    let Rule {
        before,
        after,
        anchor,
    } = in_context(rule, place);
    let mut smpl = Smpl::default();
    let owner = (anchor.checked_sub(2).map(|position| &before[position]))
        .filter(|piece| matches!(piece, Piece::Hole(_)) && code.is_member(at))
        .zip(container);
    let spell = |piece: &Piece| match piece {
        _ if owner.is_some_and(|(hole, _)| hole == piece) => "x".to_owned(),
        Piece::Hole(number) => format!("E{}", number + 1),
        Piece::Rest => "rest".to_owned(),
        _ => piece.resolve(code, at).unwrap_or_default(),
    };
    for piece in before.iter().chain(&after) {
        match (piece, owner) {
            (_, Some((hole, tag))) if hole == piece => {
                let star = if text_at(&before, anchor - 1) == "->" {
                    " *"
                } else {
                    ""
                };
                smpl.declare(&format!("struct {tag}{star}"), "x");
            }
            (Piece::Hole(_), _) => smpl.declare("expression", &spell(piece)),
            (Piece::Rest, _) => smpl.declare("expression list", "rest"),
            (Piece::Word(_) | Piece::Variable { .. }, _) => {}
        }
    }
    let is_initializer = text_at(&before, 0) == ".";
    let is_declarer = code.parent(at).is_none() && code.arguments(at).is_some();
    let terminator = match () {
        () if is_initializer => ",",
        () if is_declarer || after.is_empty() => ";",
        () => "",
    };
    if is_declarer {
        for name in before.first().into_iter().chain(after.first()) {
            smpl.declare("declarer name", name.text());
        }
    }
    if is_initializer {
        open_initializer(&mut smpl, place, container);
    }
    let prefix = match code.text_before(at) {
        _ if is_initializer => "\t",
        "static" if is_declarer => "static ",
        _ => "",
    };
    smpl.remove(&format!(
        "{prefix}{}{terminator}",
        rule::show(&before, spell)
    ));
    if !after.is_empty() {
        smpl.add(&format!(
            "{prefix}{}{terminator}",
            rule::show(&after, spell)
        ));
    }
    if is_initializer {
        smpl.keep("};");
    }
    smpl.to_string()
}

fn open_initializer(smpl: &mut Smpl, place: &Place<'_>, container: Option<&str>) {
    let code = place.code;
    let item = code
        .item_at(place.at)
        .filter(|item| item.kind == ItemKind::MacroCall);
    let declarer = item.and_then(|item| {
        code.span_of(item.range.clone())
            .find(|&at| code.is_name(at))
    });
    if let Some(name) = declarer.map(|at| code.text(at)) {
        smpl.declare("declarer name", name);
        return smpl.keep(&format!("{name}(...) = {{"));
    }
    smpl.declare("identifier", "s");
    match container {
        Some(tag) => smpl.keep(&format!("struct {tag} s = {{")),
        None => {
            smpl.declare("type", "T");
            smpl.keep("T s = {");
        }
    }
}

/// SmPL cannot speak of a member, a tag or a function by its bare name.
fn in_context(rule: &Rule, place: &Place<'_>) -> Rule {
    let (code, at) = (place.code, place.at);
    let word = Piece::word;
    let is_bare = rule.before.len() == 1;
    let lacks_value = !rule.before.contains(&word("="));
    let (head, tail) = if extents::is_designator(code, at) && lacks_value {
        (
            is_bare.then(|| word(".")).into_iter().collect(),
            vec![word("="), Piece::Hole(0)],
        )
    } else if !is_bare {
        return rule.clone();
    } else if code.is_member(at) {
        (vec![Piece::Hole(0), word(code.text_before(at))], Vec::new())
    } else if code.is_tag(at) {
        (vec![word(code.text_before(at))], Vec::new())
    } else if code.arguments(at).is_some() {
        (Vec::new(), vec![word("("), Piece::Rest, word(")")])
    } else {
        return rule.clone();
    };
    Rule {
        before: [&head[..], &rule.before, &tail].concat(),
        after: [&head[..], &rule.after, &tail].concat(),
        anchor: head.len() + rule.anchor,
    }
}
