//! `play` and the progress bar on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::Child;
use std::sync::{Arc, Mutex};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::assert_has;
use crate::play::{TELLTALE, greedy_game, write_foreign_save};
use crate::support::{Desk, PATIENT, signal, wait_for};

const KNOWN: &str = "--mode block7 --deals fixtures/deals/known.jsonl --seed 1 --pace 0s";
const WAITS_FOR_GO: &str = r#"greet(); next_turn(); wait_for("go"); answer(); play_on()"#;

pub struct Terminal {
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    seen: usize,
    pub process: Child,
}

impl Terminal {
    pub fn run(desk: &Desk, line: &str) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let slave = rustix::fs::open(
            ptsname(&master, Vec::new()).unwrap(),
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )
        .unwrap();
        set_size(&slave, 80, 24);
        let stream = || slave.try_clone().unwrap();
        let mut command = desk.shell(&format!("exec env {line}"));
        let process = command
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .stdin(stream())
            .stdout(stream())
            .stderr(stream())
            .spawn()
            .unwrap();
        let (keyboard, screen) = (File::from(master), Arc::new(Mutex::new(Vec::new())));
        let (mut output, shown) = (keyboard.try_clone().unwrap(), Arc::clone(&screen));
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().extend_from_slice(&bytes[..count]);
            }
        });
        Self { keyboard, screen, seen: 0, process }
    }

    /// Waits for `text`, and returns all that has been shown since the last wait, up to its end.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let fresh = || String::from_utf8_lossy(&self.screen.lock().unwrap()[self.seen..]).into_owned();
        wait_for(|| fresh().contains(text));
        let shown = fresh().split_inclusive(text).next().unwrap().to_owned();
        self.seen += shown.len();
        shown
    }

    /// Types once the line editor is listening, which it shows by turning on bracketed paste.
    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        let shown = self.expect("\x1b[?2004h");
        self.press(keys);
        shown
    }

    /// Waits for `text`, and then types a line.
    #[track_caller]
    pub fn answer(&mut self, text: &str, line: &str) -> String {
        let shown = self.expect(text);
        self.press(&format!("{line}\r"));
        shown
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }
}

fn set_size(terminal: impl AsFd, columns: u16, rows: u16) {
    tcsetwinsize(terminal, Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn editing_history_and_completion() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("dekabes play greedy {KNOWN}"));
    assert_has!(terminal.enter("scre\x1b[D\x1b[Do\r"), "\x1b[32m    *6-6");
    terminal.expect("Round 1, stake 1. A streak");
    terminal.enter("\x1b[A\r");
    terminal.expect("Round 1, stake 1. A streak");
    terminal.enter("uns\t\r");
    terminal.expect("You have not seen 21 tiles");
    terminal.enter("6\t\r");
    terminal.expect("You open with 6-6");
    terminal.enter("\x04");
    terminal.expect("Saved.");
    assert_eq!(terminal.process.wait().unwrap().code(), Some(0));
}

#[test]
fn ctrl_c_clears_the_line_and_a_second_leaves() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("NO_COLOR=1 dekabes play greedy {KNOWN}"));
    assert!(!terminal.enter("resign\x03").contains("\x1b[32m"));
    terminal.enter("66\r");
    terminal.enter("\x03");
    terminal.enter("\x03");
    terminal.expect("Saved.");
    assert_eq!(terminal.process.wait().unwrap().code(), Some(130));
}

#[test]
fn save_does_not_read_the_keyboard_as_a_file() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("dekabes play greedy {KNOWN}"));
    terminal.enter("save -\r");
    terminal.expect("so name a file");
}

#[test]
fn a_killed_terminal_leaves_a_save() {
    for name in ["TERM", "KILL"] {
        let desk = Desk::new();
        let mut terminal = Terminal::run(&desk, &format!("dekabes play greedy {KNOWN}"));
        terminal.enter("66\r");
        terminal.enter("");
        signal(&terminal.process, name);
        assert!(!terminal.process.wait().unwrap().success());
        assert_has!(desk.run("play --resume").ok(), "[4|6][6|6]");
    }
}

