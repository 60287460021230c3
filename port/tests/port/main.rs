//! Every query that a template can give must parse.

use prequel_pql::Query;
use prequel_reduce::query::{Direction, for_include, generate};
use prequel_reduce::{Arity, Details, Issue, Kind};

fn details() -> Vec<Details> {
    let text = |text: &str| Some(text.to_owned());
    let none = Details::default;
    vec![
        none(),
        Details {
            arity: Some(Arity::TooMany),
            tag: text("enum"),
            ..none()
        },
        Details {
            arity: Some(Arity::TooFew),
            through_macro: text("WRAP"),
            ..none()
        },
        Details {
            argument: Some(1),
            expected_type: text("void"),
            ..none()
        },
        Details {
            argument: Some(3),
            expected_type: text("int (*)(int)"),
            ..none()
        },
    ]
}

#[test]
fn every_kind_gives_a_query_that_parses_in_both_directions() {
    use Kind::*;
    let kinds = [
        UnknownFunction,
        UnknownIdentifier,
        UnknownType,
        IncompleteType,
        UnknownField,
        UnknownMember,
        ReadOnlyMember,
        CallbackType,
        FieldType,
        ArgCount,
        ArgType,
        ReturnType,
        MacroArgs,
        MissingHeader,
        MissingInclude,
        Redefinition,
        ModpostUndefined,
        ModpostNamespace,
        ModpostGplOnly,
        Other,
    ];
    for direction in [Direction::Forward, Direction::Backward] {
        let mut queries = vec![for_include("linux/slab.h", direction)];
        for (kind, details) in kinds
            .iter()
            .flat_map(|&kind| details().into_iter().map(move |details| (kind, details)))
        {
            // The last three are also words of the query language.
            for name in ["name", "type", "symbol", "list"] {
                let issue = Issue {
                    details: details.clone(),
                    ..Issue::new(kind, name, String::new())
                };
                queries.push(generate(&issue, direction));
                queries.push(generate(
                    &Issue {
                        container: Some(name.to_owned()),
                        ..issue
                    },
                    direction,
                ));
            }
        }
        for query in queries {
            let query = query.expect("history can help with each of these kinds");
            if let Err(error) = Query::parse(&query) {
                panic!("{error} in\n{query}");
            }
        }
    }
}
