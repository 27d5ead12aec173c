//! `dekabes check`: real games in which a bot is asked each kind of turn that bots often get wrong.

mod batches;
mod outcome;
mod subject;
mod trials;

use std::time::{Duration, Instant};

use humantime::format_duration;

use self::batches::check_batches;
use self::outcome::text;
pub use self::outcome::{Check, Failing};
use self::subject::Subject;
use self::trials::{PLAIN, SPECIAL_CASES, Trial};
use crate::bots::program::Program;
use crate::bots::{
    Batching, BotSpec, Clock, Diagnosis, Exit, Failure, ForfeitReport, Hosting, Player, StartError,
    end_player,
};
use crate::game::{GameRng, GameStart, Mode, Reason, Rules, Seed, Turn};
use crate::protocol::HELLO;
use crate::sys::{Result, interrupt};

const EXIT_CHECK: &str = "quits at the end of input";
/// The least that a bot gets, whatever `--exit-time` is, so that a busy machine does not fail a correct bot.
const TIME_TO_EXIT: Duration = Duration::from_secs(3);
/// A bot that skips forced moves may never be asked the turn that a trial wants, so a trial ends after this many.
const MAX_GAMES: u64 = 500;

/// Runs every check, each on a new process of the bot, and reports each as it ends.
pub fn check_bot(
    spec: &BotSpec,
    hosting: &Hosting,
    mut report: impl FnMut(Check) -> Result<()>,
) -> Result<()> {
    let mut note = |name: &str, failing: Option<Failing>| report(Check::new(name, failing));
    let spec = &*hosting.built(spec).map_err(|it| it.into_error(spec))?;
    let mut tester = BotTester { spec, hosting, failures: Vec::new() };
    let mut first = match tester.start()? {
        Ok(program) => program,
        Err(failing) => return note("answers hello", Some(failing)),
    };
    note("answers hello", None)?;
    let whole_games =
        Mode::ALL.iter().map(|&mode| (format!("plays {mode}"), Trial { mode, turns: 30, ..PLAIN }));
    for (name, trial) in whole_games.chain(SPECIAL_CASES.map(|trial| (trial.name.to_owned(), trial))) {
        note(&name, tester.run(trial)?)?;
    }
    // We batch a script ourselves, so only a program can get this wrong.
    if matches!(first.batching(), Batching::Asked(_))
        && let Ok(mut program) = tester.start()?
    {
        report(check_batches(&mut program, hosting.time)?)?;
        end_player(&mut program);
    }
    report(check_exit(&mut first)?)
}

/// A bot that exits late passes with a warning, since a busy machine may be the cause.
fn check_exit(program: &mut Program) -> Result<Check> {
    let start = Instant::now();
    let Exit::TooLate(exit_time) = end_player(program) else {
        interrupt::check()?;
        return Ok(Check::new(EXIT_CHECK, None));
    };
    let link = program.link();
    let longest = exit_time.max(TIME_TO_EXIT);
    let passed = link.ending_by(start + longest).is_some();
    let taken = start.elapsed();
    interrupt::check()?;
    let warning = passed.then(|| {
        format!(
            "It took {:.1}s to exit, and a run kills a bot after {}. Exit sooner, or play with --exit-time {}s.",
            taken.as_secs_f64(),
            format_duration(exit_time),
            taken.as_secs() + 2
        )
    });
    let failing = (!passed).then(|| Failing {
        problem: format!("it was still running {} after its input ended", format_duration(longest)),
        position: None,
        sent: "(the end of input)".to_owned(),
        reply: None,
        stderr: link.stderr_tail(),
        advice: "Leave the loop when reading gives nothing. If it needs longer, as to save a file, raise --exit-time."
            .to_owned(),
    });
    Ok(Check { warning, ..Check::new(EXIT_CHECK, failing) })
}

struct BotTester<'a> {
    spec: &'a BotSpec,
    hosting: &'a Hosting,
    /// Each turn that it has failed, with the reason, and its error or else the last line of its stderr.
    failures: Vec<((Reason, Option<String>), Turn<'static>)>,
}

