//! `dekabes bot`.

use super::flags::OptionFlags;
use crate::bots::{BotSpec, HANDOVER_FLAG, serve_handover, serve_spec};
use crate::sys::Result;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in or a .rhai script, as [LABEL=]SPEC
    bot: String,
    #[command(flatten)]
    options: OptionFlags,
    /// Read the script from stdin, as the referee sends it
    #[arg(long = HANDOVER_FLAG, hide = true)]
    handover: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.handover {
        serve_handover()
    } else {
        serve_spec(&BotSpec::parse(&args.bot)?, &args.options.settings)
    }
}
