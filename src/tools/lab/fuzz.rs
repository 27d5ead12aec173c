//! Each reader of outside input, as a function of bytes that must not panic.

use crate::ai::position::Position;
use crate::ai::{Builtin, NEVER_STOP};
use crate::game::{Game, GameRng, Mode, Rules, Seed, Turn};
use crate::protocol::{MovesMessage, Ready, Reply, TurnMessage, TurnsMessage};
use crate::sys::lines_of_bytes;
use crate::transcript::{GivenDeals, Transcript};

/// A bot's line, as `ready` and as the answer to a turn; and the same line as a turn for a bot.
pub fn reply(line: &[u8]) {
    let _ = Ready::parse(line);
    let mut game = Game::new(Mode::Block14, Rules::default(), 1);
    game.deal(&GameRng::new(Seed(1).into(), 1, 1, None).next_deal(Mode::Block14));
    let _ = MovesMessage::parse(line, &[Turn::of(&game, 1000), Turn::of(&game, 1000)]);
    let _ = TurnsMessage::parse(line);
    match Reply::parse(line, &Turn::of(&game, 1000)) {
        Ok(decision) => drop(game.play(decision.attempt, |_| {})),
        Err(fault) => {
            assert!(fault.detail.chars().count() <= 400 && !fault.detail.contains(char::is_control))
        }
    }
    if let Ok(turn) = TurnMessage::parse(line) {
        for strategy in [Builtin::Greedy, Builtin::Smart, Builtin::Expert(1)] {
            assert!(turn.legal().contains(strategy.choose(&turn, NEVER_STOP)));
        }
    }
}

/// A whole transcript.
pub fn transcript(file: &[u8]) {
    if let Err(error) = Transcript::new(lines_of_bytes("fuzz", file.to_vec())).read_to_end() {
        assert!(!error.problem.contains(char::is_control));
    }
}

/// A deals file, in every mode.
pub fn deals(file: &[u8]) {
    for &mode in Mode::ALL {
        if let Ok(given) = GivenDeals::from_lines(lines_of_bytes("fuzz", file.to_vec()), mode) {
            Game::new(mode, Rules::default(), 1).deal(&given.deals[0]);
        }
    }
}

/// A position. Whatever is accepted must print as a line that reads back the same.
pub fn position(line: &[u8]) {
    match String::from_utf8_lossy(line).parse::<Position>() {
        Ok(position) => assert_eq!(position.to_string().parse(), Ok(position)),
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
}