impl BotTester<'_> {
    fn start(&self) -> Result<Result<Program, Failing>> {
        let Self { spec, hosting, .. } = *self;
        let tag = format!("{}.check", spec.name(None));
        match hosting.greet(hosting.spawn(spec, &tag).map_err(|it| it.into_error(spec))?, spec) {
            Ok(program) => Ok(Ok(program)),
            Err(StartError::Stop(error)) => Err(error),
            Err(StartError::Bot { cause, stderr }) => {
                let advice = start_advice(spec, &stderr).to_owned();
                Ok(Err(Failing {
                    problem: cause,
                    position: None,
                    sent: text(HELLO),
                    reply: None,
                    stderr,
                    advice,
                }))
            }
        }
    }

    fn run(&mut self, trial: Trial) -> Result<Option<Failing>> {
        let mut subject = match self.start()? {
            Ok(program) => Subject::new(program, trial),
            Err(failing) => return Ok(Some(failing)),
        };
        let mode = trial.mode;
        let rules = Rules { max_rounds: 3, ..Rules::default() }.with(trial.rules).expect("they are valid");
        for (game, seat) in (1..=MAX_GAMES).zip(mode.seats().cycle().skip(1)) {
            interrupt::check()?;
            if subject.asked >= trial.turns {
                break;
            }
            let start =
                GameStart::new(game, mode, rules, mode.seats().map(|seat| format!("seat{seat}")).collect());
            let rng = GameRng::new(Seed(1).into(), game, game, None);
            if let Some(forfeit) = subject.play(start, rng, seat, self.hosting.time)? {
                return self.explain(forfeit, &subject, trial).map(Some);
            }
        }
        end_player(&mut subject.program);
        Ok(None)
    }

    fn explain(&mut self, forfeit: ForfeitReport, subject: &Subject, trial: Trial) -> Result<Failing> {
        let advice = forfeit.advice(self.spec);
        let ForfeitReport { fault, position, stderr, .. } = forfeit;
        let turn = subject.turn.as_ref().expect("it forfeited on a turn");
        // A second try is no use after a timeout, or after an extra line of output, which a first turn cannot show.
        let may_be_earlier =
            !matches!(fault.reason, Reason::Timeout | Reason::BadReply) || !subject.events.is_empty();
        let diagnosis = Diagnosis::of(&stderr).filter(|_| fault.reason == Reason::Crash);
        let (sent, advice) = if diagnosis.as_ref().is_some_and(Diagnosis::is_missing_module) {
            (text(&subject.question), MISSING_MODULE.to_owned())
        } else if may_be_earlier && self.answers_alone(turn, trial)? {
            let cause = if subject.events.is_empty() { KEPT_FROM_EARLIER } else { AN_EVENT };
            let advice = advice.filter(|_| fault.reason == Reason::Crash);
            (text(&[&*subject.events, &subject.question].concat()), advice.unwrap_or(cause.to_owned()))
        } else {
            let general = advice.unwrap_or(general_advice(fault.reason).to_owned());
            // What is special about this trial is not the cause if the bot has failed in the same way without it.
            let last_line = || stderr.lines().last().map(str::to_owned);
            let symptom = (fault.reason, diagnosis.map(|it| it.to_string()).or_else(last_line));
            let mut alike = self.failures.iter().filter(|(earlier, _)| *earlier == symptom);
            let is_the_cause =
                trial.wants(turn) && alike.all(|(_, turn)| trial.wanted.is_some() && trial.wants(turn));
            self.failures.push((symptom, turn.clone()));
            let particular = if is_the_cause { trial.advice } else { "" };
            (text(&subject.question), format!("{particular} {general}").trim().to_owned())
        };
        let problem = format!("{}: {}", fault.reason, fault.detail);
        Ok(Failing { problem, position: Some(position), sent, reply: subject.reply.clone(), stderr, advice })
    }

    /// Whether a new process, sent nothing else, plays the turn legally.
    fn answers_alone(&self, turn: &Turn, trial: Trial) -> Result<bool> {
        let Ok(program) = self.start()? else { return Ok(false) };
        match Subject::new(program, trial).ask(turn, &mut Clock::new(self.hosting.time)) {
            Ok(decision) => Ok(turn.judge(decision.attempt).is_ok()),
            Err(Failure::Fault(_)) => Ok(false),
            Err(Failure::Stop(error)) => Err(error),
        }
    }
}

const AN_EVENT: &str = "A new process answers that turn, so look at the events before it. They need no answer, \
                        and debug text belongs on stderr. A rival's `draw` has no `tile`, and `winner` and `seat` may be null.";
const KEPT_FROM_EARLIER: &str = "A new process answers that turn, so look at what it keeps from earlier ones. \
                                 One process plays many games, and in `check` not every turn of them.";

const MISSING_MODULE: &str = "Correct its name, put it in the bot's folder, or have it installed where the bot \
                              will play. A bot that is handed in has no network.";

fn start_advice(spec: &BotSpec, stderr: &str) -> &'static str {
    match Diagnosis::of(stderr) {
        Some(diagnosis) if diagnosis.is_missing_module() => MISSING_MODULE,
        _ if spec.is_builtin_or_script() => {
            "A script must compile, have `fn choose(turn)`, and get to the end of its top level."
        }
        Some(_) => "Mend that error. It stops the bot before the first turn.",
        None if stderr.is_empty() => r#"Read a line, write {"type":"ready"} as one line, and flush stdout."#,
        None => {
            r#"Mend any error in its stderr. It must then read a line, write {"type":"ready"} as one line, and flush stdout."#
        }
    }
}

fn general_advice(reason: Reason) -> &'static str {
    match reason {
        Reason::IllegalMove => "Reply with an entry of `legal`.",
        Reason::BadReply => {
            "Write one JSON line for each turn, with the turn's `id`, and all else to stderr."
        }
        Reason::Resigned => "A bot should play the moves that it is asked for.",
        _ => "Pipe the line into the bot to see it fail again.",
    }
}
