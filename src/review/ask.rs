//! Asks a new process of a bot for its move in one turn.

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::arena::{entrant_names, start_each};
use crate::bots::{BotSpec, Clock, Failure, ForfeitReport, Hosting, Player, end_player};
use crate::game::{
    Action, FORMAT, Fault, GameEnd, GameEndReason, Move, Note, Reason, SeatEvent, TileSet, Turn,
};
use crate::sys::{Error, Result, interrupt};
use crate::text::printable;

/// A bot that has started once, with a name that no other in its list has.
pub struct NamedBot {
    pub spec: BotSpec,
    pub name: String,
}

/// A turn, and what leads up to it.
#[derive(Clone)]
pub struct Question {
    pub turn: Turn<'static>,
    /// One name per seat.
    pub players: Vec<String>,
}

#[derive(Serialize)]
pub struct Answer {
    /// `None` if it forfeited.
    #[serde(rename = "move")]
    pub chosen: Option<Move>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    pub forfeit: Option<AnswerFault>,
    /// Its stderr, which has a script's `print`. Each line is safe to print.
    pub prints: String,
    /// Our own lines at the end of `prints`.
    #[serde(skip)]
    denial_notes: Vec<String>,
}

#[derive(Serialize)]
pub struct AnswerFault {
    pub reason: Reason,
    pub detail: String,
    pub advice: Option<String>,
}

/// For each spec, in order: the bot, or why it cannot start.
pub fn start_bots(specs: &[BotSpec], hosting: &Hosting) -> Result<Vec<Result<NamedBot, String>>> {
    let (ready, broken) = start_each(specs.iter().cloned().map(Ok).enumerate().collect(), hosting)?;
    let names = entrant_names(&ready.iter().map(|it| (&it.spec, it.name.as_str())).collect::<Vec<_>>());
    let mut bots: Vec<_> =
        ready.into_iter().zip(names).map(|(it, name)| Ok(NamedBot { spec: it.spec, name })).collect();
    for bot in broken {
        bots.insert(bot.index, Err(bot.problem));
    }
    Ok(bots)
}

impl Question {
    pub fn new(mut turn: Turn<'static>, players: Vec<String>, hosting: &Hosting) -> Self {
        turn.own.time_ms = Clock::new(hosting.time).time_ms();
        Self { turn, players }
    }

    /// A position with no seed gets one from its line: the same each time, and different for each position.
    pub fn of_position(mut turn: Turn<'static>, hosting: &Hosting) -> Self {
        if turn.seed() == 0 {
            turn.own.seed = seed_from(&turn.position());
        }
        let players = turn.mode().seats().map(|seat| format!("seat{seat}")).collect();
        Self::new(turn, players, hosting)
    }

    /// `game_start`, and this round's events. They are made from the turn, so they cannot hold a hidden tile.
    pub fn events(&self) -> Vec<SeatEvent> {
        let turn = &self.turn;
        let seat = turn.seat();
        let own_plays = turn.history().filter(|action| action.seat() == seat).filter_map(Action::played);
        let ever_held = turn.hand() | own_plays.map(|played| played.tile).collect();
        let dealt = ever_held - TileSet::from_iter(turn.own.drawn);
        let (opener, _) = turn.first_play();
        let starts = [
            SeatEvent::GameStart {
                format: FORMAT,
                game: turn.game(),
                set: None,
                mode: turn.mode(),
                rules: *turn.rules(),
                players: self.players.clone(),
                seat,
            },
            SeatEvent::RoundStart { round: turn.round(), stake: turn.stake(), opener, hand: dealt },
        ];
        let actions = turn.history().map(|action| match action {
            Action::Play { seat, tile, end } => SeatEvent::Play { seat, tile, end },
            Action::Draw { seat, tile } => SeatEvent::Draw { seat, tile },
            Action::Pass { seat } => SeatEvent::Pass { seat },
        });
        starts.into_iter().chain(actions).collect()
    }

    /// The answer of a new process of `bot`, with the last few lines that it printed.
    pub fn ask(&self, bot: &NamedBot, hosting: &Hosting) -> Result<Answer> {
        self.ask_until_miss(bot, hosting, 1, |_| true).map(|(answer, _)| answer)
    }

    /// Asks a new process of `bot` up to so many `tries`, for as long as each move `is_right`. Returns its last answer,
    /// and the turn that it answered: each try is another game, with another seed.
    pub fn ask_until_miss(
        &self,
        bot: &NamedBot,
        hosting: &Hosting,
        tries: u64,
        is_right: impl Fn(Move) -> bool,
    ) -> Result<(Answer, Turn<'static>)> {
        interrupt::check()?;
        let mut player = match hosting.start(&bot.spec, &format!("{}.ask", bot.name)) {
            Ok(started) => started.player,
            Err(error) => error.into_forfeiter()?,
        };
        let clock = Clock::new(hosting.time_of(&bot.spec));
        let mut question = self.clone();
        let mut choice = question.choice_of(&mut *player, clock);
        for _ in 1..tries {
            if !choice.as_ref().is_ok_and(|&(chosen, _)| is_right(chosen)) {
                break;
            }
            question.move_to_next_game(&mut *player);
            choice = question.choice_of(&mut *player, clock);
        }
        let answer = question.answer(choice, &mut *player, bot)?;
        Ok((answer, question.turn))
    }

