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

#[track_caller]
fn refuses(code: &str, problem: &str) {
    let ran = run(code);
    assert_ne!(ran.code, 0, "{code}");
    let error = ran.refused();
    assert_has!(error, "bot.rhai:2:");
    assert_has!(error, problem);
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
fn an_array_of_numbers_has_a_sum_a_min_and_a_max() {
    assert_values(&[
        ("const A = [3, -1, 2]; [A.sum(), A.min(), A.max(), sum([]), max(1, 2)]", "[4, -1, 3, 0, 2]"),
        ("let a = [1, 2.5, -0.5]; [sum(a), min(a), a.index_of(max(a))]", "[3.0, -0.5, 1]"),
        ("[9007199254740992, 9007199254740993].max()", "9007199254740993"),
    ]);
    refuses("[].max()", "an empty array has no `max`");
    refuses(r#"[1, "2"].sum()"#, "holds string");
    refuses("[()].min()", "holds ()");
    refuses("[1.0, 0.0 / 0.0].max()", "holds NaN");
    refuses("[9223372036854775807, 1].sum()", "too large");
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
            print([m == #{ tile: m.tile, end: other_end }, m == turn.unseen[0], m != m.tile, m == (), m in []]);
            m > 0
        }
    "#;
    let printed = crate::scripts::play_both_ways(script, "--mode draw --games 1").1;
    assert_has!(printed, "[true, true, true, true]\n[false, false, false, false, false]\n");
    assert_has!(printed, "a move has no order");
}

#[test]
fn like_values_compare_and_anything_may_be_tested_for_unit() {
    assert_values(&[
        (
            "[1 < 2, 2 <= 2, 1 > 2, 1 >= 2, 1 == 1.0, 1 != 1, 0.5 < 1]",
            "[true, true, false, false, true, false, true]",
        ),
        ("[0.1 + 0.2 == 0.3, 0.1 + 0.2 > 0.3, 9007199254740993 > 9007199254740992]", "[true, false, true]"),
        ("let low = -1.0 / 0.0; [5 > low, low < -0.5, low == low, low >= 1.0]", "[true, true, true, false]"),
        ("let nan = 0.0 / 0.0; [nan == nan, nan != nan, nan < 1, nan >= 1]", "[false, true, false, false]"),
        (r#"["a" < "b", 'a' == "a", 'b' > 'a', true != false]"#, "[true, true, true, true]"),
        (r#"[[1, "a"] == [2, 1], [tile(6, 3)] == ["6-3"], #{ a: 1 } != #{ a: 1 }]"#, "[false, true, false]"),
        ("[[1] == [1, 2], [] == [1], [()] == [1], [[1]] == [[1.0]]]", "[false, false, false, true]"),
        (
            r#"[#{ a: 1 } == #{ b: "1" }, #{ a: 1 } == #{ a: 2 }, [1] in [["a"], [1]]]"#,
            "[false, false, true]",
        ),
        (r#"let a = [[1], ["a"], ["a"], tile(6, 3), "6-3", 1]; a.dedup(); a"#, r#"[[1], ["a"], 6-3, 1]"#),
        (r#"[1 == (), () != "a", () == (), tile(1, 2) != (), [] == ()]"#, "[false, true, true, true, false]"),
        (
            r#"[1 in ["a", 1], 2 in ["a", 1], () in [1], 1 in [], [2] in [[1], [2]]]"#,
            "[true, false, false, false, true]",
        ),
        ("[[1, 2, 1].index_of(1, 1), [0.5, 1].index_of(1.0), [1].index_of(2)]", "[2, 1, -1]"),
    ]);
}

#[test]
fn unlike_values_do_not_compare() {
    for operator in ["==", "!=", "<", "<=", ">", ">="] {
        refuses(&format!(r#"let seat = 1; seat {operator} "9""#), "cannot compare i64 with string");
        refuses(&format!("true {operator} 1"), "cannot compare bool with i64");
    }
    for (code, problem) in [
        ("() < 1", "check for `()` first"),
        (r#""a" >= ()"#, "check for `()` first"),
        ("() <= ()", "check for `()` first"),
        ("[1] < [2]", "cannot compare array with array"),
        ("[1] == 1", "cannot compare array with i64"),
        (r#"[6, 3] == ["6", "3"]"#, "cannot compare i64 with string"),
        ("[tile(6, 3)] != [6, 3]", "cannot compare Tile with i64"),
        (r#"[0, [1]] == [0, ["1"]]"#, "cannot compare i64 with string"),
        (r#"#{ seat: 1 } == #{ seat: "1" }"#, "cannot compare i64 with string"),
        (r#"["1"] in [[1], [2]]"#, "cannot compare string with i64"),
        (r#"switch [1] { ["1"] => 1, _ => 2 }"#, "cannot compare i64 with string"),
        ("tile(6, 3) == 6", "cannot compare Tile with i64"),
        (r#"tile(6, 3) == "6-7""#, "a tile is written like"),
        (r#""1" in [1, 2]"#, "cannot compare string with i64"),
        (r#"[1].index_of("1")"#, "cannot compare string with i64"),
        (r#"["1"].index_of(1)"#, "cannot compare i64 with string"),
        (r#"[1].map(|n| `${n == "1"}`)"#, "cannot compare"),
        (r#"switch 1 { "1" => 1, _ => 2 }"#, "cannot compare i64 with string"),
        ("switch tile(6, 3) { 6 => 1, _ => 2 }", "cannot compare Tile with i64"),
        ("switch () { 1..99 => 1, _ => 2 }", "check for `()` first"),
        (r#"switch tile(6, 3) { "6-3" if false => 1, [6, 3] => 2 }"#, "write them alike"),
        ("let t = tile(6, 3); print([1][t])", "incorrect: Tile (expecting i64)"),
        ("throw tile(6, 3)", "Runtime error: 6-3"),
    ] {
        refuses(code, problem);
    }
}

#[test]
fn switch_matches_as_equality_does() {
    assert_values(&[
        (r#"switch tile(6, 3) { "6-2" => 1, "3-6" => 2, [6, 3] => 3, _ => 4 }"#, "2"),
        (r#"switch tile(6, 3) { [6, 3] if false => 1, [6, 3] | "1-1" => 2 }"#, "2"),
        (r#"switch tile(6, 3) { "6-2" => 1, _ => 4 }"#, "4"),
        ("[1.0, 5.5, 7, 99].map(|n| switch n { 1 => 1, 7.0 => 2, 2..9 => 3, _ => 4 })", "[1, 3, 2, 4]"),
        ("switch -1.0 { 0 => { 1 } -1 => 2, _ => 3 }", "2"),
        ("[(), 5].map(|n| switch n { () => 1, 2..9 => 2 })", "[1, 2]"),
        (r#"[(), "b", 3].map(|n| switch n { "a" => 1, 3 => 2, _ => 3 })"#, "[3, 3, 2]"),
    ]);
}

#[test]
fn to_json_writes_json() {
    assert_values(&[
        (
            r#"#{ hand: [tile(3, 6)], a: 1.0, b: 'x', c: blob(1, 7) }.to_json()"#,
            r#"{"a":1.0,"b":"x","c":[7],"hand":[[6,3]]}"#,
        ),
        (r#"["\x01é\"", (), true].to_json() + tile(1, 2).to_json()"#, r#"["\u0001é\"",null,true][2,1]"#),
    ]);
    refuses("#{ a: 1.0 / 0.0 }.to_json()", "JSON has no way to write inf");
}

#[test]
fn a_constant_can_be_read_from_anywhere_and_is_never_changed() {
    let constants = "const W = [2, 0, 1]; const M = #{ a: [W] }; const K = 1; const R = 0..3; const F = |n| n + K; \
                     fn grow() { this.b = 1 }";
    let in_function = |body: &str| format!("{constants} fn f() {{ {body} }} print(f());");
    for (body, expected) in [
        ("W.map(|n| W.map(|m| W[m] + n)[K])", "[4, 2, 3]"),
        ("[2 in M.a[0], 5 in M.a[W[K]], K in R, W[len(W) - K], F.call(K)]", "[true, false, true, 1, 2]"),
        ("let a = W; a.sort(); a.push(K); a[3] += 1; [a, W]", "[[0, 1, 2, 2], [2, 0, 1]]"),
        ("let W = [7]; [W[0], [0].map(|n| W[n] + K), global::W[0]]", "[7, [8], 2]"),
        ("[5].map(|K| [0].map(|n| K + W[n]))", "[[7]]"),
        (
            "[W.get(-1), W.get(3), W.extract(1), W.extract(0..1), M.a[0].extract(1, 1), W]",
            "[1, (), [0, 1], [2], [0], [2, 0, 1]]",
        ),
        ("try { throw 9 } catch (K) { return K }", "9"),
    ] {
        assert_eq!(run(&in_function(body)).stderr.trim_end(), expected, "{body}");
    }
    for body in [
        "W[0] = 1",
        "W.push(1)",
        "W.sort()",
        "W.sort(|a, b| a - b)",
        "W.dedup()",
        "M.a[0].clear()",
        "M.retain(|key| false)",
        "M.b = 1",
        "M.grow()",
        "[0].map(|n| K += 1)",
        "const A = [2, 1]; A.sort()",
    ] {
        refuses(&in_function(body), "constant");
    }
    refuses("const M = #{ a: 1 }; print(M.b);", "there is no field `b`");
    refuses("fn f() { const M = #{ a: 1 }; M.b } f();", "there is no field `b`");
    refuses("fn f() { LATE[0] } f(); const LATE = [1];", "Variable not found: LATE");
}

#[test]
fn floats_have_the_same_bits_on_every_system() {
    assert_values(&[
        ("2 ** 10", "1024"),
        ("10.0 ** 2", "100.0"),
        ("4 ** 0.5", "2.0"),
        ("log(1000.0)", "3.0"),
    ]);
    refuses("2 ** 64", "overflow");
    let ran = run(
        "for i in 1..400 { let x = i / 401.0; print([exp(x), ln(x), tanh(x), sin(x), x ** 1.37, x ** 7]) }",
    );
    for (i, line) in (1..400).zip(ran.stderr.lines().chain([""])) {
        let x = f64::from(i) / 401.0;
        let expected =
            [libm::exp(x), libm::log(x), libm::tanh(x), libm::sin(x), libm::pow(x, 1.37), libm::pow(x, 7.0)];
        let printed: Vec<f64> =
            line.trim_matches(['[', ']']).split(", ").map(|it| it.parse().unwrap()).collect();
        assert_eq!(printed, expected);
    }
}
