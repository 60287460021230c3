//! C as kernels write it: tokens, items, trees, declarations and types.
