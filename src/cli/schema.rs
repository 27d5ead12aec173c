//! `dekabes schema`.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::output;
use crate::game::{Event, SeatEvent};
use crate::protocol::{Hello, MovesMessage, OptionsMessage, Ready, Reply, TurnMessage, TurnsMessage};
use crate::sys::Result;
#[cfg(feature = "online")]
use crate::table::lobby::{BotFailure, Notice, Request, SeatlessEvent};
use crate::transcript::RunHeader;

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
    let types =
        &mut SchemaSettings::default().with_transform(RecursiveTransform(format_to_range)).into_generator();
    let at_the_table = [tagged::<TurnMessage>(types, "turn"), types.subschema_for::<SeatEvent>().into()];
    let reply = types.subschema_for::<Reply>();
    // In the order of `Lines`.
    let kinds = [
        (
            "ToBot",
            json!([
                tagged::<Hello>(types, "hello"),
                tagged::<OptionsMessage>(types, "options"),
                at_the_table[0],
                at_the_table[1],
                tagged::<TurnsMessage>(types, "turns")
            ]),
        ),
        ("FromBot", json!([tagged::<Ready>(types, "ready"), reply, types.subschema_for::<MovesMessage>()])),
        ("TranscriptLine", json!([tagged::<RunHeader>(types, "run"), types.subschema_for::<Event>()])),
        #[cfg(feature = "online")]
        (
            "FromServer",
            json!([
                types.subschema_for::<Notice>(),
                at_the_table[0],
                at_the_table[1],
                types.subschema_for::<SeatlessEvent>()
            ]),
        ),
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
    json!({"type": "object", "allOf": [types.subschema_for::<T>()], "properties": {"type": {"const": tag}}, "required": ["type"]})
}

/// Formats such as `uint32` are not standard, and strict validators refuse them. A range says the same.
fn format_to_range(schema: &mut Schema) {
    let maximum = match schema.get("format").and_then(Value::as_str) {
        Some("uint8") => Some(u8::MAX.into()),
        Some("uint32") => Some(u32::MAX.into()),
        Some("uint64" | "uint") => Some(u64::MAX),
        Some("int64" | "double") => None,
        _ => return,
    };
    schema.remove("format");
    if let Some(maximum) = maximum {
        schema.ensure_object().entry("maximum").or_insert(maximum.into());
    }
}
