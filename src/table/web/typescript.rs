//! Keeps `table/types.d.ts` the same as the Rust definitions of what the pages read and send.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::messages::{EventShown, LocalNotice, LocalRequest, NoticeShown, TurnShown};
use crate::game::SeatEvent;
use crate::protocol::TurnMessage;
use crate::table::lobby::{Notice, Request};
use crate::table::replay::data::{Replay, ReplayGame, ReplayRound, ReplayStep};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/table/types.d.ts");
const HEADING: &str =
    "// Written by `cargo test --lib typescript`. The Rust types of the same names explain the fields.\n";

fn declarations() -> String {
    let mut read = SchemaSettings::default().for_serialize().into_generator();
    read.subschema_for::<(Notice, SeatEvent, TurnMessage, LocalNotice)>();
    read.subschema_for::<(NoticeShown, EventShown, TurnShown)>();
    read.subschema_for::<(Replay, ReplayGame, ReplayRound, ReplayStep)>();
    let mut sent = SchemaSettings::default().for_deserialize().into_generator();
    sent.subschema_for::<(Request, LocalRequest)>();
    let schemas: BTreeMap<&String, &Value> = sent.definitions().iter().chain(read.definitions()).collect();

    let mut text = HEADING.to_owned();
    for (name, schema) in schemas {
        text += &match schema["oneOf"].as_array() {
            Some(variants) if schema["properties"].is_null() => {
                let lines: Vec<String> = variants.iter().map(type_of).collect();
                format!("\nexport type {name} =\n  | {};\n", lines.join("\n  | "))
            }
            _ => format!("\nexport type {name} = {};\n", type_of(schema)),
        };
    }
    text
}

/// A value must fit every keyword of its schema, so the type is their intersection.
fn type_of(schema: &Value) -> String {
    if let Some(value) = schema.get("const") {
        return value.to_string();
    }
    if let Some(values) = schema["enum"].as_array() {
        return union(values.iter().map(Value::to_string));
    }
    let mut parts = Vec::new();
    match &schema["type"] {
        Value::Null => {}
        Value::Array(kinds) => parts.push(union(kinds.iter().map(|kind| type_of_kind(kind, schema)))),
        kind => parts.push(type_of_kind(kind, schema)),
    }
    if let Some(path) = schema["$ref"].as_str() {
        parts.push(path.trim_start_matches("#/$defs/").to_owned());
    }
    if let Some(variants) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        parts.push(union(variants.iter().map(type_of)));
    }
    match &parts[..] {
        [] => panic!("there is no type for {schema}"),
        [only] => only.clone(),
        _ => parts.iter().map(|part| grouped(part)).collect::<Vec<_>>().join(" & "),
    }
}

fn type_of_kind(kind: &Value, schema: &Value) -> String {
    match kind.as_str().unwrap() {
        "integer" => "number".to_owned(),
        "array" if schema["minItems"] == 2 && schema["maxItems"] == 2 => {
            format!("[{0}, {0}]", type_of(&schema["items"]))
        }
        "array" => format!("{}[]", grouped(&type_of(&schema["items"]))),
        "object" => {
            let required = schema["required"].as_array().cloned().unwrap_or_default();
            let mut fields = Vec::new();
            for (name, field) in schema["properties"].as_object().unwrap() {
                let mark = if required.contains(&json!(name)) { "" } else { "?" };
                fields.push(format!("{name}{mark}: {}", type_of(field)));
            }
            format!("{{ {} }}", fields.join("; "))
        }
        same_in_both => same_in_both.to_owned(),
    }
}

fn union(types: impl Iterator<Item = String>) -> String {
    types.collect::<Vec<_>>().join(" | ")
}

fn grouped(text: &str) -> String {
    if text.contains(['|', '&']) { format!("({text})") } else { text.to_owned() }
}

#[test]
fn the_pages_types_are_up_to_date() {
    let expected = declarations();
    if std::fs::read_to_string(PATH).ok().as_ref() != Some(&expected) {
        std::fs::write(PATH, expected).unwrap();
        panic!("{PATH} was stale, and has been rewritten. Commit it, and see that `tsc` still passes");
    }
}

#[test]
fn a_field_may_be_absent_or_null_just_as_serde_writes_it() {
    #[derive(serde::Serialize, schemars::JsonSchema)]
    struct Sample {
        pair: [u8; 2],
        hand: Vec<Option<String>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        skipped: Option<bool>,
        mode: Option<crate::game::Mode>,
    }
    let schema = SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<Sample>();
    assert_eq!(
        type_of(schema.as_value()),
        "{ pair: [number, number]; hand: (string | null)[]; skipped?: boolean | null; mode: Mode | null }"
    );
}