#[test]
fn the_screen_is_cleared_between_two_peoples_hands() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("dekabes play ana=human jo=human {KNOWN}"));
    assert!(!terminal.enter("\r").contains(" 5-3 "));
    assert_has!(terminal.enter("5-3\x1566\r"), " 5-3 ");
    let between = terminal.enter("\r");
    assert!(between.contains("\x1b[2J\x1b[3JPass the keyboard to jo") && !between.contains(" 5-5 "));
    // Ctrl-Y and Up would bring back what ana erased and typed.
    let next = terminal.enter("\x19\x1b[Ascore\r");
    assert!(next.contains(" 5-5 ") && !next.contains(" 5-3 "));
    assert!(!terminal.expect("wins.\r\n  ana").contains("5-3"));
    terminal.enter("64\r");
    terminal.enter("\r");
    terminal.enter("undo\r");
    let undone = terminal.enter("\x04");
    assert!(undone.contains("taken back") && undone.contains(" 5-3 ") && !undone.contains("\x1b[2J"));
}

#[test]
fn keys_struck_before_a_hand_over_neither_uncover_nor_play_the_next_hand() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("dekabes play ana=human jo=human {KNOWN}"));
    terminal.enter("\r\r");
    // There are more than the editor reads at once, so some are still with the terminal.
    assert_has!(terminal.enter(&format!("66{}", "\r".repeat(2000))), "Enter plays 6-6");
    terminal.enter("\x04");
    let rest = terminal.expect("Saved.");
    assert!(!rest.contains(" 5-5 ") && !rest.contains("jo plays"), "{rest}");
    assert_eq!(desk.read("data/dekabes/saves/1.json").matches(r#""type":"play""#).count(), 1);
}

#[test]
fn on_a_shared_keyboard_the_next_deal_shows_nobodys_hand() {
    let desk = Desk::new();
    let position = "block7; hand 00; moves 66 65 55 54 44 43 33 32 22 21 11 10";
    let line = format!("dekabes play ana=human jo=human --position '{position}' --seed 1 --pace 0s");
    let mut terminal = Terminal::run(&desk, &line);
    terminal.enter("\r");
    terminal.enter("00\r");
    terminal.answer("Press Enter for the next deal.", "");
    let between = terminal.expect("Press Enter when ready.");
    assert!(between.contains("Pass the keyboard to ana") && !between.contains("Round 2"), "{between}");
}

#[test]
fn a_digit_typed_while_a_bot_thinks_is_no_part_of_the_next_move() {
    let desk = Desk::new();
    desk.write_program("bot", WAITS_FOR_GO);
    let mut terminal = Terminal::run(&desk, &format!("dekabes play ./bot {KNOWN} {PATIENT}"));
    terminal.enter("66\r");
    terminal.expect("You open with 6-6");
    terminal.press("6");
    desk.write("go", "");
    terminal.enter("5\r");
    assert!(!terminal.enter("\x04").contains("You play"));
}

#[test]
fn someone_elses_save_starts_its_programs_only_after_a_yes() {
    let desk = Desk::new();
    desk.write_program("bot", TELLTALE);
    write_foreign_save(&desk, "./bot");
    let resume = || Terminal::run(&desk, &format!("dekabes play --resume theirs.json {PATIENT}"));
    for keys in ["\r", "no\r", "\x04"] {
        let mut terminal = resume();
        assert_has!(terminal.enter(keys), "\n  ./bot\r\n");
        assert_eq!(terminal.process.wait().unwrap().code(), Some(2));
        assert!(!desk.path("started").exists());
    }
    let mut terminal = resume();
    terminal.enter("yes\r");
    terminal.expect("Round 1, stake 1");
    assert!(desk.path("started").exists());
}

#[test]
fn a_match_shows_its_progress_on_a_terminal() {
    let desk = Desk::new();
    Terminal::run(&desk, "dekabes match greedy random --games 10").expect("/10 games");
}

#[test]
fn the_board_has_pips_marks_the_last_play_and_follows_a_resize() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("NO_COLOR=1 dekabes play greedy {KNOWN}"));
    terminal.enter("66\r");
    let mut boards = vec![terminal.enter("").split_once("leaving 4 and 6.").unwrap().1.to_owned()];
    for (columns, rows) in [(40, 24), (120, 40)] {
        set_size(&terminal.keyboard, columns, rows);
        terminal.expect("\x1b[J");
        boards.push(terminal.expect("> "));
    }
    insta::assert_snapshot!(boards.join("\n").replace('\r', "").replace("\x1b[?2004h", ""));
}

