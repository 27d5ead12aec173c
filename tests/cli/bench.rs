//! `bench` runs every row. How fast is no matter for a test.

use serde_json::Value;

use crate::support::{Desk, Ran};

const WITHOUT_PYTHON: [&str; 8] = [
    "built-in random",
    "compiled bot",
    "compiled bot, batched",
    "greedy.rhai, trusted",
    "greedy.rhai, isolated",
    "with a log",
    "verify",
    "league",
];
const WITH_PYTHON: [&str; 3] = ["Python starter", "Python, batched", "numpy, batched"];

fn assert_measured(report: &Value, names: &[&str]) {
    for name in names {
        let row = report["rows"].as_array().unwrap().iter().find(|row| row["name"] == *name);
        let row = row.unwrap_or_else(|| panic!("no row for {name}; skipped: {}", report["skipped"]));
        let figure = |key: &str| row[key].as_f64().unwrap();
        assert!(figure("value") > 0.0 && figure("floor") > 0.0, "{row}");
        assert!((figure("ratio") * figure("floor") / figure("value") - 1.0).abs() < 1e-9, "{row}");
        assert_eq!(row["met"], figure("ratio") >= figure("target"), "{row}");
    }
}

#[test]
fn a_row_that_needs_python_says_so_and_the_others_are_measured() {
    let desk = Desk::new();
    let report = Ran::of(desk.dekabes("bench --quick --json").env("PATH", "/nowhere")).json();
    assert_measured(&report, &WITHOUT_PYTHON);
    if report["cores"] != 1 {
        assert_measured(&report, &["two workers"]);
    }
    for name in WITH_PYTHON {
        let mut skipped = report["skipped"].as_array().unwrap().iter().map(|why| why.as_str().unwrap());
        assert!(skipped.any(|why| why.starts_with(name) && why.contains("python3")), "{}", report["skipped"]);
    }
}

#[test]
#[ignore = "needs Python with numpy"]
fn the_python_rows_are_measured() {
    assert_measured(&Desk::new().run("bench --quick --json").json(), &WITH_PYTHON);
}
