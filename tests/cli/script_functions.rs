//! The standard functions and operators that we replace, so that a script's mistakes show.

use crate::assert_has;
use crate::support::Desk;

/// Runs `code` as a script's top level, from line 2 on.
fn run(code: &str) -> crate::support::Ran {
    let desk = Desk::new();
    let helpers = "fn is_big(n) { n > 1 } fn minus(a, b) { a - b } fn twice(n) { 2 * n } fn choose(turn) {}";
    desk.write("bot.rhai", format!("{helpers}\n{code}"));
    desk.run("bot bot.rhai")
}

#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    let ran = run(&cases.iter().map(|(code, _)| format!("print({{ {code} }});\n")).collect::<String>());
    assert_eq!((ran.code, ran.stderr.lines().count()), (0, cases.len()), "{}", ran.stderr);
    for ((code, expected), printed) in cases.iter().zip(ran.stderr.lines()) {
        assert_eq!(printed, *expected, "{code}");
    }
}

#[test]
fn every_kind_of_comparer_sorts() {
    assert_values(&[
        ("let a = [0.2, 0.9, 0.5]; a.sort(|a, b| b - a); a", "[0.9, 0.5, 0.2]"),
        ("let a = [2, 0.5, 1]; a.sort_by(|a, b| a - b); a", "[0.5, 1, 2]"),
        ("[0.2, 0.9, 0.5].order(|a, b| a - b)", "[0.2, 0.5, 0.9]"),
        ("const A = [3, 1, 2]; A.order_by(|a, b| a > b)", "[3, 2, 1]"),
        (r#"let a = [0.3, 0.1]; a.sort("minus"); a"#, "[0.1, 0.3]"),
        ("[21, 12, 20, 11].order(|a, b| a / 10 - b / 10)", "[12, 11, 21, 20]"),
        ("[21, 12, 20, 11].order(|a, b| a / 10 < b / 10)", "[12, 11, 21, 20]"),
        ("[21, 12, 20, 11].order(|a, b| a / 10 <= b / 10)", "[11, 12, 20, 21]"),
        ("let a = []; for n in 0..999 { a += n; } a.order(|a, b| rand(3) - 1).order() == a", "true"),
        (
            "let a = [3, 2, 1]; try { a.sort(|a, b| if a == 1 { throw 0 } else { a - b }) } catch {} a",
            "[3, 2, 1]",
        ),
        ("[[2, 0.5, 1].order(), [1, 2.5].order_desc()]", "[[0.5, 1, 2], [2.5, 1]]"),
        (
            r#"[["b", "a"].order(), ['a', 'b'].order_desc(), [true, false].order()]"#,
            r#"[["a", "b"], [b, a], [false, true]]"#,
        ),
    ]);
}

#[test]
fn every_kind_of_test_filters() {
    assert_values(&[
        (
            "const A = [1, 2, 3]; [A.filter(|n| n > 1), A.filter(|| this < 2), A.filter(|n, i| i == 1)]",
            "[[2, 3], [1], [2]]",
        ),
        (r#"[[1, 2].filter("is_big"), [1, 2].filter(|n| if n > 1 { return true; })]"#, "[[2], [2]]"),
        (
            "[[1, 2].some(is_big), [1, 2].all(is_big), [].some(is_big), [].all(is_big)]",
            "[true, false, false, true]",
        ),
        (
            "let a = [2, 1, 3]; [a.find(is_big), a.find(is_big, 1), a.find(is_big, -1), a.find(is_big, 3)]",
            "[2, 3, 3, ()]",
        ),
        (
            r#"let a = [2, 1, 3]; [a.index_of(is_big, -9), a.index_of("is_big", 1), a.index_of(|n| n > 3)]"#,
            "[0, 2, -1]",
        ),
        (
            r#"let a = ["x", "twice", "len"]; [a.index_of("twice"), a.index_of("len"), a.index_of("y")]"#,
            "[1, 2, -1]",
        ),
        ("let a = [1, 2, 3]; [a.drain(is_big), a]", "[[2, 3], [1]]"),
        ("let a = [1, 2, 3]; [a.retain(is_big), a]", "[[1], [2, 3]]"),
        ("let a = [1, 1, 2, 1, (), ()]; a.dedup(); a", "[1, 2, 1, ()]"),
        ("let a = [1, 2, 3, 4]; a.dedup(|kept, next| next - kept < 2); a", "[1, 3]"),
        (
            "let m = #{ a: 1, b: 2 }; [m.filter(|k, v| v > 1), m.drain(|k| this > 1), m]",
            r#"[#{"b": 2}, #{"b": 2}, #{"a": 1}]"#,
        ),
        (r#"let m = #{ a: 1, b: 2 }; [m.retain(|k| k == "b"), m]"#, r#"[#{"a": 1}, #{"b": 2}]"#),
    ]);
}

#[test]
fn the_guarded_functions_still_do_their_work() {
    assert_values(&[
        ("let a = [1]; a.pad(3, [0]); a", "[1, [0], [0]]"),
        (r#"let s = "a"; s.pad(2, 'é'); s.pad(5, "xy"); s.pad(1, ""); s.replace("x", "--"); s"#, "aé--y--"),
        (
            r#"const S = "a,b c"; [S.split(), S.split(','), S.split_rev(",", 1)]"#,
            r#"[["a,b", "c"], ["a", "b c"], ["a,b c"]]"#,
        ),
        (r#"let b = blob(1, 7); b.pad(2, 8); [b.to_array(), "ab".to_chars()]"#, "[[7, 8], [a, b]]"),
        (r#"parse_json(#{ a: [1, ()] }.to_json())"#, r#"#{"a": [1, ()]}"#),
        ("`${[tile(6, 3), #{}, []]}`", "[6-3, #{}, []]"),
    ]);
}

#[test]
fn a_mistake_is_an_error_at_its_line() {
    let refuses = |code: &str, problem: &str| {
        let error = run(code).refused();
        assert_has!(error, "bot.rhai:2:");
        assert_has!(error, problem);
    };
    for function in ["sort", "sort_by", "order", "order_by", "dedup"] {
        refuses(&format!("[tile(1, 2), tile(3, 4)].{function}(|a, b| a.wieght - b.wieght)"), "wieght");
        refuses(&format!(r#"[1, 2].{function}(|a, b| "first")"#), "but it returned string");
    }
    for function in ["filter", "some", "all", "find", "index_of", "drain", "retain"] {
        refuses(&format!("[1, 2].{function}(|n| n % 2)"), "must return true or false, but it returned i64");
    }
    for function in ["filter", "drain", "retain"] {
        refuses(&format!("#{{ a: 1 }}.{function}(|key, n| n)"), "must return true or false");
    }
    for (code, problem) in [
        ("[1, 2].sort(|a, b| 0.0 / 0.0)", "but it returned NaN"),
        ("[1, 2].sort(|a, b| ())", "but it returned ()"),
        ("[1, 2].sort(|n| n)", "takes two parameters"),
        (r#"[1, 2].sort("mnius")"#, "mnius"),
        (r#"[1, 2].dedup("mnius")"#, "mnius"),
        (r#"[1, 2].filter("twice")"#, "must return true or false"),
        ("[1.0, 0.0 / 0.0].sort()", "NaN cannot be sorted"),
        (r#"[1, "a"].sort_desc()"#, "no order of their own"),
        ("tile(6, 3) > 5", "a tile has no order"),
        ("5 <= tile(6, 3)", "a tile has no order"),
        ("const A = []; A.pad(1, 0)", "constant"),
    ] {
        refuses(code, problem);
    }
}

#[test]
fn a_move_equals_every_way_of_writing_it() {
    let script = r#"
        fn choose(turn) {
            let m = turn.legal[0];
            let other_end = if m.end == "left" { "right" } else { "left" };
            print([m.tile in turn.legal, m in turn.hand, m == `${m.tile}`, m == #{ tile: m.tile, end: m.end }]);
            print([m == #{ tile: m.tile, end: other_end }, m == turn.unseen[0], m != m.tile, m == (), m == -1]);
            m > 0
        }
    "#;
    let printed = crate::scripts::play_both_ways(script, "--mode draw --games 1").1;
    assert_has!(printed, "[true, true, true, true]\n[false, false, false, false, false]\n");
    assert_has!(printed, "a move has no order");
}
