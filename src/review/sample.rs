//! A uniform sample of one bot's games, taken in one pass over any number of logs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::game::{Move, Purpose, RngKey, Seed, Turn};
use crate::sys::{Error, Result, is_same_file, shown_path};
use crate::text::{list, printable};
use crate::transcript::{RecordedGame, Transcript, plays_in};

/// By default a sample has about this many choices, as games are ten times longer in some modes than in others.
const USUAL_CHOICES: usize = 2500;
const FEWEST_USUAL_GAMES: usize = 5;
const MOST_USUAL_GAMES: usize = 200;
/// How many of the logs' names an error lists.
const MAX_NAMES: usize = 50;

pub struct SampleOptions<'a> {
    pub bot: &'a str,
    /// `None` for as many as have about [`USUAL_CHOICES`].
    pub games: Option<usize>,
    /// Only games with this number.
    pub only_game: Option<u64>,
    pub seed: Seed,
}

/// Equal for games that share their deals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DealsId {
    Seeded { seed: u64, number: u64 },
    Unseeded { file: usize, number: u64 },
}

pub struct SampledGame {
    /// An index into the sample's `files`.
    pub file: usize,
    pub game: RecordedGame,
}

pub struct GameSample {
    pub bot: String,
    pub files: Vec<String>,
    pub seed: Seed,
    pub games: Vec<SampledGame>,
    /// How many games the bot has in the logs.
    pub games_in_logs: u64,
    /// How many fingerprints the bot has in the logs.
    pub versions: usize,
}

impl GameSample {
    /// `on_game` is called for each game that is read.
    pub fn read(files: &[PathBuf], options: &SampleOptions, on_game: impl Fn()) -> Result<Self> {
        let SampleOptions { bot, seed, .. } = *options;
        let mut random = RngKey::from(seed).stream(Purpose::Tables, 0);
        let mut names = BTreeSet::new();
        let mut fingerprints = BTreeSet::new();
        let mut games_in_logs = 0;
        // Each game draws a random rank, and those with the lowest are kept.
        let mut kept = BTreeMap::new();
        for (file, path) in files.iter().enumerate() {
            if files[..file].iter().any(|earlier| is_same_file(earlier, path)) {
                return Err(Error::Input(format!("{} is named twice", shown_path(path))));
            }
            let mut transcript = Transcript::open(path)?.even_without_games();
            fingerprints
                .extend(transcript.read_header()?.and_then(|run| run.fingerprint_of(bot)).map(String::from));
            while let Some(game) = transcript.next_game()? {
                on_game();
                if options.only_game.is_some_and(|number| number != game.start.game) {
                    continue;
                }
                if game.start.players.iter().any(|name| name == bot) {
                    games_in_logs += 1;
                    kept.insert((random.word(), random.word(), games_in_logs), SampledGame { file, game });
                } else if names.len() < MAX_NAMES {
                    names.extend(game.start.players.iter().map(|name| printable(name)));
                }
                if kept.len() > options.games.unwrap_or(MOST_USUAL_GAMES) {
                    kept.pop_last();
                }
            }
        }
        if kept.is_empty() {
            return Err(no_games(options, &names));
        }
        let mut sample = Self {
            bot: bot.to_owned(),
            files: files.iter().map(|path| shown_path(path)).collect(),
            seed,
            games: kept.into_values().collect(),
            games_in_logs,
            versions: fingerprints.len(),
        };
        if options.games.is_none() {
            let usual_games = USUAL_CHOICES * sample.games.len() / sample.choices().count().max(1);
            sample.games.truncate(usual_games.max(FEWEST_USUAL_GAMES));
        }
        sample.games.sort_by_key(|sampled| (sampled.file, sampled.game.start.game));
        Ok(sample)
    }

    /// The bot's real choices, in every seat that it held.
    pub fn choices(&self) -> impl Iterator<Item = (&SampledGame, Turn<'static>, Move)> {
        let with_game = move |game| self.choices_in(game).map(move |(turn, played)| (game, turn, played));
        self.games.iter().flat_map(with_game)
    }

    pub fn choices_in(&self, sampled: &SampledGame) -> impl Iterator<Item = (Turn<'static>, Move)> {
        let is_own = move |turn: &Turn| sampled.game.start.players[turn.seat().index()] == self.bot;
        plays_in(&sampled.game).filter(move |(turn, _)| is_own(turn) && turn.is_real_choice())
    }
}

impl SampledGame {
    pub fn deals(&self) -> DealsId {
        let number = self.game.start.set.unwrap_or(self.game.start.game);
        match self.game.start.seed {
            Some(Seed(seed)) => DealsId::Seeded { seed, number },
            None => DealsId::Unseeded { file: self.file, number },
        }
    }
}

fn no_games(options: &SampleOptions, names: &BTreeSet<String>) -> Error {
    let bot = printable(options.bot);
    let players = list(names, "and");
    Error::Input(match options.only_game {
        Some(game) if names.is_empty() => format!("there is no game {game} in these logs"),
        Some(game) => format!("`{bot}` is not in game {game}; its players are {players}"),
        None if names.is_empty() => "there is no game in these logs".to_owned(),
        None if names.len() >= MAX_NAMES => format!("`{bot}` is in no game; the players include {players}"),
        None => format!("`{bot}` is in no game; the players are {players}"),
    })
}
