//! Follows a name that was replaced, step by step, to the one that the target has.

use crate::Result;
use crate::api_change::ApiChange;
use crate::context::Context;
use crate::examples::Effort;
use crate::findings::Findings;
use crate::timeline::{Event, Space, Story, Subject, issue_for};

const MOST_STEPS: usize = 8;

#[derive(Default)]
pub struct Succession {
    /// `None` if the trail ends in a name that went with no successor.
    pub last: Option<Subject>,
    /// Where the last name came, or for a backport where it went.
    pub arrival: Option<Event>,
    /// The loss of each name on the way.
    pub steps: Vec<Event>,
}

pub fn follow(
    context: &Context,
    first: Subject,
    space: Space,
    effort: Effort,
) -> Result<Succession> {
    let mut succession = Succession::default();
    let mut subject = first;
    for _ in 0..MOST_STEPS {
        let story = story_of(context, &subject, space)?;
        let Some(loss) = story.loss(context).filter(|_| is_lost(context, &story)) else {
            succession.arrival = story.gain(context).cloned();
            succession.last = Some(subject);
            break;
        };
        let issue = issue_for(&subject, loss.kind);
        let findings = Findings::of(context, &issue, None, &ApiChange::at(loss), effort, 1)?;
        let replaced_by = findings
            .successor
            .as_ref()
            .map(|next| next.name().to_owned());
        succession.steps.push(Event {
            replaced_by,
            ..loss.clone()
        });

        match findings.successor {
            Some(next) => subject = next,
            None => break,
        }
    }
    Ok(succession)
}

/// A struct's successor is a struct, unless it became a typedef.
fn story_of(context: &Context, subject: &Subject, space: Space) -> Result<Story> {
    if matches!(space, Space::Tag | Space::File) {
        let story = Story::of(context, subject, space)?;
        if space == Space::File || !story.at_target.is_empty() || !story.events.is_empty() {
            return Ok(story);
        }
    }
    Story::of(context, subject, Space::Ordinary)
}

fn is_lost(context: &Context, story: &Story) -> bool {
    let (Some(loss), gain) = (story.loss(context), story.gain(context)) else {
        return false;
    };
    // Headers have no declarations to look for, so the order of their events decides.
    let came_back = gain.is_some_and(|gain| (gain.number > loss.number) != context.is_backport());
    story.at_target.is_empty() && !came_back
}
