//! One thing that a compiler or modpost would object to, at one place.

use prequel_reduce::{Details, Kind};

/// A declaration of the kernel that may be to blame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub kind: Kind,
    pub symbol: String,
    pub container: Option<String>,
    /// Where the driver's file has it, or the macro that stands for it.
    pub offset: usize,
    pub details: Details,
}

/// How it is shown that a complaint is the new kernel's doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The rule has compared the two kernels itself.
    Given,
    /// The same code must draw no such complaint on the old kernel.
    AbsentBefore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// No fault by itself, but a place to change if the symbol has an issue.
    Mention,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Complaint {
    pub file: String,
    /// Where the fault is, which tells the same complaint on two kernels.
    pub offset: usize,
    /// A mismatch has several sides. The first whose declaration changed is blamed.
    pub causes: Vec<Cause>,
    pub proof: Proof,
    pub gravity: Gravity,
}

impl Cause {
    pub fn new(kind: Kind, symbol: &str, offset: usize) -> Self {
        Self {
            kind,
            symbol: symbol.to_owned(),
            container: None,
            offset,
            details: Details::default(),
        }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Details)) -> Self {
        change(&mut self.details);
        self
    }
}

impl Complaint {
    pub fn new(file: &str, cause: Cause, proof: Proof) -> Self {
        Self {
            file: file.to_owned(),
            offset: cause.offset,
            causes: vec![cause],
            proof,
            gravity: Gravity::Error,
        }
    }

    pub fn cause(&self) -> &Cause {
        &self.causes[0]
    }

    /// With one more sentence of advice.
    pub fn with_advice(mut self, sentence: &str) -> Self {
        for Cause { details, .. } in &mut self.causes {
            let earlier = details.advice.take().map(|advice| advice + " ");
            details.advice = Some(earlier.unwrap_or_default() + sentence);
        }
        self
    }
}
