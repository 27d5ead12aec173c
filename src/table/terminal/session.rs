//! A person at the console, at any table: it draws their client, and turns what they type into actions.

use std::time::{Duration, Instant};

use super::board::{banner, board, hand};
use super::coach::{self, RetryBy};
use super::command::{self, Command, Keyword};
use super::console::{Console, Input, PLAIN_PROMPT, Question};
use super::style::OutputStyle;
use super::texts;
use super::tips::Tips;
use super::turn_clock::TurnClock;
use crate::ai::position::position_line;
use crate::game::{Attempt, Finish, Illegal, Move, SeatEvent, Tile, TileSet, Turn};
use crate::language::tr;
use crate::sys::Result;
use crate::table::client::lobby_text::time_text;
use crate::table::client::{Action, Client, KeptAt, Message, Screen, Stage, Table};
use crate::table::lobby::{Notice, Request};
use crate::table::narration::{Fact, Narrator, move_name, rules_text};
use crate::table::offline::OfflineTable;
use crate::text::shortened;

const LADDER_ROWS: usize = 20;
/// After this long without an event, a person is told whose turn it is.
const LONG_WAIT: Duration = Duration::from_secs(4);

/// Plays games until someone quits, or wants no more. However it ends, a game under way is saved.
pub fn play_offline(console: &mut Console, mut table: OfflineTable) -> Result<()> {
    console.expect_typing();
    let game = table.game();
    let mut tips = tips_for(console);
    if !game.is_resumed() && game.save().game == 1 {
        if console.has_keyboard() { tips.add(tr!("welcome")) } else { console.say(&tr!("welcome")) }
    }
    let narrator = if game.is_shared() { table.shared_narrator() } else { Narrator::in_second_person() };
    let is_shared = game.is_shared();
    let mut session = Session { is_shared, tips, ..Session::new(console, &mut table, narrator) };
    let played = session.run();
    if played.is_err() {
        let _ = session.act(Action::Leave);
    }
    played
}

/// Plays games until the person quits, or wants no more.
pub fn play_online(console: &mut Console, table: &mut dyn Table) -> Result<()> {
    console.expect_typing();
    let mut tips = tips_for(console);
    if tips.is_newcomer() {
        tips.add(tr!("welcome"));
    }
    Session { is_online: true, tips, ..Session::new(console, table, Narrator::in_second_person()) }.run()
}

/// A pipe needs no teaching.
fn tips_for(console: &Console) -> Tips {
    if console.has_keyboard() { Tips::for_this_person() } else { Tips::default() }
}

struct Session<'a> {
    console: &'a mut Console,
    table: &'a mut dyn Table,
    client: Client,
    /// An online table goes on while the person types. An offline one waits for them.
    is_online: bool,
    /// Whether several people take turns at the keyboard.
    is_shared: bool,
    is_closed: bool,
    follow_up: Option<FollowUp>,
    /// That of their last turn online.
    clock: Option<TurnClock>,
    /// When the last event came. `None` once the wait since then has been reported.
    waiting_since: Option<Instant>,
    tips: Tips,
    /// Whether the game has been started for a pipe, since the table last changed.
    has_asked_to_start: bool,
}

/// A question that their last line has raised.
#[derive(Clone, Copy)]
enum FollowUp {
    WhichEnd(Tile),
    ReallyResign,
}

impl<'a> Session<'a> {
    /// For someone who is alone and offline.
    fn new(console: &'a mut Console, table: &'a mut dyn Table, narrator: Narrator) -> Self {
        Self {
            console,
            table,
            client: Client::new(Screen::Terminal, narrator),
            is_online: false,
            is_shared: false,
            is_closed: false,
            follow_up: None,
            clock: None,
            waiting_since: None,
            tips: Tips::default(),
            has_asked_to_start: false,
        }
    }

