//! `dekabes ask`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::flags::{HostFlags, OptionFlags};
use super::output;
use super::output::Status;
use crate::ai::{Graded, grade};
use crate::arena::with_settings;
use crate::bots::{BotSpec, HandedIn, Hosting};
use crate::game::Turn;
use crate::protocol::turn_text;
use crate::review::{Answer, NamedBot, Question, ask_text as shown, start_bots};
use crate::sys::confine::Secrets;
use crate::sys::{Error, Result, interrupt};
use crate::table::stored::only_person;
use crate::table::terminal::OutputStyle;
use crate::text::{list, printable};
use crate::transcript::{RecordedGame, RecordedTurn};

const EXAMPLE: &str = r#"dekabes ask smart "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2 pass""#;

#[derive(clap::Args)]
#[command(override_usage = "dekabes ask [OPTIONS] BOT... POSITION\n       \
                            dekabes ask [OPTIONS] BOT... --from LOG --game N --round R --turn T")]
#[command(after_help = format!("Example:\n  {EXAMPLE}"))]
pub struct Args {
    /// Each bot (a built-in, a file, a folder, or a command in quotes), and then the position, in quotes
    #[arg(value_name = "BOT", required = true)]
    words: Vec<String>,
    /// Take the position from this transcript; `-` is stdin
    #[arg(long, value_name = "LOG", requires = "turn")]
    from: Option<PathBuf>,
    /// The game in that transcript [default: its first]
    #[arg(long, value_name = "N", requires = "from")]
    game: Option<u64>,
    /// The round, as `review` prints it
    #[arg(long, value_name = "R", requires = "from")]
    round: Option<u32>,
    /// The turn, as `review` prints it
    #[arg(long, value_name = "T", requires = "from")]
    turn: Option<u32>,
    /// The seat whose turn it was [default: the first bot's, or else the one person's, or else the lowest]
    #[arg(long, value_name = "S", requires = "from")]
    seat: Option<usize>,
    /// How hard to search for the ranking, as a percentage of `expert`'s usual work
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u32).range(10..=1_000_000))]
    effort: u32,
    /// Limit output to ASCII
    #[arg(long)]
    ascii: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    host: HostFlags,
}

/// Where the turn comes from.
enum Source {
    Position(Box<Turn<'static>>),
    /// The game, and each seat's turn in it that has the numbers given.
    Log(RecordedGame, Vec<RecordedTurn>),
}

pub fn run(args: &Args) -> Result<Status> {
    let (typed_bots, source) = match args.from.as_deref().zip(args.turn) {
        Some((log, id)) => (&args.words[..], find_turns(args, log, id)?),
        None => split_off_position(&args.words)?,
    };
    let specs: Vec<BotSpec> = typed_bots.iter().map(|bot| BotSpec::parse(bot)).collect::<Result<_>>()?;
    let hosting =
        args.host.prepare_for(HandedIn::Folders, args.host.limits(), Secrets::of(args.from.as_slice()))?;
    let specs = with_settings(specs, &args.options.settings, &hosting)?;
    let bots: Vec<NamedBot> =
        start_bots(&specs, &hosting)?.into_iter().collect::<Result<_, _>>().map_err(Error::Input)?;
    let (question, origin) = source.into_question(&bots[0].name, &hosting);
    let mut answers = Vec::new();
    for bot in &bots {
        answers.push((bot.name.as_str(), question.ask_with_all_prints(bot, &hosting)?));
    }
    let ranking = grade(&question.turn, args.effort, &interrupt::is_requested);
    interrupt::check()?;
    if args.json {
        output::print(output::json_line(&as_json(&question.turn, &answers, &ranking)))?;
    } else {
        let mut text = format!("{}{origin}\n", shown::question(&question));
        for (name, answer) in &answers {
            text += &format!("{name} {}\n{}", shown::deed(answer), shown::details(answer, "  "));
        }
        text += &format!("\n{}", shown::ranking_with_bots(&ranking, &answers));
        output::print(OutputStyle { is_ascii: args.ascii, ..OutputStyle::default() }.transliterate(&text))?;
    }
    let has_forfeit = answers.iter().any(|(_, answer)| answer.forfeit.is_some());
    Ok(if has_forfeit { Status::Fault } else { Status::Success })
}

fn split_off_position(words: &[String]) -> Result<(&[String], Source)> {
    match words {
        [bots @ .., line] if !bots.is_empty() && line.contains(';') => {
            let turn = Turn::from_position(line).map_err(|it| Error::Input(format!("the position: {it}")))?;
            Ok((bots, Source::Position(Box::new(turn))))
        }
        _ => Err(Error::Input(format!(
            "name a bot, and then give --from or a position, in quotes and with `;` between its parts:\n  {EXAMPLE}"
        ))),
    }
}

fn find_turns(args: &Args, log: &Path, id: u32) -> Result<Source> {
    let game = RecordedGame::find(log, args.game)?;
    let seat = args.seat.map(|seat| game.start.mode.seat(seat)).transpose().map_err(Error::Input)?;
    let turns = RecordedTurn::find(&game, seat, args.round, id)?;
    Ok(Source::Log(game, turns))
}

impl Source {
    /// Also returns lines that say which turn of a log it is.
    fn into_question(self, first_bot: &str, hosting: &Hosting) -> (Question, String) {
        let (game, mut turns) = match self {
            Self::Position(turn) => return (Question::of_position(*turn, hosting), String::new()),
            Self::Log(game, turns) => (game, turns),
        };
        let person = only_person(&game);
        let players = game.start.players.clone();
        // `review` prints only real choices, so of a bot's two seats, that is the one meant.
        turns.sort_by_key(|it| players[it.turn.seat().index()] == first_bot && !it.turn.is_real_choice());
        let own = turns.iter().position(|it| players[it.turn.seat().index()] == first_bot);
        let place = own.or_else(|| turns.iter().position(|it| Some(it.turn.seat()) == person));
        let RecordedTurn { turn, played } = turns.remove(place.unwrap_or(0));
        let seat = turn.seat();
        let id = turn.own.id;
        let deed = played.map_or("forfeited".to_owned(), |played| format!("played {played}"));
        let name = printable(&players[seat.index()]);
        let mut origin = format!(
            "In game {}, round {}, turn {id}, seat {seat} ({name}) {deed}.\n",
            turn.game(),
            turn.round()
        );
        origin += &shown::note_lines(played.and(game.note_at(&turn)), "  ");
        if !turns.is_empty() {
            let others = list(BTreeSet::from_iter(turns.iter().map(|it| it.turn.seat())), "or");
            origin += &format!("For another seat's turn {id}, add --seat {others}.\n");
        }
        (Question::new(turn, players, hosting), origin)
    }
}

fn as_json(turn: &Turn, answers: &[(&str, Answer)], ranking: &[Graded]) -> Value {
    #[derive(Serialize)]
    struct NamedAnswer<'a> {
        name: &'a str,
        #[serde(flatten)]
        answer: &'a Answer,
    }
    let message: Value = serde_json::from_str(&turn_text(turn)).expect("a turn is valid JSON");
    let bots: Vec<_> = answers.iter().map(|(name, answer)| NamedAnswer { name, answer }).collect();
    json!({"position": turn.position(), "turn": message, "move": answers[0].1.chosen, "ranking": ranking, "bots": bots})
}
