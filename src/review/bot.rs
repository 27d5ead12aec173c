//! Where a bot loses, over a sample of its games.

use std::collections::BTreeSet;

use serde::Serialize;

use super::losses::{Losses, MoveKind};
use super::sample::{DealsId, GameSample, SampledGame};
use crate::ai::{Choice, MeasuredLoss, NEVER_STOP};
use crate::arena::map_on_workers;
use crate::game::{Move, Seat, Seed, Turn};
use crate::sys::Result;

#[derive(Serialize)]
pub struct BotReview {
    pub name: String,
    /// How many games were graded.
    pub games: usize,
    pub games_in_logs: u64,
    pub seed: Seed,
    pub effort: u32,
    #[serde(flatten)]
    pub losses: Losses,
    pub by_tiles_in_hand: Vec<LossesByTiles>,
    pub by_kind: Vec<LossesByKind>,
    /// Every mistake, costliest first.
    pub worst: Vec<Mistake>,
}

#[derive(Serialize)]
pub struct LossesByTiles {
    pub tiles: usize,
    #[serde(flatten)]
    pub losses: Losses,
}

#[derive(Serialize)]
pub struct LossesByKind {
    pub kind: MoveKind,
    #[serde(flatten)]
    pub losses: Losses,
}

#[derive(Serialize)]
pub struct Mistake {
    pub file: String,
    pub game: u64,
    pub seat: Seat,
    pub kind: MoveKind,
    #[serde(flatten)]
    pub choice: Choice,
}

struct GradedChoice {
    deals: DealsId,
    tiles: usize,
    kind: MoveKind,
    measured: MeasuredLoss,
    mistake: Option<Box<Mistake>>,
}

impl BotReview {
    /// The result does not depend on `workers`. `on_choice` is called for each choice that is graded.
    pub fn of(sample: &GameSample, effort: u32, workers: usize, on_choice: impl Fn() + Sync) -> Result<Self> {
        let graded = grade_all(sample, effort, workers, &on_choice)?;
        let losses_where = |is_wanted: &dyn Fn(&GradedChoice) -> bool| {
            Losses::of(graded.iter().filter(|it| is_wanted(it)).map(|it| (it.deals, it.measured)))
        };
        let losses = losses_where(&|_| true);
        let by_tiles_in_hand = (graded.iter().map(|it| it.tiles).collect::<BTreeSet<_>>().into_iter().rev())
            .map(|tiles| LossesByTiles { tiles, losses: losses_where(&|it| it.tiles == tiles) })
            .collect();
        let by_kind = (MoveKind::ALL.iter())
            .map(|&kind| LossesByKind { kind, losses: losses_where(&|it| it.kind == kind) })
            .filter(|row| row.losses.choices > 0)
            .collect();
        let mut worst: Vec<Mistake> = graded.into_iter().filter_map(|it| it.mistake).map(|it| *it).collect();
        worst.sort_by(|a, b| b.choice.loss.total_cmp(&a.choice.loss));
        Ok(Self {
            name: sample.bot.clone(),
            games: sample.games.len(),
            games_in_logs: sample.games_in_logs,
            seed: sample.seed,
            effort,
            losses,
            by_tiles_in_hand,
            by_kind,
            worst,
        })
    }
}

/// In the order played.
fn grade_all(
    sample: &GameSample,
    effort: u32,
    workers: usize,
    on_choice: &(dyn Fn() + Sync),
) -> Result<Vec<GradedChoice>> {
    let graded = map_on_workers(workers, sample.choices(), |(game, turn, played)| {
        grade(sample, game, &turn, played, effort).inspect(|_| on_choice())
    })?;
    Ok(graded.into_iter().flatten().collect())
}

fn grade(
    sample: &GameSample,
    game: &SampledGame,
    turn: &Turn,
    played: Move,
    effort: u32,
) -> Option<GradedChoice> {
    let choice = Choice::of(turn, played, effort, NEVER_STOP)?;
    let kind = MoveKind::of(turn, played);
    let measured = choice.measure_again(effort, NEVER_STOP);
    let mistake = measured.is_mistake.then(|| {
        let file = sample.files[game.file].clone();
        let choice = Choice { note: game.game.note_at(turn).cloned(), ..choice };
        Box::new(Mistake { file, game: turn.game(), seat: turn.seat(), kind, choice })
    });
    Some(GradedChoice { deals: game.deals(), tiles: turn.hand().len(), kind, measured, mistake })
}