    fn run(&mut self) -> Result<()> {
        while !self.is_closed {
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let messages = self.table.next();
        let is_table_waiting = messages.is_empty();
        self.show_all(messages)?;
        let input = match self.client.stage() {
            Stage::Arriving => None,
            _ if self.is_closed => None,
            _ if self.is_online => {
                self.watch_the_time();
                self.console.poll(&self.question())?
            }
            _ if is_table_waiting => Some(self.console.ask(&self.question())?),
            _ => None,
        };
        match input {
            Some(Input::Line(line)) => self.obey(&line),
            Some(Input::End) => self.act(Action::Leave),
            Some(Input::Resized) => {
                self.show_board_on_turn();
                Ok(())
            }
            None => self.start_for_a_pipe(),
        }
    }

    /// A pipe whose next line is meant for the game wants that game.
    fn start_for_a_pipe(&mut self) -> Result<()> {
        let is_due = matches!(self.client.stage(), Stage::WaitingForGame) && self.client.can_start();
        if is_due && self.console.has_piped_answer() && !std::mem::replace(&mut self.has_asked_to_start, true)
        {
            return self.act(Action::Lobby(Request::Start));
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let messages = self.client.act(action, self.table);
        self.show_all(messages)
    }

    fn say(&mut self, text: &str) -> Result<()> {
        self.console.say(text);
        Ok(())
    }
}

/// Drawing what the table tells.
impl Session<'_> {
    fn show_all(&mut self, messages: Vec<Message>) -> Result<()> {
        messages.into_iter().try_for_each(|message| self.show(message))
    }

    fn show(&mut self, message: Message) -> Result<()> {
        let was_arriving = matches!(self.client.stage(), Stage::Arriving);
        let news = self.client.receive(&message);
        self.tips.teach(&news.lessons, self.client.game().narrator());
        if news.is_new_stage {
            self.begin_stage();
        }
        match message {
            Message::Event(event) => self.narrate(&event, &news.facts),
            Message::CaughtUp => self.console.say(&self.client.game().since_last_play()),
            Message::Turn(turn) if self.is_online => self.start_clock(&turn),
            Message::ConnectionLost => {
                self.clock = None;
                self.console.say_each(&news.lines);
            }
            Message::BetweenRounds if !self.asks_for_next_deal() => return self.act(Action::NextDeal),
            Message::HandOver { name } => {
                let is_ready = self.console.hand_over(&name)?;
                return self.act(if is_ready { Action::TakeSeat } else { Action::Leave });
            }
            Message::Kept(KeptAt { file, is_transcript }) => {
                self.console.say(&format!("\n{}", tr!("game-is-kept", file = file.display())));
                self.console.say(&tr!(if is_transcript {
                    "kept-as-transcript"
                } else {
                    "kept-from-position"
                }));
            }
            Message::Retry(mut table) => self.retry(&mut *table)?,
            Message::Verbatim(line) => self.console.show(&line),
            Message::Closed(outcome) => {
                self.is_closed = true;
                return outcome;
            }
            Message::Notice(notice) => self.show_notice(&notice, &news.lines, was_arriving),
            _ => self.console.say_each(&news.lines),
        }
        Ok(())
    }

    fn show_notice(&mut self, notice: &Notice, lines: &[String], was_arriving: bool) {
        match (notice, lines) {
            // The brackets keep it from passing for the referee's words.
            (Notice::Chat { from, .. }, [said]) => {
                self.console.say(&format!("<{}> {said}", shortened(from, 24)))
            }
            (Notice::Ladder { standings }, _) => {
                self.console.show(texts::ladder(standings, LADDER_ROWS, self.console.style()).trim_end());
            }
            _ => self.console.say_each(lines),
        }
        let may_be_long = match notice {
            Notice::Queued { mode, waiting } => *waiting < mode.seat_count(),
            Notice::PrivateTable(table) => table.has_room() && !self.client.is_watching(),
            _ => false,
        };
        self.has_asked_to_start &= !matches!(notice, Notice::PrivateTable(_));
        if was_arriving && may_be_long {
            self.console.say(&tr!("while-you-wait"));
        }
    }

    /// Nothing that was typed for the stage before counts for this one.
    fn begin_stage(&mut self) {
        // Someone who is asked whether they resign may see their turn come before they have answered.
        let is_in_play = self.client.game().is_in_play();
        self.follow_up = self.follow_up.filter(|asked| is_in_play && matches!(asked, FollowUp::ReallyResign));
        if self.is_online {
            self.console.change_question();
        } else if self.question().prompt.is_some() {
            self.console.drop_early_typing();
        }
        let Some(turn) = self.client.turn() else { return };
        let only_move = forced_move(turn).filter(|_| self.console.has_keyboard());
        self.show_board_with_tips();
        if let Some(only) = only_move {
            self.console.say(&tr!("enter-plays", tile = only.tile));
        }
        self.console.ring();
    }

    fn narrate(&mut self, event: &SeatEvent, facts: &[Fact]) {
        self.waiting_since = Some(Instant::now());
        let game = self.client.game();
        let style = self.console.style();
        let is_out = game.has_forfeited();
        // Someone who has forfeited wants the game's results, not its every move.
        if is_out && event.action().is_some() {
            return;
        }
        if let SeatEvent::RoundEnd(end) = event
            && style.height.is_some()
            && !is_out
        {
            self.console.show(&board(game.narrator(), TileSet::EMPTY, style));
            if end.result == Finish::Dekabes {
                self.console.show(&banner(&tr!("dekabes-cry"), style));
            }
        }
        let own_side = game.narrator().own_seat().map(|seat| game.state().public.mode.side_of(seat));
        if matches!(event, SeatEvent::GameEnd(end) if end.winner.is_some() && end.winner == own_side) {
            if style.height.is_some() {
                self.console.show(&banner(&tr!("victory-cry"), style));
            }
            self.console.ring();
        }
        let gap = if matches!(event, SeatEvent::RoundStart { .. }) { "\n" } else { "" };
        let text = game.narrator().text_with(facts, &|word| self.console.emphasised(word));
        self.console.say(&format!("{gap}{text}"));
        if is_out {
            return;
        }
        if let SeatEvent::RoundEnd(_) = event {
            self.console.say_each(self.tips.take().as_slice());
        }
        // Online, the next deal does not wait for anyone to read the result.
        if matches!(event, SeatEvent::RoundStart { .. })
            && self.is_online
            && self.console.has_keyboard()
            && !self.client.is_watching()
            && let Some(row) = game.last_sheet_row()
        {
            self.tips.add(tr!("last-round", row));
        }
        // Others may take a while, so they can study their new hand in the meantime.
        let is_new_hand = matches!(event, SeatEvent::RoundStart { opener, .. } if *opener != game.seat());
        let is_watched_play = matches!(event, SeatEvent::Play { .. }) && style.height.is_some();
        let shows_board =
            if self.client.is_watching() { is_watched_play } else { self.is_online && is_new_hand };
        if shows_board {
            self.show_board();
        }
        let paces = match event {
            SeatEvent::GameStart { .. } | SeatEvent::GameEnd(_) => 0,
            SeatEvent::RoundEnd(_) if self.asks_for_next_deal() => 0,
            SeatEvent::RoundEnd(_) => 8,
            _ => 1,
        };
        self.table.pause(self.console.pace() * paces);
    }

    fn asks_for_next_deal(&self) -> bool {
        !self.is_online && self.console.has_keyboard() && !self.client.game().has_forfeited()
    }

    fn show_board(&mut self) {
        self.console.show(&board(self.client.game().narrator(), self.playable(), self.console.style()));
    }

    fn show_board_with_tips(&mut self) {
        let Some(tips) = self.tips.take() else { return self.show_board() };
        let style = self.console.style();
        let tips = style.wrap(&tips);
        let height = style.height.map(|rows| rows.saturating_sub(tips.lines().count()));
        self.console.show(&board(
            self.client.game().narrator(),
            self.playable(),
            OutputStyle { height, ..style },
        ));
        self.console.show(&tips);
    }

    fn show_board_on_turn(&mut self) {
        if self.client.turn().is_some() {
            self.show_board();
        }
    }

    fn playable(&self) -> TileSet {
        self.client.turn().map_or(TileSet::EMPTY, |turn| turn.legal().tiles())
    }

    fn retry(&mut self, table: &mut dyn Table) -> Result<()> {
        self.console.say(&format!("\n{}", tr!("retry-begins")));
        let played = Session::new(self.console, table, Narrator::in_second_person()).run();
        self.console.say(&format!("{}\n", tr!("retry-ends")));
        self.show_board_on_turn();
        played
    }

    fn start_clock(&mut self, turn: &Turn) {
        let allowed = Duration::from_millis(turn.time_ms().into());
        self.clock = Some(TurnClock::new(Instant::now(), allowed));
        let has_clock = self.client.private_table().is_none_or(|table| table.clock);
        self.console.say(&tr!(
            if has_clock { "your-turn-with-time" } else { "your-turn" },
            time = time_text(allowed)
        ));
    }

    /// Tells of a short clock, or a long wait for someone else.
    fn watch_the_time(&mut self) {
        let game = self.client.game();
        let to_move = game.state().to_move;
        match self.client.stage() {
            Stage::Turn(_) => {
                if let Some(left) = self.clock.as_mut().and_then(|clock| clock.take_warning(Instant::now())) {
                    let id = if self.client.has_cover() { "warning-of-cover" } else { "warning-of-forfeit" };
                    self.console.say(&tr!(id, time = time_text(left)));
                    self.console.ring();
                }
            }
            Stage::WaitingForTurn if Some(to_move) != game.narrator().own_seat() && game.is_in_play() => {
                let long_wait = self.waiting_since.take_if(|since| since.elapsed() > LONG_WAIT);
                if long_wait.is_some() {
                    self.console.say(&tr!("waiting-for", name = game.narrator().name(to_move)));
                }
            }
            _ => {}
        }
    }
}

/// Asking, and reading what is typed.
impl Session<'_> {
    fn question(&self) -> Question {
        let yes_or_no = || vec![tr!("word-yes"), tr!("word-no")];
        let (prompt, mut choices) = match (self.follow_up, self.client.stage()) {
            (Some(FollowUp::ReallyResign), _) => return Question::new(&tr!("really-resign"), yes_or_no()),
            (Some(FollowUp::WhichEnd(_)), Stage::Turn(turn)) => {
                let [left, right] = turn.ends().unwrap_or_default();
                return Question::new(&tr!("which-end", left, right), vec![tr!("left"), tr!("right")]);
            }
            (_, Stage::Turn(turn)) if self.is_shared => {
                (Some(self.client.game().narrator().name(turn.seat()) + PLAIN_PROMPT), typed_moves(turn))
            }
            (_, Stage::Turn(turn)) => (Some(PLAIN_PROMPT.to_owned()), typed_moves(turn)),
            (_, Stage::BetweenRounds) if self.asks_for_next_deal() => {
                (Some(tr!("next-deal") + " "), Vec::new())
            }
            (_, &Stage::AfterGame { is_rematch }) => {
                let question = tr!(if is_rematch { "a-rematch" } else { "another-game" });
                (Some(tr!("yes-no-or-review", question) + " "), yes_or_no())
            }
            _ => (None, Vec::new()),
        };
        choices.extend(self.keywords().map(Keyword::word));
        Question { prompt, choices, space_enters: matches!(self.client.stage(), Stage::BetweenRounds) }
    }

