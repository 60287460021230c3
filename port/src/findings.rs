//! The examples of one change to the API, ranked, and what they say replaced a name.

use prequel_reduce::{Issue, Kind, query};

use crate::Result;
use crate::api_change::ApiChange;
use crate::context::Context;
use crate::diagnosis::is_loss;
use crate::examples::{Consensus, Effort, Example, Search, rank};
use crate::report::RankedCommit;
use crate::timeline::{Subject, successor};

#[derive(Default)]
pub struct Findings {
    pub query: Option<String>,
    pub examples: Vec<Example>,
    pub commits: Vec<RankedCommit>,
    pub successor: Option<Subject>,
}

impl Findings {
    /// `header` is the one to include, for a missing include.
    pub fn of(
        context: &Context,
        issue: &Issue,
        header: Option<&str>,
        change: &ApiChange,
        effort: Effort,
        limit: usize,
    ) -> Result<Self> {
        let Some(query) = query_for(context, issue, header) else {
            return Ok(Self::default());
        };
        let (event, steps) = (change.event.as_ref(), &change.steps[..]);
        let surroundings = context.driver.surroundings(issue);
        let search = Search {
            context,
            issue,
            query: &query,
            event,
            steps,
            surroundings,
        };
        let mut examples = search.examples(effort)?;
        let consensus = Consensus::of(&search, &examples)?;
        Ok(Self {
            commits: rank(&search, &consensus, &mut examples, limit)?,
            successor: match needs_successor(issue.kind)
                || event.is_some_and(|event| event.growth != 0 && is_signature_change(issue.kind))
            {
                true => successor(context, issue, event, &examples)?,
                false => None,
            },
            examples,
            query: Some(query),
        })
    }
}

pub fn query_for(context: &Context, issue: &Issue, header: Option<&str>) -> Option<String> {
    match header {
        Some(header) => query::for_include(header, context.direction),
        None if issue.lacks_container() => None,
        None => query::generate(issue, context.direction),
    }
}

fn needs_successor(kind: Kind) -> bool {
    is_loss(kind) || matches!(kind, Kind::ReadOnlyMember | Kind::ModpostGplOnly)
}

/// The target has the name, with another type.
pub fn is_signature_change(kind: Kind) -> bool {
    use Kind::{ArgCount, ArgType, CallbackType, FieldType, MacroArgs, ReturnType};
    matches!(
        kind,
        ArgCount | ArgType | CallbackType | FieldType | MacroArgs | ReturnType
    )
}
