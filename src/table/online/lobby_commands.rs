//! The commands that only an online player has: chat, `who`, `ladder`, `queue`, `fill` and `transfer`.

use std::collections::VecDeque;

use super::address::ServerAddress;
use super::chat::{Muted, speech};
use super::connection::ServerConnection;
use super::game_request::GameRequest;
use super::lobby_text::{ladder_text, queues_text, ratings_text, who_text};
use super::queries::begin_transfer;
use crate::ai::Builtin;
use crate::game::{Mode, Seat};
use crate::language::{listed, tr};
use crate::sys::{Error, Result};
use crate::table::lobby::{Notice, Request, TableState};
use crate::table::stored::builtin_at_level;
use crate::table::terminal::{Console, Keyword};
use crate::text::shortened;

const LADDER_ROWS: usize = 20;

/// Where the player is, and the means to go elsewhere.
pub struct Whereabouts<'a> {
    pub connection: &'a ServerConnection,
    pub address: &'a ServerAddress,
    pub name: &'a str,
    pub table: &'a mut Option<TableState>,
    pub wanted: &'a mut GameRequest,
    pub is_in_game: bool,
    /// Whether they are at a table, or have just finished a game and not moved on.
    pub has_company: bool,
}

/// What an answer that is on its way is for.
enum Awaited {
    Ladder,
    /// The ratings of these players.
    Ratings(Vec<String>),
    Who,
    Queues,
}

#[derive(Default)]
pub struct LobbyCommands {
    muted: Muted,
    /// The server answers in order.
    awaited: VecDeque<Awaited>,
    /// Once the person has asked the lobby for something, a refusal is its answer, and does not end the visit.
    pub have_been_used: bool,
}

impl LobbyCommands {
    pub fn run(&mut self, word: Keyword, rest: &str, here: Whereabouts, console: &mut Console) {
        self.have_been_used = true;
        if let Err(problem) = self.try_to_run(word, rest, here, console) {
            console.say(&problem.to_string());
        }
    }

    pub fn ask_for_ratings(&mut self, mode: Mode, players: &[String], connection: &ServerConnection) {
        let names: Vec<String> =
            players.iter().filter(|it| Builtin::name_within(it).is_none()).cloned().collect();
        connection.request(&Request::Ladder { mode: Some(mode), names: Some(names.clone()) });
        self.awaited.push_back(Awaited::Ratings(names));
    }

    /// Call it after a reconnection, as what was asked before will not be answered.
    pub fn forget_requests(&mut self) {
        self.awaited.clear();
    }

    /// Shows chat, or the answer to a command.
    pub fn show(&mut self, notice: &Notice, console: &mut Console) {
        if let Notice::Chat { from, speech } = notice {
            return self.muted.line(from, speech).into_iter().for_each(|line| console.say(&line));
        }
        match (notice, self.awaited.pop_front()) {
            (Notice::Ladder { standings }, Some(Awaited::Ratings(names))) => {
                console.say(&ratings_text(&names, standings))
            }
            (Notice::Ladder { standings }, _) => {
                console.show(ladder_text(standings, LADDER_ROWS, console.style()).trim_end())
            }
            (Notice::Who { queues, .. }, Some(Awaited::Queues)) => console.say(&queues_text(queues)),
            (Notice::Who { players, online, .. }, _) => console.say(&who_text(players, *online)),
            _ => {}
        }
    }

    fn try_to_run(
        &mut self,
        word: Keyword,
        rest: &str,
        here: Whereabouts,
        console: &mut Console,
    ) -> Result<()> {
        match (word, rest) {
            (Keyword::Mute | Keyword::Unmute, name) => {
                console.say(&self.muted.set(name, word == Keyword::Mute))
            }
            (Keyword::Say, _) if !here.has_company => return Err(Error::Input(tr!("nobody-to-talk-to"))),
            (Keyword::Say, typed) => {
                here.connection
                    .request(&Request::Chat(speech(typed, here.table.is_some()).map_err(Error::Input)?));
            }
            (Keyword::Who | Keyword::Queue, "") => {
                here.connection.request(&Request::Who);
                self.awaited.push_back(if word == Keyword::Who { Awaited::Who } else { Awaited::Queues });
            }
            (Keyword::Ladder, typed) => {
                let mode = if typed.is_empty() { None } else { Some(parse_mode(typed)?) };
                here.connection.request(&Request::Ladder { mode, names: None });
                self.awaited.push_back(Awaited::Ladder);
            }
            (Keyword::Transfer, _) => {
                console.show(&begin_transfer(here.address, here.name, console.style())?)
            }
            _ if here.is_in_game => return Err(Error::Input(tr!("finish-your-game-first"))),
            (Keyword::Queue, typed) => {
                (here.wanted.request, *here.table) = (Request::Queue { mode: parse_mode(typed)? }, None);
                here.connection.request(&here.wanted.request);
            }
            _ => fill(rest, here, console)?,
        }
        Ok(())
    }
}

/// `fill [SEAT] [BOT]`. A queue's seats cannot be filled, so from one it starts an unrated table of built-ins.
fn fill(typed: &str, here: Whereabouts, console: &mut Console) -> Result<()> {
    let (mut seat, mut bot) = (None, "smart".to_owned());
    for word in typed.split([' ', '=']).filter(|word| !word.is_empty()) {
        match (word.parse().ok().and_then(Seat::new), builtin_at_level(word)) {
            (Some(number), _) => seat = Some(number),
            (None, Some(builtin)) => bot = builtin.to_owned(),
            (None, None) if Builtin::NAMES.contains(&word) => bot = word.to_owned(),
            (None, None) => return Err(Error::Input(tr!("how-to-fill"))),
        }
    }
    match (&*here.table, &here.wanted.request) {
        (Some(table), _) if table.host != here.name => {
            return Err(Error::Input(tr!("only-the-host-fills")));
        }
        (None, &Request::Queue { mode }) => {
            console.say(&tr!("leaving-queue-for-built-ins"));
            here.wanted.request =
                Request::Host { mode, rules: Vec::new(), seat: None, move_ms: None, cover: None };
            here.wanted.fills = vec![Request::Fill { bot, seat: None }; mode.seat_count() - 1];
            here.connection.request(&here.wanted.request);
        }
        _ => here.connection.request(&Request::Fill { bot, seat }),
    }
    Ok(())
}

fn parse_mode(typed: &str) -> Result<Mode> {
    typed.parse().map_err(|_| {
        Error::Input(tr!("not-a-mode", typed = shortened(typed, 30), modes = listed(Mode::NAMES, "or")))
    })
}
