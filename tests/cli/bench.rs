//! `bench` runs every row. How fast is no matter for a test.

use crate::support::Desk;

#[test]
fn every_row_is_measured_or_says_why_not() {
    let report = Desk::new().run("bench --quick --json").json();
    let (rows, skipped) = (report["rows"].as_array().unwrap(), report["skipped"].as_array().unwrap());
    assert_eq!(rows.len() + skipped.len(), 11);
    assert!(
        skipped.iter().all(|why| ["Python", "numpy", "two workers", "forfeited: no reply"]
            .iter()
            .any(|it| why.as_str().unwrap().contains(it))),
        "{skipped:?}"
    );
    assert!(
        rows.iter().all(|row| row["value"].as_f64() > Some(0.0) && row["floor"].as_f64() > Some(0.0)),
        "{rows:?}"
    );
}
