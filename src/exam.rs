//! `dekabes check`: real games against a bot, steered into each awkward turn.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::ai::Builtin;
use crate::chance::Chance;
use crate::error::Result;
use crate::event::{FORMAT, GameStart, Reason, Seed};
use crate::players::program::Program;
use crate::players::{BotSpec, Clock, Failure, Hosting, NoStart, Player, Wishes};
use crate::protocol::{HELLO, Reply, write_turn};
use crate::referee::{Conduct, play_game};
use crate::rules::{Action, Attempt, Mode, Rules};
use crate::text::shortened;
use crate::view::{SeatEvent, Turn};

/// More than a match allows, so that a busy machine does not fail a sound bot.
const TIME_TO_LEAVE: Duration = Duration::from_secs(3);
const UNKNOWN_MESSAGE: &[u8] = b"{\"type\":\"small_talk\",\"about\":[\"weather\"]}\n";
const UNKNOWN_FIELD: &[u8] = b",\"later\":{\"tile\":[0,0],\"why\":[null,1.5]}}\n";

#[derive(Serialize)]
pub struct Check {
    pub name: String,
    pub passed: bool,
    #[serde(flatten)]
    pub failing: Option<Failing>,
}

#[derive(Serialize)]
pub struct Failing {
    pub problem: String,
    pub sent: String,
    pub reply: Option<String>,
    pub stderr: String,
    pub advice: String,
}

/// What is slipped in with each turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Novelty {
    None,
    Message,
    Field,
}

/// The turns to put to the bot. Its seat's other turns are played for it.
#[derive(Clone, Copy)]
struct Trial {
    name: &'static str,
    mode: Mode,
    rules: &'static [&'static str],
    wanted: fn(&Turn) -> bool,
    /// Games go on until this many have been asked.
    turns: u32,
    novelty: Novelty,
    advice: &'static str,
}

const PLAIN: Trial = Trial {
    name: "",
    mode: Mode::Teams,
    rules: &[],
    wanted: |_| true,
    turns: 5,
    novelty: Novelty::None,
    advice: "",
};

const AWKWARD: [Trial; 9] = [
    Trial {
        name: "an opening",
        rules: &["opener=winner"],
        wanted: |turn| turn.ends().is_none(),
        advice: "Before the opening, `ends` is null and `history` is empty.",
        ..PLAIN
    },
    Trial {
        name: "both ends equal",
        wanted: |turn| turn.ends().is_some_and(|[left, right]| left == right),
        advice: "When the ends are equal, `legal` lists each tile once, as `left`.",
        ..PLAIN
    },
    Trial {
        name: "a tile that fits both ends",
        wanted: |turn| turn.hand().len() > 1 && turn.legal().tiles().len() == 1 && turn.legal().len() == 2,
        advice: "Such a tile is in `legal` twice, so the reply must give `end`.",
        ..PLAIN
    },
    Trial {
        name: "a 14-tile hand",
        mode: Mode::Block14,
        wanted: |turn| turn.hand().len() == 14,
        advice: "A hand has 14 tiles in block14, and up to 21 in draw.",
        ..PLAIN
    },
    Trial {
        name: "draws in the history",
        mode: Mode::Draw,
        wanted: |turn| {
            let has_drawn = |own: bool| {
                turn.history().any(|it| matches!(it, Action::Draw { tile, .. } if tile.is_some() == own))
            };
            has_drawn(true) && has_drawn(false)
        },
        advice: "A `draw` has a `tile` only when it is your own, and never an `end`.",
        ..PLAIN
    },
    Trial {
        name: "passes in the history",
        wanted: |turn| turn.history().any(|action| matches!(action, Action::Pass { .. })),
        advice: "A `pass` has no `tile` and no `end`.",
        ..PLAIN
    },
    Trial {
        name: "house rules",
        rules: &["target=6", "dekabes=off", "team_block=team_total", "ties=stack"],
        advice: "docs/rules.md lists the values that `rules` can have.",
        ..PLAIN
    },
    Trial {
        name: "an unknown message type",
        novelty: Novelty::Message,
        advice: "Answer only `hello` and `turn`, and ignore every other type: that is how the protocol grows.",
        ..PLAIN
    },
    Trial {
        name: "an unknown field",
        novelty: Novelty::Field,
        advice: "Ignore fields that you do not know: that is how the protocol grows.",
        ..PLAIN
    },
];

