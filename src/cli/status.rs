//! How a command that ran to its end went.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    /// It found a fault in what it was checking.
    Fault,
}
