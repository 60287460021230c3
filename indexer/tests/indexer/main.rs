mod declarations;
mod diff;
mod durability;
mod history;
mod postings;
mod random;
mod repo;
mod soundness;
