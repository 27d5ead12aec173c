//! `dekabes check --positions`.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::command_line::CommandLine;
use super::output;
use crate::ai::position::Position;
use crate::bots::Hosting;
use crate::game::{Move, Moves, Turn};
use crate::review::{Answer, ListedPosition, NamedBot, Question, ask_text as shown};
use crate::sys::{Result, shown_path};
use crate::text::count;

pub struct Suite<'a> {
    pub file: &'a Path,
    pub positions: &'a [ListedPosition],
    /// A bot that samples may get a position right by luck, so it must do so this many times.
    pub tries: u64,
    pub hosting: &'a Hosting,
    /// The flags that `ask` needs to run a bot in the same way.
    pub flags: CommandLine,
    pub is_quiet: bool,
}

#[derive(Serialize)]
struct Outcome {
    line: usize,
    position: String,
    best: Vec<Move>,
    avoid: Vec<Move>,
    passed: bool,
    /// How many times it was asked. The `seed` and the answer are those of the last.
    tries: u64,
    seed: u32,
    #[serde(flatten)]
    answer: Answer,
}

impl Suite<'_> {
    /// Prints each miss as it is found. Returns whether the bot passed, and the fields of its `--json`.
    pub fn check(&self, bot: &Result<NamedBot, String>) -> Result<(bool, Value)> {
        let bot = match bot {
            Ok(bot) => bot,
            Err(problem) => {
                self.print(format!("FAIL  {problem}\n"))?;
                return Ok((false, json!({"problem": problem, "passed": 0, "positions": []})));
            }
        };
        let outcomes: Vec<Outcome> =
            self.positions.iter().map(|it| self.ask(bot, it)).collect::<Result<_>>()?;
        let passed = outcomes.iter().filter(|outcome| outcome.passed).count();
        let all = outcomes.len();
        let gap = if passed == all { "" } else { "\n" };
        let unjudged = match self.positions.iter().filter(|it| !it.position.judges_moves()).count() {
            0 => String::new(),
            lines => format!("; any legal move passes the {lines} with no `best` or `avoid`"),
        };
        self.print(format!("{gap}{} passed {passed} of {}{unjudged}.\n", bot.name, count(all, "position")))?;
        Ok((passed == all, json!({"passed": passed, "positions": outcomes})))
    }

    fn ask(
        &self,
        bot: &NamedBot,
        &ListedPosition { line, ref position }: &ListedPosition,
    ) -> Result<Outcome> {
        let question = Question::of_position(position.turn.clone(), self.hosting);
        let is_right = |chosen| position.accepts(chosen);
        let (answer, turn) = question.ask_until_miss(bot, self.hosting, self.tries, is_right)?;
        let passed = answer.chosen.is_some_and(is_right);
        // Each try is another game.
        let tries = turn.game();
        let seed = turn.seed();
        if !passed {
            let (why, details) = match answer.chosen {
                None => (String::new(), shown::details(&answer, "      ")),
                Some(_) if position.best.is_empty() => (", which it should avoid".to_owned(), String::new()),
                Some(_) => (format!(", but the best is {}", position.best), String::new()),
            };
            let when = if tries == 1 { String::new() } else { format!("on try {tries}, ") };
            // The first try's seed is the one that `ask` gives this line anyway.
            let command = self.ask_command(bot, if tries == 1 { position.turn.clone() } else { turn });
            let file = shown_path(self.file);
            let deed = shown::deed(&answer);
            self.print(format!(
                "FAIL  {file}:{line}: {when}{} {deed}{why}\n{details}      {command}\n",
                bot.name
            ))?;
        }
        let best = position.best.iter().collect();
        let avoid = position.avoid.iter().collect();
        Ok(Outcome { line, position: position.turn.position(), best, avoid, passed, tries, seed, answer })
    }

    fn ask_command(&self, bot: &NamedBot, turn: Turn<'static>) -> String {
        let line = Position { turn, best: Moves::default(), avoid: Moves::default() }.to_string();
        let mut flags = self.flags.clone();
        for (key, value) in &bot.spec.options {
            flags = flags.with("--set", format_args!("{key}={value}"));
        }
        if let Some(time) = bot.spec.move_time {
            flags = flags.with("--move-time", time);
        }
        flags.for_command("ask", [bot.spec.typed(), line]).text()
    }

    fn print(&self, text: String) -> Result<()> {
        if self.is_quiet { Ok(()) } else { output::print(text) }
    }
}
