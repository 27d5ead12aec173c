//! The live page, in real browsers. The tests themselves are in `tests/page`.

use crate::support::{Desk, PROJECT};

fn passes(script: &str) {
    Desk::new().run_shell(&format!("exec node '{PROJECT}/tests/page/{script}'")).ok();
}

#[test]
#[ignore = "needs node, playwright-core, axe-core and Chromium"]
fn whole_games_are_played_at_a_servers_tables() {
    passes("tables.js");
}

#[test]
#[ignore = "needs node, playwright-core, axe-core and Chromium"]
fn a_family_keeps_its_table_and_a_newcomer_is_taught() {
    passes("family.js");
}

#[test]
#[ignore = "needs node, playwright-core, axe-core and Chromium"]
fn no_interruption_costs_a_seat_or_plays_twice() {
    passes("interruptions.js");
}

#[test]
#[ignore = "needs node, playwright-core, axe-core and Chromium"]
fn the_offline_game_is_played_in_the_page() {
    passes("offline.js");
}

#[test]
#[ignore = "needs node, playwright-core, axe-core and Chromium"]
fn the_longest_line_and_the_largest_hand_fit_every_screen() {
    passes("crowded.js");
}

#[test]
#[ignore = "needs node, playwright-core, puppeteer-core and Firefox"]
fn a_game_is_played_in_firefox() {
    passes("firefox.js");
}

/// One test, so that the suites take turns: each runs several browsers at once.
#[test]
#[ignore = "needs node, axe-core, WebKitWebDriver and Xvfb"]
fn the_live_page_and_a_replay_work_in_webkit() {
    let desk = Desk::new();
    let log = desk.transcript("greedy random --mode teams --games 2 --seed 1 --rule max_rounds=2");
    desk.feed("replay - --html teams.html", log).ok();
    for suite in
        ["family.js", "tables.js", "interruptions.js", "offline.js", "crowded.js", "check.js teams.html"]
    {
        desk.run_shell(&format!("exec env BROWSER=webkit node '{PROJECT}/tests/page/'{suite}")).ok();
    }
}