    fn keywords(&self) -> impl Iterator<Item = Keyword> {
        let is_private = self.client.private_table().is_some();
        Keyword::ALL
            .iter()
            .copied()
            .filter(move |&word| self.offers(word) && (is_private || !word.is_for_private_tables()))
    }

    fn offers(&self, word: Keyword) -> bool {
        if self.is_online { !word.is_offline_only() } else { !word.is_for_the_lobby() }
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        if self.client.is_covered() {
            self.act(Action::TakeSeat)?;
        }
        let follow_up = self.follow_up.take();
        let waiting = if let Some(FollowUp::WhichEnd(tile)) = follow_up { Some(tile) } else { None };
        let command = Command::parse(line, self.client.turn().and_then(Turn::ends), waiting);
        match (command, follow_up, self.client.stage()) {
            (Ok(Command::Play(_)), _, Stage::Turn(_)) | (Ok(Command::Yes), _, Stage::AfterGame { .. })
                if self.console.was_typed_early() =>
            {
                self.say(&tr!("typed-too-early"))
            }
            (Ok(Command::Yes), Some(FollowUp::ReallyResign), _) => self.act(Action::Resign),
            (Ok(Command::No | Command::Nothing), Some(FollowUp::ReallyResign), _) => {
                self.say(&tr!("you-play-on"))
            }
            (Ok(Command::Keyword(word, rest)), ..) => match self.run_command(word, rest) {
                Ok(Some(action)) => self.act(action),
                Ok(None) => Ok(()),
                Err(problem) => self.say(&problem),
            },
            (Ok(Command::Nothing | Command::Yes), _, Stage::BetweenRounds) => self.act(Action::NextDeal),
            (Ok(Command::Yes), _, Stage::AfterGame { .. }) => self.act(Action::AnotherGame),
            (Ok(Command::Nothing | Command::Yes), _, Stage::WaitingForGame) if self.client.can_start() => {
                self.act(Action::Lobby(Request::Start))
            }
            (Ok(Command::No), _, Stage::AfterGame { .. }) => self.act(Action::Leave),
            (_, _, Stage::AfterGame { .. }) => Ok(()),
            (Ok(Command::Nothing), None, Stage::Turn(turn)) => match forced_move(turn) {
                Some(only) if self.console.has_keyboard() => self.play(only.into()),
                _ => Ok(()),
            },
            (Ok(Command::Nothing), ..) => {
                self.follow_up = follow_up;
                Ok(())
            }
            (Ok(Command::Play(attempt)), ..) => self.play(attempt),
            (Ok(Command::Yes | Command::No), ..) => self.say(&tr!("not-understood", typed = line.trim())),
            (Err(problem), ..) => self.say(&problem),
        }
    }

