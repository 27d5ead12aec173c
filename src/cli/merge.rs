//! `dekabes merge`.

use std::path::PathBuf;

use super::output;
use crate::arena::{Merged, merge};
use crate::sys::Result;
use crate::text::{count, list};
use crate::transcript::Log;

#[derive(clap::Args)]
pub struct Args {
    /// Every shard of one run, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Where the whole log goes
    #[arg(long, value_name = "FILE", default_value = "-")]
    log: PathBuf,
    /// Replace a file that is not empty
    #[arg(long)]
    force: bool,
    /// Join shards that were played by different versions of a bot, or under different clocks or limits
    #[arg(long)]
    allow_changed: bool,
}

pub fn run(args: &Args) -> Result<()> {
    crate::sys::raise_file_limit();
    output::refuse_to_overwrite(&args.log, &args.files)?;
    let mut log = Log::claim(&args.log, args.force)?;
    // A dry run first, so that a bad shard leaves nothing half written. A pipe can be read only once.
    let is_a_pipe = |file: &PathBuf| file.as_os_str() == "-" || (file.exists() && !file.is_file());
    if !args.files.iter().any(is_a_pipe) {
        merge(&args.files, args.allow_changed, |_| Ok(()))?;
    }
    let Merged { games, changed } = merge(&args.files, args.allow_changed, |text| log.append(text))?;
    if !changed.is_empty() {
        let names = list(changed, "and");
        output::warn(format_args!(
            "--allow-changed accepted a change to {names}, so this log mixes games from before and after it"
        ));
    }
    output::note(format_args!("merged {} from {}", count(games, "game"), count(args.files.len(), "shard")));
    Ok(())
}
