//! Fixes uses of a function, macro, type, constant or member by rewriting the code around each.
//!
//! Each edit in the examples suggests rules. For each place in the driver, the rules that match
//! there are replayed on all the examples, and one is taken only if it reproduces most of them.

mod check;
mod choose;
mod declared;
mod extents;
mod generalise;
mod history;
mod layout;
mod merge;
mod place;
mod rule;
mod smpl;

use std::collections::BTreeMap;

use self::choose::{Choice, Chooser, Objection, Tally};
use self::generalise::Layout;
use self::history::{Site, Verdict};
use self::place::Place;
use crate::code::{Code, Span};
use crate::evidence::{Driver, Evidence, Example, mentions};
use crate::model::{self, Proposal, Refusal, Support};

pub use self::history::{read, uses};
pub use self::rule::{Piece, show};

/// The commit that changed the API speaks for itself only with this many sites.
const LEAST_IN_API_COMMIT: usize = 3;

/// A proposal with no text means that the driver has no such use left.
pub fn infer(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Result<Proposal, Refusal> {
    let files = driver
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| mentions(file.text, evidence.symbol()));
    let codes: Vec<_> = files
        .map(|(number, file)| (number, file, Code::new(file.text)))
        .collect();
    let places: Vec<(usize, Vec<Place<'_>>)> = codes
        .iter()
        .map(|(number, file, code)| (*number, place::of_file(evidence, driver, file, code)))
        .collect();
    if places.iter().all(|(_, places)| places.is_empty()) {
        return Ok(Proposal::default());
    }
    let attempt = |examples: &[Example]| Inference::run(evidence, driver, examples, &places);
    // Each commit shows one step. The files as the target has them show where the steps end.
    let at_target = || attempt(&evidence.examples_at_target());
    let by_commit = || attempt(&evidence.examples);
    if evidence.chained {
        at_target().or_else(|refusal| by_commit().map_err(|_| refusal))
    } else {
        by_commit().or_else(|refusal| {
            if refusal.alternatives.is_empty() {
                Err(refusal)
            } else {
                at_target().map_err(|_| refusal)
            }
        })
    }
}

struct Inference<'a> {
    evidence: &'a Evidence<'a>,
    driver: &'a Driver<'a>,
    sites: &'a [Site<'a>],
    layout: Option<&'a Layout>,
    everyone: Chooser<'a>,
    api_author: Chooser<'a>,
    /// For each site that a chosen rule applies to, whether one agrees with it.
    replayed: BTreeMap<usize, bool>,
    proposal: Proposal,
}

