//! `dekabes report`.

use std::path::PathBuf;

use super::output;
use super::results::ResultFlags;
use crate::game::GameStart;
use crate::records::transcript::{Pairing, RunHeader, Transcript};
use crate::records::{RunResults, Summary};
use crate::sys::{Error, Result, shown_path};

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
    let (mut results, mut runs, mut first) =
        (RunResults::default(), Vec::<RunHeader>::new(), None::<GameStart>);
    for path in &args.files {
        let (file, mut transcript) = (shown_path(path), Transcript::open(path)?.even_without_games());
        if let Some(header) = transcript.read_header()? {
            let overlaps = |run: &RunHeader| {
                run.shard.zip(header.shard).is_none_or(|(a, b)| a == b || a.count != b.count)
            };
            if runs.iter().any(|run| run.unsharded() == header.unsharded() && overlaps(run)) {
                output::warn(format_args!(
                    "{file} repeats the seed and bots of an earlier file, so the intervals are too narrow"
                ));
            }
            header.names.iter().for_each(|name| _ = results.standings.entrant(name));
            runs.push(header.clone());
        }
        while let Some(game) = transcript.next_game().map_err(|flaw| explain(flaw, &transcript))? {
            let first = first.get_or_insert_with(|| game.start.clone());
            if (first.mode, first.rules) != (game.start.mode, game.start.rules) {
                let table = |start: &GameStart| start.rules.describe(start.mode).join(" ");
                let (this, others) = (table(&game.start), table(first));
                return Err(Error::Input(format!(
                    "{file}: game {} is {this}, but earlier games are {others}; report them apart",
                    game.start.game
                )));
            }
            first.seed = first.seed.filter(|&seed| game.start.seed == Some(seed));
            results.add_recorded(&game);
        }
        results.standings.close_set();
    }
    let GameStart { mode, rules, seed, .. } =
        first.ok_or_else(|| Error::input("there is no game to report on"))?;
    let has_everyone_played_all =
        results.standings.entrants.iter().all(|totals| totals.games == results.standings.games);
    let is_tournament = !has_everyone_played_all || runs.iter().any(|run| run.schedule != Pairing::Match);
    let mut summary = Summary::new(mode, rules, seed, results.standings, is_tournament);
    summary.has_given_deals = runs.iter().any(|run| run.deals.is_some());
    outputs.publish(&Summary { first_forfeits: results.first_forfeits, ..summary })
}

fn explain(flaw: Error, transcript: &Transcript) -> Error {
    let advice =
        if transcript.is_torn() { "; if the run was cut off, its --resume repairs the log" } else { "" };
    Error::Input(format!("{flaw}{advice}"))
}
