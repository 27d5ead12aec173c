//! What another bot would gain at a bot's logged choices. Only those at which they differ need grading, and there the
//! luck of the real deal plays no part, so this takes far fewer games than a match.

use serde::Serialize;

use super::ask::{NamedBot, Question};
use super::losses::Losses;
use super::sample::{DealsId, GameSample, SampledGame};
use crate::ai::position::position_line;
use crate::ai::{MeasuredLoss, NEVER_STOP, grade_among};
use crate::arena::map_on_workers;
use crate::bots::{Hosting, Player, end_player};
use crate::game::{Move, Note, Seat, Seed, Turn};
use crate::sys::{Result, interrupt};

/// How many positions are listed for each bot.
const MOST_LISTED: usize = 5;
const LEAST_LISTED_GAIN: f64 = 0.001;

#[derive(Serialize)]
pub struct VersusReview {
    pub name: String,
    pub games: usize,
    pub games_in_logs: u64,
    pub seed: Seed,
    pub effort: u32,
    pub versus: Versus,
}

/// Gains are the other bot's, in chances of winning the game.
#[derive(Serialize)]
pub struct Versus {
    pub name: String,
    pub choices: u64,
    pub differ: usize,
    /// At each choice, counting those at which they agree.
    pub gain: f64,
    /// 95%. There is none if the games are too few.
    pub interval: Option<[f64; 2]>,
    /// Where it gains most, and where it loses most.
    pub better: Vec<Difference>,
    pub worse: Vec<Difference>,
}

#[derive(Clone, Serialize)]
pub struct Difference {
    pub file: String,
    pub game: u64,
    pub seat: Seat,
    pub round: u32,
    pub turn: u32,
    pub position: String,
    pub played: Move,
    pub note: Option<Note>,
    /// The other bot's move.
    pub instead: Move,
    pub instead_note: Option<Note>,
    pub gain: f64,
    pub margin: f64,
}

pub struct Comparison<'a> {
    pub sample: &'a GameSample,
    pub other: &'a NamedBot,
    pub hosting: &'a Hosting,
    pub effort: u32,
    pub on_choice: &'a (dyn Fn() + Sync),
}

/// One for each of a game's choices; `None` where the bots agree.
type GameDifferences = Vec<Option<Difference>>;

impl Comparison<'_> {
    pub fn review(&self, workers: usize) -> Result<VersusReview> {
        let sample = self.sample;
        let workers = workers.min(sample.games.len());
        let shares = map_on_workers(workers, 0..workers, |first| self.compare_share(first, workers))?;
        let mut games: Vec<_> =
            shares.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        games.sort_by_key(|&(index, _)| index);
        let choices = games.into_iter().flat_map(|(index, differences)| {
            differences.into_iter().map(move |difference| (sample.games[index].deals(), difference))
        });
        Ok(VersusReview {
            name: sample.bot.clone(),
            games: sample.games.len(),
            games_in_logs: sample.games_in_logs,
            seed: sample.seed,
            effort: self.effort,
            versus: Versus::of(&self.other.name, choices.collect()),
        })
    }

    /// One process answers in every `step`th game, since starting it may take long.
    fn compare_share(&self, first: usize, step: usize) -> Result<Vec<(usize, GameDifferences)>> {
        let NamedBot { spec, name } = self.other;
        let started = self.hosting.start(spec, &format!("{name}.versus{first}"));
        let mut player = started.map_err(|error| error.into_error(spec))?.player;
        let games = self.sample.games.iter().enumerate().skip(first).step_by(step);
        let compared =
            games.map(|(index, game)| Ok((index, self.compare_game(game, &mut *player)?))).collect();
        end_player(&mut *player);
        compared
    }

    fn compare_game(&self, game: &SampledGame, player: &mut dyn Player) -> Result<GameDifferences> {
        let mut differences = Vec::new();
        for (turn, played) in self.sample.choices_in(game) {
            interrupt::check()?;
            let mut question = Question::new(turn, game.game.start.players.clone(), self.hosting);
            let instead = question.move_of(player, self.other, self.hosting)?;
            differences.push(self.difference(game, &question.turn, played, instead));
            (self.on_choice)();
        }
        Ok(differences)
    }

    fn difference(
        &self,
        game: &SampledGame,
        turn: &Turn,
        played: Move,
        (instead, instead_note): (Move, Option<Note>),
    ) -> Option<Difference> {
        if played == instead {
            return None;
        }
        // The search had no part in choosing either move, so its noise favours neither.
        let graded = grade_among(turn, [played, instead].into_iter().collect(), self.effort, NEVER_STOP);
        let worse = graded.last()?;
        Some(Difference {
            file: self.sample.files[game.file].clone(),
            game: turn.game(),
            seat: turn.seat(),
            round: turn.round(),
            turn: turn.own.id,
            position: position_line(turn),
            played,
            note: game.game.note_at(turn).cloned(),
            instead,
            instead_note,
            gain: if worse.candidate == played { worse.loss } else { -worse.loss },
            margin: worse.loss_margin,
        })
    }
}

impl Versus {
    fn of(name: &str, choices: Vec<(DealsId, Option<Difference>)>) -> Self {
        // What the other bot would gain is what this one lost.
        let losses = Losses::of(choices.iter().map(|(deals, difference)| {
            let loss = difference.as_ref().map_or(0.0, |it| it.gain);
            (*deals, MeasuredLoss { loss, is_mistake: false })
        }));
        let mut differences: Vec<Difference> = choices.into_iter().filter_map(|(_, it)| it).collect();
        differences.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let better = differences.iter().filter(|it| it.gain > it.margin.max(LEAST_LISTED_GAIN));
        let worse = differences.iter().rev().filter(|it| -it.gain > it.margin.max(LEAST_LISTED_GAIN));
        Self {
            name: name.to_owned(),
            choices: losses.choices,
            differ: differences.len(),
            gain: losses.loss_per_choice,
            interval: if differences.is_empty() { Some([0.0; 2]) } else { losses.interval },
            better: better.take(MOST_LISTED).cloned().collect(),
            worse: worse.take(MOST_LISTED).cloned().collect(),
        }
    }
}
