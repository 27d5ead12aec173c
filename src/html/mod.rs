//! What all our pages have in common.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use crate::language::Language;

/// The first line of every page that we write. A file that starts with it may be replaced without `--force`.
pub const PAGE_MARK: &str = "<!-- A page from dekabes. -->";

pub fn document(language: Language, title: &str, head: Markup, body: Markup) -> String {
    let page = html! {
        (PreEscaped(PAGE_MARK)) "\n"
        (DOCTYPE)
        html lang=(language.name()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                // Otherwise a browser asks for `favicon.ico`.
                link rel="icon" href="data:,";
                (head)
            }
            body { (body) }
        }
        "\n"
    };
    page.into_string()
}

/// `sheet` is our own, and is not escaped.
pub fn style(sheet: &str) -> Markup {
    html! { style { (PreEscaped(sheet)) } }
}

/// Data for a page's script.
pub fn embedded(id: &str, value: &impl Serialize) -> Markup {
    html! { script id=(id) type="application/json" { (PreEscaped(script_json(value))) } }
}

/// JSON for a `<script>` element. Every `<` is escaped, so that a name such as `</script>` cannot end the element.
pub fn script_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a page's data is valid JSON").replace('<', "\\u003c")
}
