//! `--move-time NAME=TIME`: the bots that have a clock of their own.

use std::collections::BTreeMap;

use super::spec::Kind;
use super::{BotSpec, MoveTime};
use crate::sys::{Error, Result};
use crate::text::{list, printable, shortened};

#[derive(Clone, Debug, Default)]
pub struct OwnTimes {
    pub by_name: BTreeMap<String, MoveTime>,
    /// The names on this command line. A league also remembers others, whose bots may have left.
    pub typed: Vec<String>,
}

impl OwnTimes {
    /// Gives each bot the time that goes with its name. A bot that is broken has no spec.
    ///
    /// The error is that a typed name would have no effect. The other bots have their times even then.
    pub fn assign<'a>(&self, bots: impl Iterator<Item = (&'a str, Option<&'a mut BotSpec>)>) -> Result<()> {
        let mut names = Vec::new();
        let mut builtins = Vec::new();
        for (name, spec) in bots {
            names.push(name);
            match spec {
                Some(spec) if matches!(spec.kind, Kind::Builtin(_)) => builtins.push(name),
                Some(spec) => spec.move_time = self.by_name.get(name).copied().or(spec.move_time),
                None => {}
            }
        }
        for name in &self.typed {
            let shown = shortened(name, 100);
            let problem = if builtins.contains(&name.as_str()) {
                format!("{shown} is a built-in, which has no clock")
            } else if names.is_empty() {
                format!("there is no bot here to call `{shown}`")
            } else if !names.contains(&name.as_str()) {
                let names = list(names.iter().map(|name| printable(name)), "and");
                format!("no bot is called `{shown}`. The bots are {names}")
            } else {
                continue;
            };
            return Err(Error::Input(format!("--move-time: {problem}")));
        }
        Ok(())
    }
}
