//! From a build log to root-cause issues, and from each issue to a query.
