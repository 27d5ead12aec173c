//! The live page: its three screens and its dialogs, which its script shows and fills in.
//!
//! An element with `data-for` belongs to that screen. A control with `data-sends` is disabled while there is no connection.

use maud::{Markup, html};

use crate::html::document;
use crate::language::Language;
use crate::table::drawing::{self, dialog, guide_button, icon_button, modules, say, sound_button};

/// Each by its name for itself.
const LANGUAGES: [(Language, &str); 3] =
    [(Language::Creole, "Kreyòl"), (Language::French, "Français"), (Language::English, "English")];

pub fn script() -> String {
    drawing::script(modules!["page":
        "state.js",
        "screen.js",
        "names.js",
        "inbox.js",
        "connection.js",
        "controls.js",
        "tips.js",
        "hand.js",
        "sheet.js",
        "game.js",
        "coach.js",
        "chat.js",
        "records.js",
        "link.js",
        "home.js",
        "room.js",
        "visit.js",
        "invitation.js",
        "main.js",
    ])
}

pub fn style_sheet() -> String {
    drawing::style_sheet(include_str!("page/page.css"))
}

/// With no `server_id`, it is for the one game of `play --web`.
pub fn page(server_id: Option<&str>) -> String {
    let is_offline = server_id.is_none();
    let head = html! {
        meta name="theme-color" content="#101726";
        link rel="stylesheet" href="live.css";
        script type="module" src="live.js" {}
    };
    let body = html! {
        header { h1 { "Dekabès" } (tools()) }
        main data-offline[is_offline] data-server=[server_id] {
            p #note role="status" {}
            noscript { (say("needs-script")) }
            (home_screen())
            (room_screen())
            (game_screen())
            #spoken .unseen role="log" {}
        }
        footer data-for="game" { (game_controls()) }
        (dialog("menu", "menu", menu(is_offline)))
        (dialog("host", "play-private", table_options()))
        (dialog("chat", "chat", chat()))
        (dialog("coded", "have-code", table_code()))
        (dialog("sheet", "score-sheet", html! { p #sheet-legend .small {} #sheet-rows {} }))
        (drawing::guide())
        (records())
        (questions())
        (drawing::words())
    };
    document(Language::current(), "Dekabès", head, body)
}

fn tools() -> Markup {
    let bubble = html! { path.stroke d="M4 5h16v11H10l-4 4v-4H4z" {} };
    let bars = html! { path.stroke d="M4 7h16M4 12h16M4 17h16" {} };
    html! {
        .tools {
            (icon_button("open-chat", &say("chat"), Some("C"), bubble))
            (guide_button())
            (sound_button())
            (icon_button("open-menu", &say("menu"), None, bars))
        }
    }
}

fn home_screen() -> Markup {
    html! {
        form #home .panel data-for="home" {
            p #greeting .lead {}
            label #name-row {
                (say("your-name"))
                input #name maxlength="24" autocomplete="nickname" autocapitalize="words" spellcheck="false"
                    enterkeyhint="go";
            }
            button #accept .main type="submit" hidden { (say("join-friend")) }
            button #watch type="submit" hidden { (say("watch-table")) }
            button #back-to-table type="button" hidden { (say("back-to-table")) }
            .pair {
                label { (say("mode")) select #mode { (modes()) } }
                label {
                    (say("level"))
                    select #level {
                        option value="greedy" { (say("level-easy")) }
                        option value="smart" selected { (say("level-medium")) }
                        option value="expert" { (say("level-hard")) }
                    }
                }
            }
            button #play-solo .main type="submit" { (say("play-solo")) }
            button #play-public type="button" { (say("play-public")) }
            button #open-host type="button" { (say("play-private")) }
            .links {
                button #open-coded type="button" { (say("have-code")) }
                button #open-ladder type="button" { (say("ladder")) }
                button #open-games type="button" { (say("past-games")) }
                button #open-transfer type="button" { (say("other-device")) }
                button #not-you type="button" hidden { (say("not-you")) }
            }
            (languages())
        }
    }
}

fn room_screen() -> Markup {
    html! {
        section #room .panel data-for="room" aria-labelledby="room-title" {
            h2 #room-title tabindex="-1" {}
            p #room-text role="status" {}
            #invitation {
                label { (say("invitation")) input #invitation-link readonly; }
                button #share type="button" { (say("share")) }
                p #invitation-code .small {}
            }
            ol #room-seats aria-label=(say("seats")) {}
            p #room-status role="status" {}
            p #room-chat aria-hidden="true" {}
            button #room-start .main data-sends type="button" { (say("start")) }
            button #room-rematch .main data-sends type="button" { (say("rematch")) }
            button #room-sheet data-sends type="button" { (say("last-game")) }
            button #room-solo data-sends type="button" { (say("play-solo")) }
            button #room-leave data-sends type="button" { (say("leave")) }
        }
    }
}

