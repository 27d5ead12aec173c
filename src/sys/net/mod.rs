//! Sockets and TLS.

mod socket;
pub mod tls;

pub use socket::LineSocket;

use super::{Error, Result};

pub fn runtime(mut builder: tokio::runtime::Builder) -> Result<tokio::runtime::Runtime> {
    builder.enable_all().build().map_err(|cause| Error::host("start the network", &cause))
}
