//! A script's time and memory, isolated and trusted.

use crate::assert_has;
use crate::scripts::play_both_ways;
use crate::support::{Desk, PATIENT, lines_of_type};

const BOTH_WAYS: [&str; 2] = ["", "--trust-scripts"];

/// The one forfeit, as "reason: detail", of a run whose other games must be played.
#[track_caller]
fn only_forfeit(desk: &Desk, arguments: &str) -> String {
    let ran = desk.run(&format!("match {arguments} greedy --mode block14 --games 3 --seed 1 --log -"));
    assert_eq!(
        ran.code,
        0,
        "{arguments}: {}\n{}",
        std::fs::read_to_string(desk.path("bot.rhai")).unwrap_or_default(),
        ran.stderr
    );
    let [forfeit] = &lines_of_type(&ran.stdout, "forfeit")[..] else { panic!("{arguments}: {ran:?}") };
    assert_eq!(lines_of_type(&ran.stdout, "game_end").len(), 3);
    format!("{}: {}", forfeit["reason"].as_str().unwrap(), forfeit["detail"].as_str().unwrap())
}

/// The forfeit of a script that runs `code` in game 1. The code starts on line 2.
#[track_caller]
fn forfeit_for(code: &str, flags: &str) -> String {
    let desk = Desk::new();
    desk.write("bot.rhai", format!("fn choose(turn) {{ if turn.game == 1 {{\n{code}\n}} turn.legal[0] }}"));
    only_forfeit(&desk, &format!("bot.rhai {flags}"))
}

#[test]
fn large_values_are_allowed() {
    // If each change measured the whole value, this would take hours.
    let script = r#"
        let all = [];
        for n in 0..500000 { all.push(n); }
        let grid = [];
        for n in 0..400 { let row = []; row.pad(400, 0); grid.push(row); }
        let table = #{};
        for n in 0..150000 { table[`${n}`] = n; }
        print([all.len(), grid[399].len(), table.len()]);
        fn choose(turn) { turn.legal[0] }
    "#;
    assert_has!(play_both_ways(script, "--mode draw --games 1").1, "[500000, 400, 150000]");
}

