//! `schema`, as strict validators read it.

use serde_json::{Value, json};

use crate::authors::validator;
use crate::support::Desk;

fn objects_in(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) => fields.values().flat_map(objects_in).chain([value]).collect(),
        Value::Array(items) => items.iter().flat_map(objects_in).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn it_has_ranges_instead_of_formats() {
    let desk = Desk::new();
    let schema = desk.run("schema").json();
    for object in objects_in(&schema) {
        assert!(!object["format"].is_string(), "{object}");
        assert_eq!(object["minimum"].is_number(), object["maximum"].is_number(), "{object}");
    }
    let fits = validator(&desk, "transcript");
    let game_end =
        |rounds: i64| json!({"type": "game_end", "winner": null, "reason": "max_rounds", "rounds": rounds});
    assert_eq!(
        [-1, 0, (1 << 32) - 1, 1 << 32].map(|rounds| fits(&game_end(rounds))),
        [false, true, true, false]
    );
}
