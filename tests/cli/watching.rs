//! Following a private table without a seat.

use serde_json::json;

use crate::authors::validator;
use crate::network::Server;
use crate::support::{Desk, MODES};
#[cfg(unix)]
use crate::terminal::Terminal;

#[test]
fn a_watcher_is_sent_no_hand_whenever_they_come_and_can_talk_but_not_play() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let fits = validator(&desk, "from-server");
    for mode in MODES {
        let [(mut host, _), (mut early, _), (mut late, _)] =
            ["host", "early", "late"].map(|name| server.person(&format!("{name} {mode}")));
        let table = host.ask("host", json!({"mode": mode, "rules": ["target=20", "max_rounds=2"]}));
        let watch = json!({"code": table["code"]});
        assert_eq!(early.ask("watch", watch.clone())["watchers"], json!([format!("early {mode}")]));
        (1..table["seats"].as_array().unwrap().len())
            .for_each(|_| host.send("fill", json!({"bot": "random"})));
        let turn = host.until(&["turn"]);
        assert_eq!(late.ask("watch", watch)["playing"], true);
        late.send("resign", json!({}));
        late.write(&turn["legal"][0]);
        assert_eq!(late.ask("rematch", json!({}))["code"], "bad_request");
        late.send("chat", json!({"text": "Ale!"}));
        assert_eq!(host.until(&["chat", "play", "forfeit"])["text"], "Ale!");
        host.write(&turn["legal"][0]);
        let result = host.play_out();
        for watcher in [&mut early, &mut late] {
            assert_eq!(watcher.until(&["result"]), result);
            let plays = watcher.seen.iter().filter(|it| it["type"] == "play");
            assert!(plays.eq(host.seen.iter().filter(|it| it["type"] == "play")));
            for line in &watcher.seen {
                let is_open = line["type"] == "round_end" || line["type"] == "play";
                let has_tiles =
                    ["hand", "hands", "tile", "boneyard", "legal"].iter().any(|it| line.get(it).is_some());
                assert!(fits(line) && (is_open || !has_tiles), "{line}");
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn the_terminal_watches_by_names_and_goes_on_after_a_lost_connection() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let proxy = crate::network::Proxy::to(&server);
    let (mut host, _) = server.person("Grann");
    let code = host.ask("host", json!({"mode": "block14", "rules": ["max_rounds=1"]}))["code"].clone();
    host.send("fill", json!({"bot": "random"}));
    let turn = host.until(&["turn"]);
    let join = format!(
        "dekabes join {} --name jo --table {} --watch --pace 0s",
        proxy.address,
        code.as_str().unwrap()
    );
    let mut jo = Terminal::run(&desk, &join);
    jo.expect("You are watching.");
    jo.answer("Grann against random", "resign");
    jo.answer("You are only watching.", "say Ale");
    assert_eq!(host.until(&["chat"])["from"], "jo");
    proxy.cut();
    jo.expect("The connection is lost");
    host.send("chat", json!({"text": "Tounen"}));
    let mut shown = jo.expect("<Grann> Tounen");
    host.write(&turn["legal"][0]);
    host.play_out();
    shown += &jo.expect("Games won at this table: Grann");
    assert!(
        shown.contains("Grann plays") && !shown.contains("You p") && !shown.contains("Game 1"),
        "{shown}"
    );
}
