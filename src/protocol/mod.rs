//! The messages of bots, as `protocol.md` describes them, and a bot's side of the exchange.

mod batch;
mod bot_side;
mod decode;
mod encode;
mod greeting;
mod object;
mod options;
mod reply;
mod turn;

pub use batch::{MAX_BATCH, MovesMessage, TurnsMessage, write_turns};
#[cfg(feature = "python")]
pub use bot_side::answer;
pub use bot_side::{Bot, ServeError, run_batched_bot, run_bot, run_bot_with_notes, serve};
pub use decode::common_event;
pub use encode::{History, turn_text, write_event, write_line, write_turn};
pub use greeting::{HELLO, Hello, MAX_NAME_CHARS, NotReady, Ready};
pub use object::{MAX_LINE, Object, ObjectError, from_object, parse_object};
pub use options::{BotOptions, OptionValue, OptionsMessage, overlaid};
pub use reply::{Answer, Reply, quote_reply, without_note, write_reply};
pub use turn::TurnMessage;