    fn play(&mut self, attempt: Attempt) -> Result<()> {
        if let Some(Err(Illegal::WhichEnd(tile))) = self.client.turn().map(|turn| turn.judge(attempt)) {
            self.follow_up = Some(FollowUp::WhichEnd(tile));
            return Ok(());
        }
        self.act(Action::Play(attempt))
    }

    /// Answers a command that needs no table, and returns the action of any other. An error is a sentence for the
    /// person.
    fn run_command(&mut self, word: Keyword, rest: &str) -> Result<Option<Action>, String> {
        if !self.offers(word) {
            return Err(tr!(
                if self.is_online { "not-online" } else { "only-online" },
                command = word.word()
            ));
        }
        let action = match (word, rest) {
            (Keyword::Quit, _) => Action::Leave,
            (Keyword::Undo, _) => Action::Undo,
            (Keyword::Save, "") => return Err(tr!("say-where-to-save")),
            (Keyword::Save, file) => Action::Save(command::parse_path(file)),
            (Keyword::Retry, "") => self.client.retry(1)?,
            (Keyword::Retry, number) => self.client.retry(number.parse().unwrap_or(0))?,
            // A pipe's next line was not written as an answer.
            (Keyword::Resign, _) if !self.console.has_keyboard() => Action::Resign,
            (Keyword::Resign, _) => {
                self.client.check(&Action::Resign)?;
                self.follow_up = Some(FollowUp::ReallyResign);
                return Ok(None);
            }
            (Keyword::Say, words) => self.client.say(words)?,
            (Keyword::Mute | Keyword::Unmute, name) => {
                self.console.say(&self.client.set_muted(name, word == Keyword::Mute));
                return Ok(None);
            }
            (Keyword::Who, _) => Action::Lobby(Request::Who),
            (Keyword::Ladder, "") => Action::Lobby(Request::Ladder { mode: None, names: None }),
            (Keyword::Ladder, mode) => {
                Action::Lobby(Request::Ladder { mode: Some(command::parse_mode(mode)?), names: None })
            }
            (Keyword::Queue, "") => Action::ListQueues,
            (Keyword::Queue, mode) => Action::Lobby(Request::Queue { mode: command::parse_mode(mode)? }),
            (Keyword::Fill, words) => Action::Lobby(command::parse_fill(words)?),
            (Keyword::Sit, "") => self.client.sit(None)?,
            (Keyword::Sit, words) => {
                let [seat] = command::parse_seats(words, "how-to-sit")?;
                self.client.sit(Some(seat))?
            }
            (Keyword::Free, words) => {
                let [seat] = command::parse_seats(words, "how-to-free")?;
                Action::Lobby(Request::Free { seat })
            }
            (Keyword::Swap, words) => {
                Action::Lobby(Request::Swap { seats: command::parse_seats(words, "how-to-swap")? })
            }
            (Keyword::Start, _) => Action::Lobby(Request::Start),
            (Keyword::Score, _) if self.has_only_a_stored_game() => Action::Lobby(Request::LastGame),
            (Keyword::Transfer, _) => Action::Transfer,
            _ => {
                let text = self.information(word)?;
                self.console.show(&text);
                return Ok(None);
            }
        };
        Ok(Some(action))
    }

