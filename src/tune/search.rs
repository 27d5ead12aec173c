//! `dekabes tune`: searches for a bot's best option values, then checks them on new deals.

use super::log::{StepScores, TuningHeader, TuningLog};
use super::param::{Param, ParamRange};
use super::probe::{IdleOptions, idle_options};
use super::result::TuningResult;
use super::spsa::{Spsa, split};
use super::trials::{TUNED, TrialForfeit, TrialPlayer, Trials, with_trials};
use crate::arena::{
    Evidence, Keeps, MAX_GAMES, PlayedGame, ReadyEntrant, Run, RunEnd, RunNotice, RunObserver, RunPlan,
    Schedule, Scoreboard, Setup, Summary, fresh_seed, match_lineup, play_run, start_all,
};
use crate::bots::{BotSpec, ForfeitReport, Setting, declared_option, shown_options};
use crate::game::Seed;
use crate::protocol::BotOptions;
use crate::sys::{Error, Result};
use crate::text::{count, list, printable};

const MAX_PARAMS: usize = 50;
/// One game in this many is kept for the check.
const GAMES_PER_CHECK_GAME: u64 = 5;
/// Tuning stops once one game in this many of a step is forfeited, and at least [`LEAST_FORFEITS_TO_STOP`] are.
const GAMES_PER_TOLERATED_FORFEIT: u64 = 4;
const LEAST_FORFEITS_TO_STOP: u64 = 4;

pub struct TuningPlan {
    pub bot: BotSpec,
    /// Without one, the bot plays its own starting values.
    pub rival: Option<BotSpec>,
    pub settings: Vec<Setting>,
    pub ranges: Vec<ParamRange>,
    /// The whole budget.
    pub games: u64,
    pub seed: Option<Seed>,
}

/// Tunes, going on from whatever the `log` has. `progress` is told how many games of the budget have been played.
pub fn tune(
    plan: &TuningPlan,
    setup: Setup,
    mut log: Option<TuningLog>,
    mut progress: impl FnMut(u64),
) -> Result<TuningResult> {
    let Setup { mode, rules, .. } = setup;
    let games_per_trial = 2 * mode.side_count() as u64;
    let trials = (plan.games - plan.games.div_ceil(GAMES_PER_CHECK_GAME)) / games_per_trial;
    if trials == 0 {
        return Err(Error::Input(format!(
            "--games {} is too few to tune with; try some thousands",
            plan.games
        )));
    }
    let listed = [Some(&plan.bot), plan.rival.as_ref()].into_iter().flatten().cloned().collect();
    let mut entrants = start_all(listed, &plan.settings, &setup.hosting)?;
    if plan.rival.is_none() {
        entrants.push(entrants[TUNED].again("start"));
    }
    let params = params_of(&entrants[TUNED], &plan.ranges)?;
    let earlier_seed = log.as_ref().and_then(|log| Some(log.header.as_ref()?.seed));
    // A tuning that has begun may go on.
    if earlier_seed.is_none() {
        params.iter().try_for_each(Param::check_start)?;
    }
    let seed = plan.seed.or(earlier_seed).map_or_else(fresh_seed, Ok)?;
    let bots = [0, 1].map(|entrant| entrants[entrant].identity.fingerprint.clone());
    let conditions = setup.conditions_for(entrants.iter());
    let mut header = TuningHeader::new(mode, rules, seed, plan.games, params, bots, conditions);
    log.as_mut().map_or(Ok(()), |log| log.begin(&mut header))?;

    let schedule = Schedule::new(mode, vec![match_lineup(mode, 2).map_err(Error::Input)?], MAX_GAMES);
    let run = Run { keeps: Keeps { rounds: true, ..Keeps::default() }, ..Run::new(setup, entrants) };
    let bot = &run.entrants[TUNED];
    let mut search = Search::new(&header, &run, trials);
    let logged = log.as_ref().map_or_else(Vec::new, |log| log.steps.clone());
    for step in &logged {
        search.take(step)?;
    }
    with_trials(&run, &schedule, seed, |player| {
        let idle = idle_options(&header, &bot.spec.options, trials, player)?;
        if idle.keys.len() == header.params.len() {
            return Err(nothing_to_tune(&bot.name, &idle, games_per_trial));
        }
        if header.is_first_format() {
            check_by_replay(Search::new(&header, &run, trials), &logged, &idle.keys, player)?;
        }
        search.idle = idle.keys;
        while !search.spsa.next_trials().is_empty() {
            let step = search.play_step(player, |trials| progress(trials * games_per_trial))?;
            log.as_mut().map_or(Ok(()), |log| log.append(&step))?;
            search.take(&step)?;
        }
        Ok(())
    })?;

    let tuned = search.values_at(&search.spsa.answer());
    let spent = trials * games_per_trial;
    let mut changed = search.options_with(tuned.clone());
    changed.retain(|key, value| bot.declared.get(key) != Some(value));
    let mut check = check(&run, seed, &changed, plan.games - spent, |games| progress(spent + games))?;
    check.warnings.extend(run.batch_warnings());
    let path = search
        .spsa
        .path()
        .iter()
        .map(|(trials, shares)| (trials * games_per_trial, shares.clone()))
        .collect();
    let name = bot.name.clone();
    let rival = plan.rival.as_ref().map(|_| run.entrants[1].name.clone());
    let Search { idle, forfeits, .. } = search;
    Ok(TuningResult { name, rival, tuned, idle, changed, path, forfeits, check, header })
}

