//! The flags that `match` and `tournament` share.

use std::path::PathBuf;

use clap::value_parser;

use super::command_line::CommandLine;
use super::flags::{HostFlags, LogFlags, OptionFlags, TableFlags, parse_concurrency};
use super::progress::GamesBar;
use super::results::ResultFlags;
use super::run_display::RunDisplay;
use crate::arena::bracket::Bracket;
use crate::arena::stats::Sprt;
use crate::arena::{Knockout, MAX_GAMES, RunEnd, RunPlan, Setup, Summary, play_run};
use crate::bots::{BotSpec, HandedIn};
use crate::game::Seed;
use crate::sys::Result;
use crate::sys::confine::Secrets;
use crate::transcript::{GivenDeals, Pairing, ResumableLog, Shard};

#[derive(clap::Args)]
pub struct RunFlags {
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    part: PartFlags,
    #[command(flatten)]
    pub table: TableFlags,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    pub host: HostFlags,
    #[command(flatten)]
    log: LogFlags,
    #[command(flatten)]
    results: ResultFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
struct GameFlags {
    /// How many games to play at each table [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Start every game with these deals: JSON lines with `hands`, or a transcript
    #[arg(long, value_name = "FILE")]
    deals: Option<PathBuf>,
    /// Give every game new deals, instead of replaying deals with the bots rotated
    #[arg(long)]
    no_duplicate: bool,
    /// Hide the players' names from the bots
    #[arg(long)]
    anonymous: bool,
}

// Which of the games this process plays, and how. The command that replays one game leaves these out.
#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
struct PartFlags {
    /// The seed for the deals [default: random, and reported]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// Play only game N of a seeded run
    #[arg(long, value_name = "N", requires = "seed")]
    #[arg(conflicts_with = "shard", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    game: Option<u64>,
    /// Play part I of N of a seeded run; `merge` joins the parts
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    /// Continue from the last whole game in the log
    #[arg(long, requires = "log", conflicts_with = "force")]
    resume: bool,
    /// Resume even if a bot, a clock or a limit has changed since the log was begun
    #[arg(long, requires = "resume")]
    allow_changed: bool,
    /// How many workers play games, or `auto` for one on each core [default: auto if no bot can keep state, or else 1]
    #[arg(long, value_name = "N", value_parser = parse_concurrency)]
    concurrency: Option<usize>,
    /// Keep each worker and its bots on one core (Linux): faster for quick bots, if the cores are free
    #[arg(long)]
    pin: bool,
}

/// What `match` or `tournament` adds to the shared flags.
pub struct Contest {
    pub entrants: Vec<Result<BotSpec>>,
    pub pairing: Pairing,
    pub tables: Option<u32>,
    pub left_out: Vec<usize>,
    pub skips_broken: bool,
    pub sprt: Option<Sprt>,
    pub knockout: Option<Knockout>,
    pub bars_expert: bool,
    /// Those that the command has read, such as a list of entrants.
    pub files: Vec<PathBuf>,
}

impl RunFlags {
    /// A forfeit's report builds the command that replays its game from `typed`.
    pub fn run(&self, contest: Contest, typed: CommandLine) -> Result<Summary> {
        let Self { games: GameFlags { games, deals: deals_file, no_duplicate, anonymous }, part, .. } = self;
        let mode = self.table.mode();
        let rules = self.table.rules()?;
        let deals = deals_file.as_deref().map(|path| GivenDeals::read(path, mode)).transpose()?;
        let bot_files = contest.entrants.iter().flatten().flat_map(BotSpec::files);
        let inputs: Vec<PathBuf> = bot_files.chain(deals_file.clone()).chain(contest.files.clone()).collect();
        let log_file = self.log.log.as_slice();
        let log = self.log.claim_to_resume(&inputs, part.resume)?;
        let earlier = match &self.log.log {
            Some(path) if part.resume => ResumableLog::open(path)?,
            _ => None,
        };
        let outputs =
            self.results.claim(&[&inputs, log_file].concat(), self.log.force, self.log.is_stdout())?;
        let secrets = self.secrets(&contest);
        let handed_in = if contest.pairing == Pairing::Match { HandedIn::Nobody } else { HandedIn::Folders };
        let mut hosting = self.host.prepare_for(handed_in, self.host.limits(), secrets)?;
        let mut conditions = self.host.conditions(&self.host.limits(), *anonymous);
        if contest.bars_expert {
            hosting.without_expert = HandedIn::Everyone;
            conditions.bars_expert = true;
        }
        let bar = GamesBar::new(!hosting.trace);
        let setup = Setup {
            mode,
            rules,
            hosting,
            conditions,
            // Whoever runs shards has other plans for the cores.
            concurrency: part.concurrency.or(part.shard.map(|_| 1)),
            pins: part.pin,
        };
        let plan = RunPlan {
            setup,
            entrants: contest.entrants,
            settings: self.options.settings.clone(),
            left_out: contest.left_out,
            skips_broken: contest.skips_broken,
            allows_changed: part.allow_changed,
            pairing: contest.pairing,
            games: match &contest.knockout {
                Some(knockout) => Bracket::games_per_match(knockout.first_to),
                None => games.unwrap_or(if contest.sprt.is_some() { 1_000_000 } else { 100 }),
            },
            knockout: contest.knockout,
            tables: contest.tables,
            only_game: part.game,
            shard: part.shard,
            seed: part.seed,
            deals,
            duplicate: !no_duplicate,
            sprt: contest.sprt,
        };
        let typed = typed.without::<PartFlags>().without::<LogFlags>().without::<ResultFlags>();
        let mut display = RunDisplay::new(typed, bar);
        let RunEnd { summary, stopped_by } = play_run(plan, log, earlier, &mut display)?;
        drop(display);
        outputs.publish(&summary)?;
        stopped_by.map_or(Ok(summary), Err)
    }

    /// Whatever holds the seed or the deals, or will.
    fn secrets(&self, contest: &Contest) -> Secrets {
        let log = self.log.log.as_slice();
        let mut secrets =
            Secrets::of(&[log, self.games.deals.as_slice(), &contest.files, &self.results.files()].concat());
        // The other shards' logs have the same seed.
        if self.part.shard.is_some()
            && let [log] = log
            && let (Some(folder), Some(extension)) = (log.parent(), log.extension())
        {
            secrets.hide_all(folder, extension, 1);
        }
        secrets
    }
}
