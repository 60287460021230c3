//! Infers semantic patches from examples, applies them and checks the result.