#[test]
fn reading_a_part_of_a_constant_does_not_copy_it() {
    // If each read copied its constant, this would take hours.
    let constants = r#"
        const W = { let all = []; for n in 0..200000 { all.push(n); } all };
        const MODEL = #{ layers: [W, W] };
        const BOOK = { let all = #{}; for n in 0..50000 { all[`${n}`] = n; } all };
        const SHELF = #{ book: BOOK };
    "#;
    let reads = r#"
        fn at(i) { this[i] }
        fn sum_of_reads() {
            let sum = 0;
            for i in 0..20000 {
                sum += W[i] + global::W[i] + MODEL.layers[1][i] + BOOK[`${i}`] + W.at(i) + [i].map(|n| W[n])[0];
                if `${i}` in BOOK && "x" !in SHELF.book && len(W) == W.len() { sum += W.get(i); }
            }
            sum
        }
    "#;
    let desk = Desk::new();
    desk.write("model.rhai", format!("{constants}{reads}"));
    let own = r#"
        import "model" as model;
        fn imported() { let sum = 0; for i in 0..20000 { sum += model::MODEL.layers[0][i]; } sum }
        print([sum_of_reads(), model::sum_of_reads(), imported()]);
        fn choose(turn) {}
    "#;
    desk.write("bot.rhai", format!("{constants}{reads}{own}"));
    let sum = 19_999 * 20_000 / 2;
    assert_eq!(desk.run("bot bot.rhai").stderr, format!("[{0}, {0}, {sum}]\n", 7 * sum));
}

#[test]
#[cfg(target_os = "linux")]
fn growth_ends_at_the_memory_limit() {
    for trust in BOTH_WAYS {
        let flags = format!("--move-time none --memory-limit 64M {trust}");
        let over = "crash: stopped for using more than its memory limit of 64 MiB";
        for code in [
            r#"let s = "x"; loop { s += s; }"#,
            "let a = [0]; loop { a.append(a); }",
            "let a = blob(9999, 1); loop { a = [a, a]; }",
            "let a = []; loop { let row = []; row.pad(100000, 0); a.push(row); }",
            "loop { try { [0].map(|n| { let a = [n]; loop { a += a; } }); } catch {} }",
        ] {
            assert_eq!(forfeit_for(code, &flags), over, "{code} {trust}");
        }
        assert_eq!(only_forfeit(&Desk::new(), &format!("fixtures/bots/bomb.rhai {flags}")), over);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn only_what_a_script_keeps_counts_across_turns() {
    let flags = "--move-time none --memory-limit 64M --trust-scripts";
    assert_has!(forfeit_for("this[`${turn.id}`] = blob(9000000);", flags), "memory limit of 64 MiB");
    let desk = Desk::new();
    desk.write("bot.rhai", "fn choose(turn) { this.last = blob(20000000); turn.legal[0] }");
    let log = desk
        .run(&format!("match bot.rhai bot.rhai --mode draw --games 2 --rule max_rounds=2 {flags} --log -"))
        .ok();
    assert!(lines_of_type(&log, "forfeit").is_empty());
}

#[test]
fn one_huge_allocation_is_refused() {
    let big = r#"let s = "x"; for n in 0..24 { s += s; } let many = []; many.pad(100000, s);"#;
    for (code, problem) in [
        ("[].pad(9223372036854775807, 0);", "`pad` could need more than the memory limit of 512 MiB"),
        ("[].pad(100000, many);", "`pad` could need"),
        ("s.pad(1 << 40, 'x');", "`pad` could need"),
        (r#"s.pad(1 << 25, "");"#, "padded with an empty string"),
        ("blob(1 << 40);", "`blob` could need"),
        (r#"s.replace("x", s);"#, "`replace` could need"),
        (r#"s.split("");"#, "`split` could need"),
        ("#{ many: many }.to_json();", "`to_json` could need"),
        ("let a = 0; let f = || a; a = f; #{ a: a }.to_json();", "no way to write a function"),
        ("`${many}`;", "too large or too deeply nested to print"),
        ("throw many;", "Runtime error: [\"xxx"),
    ] {
        let [isolated, trusted] = BOTH_WAYS
            .map(|trust| forfeit_for(&format!("{big} {code}"), &format!("--move-time none {trust}")));
        assert_has!(trusted, "script_error: bot.rhai:2:");
        assert_has!(trusted, problem);
        assert_eq!(isolated, trusted);
    }
}

#[test]
fn deep_nesting_cannot_overflow_the_referees_stack() {
    let flags = "--move-time none --trust-scripts";
    let chain = "let a = 0; loop { let inner = take(a); a = || inner; }";
    assert_has!(forfeit_for(chain, flags), "may hold about 500000");
    for (open, close) in [("[", "]"), ("#{ a: ", "}")] {
        // Rhai scans a value that is assigned, but not past a function. So this nests quickly, almost to the limit.
        let twenty_deeper = format!(r#"curry(Fn("f"), {}take(a){})"#, open.repeat(19), close.repeat(19));
        let code =
            format!("let a = 0; for n in 0..24000 {{ a = {twenty_deeper}; }}\nlet copy = a; loop {{}}");
        assert_has!(forfeit_for(&code, flags), "bot.rhai:3: under --trust-scripts, a script may hold");
    }
    for trust in BOTH_WAYS {
        let code = "let a = 0; for n in 0..2000 { a = [a]; } print(a);";
        assert_has!(forfeit_for(code, &format!("--move-time none {trust}")), "too deeply nested to print");
    }
    for trust in BOTH_WAYS {
        only_forfeit(&Desk::new(), &format!("fixtures/bots/closures.rhai --move-time none {trust}"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn trusted_scripts_are_isolated_once_they_have_leaked_too_much() {
    let desk = Desk::new();
    desk.write("bot.rhai", "fn choose(turn) { let a = 0; let f = || a; a = [blob(100000000), f]; throw 0 }");
    let ran =
        desk.run("match bot.rhai greedy --mode draw --games 8 --move-time none --trust-scripts --trace");
    assert_has!(ran.stderr, r#"< {"type":"hello""#);
    assert_eq!(ran.code, 0);
}

/// Code that outlasts any clock, and the line to blame.
const ENDLESS: [(&str, u32); 6] = [
    ("let n = 0;\nloop {\nn += 1;\nfor i in 0..9 {\nn -= i;\n}\n}", 3),
    ("for m in turn.legal {\nlet x = while true {\nm.tile;\n};\n}", 3),
    ("[1, 2].sort(|a, b| {\nlet n = a;\ndo { n = b; } while true;\n});", 4),
    ("loop { try {\n[1].map(|n| { loop {} });\n} catch {} }", 3),
    ("try {\n[1].map(|n| { loop {} });\n} catch {}", 3),
    ("let f = |f, n| if n > 0 { f.call(f, n - 1) + f.call(f, n - 1) } else { 1 };\n\nf.call(f, 30);", 2),
];

#[test]
fn a_timeout_names_the_line_that_was_running() {
    std::thread::scope(|scope| {
        for trust in BOTH_WAYS {
            scope.spawn(move || {
                for (code, line) in ENDLESS {
                    let expected = format!("timeout: no reply within 1s; bot.rhai:{line} was still running");
                    assert_eq!(forfeit_for(code, trust), expected, "{code} {trust}");
                }
                let detail = only_forfeit(&Desk::new(), &format!("fixtures/bots/endless.rhai {trust}"));
                assert_has!(detail, "endless.rhai:4 was still running");
            });
        }
    });
}

#[test]
fn so_does_a_timeout_in_an_event_or_at_the_top_level() {
    let desk = Desk::new();
    let on_event = "fn on_event(event) {\nwhile event.type == \"game_start\" && event.game == 1 {}\n}";
    desk.write("event.rhai", format!("{on_event}\nfn choose(turn) {{ turn.legal[0] }}"));
    desk.write("top.rhai", "fn choose(turn) { turn.legal[0] }\nloop {\nlet n = rand();\n}");
    for trust in BOTH_WAYS {
        let forfeit = only_forfeit(&desk, &format!("event.rhai {trust}"));
        assert_eq!(forfeit, "timeout: no reply within 1s; event.rhai:2 was still running");
        let error = desk.run(&format!("match top.rhai greedy --start-time 1s {trust}")).refused();
        assert_has!(error, "top.rhai:2: still running when time ran out");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn so_does_a_timeout_in_the_sandbox() {
    let (code, line) = ENDLESS[0];
    assert_has!(forfeit_for(code, "--sandbox"), format!("1s; bot.rhai:{line} was still running"));
}

#[test]
fn the_largest_script_is_handed_over_and_not_traced() {
    let desk = Desk::new();
    desk.write("bot.rhai", format!("fn choose(turn) {{ turn.legal[0] }}\n//{}", "\"".repeat(1_048_000)));
    let ran =
        desk.run(&format!("match bot.rhai greedy --games 1 --rule max_rounds=1 --trace --log - {PATIENT}"));
    assert_has!(ran.stderr.lines().next().unwrap(), r#"< {"type":"hello""#);
    assert!(!ran.stderr.contains("fn choose"));
    assert!(lines_of_type(&ran.ok(), "forfeit").is_empty());
}
