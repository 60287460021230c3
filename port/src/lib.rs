//! Explains each porting issue from history: the API change and its best examples.