fn game_screen() -> Markup {
    html! {
        .contents data-for="game" {
            (drawing::scoreboard(html! { button #open-sheet type="button" { (say("score-sheet")) } }))
            button #tip type="button" title=(say("close")) hidden {}
        }
        #felt data-for="game" { (drawing::table(html! { p #bubble aria-hidden="true" hidden {} })) }
        p #caption data-for="game" tabindex="0" {}
    }
}

fn game_controls() -> Markup {
    html! {
        .controls {
            p #status tabindex="-1" {}
            p #clock role="timer" aria-label=(say("time-left")) hidden {}
            button #end-left .main type="button" hidden {}
            button #end-right .main type="button" hidden {}
            button #hint data-sends type="button" title="H" hidden { (say("hint")) }
            button #undo data-sends type="button" title="U" hidden { (say("undo")) }
            button #open-review type="button" hidden { (say("review")) }
            button #leave data-sends type="button" hidden { (say("leave")) }
            button #open-room type="button" hidden { (say("to-seats")) }
            button #next .main type="button" hidden { (say("next-round")) }
            button #go-on data-sends type="button" hidden { (say("go-on")) }
            button #take-seat .main data-sends type="button" hidden {}
            button #again .main data-sends type="button" hidden {}
        }
    }
}

fn menu(is_offline: bool) -> Markup {
    html! {
        (languages())
        label {
            (say("speed"))
            select #pace {
                option value="0.6" { (say("speed-slow")) }
                option value="1" selected { (say("speed-usual")) }
                option value="2.5" { (say("speed-fast")) }
            }
        }
        button #menu-review type="button" hidden { (say("review")) }
        button #open-resign type="button" hidden { (say("resign")) }
        ul #rules aria-label=(say("rules")) {}
        p.small { (say("keys")) " " (if is_offline { say("keys-offline") } else { say("keys-online") }) }
    }
}

fn table_options() -> Markup {
    let rule = |key: &str, label_id: &str, values: &[(&str, &str)]| {
        html! { label { (say(label_id)) select data-rule=(key) { (options(values)) } } }
    };
    let openers = [("heaviest", "opener-heaviest"), ("winner", "opener-winner")];
    let dekabes =
        [("any_ends", "dekabes-any"), ("distinct_ends", "dekabes-distinct"), ("off", "dekabes-off")];
    let blocks = [("lightest_hand", "block-hand"), ("team_total", "block-team")];
    let ties = [("double", "ties-double"), ("stack", "ties-stack")];
    html! {
        .pair {
            label { (say("mode")) select #host-mode { (modes()) } }
            label {
                (say("clock"))
                select #host-clock {
                    option value="" { (say("clock-usual")) }
                    option value="30000" { "30 s" }
                    option value="120000" { "2 min" }
                    option value="300000" { "5 min" }
                    option value="0" { (say("clock-none")) }
                }
            }
        }
        label.check { input #host-cover type="checkbox" checked; (say("cover")) }
        details {
            summary { (say("house-rules")) }
            label {
                (say("rule-target"))
                input data-rule="target" type="number" min="1" max="20" value="4" required;
            }
            (rule("opener", "rule-opener", &openers))
            (rule("dekabes", "rule-dekabes", &dekabes))
            (rule("team_block", "rule-team-block", &blocks))
            (rule("ties", "rule-ties", &ties))
        }
        button #host-table .main type="button" { (say("open-table")) }
    }
}

fn table_code() -> Markup {
    html! {
        form #code-form {
            label {
                (say("table-code"))
                input #table-code autocomplete="off" autocapitalize="characters" spellcheck="false" required;
            }
            button.main type="submit" { (say("find-table")) }
        }
    }
}

fn chat() -> Markup {
    let phrases = [
        ("hello", "phrase-hello"),
        ("good_luck", "phrase-good-luck"),
        ("well_played", "phrase-well-played"),
        ("oops", "phrase-oops"),
        ("thanks", "phrase-thanks"),
        ("good_game", "phrase-good-game"),
    ];
    html! {
        #chat-log role="group" aria-label=(say("chat")) tabindex="0" {}
        #phrases .links {
            @for (phrase, text_id) in phrases { button type="button" data-phrase=(phrase) { (say(text_id)) } }
        }
        form #chat-form {
            input #chat-text maxlength="200" autocomplete="off" enterkeyhint="send" aria-label=(say("message"));
            button type="submit" { (say("send")) }
        }
        label.check { input #chat-muted type="checkbox"; (say("mute-chat")) }
    }
}

/// The dialogs that show what the referee keeps.
fn records() -> Markup {
    let games = html! {
        ul #game-rows {}
        p #games-text role="status" {}
        button #older-games type="button" hidden { (say("older-games")) }
    };
    let transfer = html! {
        p #transfer-text role="status" {}
        p #transfer-code .code {}
        form #claim {
            p.small { (say("how-to-claim")) }
            label { (say("your-name")) input #claim-name maxlength="24" spellcheck="false" required; }
            label {
                (say("code"))
                input #claim-code maxlength="20" autocomplete="off" autocapitalize="characters"
                    spellcheck="false" required;
            }
            p #claim-error role="alert" {}
            button.main type="submit" { (say("claim")) }
        }
    };
    html! {
        (dialog("ladder", "ladder", html! { #ladder-rows aria-live="polite" {} }))
        (dialog("games", "past-games", games))
        (dialog("transfer", "other-device", transfer))
        (dialog("review", "review", html! { #review-body aria-live="polite" {} }))
    }
}

/// The dialogs that ask the player to decide.
fn questions() -> Markup {
    let resigning = html! {
        p { (say("really-resign")) }
        .pair {
            button type="button" data-closes autofocus { (say("play-on")) }
            button #resign data-sends type="button" { (say("resign")) }
        }
    };
    let invited = html! {
        p #invitation-costs { (say("invitation-costs")) }
        .pair {
            button type="button" data-closes autofocus { (say("not-now")) }
            button #accept-now .main data-sends type="button" { (say("join-friend")) }
        }
    };
    let elsewhere = html! {
        p { (say("elsewhere")) }
        button.main type="button" data-closes { (say("continue-here")) }
    };
    html! {
        (dialog("resigning", "resign", resigning))
        (dialog("invited", "invited", invited))
        (dialog("elsewhere", "elsewhere-title", elsewhere))
    }
}

fn languages() -> Markup {
    html! {
        .links.languages role="group" aria-label=(say("language")) {
            @for (language, name) in LANGUAGES {
                @let is_shown = language == Language::current();
                button type="button" lang=(language.name()) aria-pressed=(is_shown.to_string()) { (name) }
            }
        }
    }
}

fn modes() -> Markup {
    options(&[
        ("teams", "mode-teams"),
        ("draw", "mode-draw"),
        ("block7", "mode-block7"),
        ("block14", "mode-block14"),
        ("three", "mode-three"),
        ("cutthroat", "mode-cutthroat"),
    ])
}

/// Each is a value, and the id of its text.
fn options(choices: &[(&str, &str)]) -> Markup {
    html! { @for (value, text_id) in choices { option value=(value) { (say(text_id)) } } }
}
