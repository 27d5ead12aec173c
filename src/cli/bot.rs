//! `dekabes bot`.

use crate::players::{BotSpec, serve_spec};
use crate::sys::Result;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in or a .rhai script, as [LABEL=]SPEC
    bot: String,
}

pub fn run(args: &Args) -> Result<()> {
    serve_spec(&BotSpec::parse(&args.bot)?)
}
