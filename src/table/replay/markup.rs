//! The replay page around its data: as one file, and as a server has it.

use maud::{Markup, PreEscaped, html};

use crate::html::{document, style};
use crate::language::Language;
use crate::table::drawing::{self, guide_button, icon_button, modules, say, sound_button};

const FILE_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn script() -> String {
    drawing::script(modules![".": "state.js", "scene.js", "playback.js", "main.js"])
}

pub fn style_sheet() -> String {
    drawing::style_sheet(include_str!("page.css"))
}

/// A page that needs no other file: what comes before its data, and what comes after.
pub fn file_around_data() -> [String; 2] {
    const PLACE: &str = "<!--data-->";
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(FILE_POLICY);
        (style(&style_sheet()))
        script type="module" { (PreEscaped(script())) }
    };
    let page = page(head, PLACE);
    let (before, after) = page.split_once(PLACE).expect("the page has a place for its data");
    [before, after].map(String::from)
}

/// It has no data, and shows the game that the live page has left for it.
#[cfg(feature = "online")]
pub fn served_page() -> String {
    let head = html! {
        link rel="stylesheet" href="replay.css";
        script type="module" src="replay.js" {}
    };
    page(head, "null")
}

fn page(head: Markup, data: &'static str) -> String {
    let body = html! {
        header {
            .title { h1 { "Dekabès" } p #setup {} (guide_button()) }
            .pickers {
                select #game aria-label=(say("game-picker")) {}
                select #round aria-label=(say("round-picker")) {}
                select #view aria-label=(say("view-picker")) {}
            }
        }
        main {
            p #note {}
            noscript { (say("needs-script")) }
            p #missing role="alert" {}
            (drawing::scoreboard(html! {}))
            #felt { (drawing::table(html! { button #start .on-table type="button" { (say("watch")) } })) }
            p #caption aria-live="polite" tabindex="0" {}
        }
        footer { (controls()) (keys()) }
        (drawing::guide())
        script #data type="application/json" { (PreEscaped(data)) }
        (drawing::words())
    };
    document(Language::current(), &say("replay-title"), head, body)
}

fn controls() -> Markup {
    let back = html! { path d="M6 6h2v12H6zM18 6v12l-9-6z" {} };
    let play = html! { path.off d="M8 5v14l11-7z" {} path.on d="M7 5h4v14H7zM13 5h4v14h-4z" {} };
    let forward = html! { path d="M16 6h2v12h-2zM6 6v12l9-6z" {} };
    let chain = "M10 14l4-4M9 10l-3 3a3.5 3.5 0 005 5l3-3M15 14l3-3a3.5 3.5 0 00-5-5l-3 3";
    html! {
        .controls {
            (icon_button("back", &say("step-back"), Some("←"), back))
            (icon_button("play", &say("play-or-pause"), Some(&say("space")), play))
            (icon_button("forward", &say("step-forward"), Some("→"), forward))
            input #scrub type="range" min="0" value="0" aria-label=(say("scrubber"));
            button #speed .icon type="button" title=(say("speed")) { "1×" }
            a #link .icon href="#" aria-label=(say("link-to-position")) title=(say("link-to-position")) {
                svg viewBox="0 0 24 24" { path.stroke d=(chain) {} }
            }
            a #exit .icon href="./" aria-label=(say("close")) title=(say("close")) hidden {
                svg viewBox="0 0 24 24" { path.stroke d="M6 6l12 12M18 6L6 18" {} }
            }
            (sound_button())
        }
    }
}

fn keys() -> Markup {
    html! {
        p.keys {
            span { kbd { (say("space")) } " " (say("key-play")) } " "
            span { kbd { "←" } kbd { "→" } " " (say("key-step")) } " "
            span { kbd { (say("home")) } kbd { (say("end")) } " " (say("key-ends")) } " "
            span { kbd { "P" } kbd { "N" } " " (say("key-rounds")) } " "
            span { kbd { "M" } " " (say("key-sound")) }
        }
    }
}