impl<'a> Inference<'a> {
    fn run(
        evidence: &Evidence<'_>,
        driver: &Driver<'_>,
        examples: &[Example],
        places: &[(usize, Vec<Place<'_>>)],
    ) -> Result<Proposal, Refusal> {
        let layout = declared::layout(evidence);
        let pairs = history::read(examples);
        let sites = history::sites(evidence, examples, &pairs, layout.as_ref());
        let in_api_commit = sites
            .iter()
            .filter(|site| Some(site.commit()) == evidence.api_commit.as_ref());
        let mut inference = Inference {
            evidence,
            driver,
            sites: &sites,
            layout: layout.as_ref(),
            everyone: Chooser::new(evidence, driver, sites.iter().collect(), 1),
            api_author: Chooser::new(
                evidence,
                driver,
                in_api_commit.collect(),
                LEAST_IN_API_COMMIT,
            ),
            replayed: BTreeMap::new(),
            proposal: Proposal::default(),
        };
        for (file, places) in places {
            inference.fix_file(*file, places)?;
        }
        Ok(inference.finish())
    }

    fn fix_file(&mut self, file: usize, places: &[Place<'_>]) -> Result<(), Refusal> {
        let mut edits = Vec::new();
        // Code that an earlier place's rule rewrote or dropped, and the parts of it that stay.
        let mut covered: Vec<(Span, Vec<Span>)> = Vec::new();
        for place in places {
            let holds = |span: &Span| span.contains(&place.at);
            if covered
                .iter()
                .any(|(span, kept)| holds(span) && !kept.iter().any(holds))
            {
                continue;
            }
            let choice = self
                .choose(place)
                .map_err(|objection| self.refuse(place, objection))?;
            self.record(&choice.tally.rule);
            let (rule, found) = merge::with_twin(place, choice.tally.rule, choice.found)
                .map_err(|reason| self.refuse(place, Objection::Unfit(reason)))?;
            edits.extend(layout::edits(place.code, &rule, &found).ok_or("A variable is missing.")?);
            let kept = rule.after.iter().filter(|piece| piece.text().is_empty());
            covered.push((
                found.span.clone(),
                kept.filter_map(|hole| rule.value(&found, hole)).collect(),
            ));
            let container = self.evidence.issue.container.as_deref();
            self.proposal
                .add_rule(smpl::render(&rule, place, container));
        }
        self.proposal
            .edit(file, self.driver.files[file].text, &edits)
    }

    fn choose(&mut self, place: &Place<'_>) -> Result<Choice, Objection> {
        self.everyone.choose(place).or_else(|objection| {
            let authoritative = self.api_author.choose(place).ok();
            authoritative
                .or_else(|| self.by_declarations(place))
                .ok_or(objection)
        })
    }

    fn by_declarations(&self, place: &Place<'_>) -> Option<Choice> {
        let evidence = self.evidence;
        let tally = |rule| Tally::new(rule, &self.everyone.sites);
        let unopposed = |rule| {
            Some(tally(rule))
                .filter(|tally| tally.count(Verdict::Differs) <= tally.count(Verdict::Agrees))
        };
        let is_gone = evidence.declarations(evidence.target).is_empty();
        let fitting = |tally: Tally| {
            let found = place.find(&tally.rule)?;
            check::fits(evidence, self.driver, place, &tally.rule, &found).ok()?;
            Some(Choice { tally, found })
        };
        if !is_gone {
            let layout = self.layout?;
            let rule = declared::dropping(evidence, place, layout)
                .or_else(|| declared::forwarding(evidence, place, layout));
            return fitting(unopposed(rule?)?);
        }
        // What the kernel itself expanded the name to is right whatever others did.
        let unwrapped = || fitting(tally(declared::unwrapping(evidence)?));
        declared::renaming(evidence)
            .and_then(unopposed)
            .and_then(fitting)
            .or_else(unwrapped)
    }

    fn record(&mut self, rule: &rule::Rule) {
        for (number, site) in self.sites.iter().enumerate() {
            if let Some(verdict) = site.replay(rule) {
                *self.replayed.entry(number).or_default() |= verdict == Verdict::Agrees;
            }
        }
    }

    fn finish(mut self) -> Proposal {
        let agreeing = self.replayed.iter().filter(|(_, agrees)| **agrees);
        let support = Support {
            agreeing: agreeing.clone().count(),
            sites: self.replayed.len(),
        };
        self.proposal.support = (support.agreeing > 0).then_some(support);
        self.proposal.commits = model::cite(agreeing.map(|(&site, _)| self.sites[site].commit()));
        self.proposal
    }

    fn refuse(&self, place: &Place<'_>, objection: Objection) -> Refusal {
        let location = place.location();
        let reason = match objection {
            Objection::NoExample => {
                format!("No example shows how to change {location}.")
            }
            Objection::Disagreement => {
                format!("The examples do not agree on one edit for {location}.")
            }
            Objection::TooFew => {
                format!("Too few examples show that their edit suits {location}.")
            }
            Objection::Unfit(why) => format!("The examples' edit does not fit {location}: {why}."),
        };
        Refusal {
            reason,
            alternatives: history::alternatives(self.sites),
        }
    }
}