/// Runs every check, each on a new copy of the bot, and reports each as it ends.
pub fn examine(spec: &BotSpec, hosting: &Hosting, mut report: impl FnMut(Check) -> Result<()>) -> Result<()> {
    let mut note = |name: &str, failing: Option<Failing>| {
        report(Check { name: name.to_owned(), passed: failing.is_none(), failing })
    };
    let start = || -> Result<Result<Program, Failing>> {
        let link =
            hosting.spawn(spec, &format!("{}.check", spec.name(None))).map_err(|it| it.into_error(spec))?;
        match Program::greet(link, spec, hosting.start_time) {
            Ok(program) => Ok(Ok(program)),
            Err(NoStart::Stop(error)) => Err(error),
            Err(NoStart::Bot { cause, stderr }) => {
                let advice = if spec.is_served() {
                    "A script must compile, have `fn choose(turn)`, and get to the end of its top level."
                } else {
                    r#"Read a line, write {"type":"ready"} and a newline, and flush stdout."#
                };
                let advice = advice.to_owned();
                Ok(Err(Failing { problem: cause, sent: text(HELLO), reply: None, stderr, advice }))
            }
        }
    };
    let mut first = match start()? {
        Ok(program) => program,
        Err(failing) => return note("answers hello", Some(failing)),
    };
    note("answers hello", None)?;
    let whole_games =
        Mode::ALL.iter().map(|&mode| (format!("plays {mode}"), Trial { mode, turns: 30, ..PLAIN }));
    for (name, trial) in whole_games.chain(AWKWARD.map(|trial| (trial.name.to_owned(), trial))) {
        match start()? {
            Ok(program) => note(&name, trial.run(program, hosting)?)?,
            Err(failing) => note(&name, Some(failing))?,
        }
    }
    let link = first.link();
    link.close_input(Instant::now());
    let has_left = link.ending_by(Instant::now() + TIME_TO_LEAVE).is_some();
    crate::os::interrupt::check()?;
    let failing = (!has_left).then(|| Failing {
        problem: "it was still running 3s after its input ended".to_owned(),
        sent: "(the end of input)".to_owned(),
        reply: None,
        stderr: link.stderr_tail(),
        advice: "Leave the loop when reading gives nothing.".to_owned(),
    });
    note("quits at the end of input", failing)
}

impl Trial {
    fn run(self, program: Program, hosting: &Hosting) -> Result<Option<Failing>> {
        let mode = self.mode;
        let rules = Rules { max_rounds: 3, ..Rules::default() }.with(self.rules).expect("they are valid");
        let examinee = Examinee { program, trial: self, asked: 0, sent: Vec::new(), reply: None };
        let examinee = Rc::new(RefCell::new(examinee));
        for game in 1.. {
            let own_seat = game as usize % mode.seat_count();
            let mut players: Vec<Box<dyn Player>> =
                mode.seats().map(|_| Box::new(Builtin::Random) as _).collect();
            players[own_seat] = Box::new(Rc::clone(&examinee));
            let names = mode.seats().map(|seat| format!("seat{seat}")).collect();
            let start =
                GameStart { format: FORMAT, game, set: None, mode, rules, seed: None, players: names };
            let (chance, conduct) = (
                Chance::new(Seed(1).into(), game, game, None),
                Conduct { time: hosting.time, anonymous: false },
            );
            let incident = play_game(start, chance, &mut players, conduct, |_| {})?.incidents.pop();
            let examinee = examinee.borrow();
            if let Some(incident) = incident {
                return Ok(Some(Failing {
                    problem: format!("{}: {}", incident.fault.reason, incident.fault.detail),
                    sent: text(&examinee.sent),
                    reply: examinee.reply.clone(),
                    stderr: incident.stderr,
                    advice: format!("{} {}", self.advice, general_advice(incident.fault.reason))
                        .trim()
                        .to_owned(),
                }));
            }
            // A bot that skips forced moves may never be asked such a turn.
            if examinee.asked >= self.turns || game == 500 {
                break;
            }
        }
        examinee.borrow_mut().program.say_goodbye(Instant::now() + Duration::from_millis(100));
        Ok(None)
    }
}

fn general_advice(reason: Reason) -> &'static str {
    match reason {
        Reason::IllegalMove => "Reply with an entry of `legal`.",
        Reason::BadReply => {
            "Write one JSON line for each turn, with the turn's `id`, and all else to stderr."
        }
        Reason::Timeout => "End the reply with a newline and flush stdout, within `time_ms`.",
        Reason::Resigned => "A bot should play the moves that it is asked for.",
        Reason::Crash | Reason::ScriptError | Reason::Disconnect => {
            "Pipe the line into the bot to see it fail again."
        }
    }
}

fn text(lines: &[u8]) -> String {
    String::from_utf8_lossy(lines.trim_ascii()).into_owned()
}

struct Examinee {
    program: Program,
    trial: Trial,
    asked: u32,
    sent: Vec<u8>,
    reply: Option<String>,
}

impl Player for Rc<RefCell<Examinee>> {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let Examinee { program, trial, asked, sent, reply } = &mut *self.borrow_mut();
        if !(trial.wanted)(turn) {
            return Player::choose(&mut Builtin::Random, turn, clock);
        }
        (*asked, *reply) = (*asked + 1, None);
        *sent = if trial.novelty == Novelty::Message { UNKNOWN_MESSAGE.to_vec() } else { Vec::new() };
        write_turn(sent, turn);
        if trial.novelty == Novelty::Field {
            sent.splice(sent.len() - "}\n".len().., UNKNOWN_FIELD.iter().copied());
        }
        let asking = program.link().ask(|out| out.extend_from_slice(sent), clock.allowance());
        let (line, spent) = asking.map_err(|trouble| trouble.ruling(clock))?;
        clock.charge(spent);
        *reply = Some(shortened(&text(line), 300));
        Ok(Reply::parse(line, turn)?)
    }

    fn wishes(&self) -> Wishes {
        self.borrow().program.wishes()
    }

    fn observe(&mut self, event: &SeatEvent) {
        self.borrow_mut().program.observe(event);
    }

    fn dismiss(&mut self) -> String {
        self.borrow_mut().program.dismiss()
    }
}