    /// The move of a running `player` of `bot`, which can then be asked another question. A forfeit is an error.
    pub fn move_of(
        &mut self,
        player: &mut dyn Player,
        bot: &NamedBot,
        hosting: &Hosting,
    ) -> Result<(Move, Option<Note>)> {
        match self.choice_of(player, Clock::new(hosting.time_of(&bot.spec))) {
            Ok(answer) => {
                self.end_game(player);
                Ok(answer)
            }
            Err(Failure::Stop(error)) => Err(error),
            Err(Failure::Fault(Fault { reason, detail })) => Err(Error::Stopped(format!(
                "{} forfeits ({reason}): {}\n`dekabes ask` shows more, with this position:\n  {}",
                printable(&bot.name),
                printable(&detail),
                self.turn.position()
            ))),
        }
    }

    fn end_game(&self, player: &mut dyn Player) {
        if player.options().events {
            let end = GameEnd { winner: None, reason: GameEndReason::MaxRounds, rounds: self.turn.round() };
            player.observe(&SeatEvent::GameEnd(end));
        }
    }

    fn move_to_next_game(&mut self, player: &mut dyn Player) {
        self.end_game(player);
        self.turn.public.to_mut().game += 1;
        self.turn.own.seed = seed_from(&self.turn.seed().to_string());
    }

    /// Ends the process that made this `choice`.
    fn answer(
        &self,
        choice: Result<(Move, Option<Note>), Failure>,
        player: &mut dyn Player,
        bot: &NamedBot,
    ) -> Result<Answer> {
        match choice {
            Ok((chosen, note)) => {
                // Some programs flush their stderr only as they exit.
                end_player(player);
                Ok(Answer {
                    chosen: Some(chosen),
                    note,
                    forfeit: None,
                    prints: player.stderr_tail(),
                    denial_notes: Vec::new(),
                })
            }
            Err(Failure::Fault(fault)) => {
                let report = ForfeitReport::new(player, &self.turn, fault);
                player.dismiss();
                let advice = report.advice(&bot.spec);
                let Fault { reason, detail } = report.fault;
                Ok(Answer {
                    chosen: None,
                    note: None,
                    forfeit: Some(AnswerFault { reason, detail, advice }),
                    prints: report.stderr,
                    denial_notes: report.denial_notes,
                })
            }
            Err(Failure::Stop(error)) => Err(error),
        }
    }

    /// [`Question::ask`], with all that the bot printed, unless the user is saving that in logs.
    pub fn ask_with_all_prints(&self, bot: &NamedBot, hosting: &Hosting) -> Result<Answer> {
        if hosting.bot_logs.is_some() {
            return self.ask(bot, hosting);
        }
        let failed = |cause| Error::host("keep a bot's prints in a temporary folder", &cause);
        let folder = tempfile::tempdir().map_err(failed)?;
        let mut answer =
            self.ask(bot, &Hosting { bot_logs: Some(folder.path().into()), ..hosting.clone() })?;
        // A built-in has no log.
        if let Some(log) = folder.path().read_dir().map_err(failed)?.next() {
            let bytes = log.and_then(|log| std::fs::read(log.path())).map_err(failed)?;
            let text = String::from_utf8_lossy(&bytes).replace('\t', " ");
            let notes = answer.denial_notes.iter().map(String::as_str);
            answer.prints = text.lines().chain(notes).map(printable).collect::<Vec<_>>().join("\n");
        }
        Ok(answer)
    }

    fn choice_of(
        &mut self,
        player: &mut dyn Player,
        mut clock: Clock,
    ) -> Result<(Move, Option<Note>), Failure> {
        self.turn.own.time_ms = clock.time_ms();
        let turn = &self.turn;
        let options = player.options();
        player.begin_game();
        if options.events {
            self.events().iter().for_each(|event| player.observe(event));
        }
        if let Some(forced) = turn.legal().only().filter(|_| options.skip_forced) {
            return Ok((forced, None));
        }
        let decision = player.choose(turn, &mut clock)?;
        Ok((turn.judge_answer(Ok(decision.attempt.into()))?, decision.note))
    }
}

fn seed_from(text: &str) -> u32 {
    u32::from_le_bytes(*Sha256::digest(text).first_chunk().expect("a hash has 32 bytes"))
}
