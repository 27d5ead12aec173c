//! `import` and `choice_of`.

use crate::assert_has;
use crate::support::{Desk, PATIENT, lines_of_type, parse_lines};

const BOT: &str =
    "import \"lib/pick\" as pick;\nconst BONUS = 100;\nfn choose(turn) { pick::heaviest(turn) }";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("my/bot.rhai", BOT);
    desk.write(
        "my/lib/pick.rhai",
        "import \"./weights.rhai\" as weights;\nconst SIGN = -1;\nfn heaviest(turn) {\n    let moves = turn.legal;\n    \
         moves.sort(|a, b| SIGN * (weigh(a) - weigh(b)));\n    moves[0]\n}\nfn weigh(m) { weights::of(m.tile) * weights::UNIT }",
    );
    desk.write("my/weights.rhai", "const UNIT = 1;\nconst BONUS = 0;\nprint(\"loaded\");\nfn of(tile) {\n    tile.weight + if tile.is_double { BONUS } else { 0 }\n}");
    desk
}

fn plays(desk: &Desk, bots: &str) -> Vec<serde_json::Value> {
    lines_of_type(&desk.transcript(&format!("{bots} --games 2 --seed 1")), "play")
}

#[test]
fn imported_files_import_others_and_each_keeps_its_own_constants() {
    let desk = desk();
    for hosting in ["", "--trust-scripts"] {
        assert_eq!(plays(&desk, &format!("my/bot.rhai random {hosting}")), plays(&desk, "greedy random"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn imports_work_in_the_sandbox() {
    let desk = desk();
    assert_eq!(plays(&desk, "my/bot.rhai random --sandbox"), plays(&desk, "greedy random"));
}

#[test]
fn a_file_that_is_imported_twice_runs_once() {
    let desk = desk();
    desk.write("my/bot.rhai", format!("import \"weights\" as w;\n{BOT}"));
    assert_eq!(desk.feed("bot my/bot.rhai", "").stderr, "loaded\n");
}

#[test]
fn an_error_names_the_imported_file_and_its_line() {
    let desk = desk();
    let run = || desk.run(&format!("match my/bot.rhai random --games 1 {PATIENT}"));
    desk.write("my/weights.rhai", "const UNIT = 1;\nfn of(tile) {\n    tile.wieght\n}");
    assert_has!(run().ok(), "weights.rhai:3:10: ");
    desk.write("my/weights.rhai", "\nconst UNIT = ;");
    assert_has!(run().refused(), "weights.rhai:2:");
    desk.write("my/weights.rhai", "\n\nthrow \"no\";");
    assert_has!(run().refused(), "weights.rhai:3:");
    desk.write("my/weights.rhai", "const UNIT = 1;\nfn of(tile) {\n    loop {}\n}");
    let slow = desk.run("match my/bot.rhai random --games 1 --start-time 60s --move-time 500ms").ok();
    assert_has!(slow, "weights.rhai:3 was still running");
}

#[test]
fn no_path_or_link_leads_outside_the_scripts_folder() {
    let desk = desk();
    desk.write("secret.rhai", "print(\"the secret\");");
    #[cfg(unix)]
    desk.run_shell("ln -s ../secret.rhai my/link.rhai; ln -s .. my/up").ok();
    let absolute = desk.address("secret");
    for (statement, reason) in [
        ("\"../secret\"", "only from its own folder"),
        ("\"lib/../../secret\"", "only from its own folder"),
        (&format!("\"{absolute}\""), "only from its own folder"),
        #[cfg(unix)]
        ("\"link\"", "only from its own folder"),
        #[cfg(unix)]
        ("\"up/secret\"", "only from its own folder"),
        (r#""..\\secret""#, if cfg!(windows) { "only from its own folder" } else { "No such file" }),
        ("\"../\" + \"secret\"", "takes a path in quotes"),
        ("\"missing\"", "missing.rhai"),
        ("\"bot\"", "in a circle"),
    ] {
        desk.write("my/bot.rhai", format!("fn choose(turn) {{\n    import {statement} as it;\n}}"));
        let refusal = desk.run("match my/bot.rhai random").refused();
        assert_has!(refusal, "bot.rhai:2: ");
        assert_has!(refusal, reason);
    }
}

#[test]
fn an_imported_file_is_part_of_the_fingerprint_and_is_not_overwritten() {
    let desk = desk();
    let run =
        |log: &str| desk.run(&format!("match my/bot.rhai random --games 1 {PATIENT} --force --log {log}"));
    let before = parse_lines(&run("-").ok())[0]["bots"].clone();
    desk.write("my/weights.rhai", desk.read("my/weights.rhai").replace("BONUS = 0", "BONUS = 1"));
    assert_ne!(parse_lines(&run("-").ok())[0]["bots"], before);
    assert_has!(run("my/weights.rhai").refused(), "another use");
}

#[test]
fn choice_of_gives_a_built_ins_move_on_the_scripts_clock() {
    let desk = Desk::new();
    let ask = |name: &str| {
        desk.write("bot.rhai", format!("fn choose(turn) {{\n    turn.choice_of(\"{name}\")\n}}"))
    };
    for name in ["random", "greedy", "smart", "expert:1"] {
        ask(name);
        let short = "greedy --rule max_rounds=2";
        assert_eq!(
            plays(&desk, &format!("bot.rhai {short}")),
            plays(&desk, &format!("{name} {short}")),
            "{name}"
        );
    }
    ask("clever");
    assert_has!(
        desk.run(&format!("match bot.rhai greedy --games 1 {PATIENT}")).ok(),
        "`clever` is not a built-in"
    );
    ask("expert:1000000");
    let slow = desk.run("match bot.rhai greedy --games 1 --seed 1 --start-time 60s --move-time 50ms").ok();
    assert_has!(slow, "1 timeout");
}

#[test]
fn global_means_the_file_that_it_is_written_in() {
    let desk = Desk::new();
    desk.write(
        "lib.rhai",
        "const W = 3;\nfn own() { [0].map(|n| n + global::W)[0] }\nfn run(f) { f.call() }",
    );
    desk.write(
        "bot.rhai",
        "import \"lib\" as lib;\nconst W = 50;\nfn twice() { 2 * global::W }\nconst T = twice();\n\
         fn choose(turn) { print([global::W, T, lib::own(), lib::run(|| global::W)]); turn.legal[0] }",
    );
    let asked =
        desk.run(&format!("ask bot.rhai 'teams; hand 6-6 5-5 4-1 3-2 2-0 1-1 1-0' --set W=7 {PATIENT}"));
    assert_has!(asked.ok(), "[7, 14, 3, 7]");
}

#[test]
fn a_hundred_files_may_each_import_the_two_before() {
    let desk = Desk::new();
    for n in 0..100 {
        let imports: String =
            (0..n).rev().take(2).map(|other| format!("import \"m{other}\" as m{other};\n")).collect();
        desk.write(
            &format!("m{n}.rhai"),
            format!("{imports}const N = [{n}];\nfn plus(a, b) {{ N[0] + a + b }}"),
        );
    }
    let calls = "[m::plus(0, 0), m::m97::m96::plus(100, 1000), m::m98::N, m::m98::N[0]]";
    desk.write("bot.rhai", format!("import \"m99\" as m;\nprint({calls});\nfn choose(turn) {{}}"));
    assert_eq!(desk.run("bot bot.rhai").stderr, "[99, 1196, [98], 98]\n");
}

#[test]
fn an_alias_means_the_innermost_import_and_a_wrong_name_is_an_error() {
    let desk = Desk::new();
    desk.write("a.rhai", "const N = 1;\nexport let extra = [5];\nfn n() { N }");
    desk.write("b.rhai", "const N = 2;\nfn n() { N }");
    let run = |body: &str| {
        desk.write(
            "bot.rhai",
            format!("import \"a\" as it;\nfn f() {{ {body} }}\nprint(f());\nfn choose(turn) {{}}"),
        );
        desk.run("bot bot.rhai")
    };
    let inner = r#"let inner = { import "b" as it; [it::N, [0].map(|n| it::n())] };"#;
    assert_eq!(
        run(&format!("{inner} [inner, it::N, it::n(), it::extra[0]]")).stderr,
        "[[2, [2]], 1, 1, 5]\n"
    );
    for (body, problem) in [
        ("it::M", "Variable not found: a.rhai::M"),
        ("it::m()", "Function not found: a.rhai::m"),
        ("it::b::n()", "Module not found: it::b"),
        ("other::N", "Module not found: other"),
        ("it::extra.push(1)", "constant"),
    ] {
        let error = run(body).refused();
        assert_has!(error, "bot.rhai:2:");
        assert_has!(error, problem);
    }
}