    fn has_only_a_stored_game(&self) -> bool {
        self.client.game().round() == 0
            && self.client.private_table().is_some_and(|table| table.last_game.is_some())
    }

    /// The answer to a command that only asks, ready for the screen.
    fn information(&mut self, word: Keyword) -> Result<String, String> {
        let style = self.console.style();
        let game = self.client.game();
        let state = game.state();
        let only_on_turn = || tr!("only-on-your-turn", command = word.word());
        Ok(match word {
            Keyword::Help => texts::help(&Vec::from_iter(self.keywords()), style),
            Keyword::Learn => texts::guide(style),
            _ if self.has_only_a_stored_game() => return Err(tr!("next-game-has-not-begun")),
            _ if game.round() == 0 => return Err(tr!("game-has-not-begun")),
            Keyword::Rules => {
                let mode = state.public.mode;
                style.wrap(&tr!("rules-of-mode", mode, rules = rules_text(mode, &state.public.rules)))
            }
            Keyword::Board => board(game.narrator(), self.playable(), style),
            Keyword::Hand => hand(state.hand, self.playable(), style),
            Keyword::History => style.wrap(&game.this_round()),
            Keyword::Score => {
                style.wrap(&[game.score_sheet(), vec![texts::score(game.narrator())]].concat().join("\n"))
            }
            Keyword::Unseen => style.wrap(&texts::unseen(state.unseen())),
            // It is not wrapped, so that it can be copied as one line.
            Keyword::Position => position_line(self.client.turn().ok_or_else(only_on_turn)?),
            Keyword::Hint if game.is_over() => return Err(tr!("game-is-over")),
            Keyword::Review => {
                let review = self.client.review()?;
                let retry_by = if self.is_online { RetryBy::Shell } else { RetryBy::Command };
                coach::review(&review, self.client.game().narrator(), retry_by, style)
            }
            _ => coach::hint(&self.client.hint().ok_or_else(only_on_turn)?, style),
        })
    }
}

/// The end does not matter for a last tile.
fn forced_move(turn: &Turn) -> Option<Move> {
    turn.legal().first().filter(|_| turn.legal().len() == 1 || turn.hand().len() == 1)
}

fn typed_moves(turn: &Turn) -> Vec<String> {
    let typed = |legal: Move| match turn.legal().within(legal.tile.into()).len() {
        1 => legal.tile.to_string(),
        _ => move_name(legal),
    };
    turn.legal().iter().map(typed).collect()
}
