//! Why a process missed its first move. Each is stopped at that timeout, so no number of games would tell a bot that
//! loads late from one that is always slow. So one process is left to finish, and is asked again.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use super::link::{Link, LinkError};
use crate::bots::cause::{FaultCause, LATE_ANSWER_WAIT, Timeout};
use crate::bots::{BotSpec, Clock};
use crate::sys::{Result, lock};

/// By bot. A run would crawl if it waited for each of a bot's processes.
static FINDINGS: Mutex<BTreeMap<String, Timeout>> = Mutex::new(BTreeMap::new());

pub struct SlownessTest {
    /// All that could make one bot slower than another.
    bot: String,
}

impl SlownessTest {
    pub fn of(spec: &BotSpec) -> Self {
        let BotSpec { folder, text, environment, options, move_time, .. } = spec;
        Self { bot: format!("{folder:?} {text:?} {environment:?} {options:?} {move_time:?}") }
    }

    /// For a process whose `clock` has just run out on the question that `write` makes.
    pub fn run(&self, link: &mut Link, write: impl Fn(&mut Vec<u8>), clock: &Clock) -> Result<Timeout> {
        if let Some(&known) = lock(&FINDINGS).get(&self.bot) {
            return Ok(known);
        }
        let found = match link.receive(Some(LATE_ANSWER_WAIT)) {
            Ok((_, lateness)) => {
                let first = clock.allowance().unwrap_or_default() + lateness;
                ask_again(link, write, clock, first)?
            }
            Err(LinkError::Bot(_)) => Timeout::SilentAtFirstTurn,
            Err(LinkError::Stop(error)) => return Err(error),
        };
        Ok(*lock(&FINDINGS).entry(self.bot.clone()).or_insert(found))
    }
}

/// It gets no time bank, which a bot that needs it on every move would soon use up.
fn ask_again(
    link: &mut Link,
    write: impl Fn(&mut Vec<u8>),
    clock: &Clock,
    first: Duration,
) -> Result<Timeout> {
    match link.ask(write, clock.control().per_move) {
        Ok(_) => Ok(Timeout::SlowAtFirst(first)),
        Err(LinkError::Bot(FaultCause::Timeout(Timeout::Silent))) => Ok(Timeout::AlwaysSlow(first)),
        Err(LinkError::Bot(_)) => Ok(Timeout::Slow(first)),
        Err(LinkError::Stop(error)) => Err(error),
    }
}
