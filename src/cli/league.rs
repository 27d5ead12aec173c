//! `dekabes league`.

use std::path::{Path, PathBuf};

use clap::value_parser;

use super::flags::{HostFlags, OptionFlags, TableFlags, parse_concurrency};
use super::output;
use super::progress::GamesBar;
use crate::arena::{Setup, fresh_seed, read_entrants};
use crate::bots::{BotFolder, BotSpec, Conditions, HandedIn, Limits, without_leftovers};
use crate::game::Seed;
use crate::league::site::write_site;
use crate::league::{History, LeagueFolder, LeaguePlan, LeagueSettings, Listed, play_league};
use crate::sys::confine::Secrets;
use crate::sys::{Error, Result, core_count, shown_path};
use crate::text::printable;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  dekabes league cup submissions/* smart --games 200")]
pub struct Args {
    /// The league's folder, which is made if it is new. It remembers --mode, --rule, --games, --tables, the clocks and the limits
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Each is [LABEL=]SPEC: a built-in, a file, a folder, a zip, or a command in quotes
    #[arg(value_name = "BOT", required_unless_present = "config")]
    bots: Vec<String>,
    /// Add the [[bot]] tables of a TOML file: name, command, folder, environment, options
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How many games to have at each table [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: Option<u64>,
    /// Have only N tables, at which all bots play about equally often
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    tables: Option<u32>,
    /// The secret that a new league's deals come from; whoever guesses it knows them all [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// Hide the players' names from the bots
    #[arg(long)]
    anonymous: bool,
    /// Let the entrants call `choice_of("expert")`
    #[arg(long)]
    allow_expert: bool,
    /// How many workers play games [default: auto, one for each core]
    #[arg(long, value_name = "N", value_parser = parse_concurrency)]
    concurrency: Option<usize>,
    /// Compress new tables' transcripts, as .zst
    #[arg(long)]
    compress: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    host: HostFlags,
}

pub fn run(args: &Args) -> Result<()> {
    args.table.rules()?;
    args.host.require_sandbox("a league")?;
    let mut entrants: Vec<Listed> = without_leftovers(&args.bots).map(|bot| named(bot)).collect();
    let listed = args.config.as_deref().map(read_entrants).transpose()?.unwrap_or_default();
    entrants.extend(listed.into_iter().map(|(name, spec)| Listed { name, folder: own_folder(&spec), spec }));
    let holds_a_bot = entrants.iter().any(|entrant| lies_in(&args.folder, entrant));
    let folder = LeagueFolder::open(&args.folder, holds_a_bot)?;
    let stored_limits =
        folder.settings.as_ref().and_then(|settings| settings.limits.clone()).unwrap_or_default();
    let limits = args.host.limits_over(stored_limits.clone());
    let mut conditions = args.host.conditions(&limits, args.anonymous);
    // Asking for the sandbox changes nothing here.
    conditions.sandbox.take_if(|is_on| *is_on);
    conditions.bars_expert = !args.allow_expert;
    let settings = settings(args, folder.settings.as_ref(), limits.clone(), &conditions)?;
    let mut history = History::read(&folder.path)?;
    // A bot's own time is stored later, once its name has been checked.
    let checked = Limits { own_move_ms: stored_limits.own_move_ms, ..limits.clone() };
    folder.save(&LeagueSettings { limits: Some(checked), ..settings.clone() })?;
    let secrets = Secrets::of(&[&folder.secrets(), args.config.as_slice()].concat());
    let mut hosting = args.host.prepare_for(HandedIn::Everyone, limits, secrets)?;
    if !args.allow_expert {
        hosting.without_expert = HandedIn::Everyone;
    }
    hosting.confinement.keep_apart(entrants.iter().filter_map(|entrant| entrant.spec.as_ref().ok()));
    let mut bar = GamesBar::new(!hosting.trace);
    let setup = Setup {
        mode: settings.mode,
        rules: settings.rules,
        hosting,
        conditions,
        concurrency: Some(args.concurrency.unwrap_or_else(core_count)),
        pins: false,
    };
    let plan = LeaguePlan {
        setup,
        settings,
        entrants,
        options: args.options.settings.clone(),
        compresses: args.compress,
        has_given_clock: args.host.move_time().is_some(),
    };
    let played = play_league(plan, &folder, &mut history, output::warn, |games, total| {
        if total > 0 {
            bar.show(games, Some(total));
        }
    });
    drop(bar);
    let published = played.and_then(|results| write_site(&folder, &results, &history).map(|()| results));
    if matches!(published, Err(Error::Interrupted)) {
        output::note("Interrupted. The site is as it was, and the same command goes on from here.");
    }
    let results = published?;
    for bot in &results.broken {
        output::warn(format_args!("{} is left out: {}", printable(&bot.name), bot.error));
    }
    if !args.json {
        return output::print(results.text(&folder.front_page()));
    }
    results.summary.warning_sentences().iter().for_each(output::warn);
    output::print(output::json_line(&results.json()))
}

fn named(bot: &str) -> Listed {
    let spec = BotSpec::parse(bot);
    // A folder that cannot be used is still the same entrant.
    let unusable = || Some(PathBuf::from(bot)).filter(|path| spec.is_err() && BotFolder::is_at(path));
    Listed { name: BotSpec::name_in(bot), folder: own_folder(&spec).or_else(unusable), spec }
}

fn lies_in(folder: &Path, entrant: &Listed) -> bool {
    let Ok(spec) = &entrant.spec else { return false };
    let mut own_paths = spec.files().into_iter().chain(own_folder(&entrant.spec));
    own_paths.any(|path| BotFolder::holds(folder, &path))
}

fn own_folder(spec: &Result<BotSpec>) -> Option<PathBuf> {
    spec.as_ref().ok()?.own_folder().map(Path::to_owned)
}

/// The flags over what the league has `stored`. Its games hold only for one mode, one set of rules and one seed.
fn settings(
    args: &Args,
    stored: Option<&LeagueSettings>,
    limits: Limits,
    conditions: &Conditions,
) -> Result<LeagueSettings> {
    let Some(stored) = stored else {
        return Ok(LeagueSettings {
            mode: args.table.mode(),
            rules: args.table.rules()?,
            seed: args.seed.map_or_else(fresh_seed, Ok)?,
            games: args.games.unwrap_or(100),
            tables: args.tables,
            limits: Some(limits),
            assumed_conditions: None,
        });
    };
    let mode = args.table.mode.unwrap_or(stored.mode);
    let rules = args.table.rules_over(stored.rules)?;
    let folder = shown_path(&args.folder);
    if (mode, rules) != (stored.mode, stored.rules) {
        let was = stored.rules.describe(stored.mode).join(" ");
        let asked = rules.describe(mode).join(" ");
        return Err(Error::Input(format!(
            "the league in {folder} plays {was}, not {asked}; start another in a new folder"
        )));
    }
    if args.seed.is_some_and(|seed| seed != stored.seed) {
        return Err(Error::Input(format!("the league in {folder} has another seed; leave out --seed")));
    }
    Ok(LeagueSettings {
        games: args.games.unwrap_or(stored.games),
        tables: args.tables.or(stored.tables),
        limits: Some(limits),
        assumed_conditions: match stored.limits {
            None => Some(conditions.clone()),
            Some(_) => stored.assumed_conditions.clone(),
        },
        ..stored.clone()
    })
}
