//! Everything that a browser fetches. It is all in the binary.

use serde_json::json;

use crate::html::{script_json, with_words};
use crate::language::Language;
use crate::table::{drawing, replay};

const SCRIPT: &str = concat!(
    include_str!("page/screen.js"),
    include_str!("page/connection.js"),
    include_str!("page/hand.js"),
    include_str!("page/game.js"),
    include_str!("page/coach.js"),
    include_str!("page/chat.js"),
    include_str!("page/records.js"),
    include_str!("page/names.js"),
    include_str!("page/home.js"),
    include_str!("page/invitation.js"),
    include_str!("page/room.js"),
    include_str!("page/visit.js"),
);

/// The media type and the text of the file at `path`.
pub fn asset(path: &str, language: Language, is_offline: bool) -> Option<(&'static str, String)> {
    let (html, script, style) =
        ("text/html; charset=utf-8", "text/javascript; charset=utf-8", "text/css; charset=utf-8");
    Some(match path {
        "/" => (html, live_page(language, is_offline)),
        "/live.js" => (script, [drawing::SCRIPT, SCRIPT].concat()),
        "/live.css" => (style, [drawing::STYLE, include_str!("page/page.css")].concat()),
        "/replay" => (html, language.use_in(replay::served_page)),
        "/replay.js" => (script, [drawing::SCRIPT, replay::SCRIPT].concat()),
        "/replay.css" => (style, [drawing::STYLE, replay::STYLE].concat()),
        _ => return None,
    })
}

fn live_page(language: Language, is_offline: bool) -> String {
    let words = language.templates("page-");
    let data = script_json(&json!({"words": words, "offline": is_offline}));
    with_words(include_str!("page/page.html"), &words).replacen("/*DATA*/", &data, 1)
}