/// Format 1 has no checksums. But a missing line gives every later step the scores of other deals, so playing a late
/// step again shows it. `search` is at its start.
fn check_by_replay(
    mut search: Search,
    logged: &[StepScores],
    idle: &[String],
    player: &mut TrialPlayer,
) -> Result<()> {
    // A forfeit may not repeat, and ties look the same on any deals.
    let is_telling = |step: &StepScores| step.forfeits == 0 && step.scores.iter().any(|&score| score != 0);
    let Some(index) = logged.iter().rposition(is_telling) else { return Ok(()) };
    for step in &logged[..index] {
        search.take(step)?;
    }
    let scores = search.play_step(player, |_| {})?.scores;
    if scores == logged[index].scores {
        return Ok(());
    }
    // Other scores prove nothing if the bots do not repeat their games, or if holding the idle options changes them.
    search.idle = idle.to_vec();
    if search.play_step(player, |_| {})?.scores != scores {
        return Ok(());
    }
    Err(Error::Input(format!(
        "cannot resume: the log is damaged: step {} was changed, or one before it is missing or changed. Restore the \
         file, or delete all but its first line to play those steps again",
        index + 1
    )))
}

fn nothing_to_tune(bot: &str, idle: &IdleOptions, games_per_trial: u64) -> Error {
    Error::Input(format!(
        "there is nothing to tune: {} changed no move in {}, with values from all over the range. Check that {bot} \
         reads the value when it chooses, or give another range",
        list(idle.keys.iter().map(|key| printable(key)), "and"),
        count(idle.keys.len() as u64 * idle.trials * games_per_trial, "game"),
    ))
}

fn params_of(bot: &ReadyEntrant, ranges: &[ParamRange]) -> Result<Vec<Param>> {
    if ranges.len() > MAX_PARAMS {
        return Err(Error::Input(format!(
            "at most {MAX_PARAMS} options can be tuned at once, not {}",
            ranges.len()
        )));
    }
    let param = |(index, range): (usize, &ParamRange)| {
        let default = declared_option(&bot.name, &bot.declared, &range.key)?;
        if ranges[..index].iter().any(|earlier| earlier.key == range.key) {
            return Err(Error::Input(format!("--param {} is given twice", range.key)));
        }
        Param::new(range.clone(), bot.spec.options.get(&range.key).unwrap_or(default).clone())
    };
    ranges.iter().enumerate().map(param).collect()
}

struct Search<'a> {
    spsa: Spsa,
    params: &'a [Param],
    /// The keys of those that change no move, which stay at their start.
    idle: Vec<String>,
    run: &'a Run,
    forfeits: u64,
}

impl<'a> Search<'a> {
    fn new(header: &'a TuningHeader, run: &'a Run, trials: u64) -> Self {
        let params = &header.params;
        let start: Vec<f64> = params.iter().map(|param| param.share_of(&param.start)).collect();
        let units: Vec<f64> = params.iter().map(Param::unit).collect();
        let mut spsa = Spsa::new(header.seed, trials, &start, &units);
        spsa.is_first_format = header.is_first_format();
        Self { spsa, params, idle: Vec::new(), run, forfeits: 0 }
    }

    fn values_at(&self, shares: &[f64]) -> BotOptions {
        let value = |param: &Param, share: f64| {
            if self.idle.contains(&param.key) { param.start.clone() } else { param.value_at(share) }
        };
        self.params
            .iter()
            .zip(shares)
            .map(|(param, &share)| (param.key.clone(), value(param, share)))
            .collect()
    }

    /// The bot's starting options, with these `values` over them.
    fn options_with(&self, values: BotOptions) -> BotOptions {
        self.run.entrants[TUNED].spec.options.clone().into_iter().chain(values).collect()
    }