#[test]
fn enter_plays_only_a_forced_move_and_sound_rings_for_a_turn() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("dekabes play greedy {KNOWN} --sound"));
    assert_has!(terminal.enter("\r"), "Enter plays 6-6, your only move.\r\n\x07");
    assert!(!terminal.enter("\r").contains("Enter plays"));
    assert!(!terminal.enter("\x04").contains("You play"));
}

#[test]
fn a_first_game_has_each_tip_once_and_the_first_is_still_on_the_screen_at_the_prompt() {
    let desk = Desk::new();
    let mut first = Terminal::run(&desk, "dekabes play --seed 5 --pace 0s");
    let shown = first.enter("learn\r");
    let screen: Vec<&str> = shown.lines().rev().take(24).collect();
    for part in [
        "Round 1, stake 1",
        "Type a tile like 6-3",
        "North, across from you, is your partner",
        "Play a tile that has",
    ] {
        assert!(screen.iter().any(|row| row.contains(part)), "{part}: {shown}");
    }
    first.answer("It takes four rounds in a row", "6-5");
    assert!(!first.answer("Round 1, stake 1", "resign\ryes").contains("partner."));
    assert!(!first.expect("Another game?").contains("Play a tile that has"));
    let second = Terminal::run(&desk, "dekabes play --seed 5 --pace 0s").enter("");
    assert!(second.contains("Type a tile like 6-3") && !second.contains("across from you"), "{second}");
}

#[test]
fn resign_asks_first() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("dekabes play greedy {KNOWN}"));
    terminal.enter("resign\r");
    assert_has!(terminal.enter("\r"), "resign");
    assert_has!(terminal.enter("resign\r"), "The game goes on.");
    terminal.answer("Give up this game?", "wi");
    terminal.expect("You resign.");
}

#[test]
fn two_pasted_lines_both_count_with_or_without_brackets() {
    for pasted in ["66\r65\r", "\x1b[200~66\r65\r\x1b[201~"] {
        let desk = Desk::new();
        let mut terminal = Terminal::run(&desk, &format!("dekabes play greedy {KNOWN}"));
        terminal.enter(pasted);
        terminal.expect("You play 6-5");
        terminal.enter("score\r");
        terminal.expect("A streak counts the rounds");
    }
}

#[test]
fn a_round_ends_with_its_board_and_its_dekabes_and_waits_for_a_key() {
    let desk = Desk::new();
    let (_, moves) = greedy_game(&desk, "teams", "--seed 5 --rule target=1");
    let mut terminal = Terminal::run(&desk, "NO_COLOR=1 dekabes play --seed 5 --pace 0s");
    moves.iter().for_each(|typed| _ = terminal.enter(typed));
    let ending = terminal.expect("Press Enter for the next deal.");
    let final_board = ending.rsplit_once("Round 1, stake 1").unwrap().1;
    assert!(final_board.contains("streak 2") && final_board.contains("D E K A B È S"), "{ending}");
    terminal.press("score\r");
    assert!(!terminal.answer("Round 1, stake 1. A", "").contains("Round 2"));
    terminal.expect("Round 2.");
}

#[test]
fn typing_is_echoed_again_after_a_stop_at_the_prompt() {
    let desk = Desk::new();
    let mut terminal = Terminal::run(&desk, &format!("dekabes play greedy {KNOWN}"));
    terminal.enter("");
    signal(&terminal.process, "INT");
    assert_eq!(terminal.process.wait().unwrap().code(), Some(130));
    assert!(
        tcgetattr(&terminal.keyboard).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON)
    );
}
