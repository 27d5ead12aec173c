//! `dekabes schema`.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::output;
use crate::error::Result;
use crate::event::Event;
use crate::protocol::{Hello, Ready, Reply, TurnMessage};
use crate::transcript::RunHeader;
use crate::view::SeatEvent;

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
}

const NAMES: [&str; 3] = ["ToBot", "FromBot", "TranscriptLine"];

pub fn run(args: &Args) -> Result<()> {
    let types = &mut SchemaGenerator::default();
    let kinds = [
        json!([
            tagged::<Hello>(types, "hello"),
            tagged::<TurnMessage>(types, "turn"),
            types.subschema_for::<SeatEvent>()
        ]),
        json!([tagged::<Ready>(types, "ready"), types.subschema_for::<Reply>()]),
        json!([tagged::<RunHeader>(types, "run"), types.subschema_for::<Event>()]),
    ];
    let mut definitions = types.take_definitions(true);
    definitions
        .extend(NAMES.into_iter().zip(kinds).map(|(name, kinds)| (name.to_owned(), json!({"anyOf": kinds}))));
    let accepted = args.lines.map_or(&NAMES[..], |lines| std::slice::from_ref(&NAMES[lines as usize]));
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A line of Dekabès protocol 1 or transcript format 1",
        "anyOf": accepted.iter().map(|name| json!({"$ref": format!("#/$defs/{name}")})).collect::<Value>(),
        "$defs": definitions,
    });
    output::print(format!("{schema:#}\n"))
}

/// The schema of a struct that goes on the wire with a `type`.
fn tagged<T: JsonSchema>(types: &mut SchemaGenerator, tag: &str) -> Value {
    json!({"allOf": [types.subschema_for::<T>()], "properties": {"type": {"const": tag}}, "required": ["type"]})
}