    /// `progress` is told how many trials have been played in all.
    fn play_step(&self, player: &mut TrialPlayer, mut progress: impl FnMut(u64)) -> Result<StepScores> {
        let trials = self.spsa.next_trials();
        // A group is kept whole for its batches, as far as that leaves every worker something to do.
        let parts = match self.run.plays_in_batches([0, 1].into_iter().collect()) {
            true => self.run.workers().div_ceil(self.spsa.next_groups().count()) as u64,
            false => trials.end - trials.start,
        };
        let mut groups = Vec::new();
        for group in self.spsa.next_groups() {
            let options =
                self.spsa.values_of(&group).map(|shares| self.options_with(self.values_at(&shares)));
            groups.extend(split(group, parts).map(|numbers| Trials { numbers, options: options.clone() }));
        }
        let games = 2 * self.run.setup.mode.side_count() as u64 * (trials.end - trials.start);
        let mut step = StepScores { scores: vec![0; trials.clone().count()], forfeits: 0 };
        let mut played = trials.start;
        progress(played);
        player.play(groups, |result| {
            played += 1;
            progress(played);
            step.scores[(result.number - trials.start) as usize] = result.score;
            step.forfeits += result.forfeits.len() as u64;
            if step.forfeits >= LEAST_FORFEITS_TO_STOP.max(games / GAMES_PER_TOLERATED_FORFEIT) {
                return Err(self.keeps_forfeiting(&result.forfeits[0], step.forfeits, games));
            }
            Ok(())
        })?;
        Ok(step)
    }

    fn take(&mut self, step: &StepScores) -> Result<()> {
        let is_plausible = |score: &i64| i32::try_from(*score).is_ok();
        if step.scores.is_empty()
            || step.scores.len() != self.spsa.next_trials().count()
            || !step.scores.iter().all(is_plausible)
        {
            return Err(Error::Input(format!(
                "cannot resume: step {} of the log is damaged",
                self.spsa.path().len()
            )));
        }
        self.spsa.step(&step.scores);
        self.forfeits = self.forfeits.saturating_add(step.forfeits);
        Ok(())
    }

    fn keeps_forfeiting(
        &self,
        TrialForfeit { entrant, options, report }: &TrialForfeit,
        times: u64,
        games: u64,
    ) -> Error {
        let ReadyEntrant { spec, name, .. } = &self.run.entrants[*entrant];
        let options = shown_options(if *entrant == TUNED { options } else { &spec.options });
        let mut message = format!(
            "{name} keeps forfeiting, so tuning has stopped: {} among {games} games.\n  {}{}: {}",
            count(times, "forfeit"),
            report.fault.reason,
            if options.is_empty() { String::new() } else { format!(", with {}", options.join(" ")) },
            report.fault.detail
        );
        message.extend(report.stderr.lines().map(|line| format!("\n  | {line}")));
        message.extend(report.advice(spec).map(|advice| format!("\n  {advice}")));
        Error::Stopped(message)
    }
}

/// Plays the `tuned` options against the starting ones. `progress` is told how many games have been played.
fn check(
    run: &Run,
    seed: Seed,
    tuned: &BotOptions,
    games: u64,
    progress: impl FnMut(u64),
) -> Result<Summary> {
    let start =
        BotSpec { label: Some("start".to_owned()), settings: Vec::new(), ..run.entrants[TUNED].spec.clone() };
    let tuned = BotSpec { label: Some("tuned".to_owned()), options: tuned.clone(), ..start.clone() };
    // Both have the bot's own time already, and neither has its name.
    let mut setup = run.setup.clone();
    setup.hosting.own_times = Default::default();
    let plan = RunPlan {
        // Another seed, so that none of its deals was tuned on.
        seed: Some(Seed(!seed.0)),
        ..RunPlan::of_match(setup, vec![Ok(tuned), Ok(start)], games)
    };
    let RunEnd { summary, stopped_by } = play_run(plan, None, None, &mut CheckObserver(progress))?;
    stopped_by.map_or_else(|| run.check_unchanged(TUNED), Err).map(|()| summary)
}

struct CheckObserver<F>(F);

impl<F: FnMut(u64)> RunObserver for CheckObserver<F> {
    fn notice(&mut self, _: RunNotice) {}

    fn progress(&mut self, scoreboard: &Scoreboard, _: u64) {
        self.0(scoreboard.results.standings.games);
    }

    fn evidence(&self, _: &Run, _: &[usize], _: &PlayedGame, _: &ForfeitReport) -> Option<Evidence> {
        None
    }
}
