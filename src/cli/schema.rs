//! `dekabes schema`.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::output;
use crate::game::{Event, SeatEvent};
#[cfg(feature = "online")]
use crate::protocol::lobby::{BotFailure, Notice, Request};
use crate::protocol::{Hello, Ready, Reply, TurnMessage};
use crate::records::transcript::RunHeader;
use crate::sys::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Accept only one kind of line [default: any]
    #[arg(ignore_case = true)]
    lines: Option<Lines>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lines {
    /// What the referee sends
    ToBot,
    /// What a bot sends
    FromBot,
    /// A line of a transcript
    Transcript,
    /// What an online server sends
    #[cfg(feature = "online")]
    FromServer,
    /// What its clients send
    #[cfg(feature = "online")]
    ToServer,
}

pub fn run(args: &Args) -> Result<()> {
    let types = &mut SchemaGenerator::default();
    let at_the_table = [tagged::<TurnMessage>(types, "turn"), types.subschema_for::<SeatEvent>().into()];
    let reply = types.subschema_for::<Reply>();
    // In the order of `Lines`.
    let kinds = [
        ("ToBot", json!([tagged::<Hello>(types, "hello"), at_the_table[0], at_the_table[1]])),
        ("FromBot", json!([tagged::<Ready>(types, "ready"), reply])),
        ("TranscriptLine", json!([tagged::<RunHeader>(types, "run"), types.subschema_for::<Event>()])),
        #[cfg(feature = "online")]
        ("FromServer", json!([types.subschema_for::<Notice>(), at_the_table[0], at_the_table[1]])),
        #[cfg(feature = "online")]
        ("ToServer", json!([types.subschema_for::<Request>(), reply, tagged::<BotFailure>(types, "error")])),
    ];
    let accepted = args.lines.map_or(&kinds[..], |lines| std::slice::from_ref(&kinds[lines as usize]));
    let accepted: Value =
        accepted.iter().map(|(name, _)| json!({"$ref": format!("#/$defs/{name}")})).collect();
    let mut definitions = types.take_definitions(true);
    definitions.extend(kinds.map(|(name, kinds)| (name.to_owned(), json!({"anyOf": kinds}))));
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A line of Dekabès protocol 1 or transcript format 1",
        "anyOf": accepted,
        "$defs": definitions,
    });
    output::print(format!("{schema:#}\n"))
}

/// The schema of a struct that goes on the wire with a `type`.
fn tagged<T: JsonSchema>(types: &mut SchemaGenerator, tag: &str) -> Value {
    json!({"allOf": [types.subschema_for::<T>()], "properties": {"type": {"const": tag}}, "required": ["type"]})
}
