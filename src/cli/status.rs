//! A finished command's exit status.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    /// It found a fault in what it was checking.
    Fault,
}
