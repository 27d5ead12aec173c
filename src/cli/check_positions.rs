//! `dekabes check --positions`.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::command_line::CommandLine;
use super::output;
use crate::arena::ask::{Answer, NamedBot, Question};
use crate::game::Move;
use crate::players::Hosting;
use crate::records::ListedPosition;
use crate::sys::{Result, shown_path};
use crate::text::count;
use crate::ui::terminal::ask as shown;

pub struct Suite<'a> {
    pub file: &'a Path,
    pub positions: &'a [ListedPosition],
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
        let (passed, all) = (outcomes.iter().filter(|it| it.passed).count(), outcomes.len());
        let gap = if passed == all { "" } else { "\n" };
        self.print(format!("{gap}{} passed {passed} of {}.\n", bot.name, count(all, "position")))?;
        Ok((passed == all, json!({"passed": passed, "positions": outcomes})))
    }

    fn ask(
        &self,
        bot: &NamedBot,
        &ListedPosition { line, ref position }: &ListedPosition,
    ) -> Result<Outcome> {
        let answer = Question::of_position(position.turn.clone(), self.hosting).ask(bot, self.hosting)?;
        let (passed, text) = (answer.chosen.is_some_and(|it| position.accepts(it)), position.turn.position());
        if !passed {
            let (why, details) = match answer.chosen {
                None => (String::new(), shown::details(&answer, "      ")),
                Some(_) if position.best.is_empty() => (", which it should avoid".to_owned(), String::new()),
                Some(_) => (format!(", but the best is {}", position.best), String::new()),
            };
            let set = |flags: CommandLine, (key, value)| flags.with("--set", format_args!("{key}={value}"));
            let command = bot
                .spec
                .options
                .iter()
                .fold(self.flags.clone(), set)
                .for_command("ask", [bot.spec.typed(), text.clone()])
                .text();
            let (file, deed) = (shown_path(self.file), shown::deed(&answer));
            self.print(format!("FAIL  {file}:{line}: {} {deed}{why}\n{details}      {command}\n", bot.name))?;
        }
        let (best, avoid) = (position.best.iter().collect(), position.avoid.iter().collect());
        Ok(Outcome { line, position: text, best, avoid, passed, answer })
    }

    fn print(&self, text: String) -> Result<()> {
        if self.is_quiet { Ok(()) } else { output::print(text) }
    }
}
