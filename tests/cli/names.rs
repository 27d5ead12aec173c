//! Real names, and giving a lost one back.

use rusqlite::Connection;
use serde_json::json;

use crate::assert_has;
use crate::network::Server;
use crate::support::{Desk, Ran, files_in};
use crate::system::CONFIG;

#[test]
fn a_real_name_is_shown_as_typed_and_is_one_name_however_it_is_spelt() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let play = |name: &str| {
        desk.feed(&format!("join {} --name \"{name}\" --mode draw", server.address), "resign\n").ok()
    };
    play("Zoé D’Arcy");
    assert_has!(play("ZOE\u{301}-d'arcy"), "0 of 2 won");
    assert_eq!(server.standings(&desk)[0]["name"], "Zoé D’Arcy");
    assert_eq!(files_in(desk.path(&format!("{CONFIG}/tokens"))).len(), 1);
    assert_eq!(server.log_in(json!({"name": "zoé d'arcy"})).1["code"], "name_taken");
    assert_has!(desk.run("play --stats").ok(), "0 won of 2 games");
    let command = desk.run("join --transfer").ok().lines().last().unwrap().to_owned();
    assert_has!(
        Ran::fed(&mut Desk::new().pasted(&format!("{command} --mode draw")), "resign\n").ok(),
        "0 of 3 won"
    );
}

#[test]
fn the_organiser_gives_a_lost_name_back_while_the_server_runs() {
    let desk = Desk::new();
    assert_has!(desk.run("serve --data db --reissue ana").refused(), "db has no server's data");
    let server = Server::start(&desk, "--fill-after 0s");
    let (_, lost) = server.person("Jean Marie");
    let reissue = || desk.run("serve --data db --reissue jean-marie").ok().trim().to_owned();
    let claim = |code: &str| server.log_in(json!({"name": "Jean Marie", "code": code})).1;
    assert_has!(desk.run("serve --data db --reissue nobody").refused(), "nobody is called `nobody`");

    let stale = reissue();
    Connection::open(desk.path("db/dekabes.sqlite"))
        .unwrap()
        .execute("UPDATE reissues SET expires_at = 1", [])
        .unwrap();
    assert_eq!(claim(&stale)["code"], "wrong_code");
    let code = reissue();
    assert_eq!(server.log_in(lost.clone()).1["type"], "welcome");
    let join = format!("join {} --name 'Jean Marie' --mode draw", server.address);
    desk.feed(&format!("{join} --code {code}"), "resign\n").ok();
    assert_has!(desk.feed(&join, "resign\n").ok(), "0 of 2 won");
    assert_eq!(
        (&claim(&code)["code"], &server.log_in(lost).1["code"]),
        (&json!("wrong_code"), &json!("name_taken"))
    );
}

#[test]
fn a_name_in_the_first_schema_can_be_reissued_while_its_server_is_stopped() {
    let desk = Desk::new();
    desk.write("db/dekabes.sqlite", std::fs::read(desk.path("fixtures/released/server-1.sqlite")).unwrap());
    let code = desk.run("serve --data db --reissue ANA").ok();
    assert_eq!(Server::start(&desk, "").log_in(json!({"name": "ana", "code": code.trim()})).1["name"], "ana");
}
