//! Finds the commit that changed the API under an issue, and the declarations on either side.

use prequel_reduce::{Issue, Kind};

use crate::Result;
use crate::context::Context;
use crate::diagnosis::is_loss;
use crate::inclusion::inclusion_event;
use crate::timeline::{Change, Event, Space, Story, Subject, typedefs_in};

#[derive(Default)]
pub struct ApiChange {
    /// What broke the driver.
    pub event: Option<Event>,
    /// From the source's side to the target's; they include `event`.
    pub steps: Vec<Event>,
    /// What gave the API the target's form. A name that only went has none.
    pub arrival: Option<Event>,
    pub source_declaration: Option<String>,
    pub target_declaration: Option<String>,
}

impl ApiChange {
    pub fn at(event: &Event) -> Self {
        Self {
            event: Some(event.clone()),
            steps: vec![event.clone()],
            ..Self::default()
        }
    }

    pub fn behind(context: &Context, issue: &Issue) -> Result<Self> {
        let Some(subject) = Subject::of(issue) else {
            return Ok(Self::default());
        };
        let story = Story::of(context, &subject, Space::of_issue(issue))?.about(issue);
        let event = match issue.kind {
            Kind::MissingInclude => inclusion_event(context, issue, context.source)?,
            // The driver's own prototype may conflict with one that was there all along.
            Kind::Redefinition
                if story.misfit(context, issue)?.is_some() && !story.at_source.is_empty() =>
            {
                return Self::of_signature(context, issue, story);
            }
            Kind::Redefinition => match story.gain(context) {
                Some(event) => Some(event.clone()),
                None => inclusion_event(context, issue, context.target)?,
            },
            Kind::ModpostUndefined if story.loss(context).is_none() => {
                Story::of(context, &subject, Space::Ordinary)?
                    .loss(context)
                    .cloned()
            }
            kind if is_loss(kind) && !story.is_reused() => story.loss(context).cloned(),
            _ => return Self::of_signature(context, issue, story),
        };
        Ok(Self {
            // The kernel's own definition is the new form.
            arrival: event.clone().filter(|_| issue.kind == Kind::Redefinition),
            ..Self::told(&story, event.clone(), Vec::from_iter(event))
        })
    }

    /// The change may be in the declaration, in a typedef that it uses, or in the value given.
    fn of_signature(context: &Context, issue: &Issue, story: Story) -> Result<Self> {
        if let Some(found) = Self::of_misfit(context, issue, &story)? {
            return Ok(found);
        }
        let mut others = story
            .at_source
            .first()
            .map_or(Ok(Vec::new()), |declared| typedefs_in(context, declared))?;
        others.extend(issue.details.value.clone().map(Subject::Name));
        let any_change = Issue {
            kind: Kind::Other,
            ..issue.clone()
        };
        for other in others {
            let other = Story::of(context, &other, Space::Ordinary)?;
            if let Some(found) = Self::of_misfit(context, &any_change, &other)? {
                return Ok(found);
            }
        }
        // A macro that is gone shows as a syntax error, with no word of a missing name.
        let event = story
            .loss(context)
            .filter(|_| story.at_target.is_empty())
            .cloned();
        Ok(Self::told(&story, event.clone(), Vec::from_iter(event)))
    }

    fn of_misfit(context: &Context, issue: &Issue, story: &Story) -> Result<Option<Self>> {
        let Some(event) = story.misfit(context, issue)? else {
            return Ok(None);
        };
        let is_step = |step: &&Event| step.change == Change::Changed || step.number == event.number;
        let mut steps: Vec<Event> = story.events.iter().filter(is_step).cloned().collect();
        if context.is_backport() {
            steps.reverse();
        }
        // A later step that retypes some other parameter does not move the date.
        let arrival = steps.iter().rfind(|step| step.touches(issue));
        Ok(Some(Self {
            arrival: Some(arrival.unwrap_or(event).clone()),
            ..Self::told(story, Some(event.clone()), steps)
        }))
    }

    fn told(story: &Story, event: Option<Event>, steps: Vec<Event>) -> Self {
        Self {
            event,
            steps,
            arrival: None,
            source_declaration: story
                .at_source
                .first()
                .map(|declared| declared.text.clone()),
            target_declaration: story
                .at_target
                .first()
                .map(|declared| declared.text.clone()),
        }
    }
}
