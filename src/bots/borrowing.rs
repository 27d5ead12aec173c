//! Keeps an entrant from passing off `expert`'s moves as its own.

use crate::ai::Builtin;

/// It is set for such an entrant's process, and so reaches any of our code that the entrant runs.
pub const NO_EXPERT_VARIABLE: &str = "DEKABES_NO_EXPERT";

#[derive(Debug, thiserror::Error)]
#[error(
    "an entrant of a league or a knockout cannot borrow `expert`, unless the organiser gives --allow-expert"
)]
pub struct ExpertIsBarred;

pub fn is_expert_barred_here() -> bool {
    std::env::var_os(NO_EXPERT_VARIABLE).is_some()
}

pub fn borrow(builtin: Builtin, is_expert_barred: bool) -> Result<Builtin, ExpertIsBarred> {
    if is_expert_barred && matches!(builtin, Builtin::Expert(_)) { Err(ExpertIsBarred) } else { Ok(builtin) }
}
