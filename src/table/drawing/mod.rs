//! The table that the replay page and the live page share: its markup, tiles, layout, motion and sound.

mod bundle;
#[cfg(feature = "online")]
mod scene;

pub use bundle::Module;
pub(crate) use bundle::modules;
use maud::{Markup, html};
#[cfg(feature = "online")]
pub use scene::Scene;

use crate::html::embedded;
use crate::language::{Language, translate};
use crate::table::narration::Lesson;

const MODULES: &[Module] = modules![".": "dom.js", "storage.js", "layout.js", "tiles.js", "faces.js", "sound.js", "motion.js", "table.js", "dialogs.js", "guide.js"];
/// The start of the id of each message that a page has.
const WORDS_PREFIX: &str = "page-";

/// The whole script of a page with these modules of its own.
pub fn script(own: &[Module]) -> String {
    bundle::bundle(&[MODULES, own].concat())
}

/// The whole style sheet of a page with this one of its own.
pub fn style_sheet(own: &str) -> String {
    [include_str!("table.css"), own].concat()
}

/// One of the page's messages, as `say` in `dom.js` gives it.
pub fn say(id: &str) -> String {
    translate(&format!("{WORDS_PREFIX}{id}"), &[])
}

/// All of those messages, for the script.
pub fn words() -> Markup {
    embedded("words", &Language::current().templates(WORDS_PREFIX))
}

/// What `table.js` draws the line in. `own` is what else the page puts there.
pub fn table(own: Markup) -> Markup {
    html! {
        #table {
            #line role="group" aria-label=(say("line")) {}
            #banner aria-hidden="true" {}
            (own)
            .facts { span #stake {} span #boneyard {} }
        }
    }
}

/// Each side's streak, and what that counts. `own` is what else the page puts there.
pub fn scoreboard(own: Markup) -> Markup {
    html! {
        #scoreboard {
            ul #score aria-label=(say("streaks")) {}
            p.legend { span #legend {} (own) }
        }
    }
}

/// Its top row has its title, a reminder that shows on the player's turn, and a way out.
pub fn dialog(id: &str, title_id: &str, content: Markup) -> Markup {
    html! {
        dialog id=(id) aria-label=(say(title_id)) {
            .dialog-top {
                h2 { (say(title_id)) }
                p.turn-reminder { (say("your-turn")) }
                button.icon type="button" data-closes aria-label=(say("close")) { "✕" }
            }
            (content)
        }
    }
}

/// `guide.js` draws its pictures.
pub fn guide() -> Markup {
    let lessons = html! {
        @for lesson in Lesson::ALL {
            section.lesson {
                h3 { (lesson.title()) }
                .picture data-lesson=(lesson.name()) aria-hidden="true" {}
                p { (lesson.text()) }
            }
        }
    };
    dialog("guide", "how-to-play", lessons)
}

pub fn guide_button() -> Markup {
    let mark = html! { path.stroke d="M8.5 9a3.5 3.5 0 115.2 3c-1.2.7-1.7 1.4-1.7 2.7M12 18.5v.1" {} };
    icon_button("open-guide", &say("how-to-play"), None, mark)
}

/// A round button. `shapes` are SVG, in a square of 24.
pub fn icon_button(id: &str, label: &str, key: Option<&str>, shapes: Markup) -> Markup {
    let title = key.map_or(label.to_owned(), |key| format!("{label} ({key})"));
    html! {
        button.icon id=(id) type="button" aria-label=(label) title=(title) {
            svg viewBox="0 0 24 24" { (shapes) }
        }
    }
}

pub fn sound_button() -> Markup {
    let shapes = html! {
        path d="M3 9h4l5-4v14l-5-4H3z" {}
        path.off.stroke d="M16 9.5l5 5m0-5l-5 5" {}
        path.on.stroke d="M15 9a4 4 0 010 6m3-9a8 8 0 010 12" {}
    };
    icon_button("sound", &say("sound"), Some("M"), shapes)
}
