//! `dekabes report`.

use std::path::PathBuf;

use super::results::ResultFlags;
use crate::arena::report;
use crate::sys::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts of one mode and one set of house rules; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
    /// Replace a file that is not one of our reports
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let outputs = args.results.claim(&args.files, args.force, false)?;
    outputs.publish(&report(&args.files)?)
}
