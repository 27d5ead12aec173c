//! Why a server will not do what was asked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Refusal {
    /// The kind of error, for programs to act on. A later release may add codes.
    #[schemars(with = "String")]
    pub code: RefusalCode,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    BadRequest,
    BadName,
    NameTaken,
    WrongCode,
    SeatTaken,
    InGame,
    NotReady,
    Unseated,
    Abandoned,
    TooFast,
    ClockTooLong,
    ServerFailed,
    Limit,
    Idle,
    Replaced,
    /// From a later release.
    #[serde(untagged)]
    Unknown(String),
}

impl RefusalCode {
    pub fn because(self, detail: impl ToString) -> Refusal {
        Refusal { code: self, detail: detail.to_string() }
    }
}

impl Refusal {
    pub fn bad_request(detail: impl ToString) -> Self {
        RefusalCode::BadRequest.because(detail)
    }

    pub fn server_failed(detail: impl ToString) -> Self {
        RefusalCode::ServerFailed.because(detail)
    }
}
