//! `dekabes tune`.

use std::path::{Path, PathBuf};

use clap::value_parser;
use sha2::{Digest, Sha256};

use super::flags::{HostFlags, OptionFlags, TableFlags, parse_concurrency};
use super::output;
use super::progress::GamesBar;
use crate::arena::Setup;
use crate::bots::BotSpec;
use crate::game::{Mode, Rules, Seed};
use crate::html::PAGE_MARK;
use crate::sys::{Error, Result, core_count, folders};
use crate::text::hex;
use crate::tune::{ParamRange, TuningLog, TuningPlan, tune};

#[derive(clap::Args)]
pub struct Args {
    /// A script or a program that has options
    bot: String,
    /// An integer or float option to tune, and its range; once for each
    #[arg(long = "param", value_name = "KEY=LOW..HIGH", required = true, num_args = 1)]
    ranges: Vec<ParamRange>,
    /// The bot to play [default: the same bot, with its starting values]
    #[arg(long, value_name = "BOT")]
    against: Option<String>,
    /// How many games to tune with. The last fifth checks the result
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// The seed for the deals and the search [default: random, and reported]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// How many workers play games [default: auto, one for each core]
    #[arg(long, value_name = "N", value_parser = parse_concurrency)]
    concurrency: Option<usize>,
    /// Keep each worker and its bots on one core (Linux): faster for quick bots, if the cores are free
    #[arg(long)]
    pin: bool,
    /// Continue the same command after it was stopped
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    host: HostFlags,
    /// Keep the progress here, for --resume [default: in your data folder, until the end]
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    log: Option<PathBuf>,
    /// Write a page that charts each value over time
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Replace a file that is not empty
    #[arg(long, help_heading = "Output")]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mode = args.table.mode();
    let rules = args.table.rules()?;
    let plan = TuningPlan {
        bot: BotSpec::parse(&args.bot)?,
        rival: args.against.as_deref().map(BotSpec::parse).transpose()?,
        settings: args.options.settings.clone(),
        ranges: args.ranges.clone(),
        games: args.games,
        seed: args.seed,
    };
    let mut inputs: Vec<PathBuf> = plan.rival.iter().chain([&plan.bot]).flat_map(BotSpec::files).collect();
    let log_file = args.log.clone().unwrap_or_else(|| own_log_file(&plan, mode, rules));
    output::refuse_to_overwrite(&log_file, &inputs)?;
    let log = open_log(args, &log_file)?;
    let is_resumable = log.is_some();
    inputs.push(log_file.clone());
    let claim_page = |path| output::claim_file(path, PAGE_MARK, args.force, &inputs);
    let page = args.html.as_deref().map(claim_page).transpose()?;
    let hosting = args.host.prepare(&[std::slice::from_ref(&log_file), args.html.as_slice()].concat())?;
    let mut bar = GamesBar::new(!hosting.trace);
    let setup = Setup {
        mode,
        rules,
        hosting,
        conditions: args.host.conditions(&args.host.limits(), false),
        concurrency: Some(args.concurrency.unwrap_or_else(core_count)),
        pins: args.pin,
    };

    let tuned = tune(&plan, setup, log, |games| {
        bar.show(games, Some(plan.games));
    });
    drop(bar);
    if matches!(tuned, Err(Error::Interrupted)) && is_resumable {
        output::note("Stopped. The same command with --resume goes on from here.");
    }
    let result = tuned?;
    let text = if args.json { output::json_line(&result.json()) } else { result.text() };
    output::print_unless_taken(&text, args.html.as_deref() == Some(Path::new("-")))?;
    if let Some(mut page) = page {
        page.append(result.html().as_bytes())?;
    }
    if args.log.is_none() && is_resumable {
        // If it stays, it only takes a little room.
        let _ = std::fs::remove_file(log_file);
    }
    Ok(())
}

/// A file in the data folder that only the same command, in the same folder, would choose.
fn own_log_file(plan: &TuningPlan, mode: Mode, rules: Rules) -> PathBuf {
    let TuningPlan { bot, rival, settings, ranges, games, seed } = plan;
    let bots = [Some(bot), rival.as_ref()].map(|spec| spec.map(BotSpec::typed));
    let settings: Vec<String> = settings.iter().map(ToString::to_string).collect();
    let folder = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
    let command = output::json_line(&(folder, bots, settings, ranges, mode, rules, games, seed));
    folders::data().join("tuning").join(format!("{}.jsonl", hex(&Sha256::digest(command)[..8])))
}

/// Without `--log` or `--resume`, a log that cannot be kept is no reason to stop.
fn open_log(args: &Args, path: &Path) -> Result<Option<TuningLog>> {
    if args.log.is_none() {
        // If this fails, opening the log will too, and say why.
        let _ = path.parent().map(folders::make_private);
    }
    match TuningLog::open(path, args.resume, args.force || args.log.is_none()) {
        Ok(log) => {
            if args.resume && log.header.is_none() {
                output::note("There is nothing to resume for this command, so it starts from the beginning.");
            }
            Ok(Some(log))
        }
        Err(error) if args.log.is_none() && !args.resume => {
            output::warn(format_args!("this tuning cannot be resumed if it stops: {error}"));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
