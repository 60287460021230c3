//! Tells a change that drivers must follow from one that only rewords a declaration.

use prequel_kernel::Kernel;
use prequel_kernel::signature::parameter_count;

use crate::code::signature::Signature;
use crate::code::typing;
use crate::migration::Api;

/// Whether code that uses the API as the old kernel declares it is likely to stop compiling.
pub fn breaks_users(api: &Api, old: &Kernel, new: &Kernel) -> bool {
    if !api.is_code() || api.is_lost(old, new) {
        return true;
    }
    if api.container().is_some() {
        let ty = |kernel| api.ty(kernel);
        return (ty(old).zip(ty(new))).is_some_and(|(was, now)| {
            let are_numbers = typing::is_integer(&was, new) && typing::is_integer(&now, new);
            was != now && !are_numbers
        });
    }
    let counts = parameter_count(api, old).zip(parameter_count(api, new));
    let signatures = Signature::of(api, old).zip(Signature::of(api, new));
    counts.is_some_and(|(was, now)| was != now)
        || signatures.is_some_and(|(was, now)| {
            let mut pairs = was.parameters.iter().zip(&now.parameters);
            pairs.any(|(was, now)| !typing::fits(&was.ty, &now.ty, new))
                || !typing::is_void(&was.returns) && !typing::fits(&now.returns, &was.returns, new)
        })
}
