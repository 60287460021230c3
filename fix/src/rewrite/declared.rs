//! Rules that follow from the declarations, for when the examples do not settle a place.

use prequel_syntax::{DeclarationKind, ItemKind};

use super::generalise::Layout;
use super::place::Place;
use super::rule::{Piece, Rule};
use crate::code::{Code, Parameter, Span};
use crate::evidence::{Evidence, Revision};
use crate::pair::{self, Fate, Pair};
use crate::parameters;

/// How the function's parameters moved, if its declarations leave no doubt.
pub fn layout(evidence: &Evidence<'_>) -> Option<Layout> {
    let (old, new) = (
        evidence.signature(evidence.source)?,
        evidence.signature(evidence.target)?,
    );
    let mut layouts = parameters::layouts(&old, &new);
    layouts
        .pop()
        .filter(|_| layouts.is_empty() && !evidence.is_member())
}

fn call(name: &str, arguments: impl Iterator<Item = Piece>) -> Vec<Piece> {
    let mut pieces = vec![Piece::word(name), Piece::word("(")];
    for (position, argument) in arguments.enumerate() {
        pieces.extend((position > 0).then(|| Piece::word(",")));
        pieces.push(argument);
    }
    pieces.push(Piece::word(")"));
    pieces
}

/// Drops the arguments whose parameters are gone, if this call passes nothing in them.
pub fn dropping(evidence: &Evidence<'_>, place: &Place<'_>, layout: &Layout) -> Option<Rule> {
    let kept: Vec<usize> = layout.iter().copied().collect::<Option<_>>()?;
    let arguments = place
        .code
        .arguments(place.at)
        .filter(|all| all.len() > kept.len())?;
    let hole = |position: usize| {
        kept.iter()
            .position(|&own| own == position)
            .map(Piece::Hole)
    };
    let piece = |(position, span): (usize, &Span)| {
        let null = || {
            place
                .code
                .is_null(span.clone())
                .then(|| Piece::word(place.code.text(span.start)))
        };
        hole(position).or_else(null)
    };
    let before: Vec<Piece> = arguments
        .iter()
        .enumerate()
        .map(piece)
        .collect::<Option<_>>()?;
    Some(Rule {
        before: call(evidence.symbol(), before.into_iter()),
        after: call(evidence.symbol(), (0..kept.len()).map(Piece::Hole)),
        anchor: 0,
    })
}

/// Passes on the enclosing function's parameters that have the names and types of the new ones, if
/// it has no other use for them: they came with the same change.
pub fn forwarding(evidence: &Evidence<'_>, place: &Place<'_>, layout: &Layout) -> Option<Rule> {
    let (code, new) = (place.code, evidence.signature(evidence.target)?);
    let function = code.function_at(place.at)?;
    let own = code.signature(&function)?.parameters;
    let piece = |(from, wanted): (&Option<usize>, &Parameter)| {
        from.map(Piece::Hole).or_else(|| {
            let twin = own
                .iter()
                .find(|own| own.name == wanted.name && own.ty == wanted.ty)?;
            let is_unused = code
                .uses(twin.name.as_deref()?, function.body.clone()?)
                .next()
                .is_none();
            is_unused.then(|| Piece::variable(twin))
        })
    };
    let after: Vec<Piece> = layout
        .iter()
        .zip(&new.parameters)
        .map(piece)
        .collect::<Option<_>>()?;
    let count = evidence.signature(evidence.source)?.parameters.len();
    (layout.iter().flatten().count() == count && count < after.len()).then(|| Rule {
        before: call(evidence.symbol(), (0..count).map(Piece::Hole)),
        after: call(evidence.symbol(), after.into_iter()),
        anchor: 0,
    })
}

/// The new name, if the header has a declaration in the old one's place that is otherwise the same.
pub fn renaming(evidence: &Evidence<'_>) -> Option<Rule> {
    let symbol = evidence.symbol();
    let (path, declaration) = evidence.declarations(evidence.brink).into_iter().next()?;
    let (old_file, new_file) = (evidence.brink.file(&path)?, evidence.target.file(&path)?);
    let pair = Pair::new(&old_file, &new_file);
    let at = pair
        .before
        .find(symbol, pair.before.all())
        .find(|&at| pair.before.line(at) == declaration.line)?;
    let Fate::Rewritten(old, new) = pair.fate(at) else {
        return None;
    };
    let name = pair.after.text(new.start + (at - old.start));
    let renamed = pair
        .before
        .texts(old)
        .map(|word| if word == symbol { name } else { word });
    let same_value = || match declaration.kind {
        DeclarationKind::Macro => {
            macro_body(&pair.before, symbol).map(|(_, body)| pair.before.show(body))
                == macro_body(&pair.after, name).map(|(_, body)| pair.after.show(body))
        }
        _ => true,
    };
    let is_renamed = renamed.eq(pair.after.texts(new))
        && pair::are_related(symbol, name)
        && evidence.namesakes(evidence.brink, name).is_empty()
        && same_value();
    is_renamed.then(|| Rule {
        before: vec![Piece::word(symbol)],
        after: vec![Piece::word(name)],
        anchor: 0,
    })
}

