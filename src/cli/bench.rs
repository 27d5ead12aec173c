//! `dekabes bench`.

use super::output;
use crate::sys::{Error, Result};
use crate::tools::bench::{Bench, Row, answer_at_once, answer_batches_at_once};

#[derive(clap::Args)]
pub struct Args {
    /// Also measure peak memory at a million games, which takes minutes
    #[arg(long)]
    full: bool,
    /// Run each row once, briefly, to check that it works
    #[arg(long, conflicts_with = "full")]
    quick: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Act as the benchmark's compiled bot
    #[arg(long, hide = true)]
    answer_at_once: bool,
    /// Act as that bot, with batches
    #[arg(long, hide = true)]
    answer_batches_at_once: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.answer_at_once || args.answer_batches_at_once {
        let answered = if args.answer_at_once { answer_at_once() } else { answer_batches_at_once() };
        return answered.map_err(|cause| Error::host("reply", &cause));
    }
    if cfg!(debug_assertions) {
        output::warn("this is a debug build, so the figures say little; build with --release");
    }
    crate::sys::interrupt::watch()?;
    let bench = match args {
        Args { quick: true, .. } => Bench::QUICK,
        Args { full: true, .. } => Bench::FULL,
        _ => Bench::USUAL,
    };
    let show = |text: String| if args.json { Ok(()) } else { output::print(text) };
    show(format!(
        "{:<22}{:>10}{:>10}  {:<9}{:>6}  {:<12}target\n",
        "in teams", "measured", "baseline", "", "ratio", "spread"
    ))?;
    let mut rows = Vec::new();
    let mut skipped = Vec::new();
    bench.run(&mut |row| {
        match row {
            Ok(row) => show(line(&row)).map(|()| rows.push(row))?,
            Err(why) => show(format!("skipped {why}\n")).map(|()| skipped.push(why))?,
        }
        crate::sys::interrupt::check()
    })?;
    if args.json {
        output::print(output::json_line(
            &serde_json::json!({"cores": crate::sys::core_count(), "rows": rows, "skipped": skipped}),
        ))?;
    }
    Ok(())
}

fn line(&Row { name, unit, value, baseline, ratio, spread: [low, high], target, met }: &Row) -> String {
    let digits = usize::from(value < 1000.0);
    let spread = format!("{low:.2}-{high:.2}");
    let finding = if met { "met" } else { "MISSED" };
    format!(
        "{name:<22}{value:>10.digits$}{baseline:>10.digits$}  {unit:<9}{ratio:>6.2}  {spread:<12}{target:.2} {finding}\n"
    )
}