/// Writes out a macro or inline function that was a thin wrapper around something else.
pub fn unwrapping(evidence: &Evidence<'_>) -> Option<Rule> {
    [evidence.brink, evidence.source]
        .into_iter()
        .find_map(|revision| {
            let mut rules = definitions(evidence, revision).into_iter();
            let first = rules.next()??;
            rules
                .all(|other| other.as_ref() == Some(&first))
                .then_some(first)
        })
}

/// A rule for each definition of the symbol, where it is a wrapper.
fn definitions(evidence: &Evidence<'_>, revision: &dyn Revision) -> Vec<Option<Rule>> {
    let symbol = evidence.symbol();
    let rule = |(path, declaration): (String, prequel_syntax::Declaration)| {
        let file = revision.file(&path)?;
        let code = Code::new(&file);
        let at = code
            .find(symbol, code.all())
            .find(|&at| code.line(at) == declaration.line)?;
        let (parameters, body) = match code.item_at(at)?.kind {
            ItemKind::Define => macro_at(&code, at),
            _ => inline_at(&code, at)?,
        };
        wrapper(symbol, &code, parameters.as_deref(), body)
    };
    evidence
        .declarations(revision)
        .into_iter()
        .map(rule)
        .collect()
}

type Definition = (Option<Vec<String>>, Span);

fn macro_body(code: &Code<'_>, name: &str) -> Option<Definition> {
    let is_defined =
        |at: &usize| code.is_directive(at.wrapping_sub(1)) && code.text_before(*at) == "define";
    Some(macro_at(
        code,
        code.find(name, code.all()).find(is_defined)?,
    ))
}

fn macro_at(code: &Code<'_>, name: usize) -> Definition {
    let start = code.directive_head_end(name - 1);
    let parameters = code.arguments(name).filter(|_| start > name + 1);
    let names = parameters.map(|all| all.into_iter().map(|span| code.show(span)).collect());
    (names, start..code.partner(name - 1).max(start))
}

fn inline_at(code: &Code<'_>, name: usize) -> Option<Definition> {
    let function = code.function_at(name)?;
    let body = function.body.clone()?;
    let start = body.start + usize::from(code.text(body.start) == "return");
    let names = code
        .signature(&function)?
        .parameters
        .into_iter()
        .map(|parameter| parameter.name);
    (start < body.end).then_some((Some(names.collect::<Option<_>>()?), start..body.end - 1))
}

fn wrapper(
    symbol: &str,
    code: &Code<'_>,
    parameters: Option<&[String]>,
    body: Span,
) -> Option<Rule> {
    /// Anything longer is an implementation, which a driver should not carry.
    const LONGEST: usize = 32;
    let body = code.without_parentheses(body);
    let is_expression = |at: usize| {
        !matches!(
            code.text(at),
            ";" | "{" | "#" | "##" | "..." | "__VA_ARGS__"
        )
    };
    let names = parameters.unwrap_or_default();
    let is_other_name =
        |at: usize| code.is_name(at) && !names.iter().any(|name| name == code.text(at));
    let is_private =
        |at: usize| code.is_name(at) && code.text(at).starts_with('_') && is_other_name(at);
    if body.len() > LONGEST
        || !body.clone().all(is_expression)
        || !body.clone().any(is_other_name)
        || body.clone().any(is_private)
        || names.iter().any(|name| name.ends_with("..."))
    {
        return None;
    }
    let mut after: Vec<Piece> = Vec::new();
    for at in body {
        let hole = names
            .iter()
            .position(|name| name == code.text(at) && !code.is_member(at));
        after.push(hole.map_or_else(|| Piece::word(code.text(at)), Piece::Hole));
        // A macro guards its parameters with parentheses, which a driver does not need.
        if let [.., previous, open, Piece::Hole(_), close] = &after[..]
            && (open.text(), close.text()) == ("(", ")")
            && !previous.is_name()
        {
            after.pop();
            after.remove(after.len() - 2);
        }
    }
    let before = match parameters {
        Some(names) => call(symbol, (0..names.len()).map(Piece::Hole)),
        None => vec![Piece::word(symbol)],
    };
    Some(Rule {
        before,
        after,
        anchor: 0,
    })
}
