//! `dekabes check`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::check_positions::Suite;
use super::command_line::CommandLine;
use super::flags::{HostFlags, OptionFlags};
use super::output;
use super::output::Status;
use crate::arena::with_settings;
use crate::bots::{BotSpec, HandedIn, Hosting, without_leftovers};
use crate::check::{Check, check_bot};
use crate::review::{read_positions, start_bots};
use crate::sys::Result;
use crate::sys::confine::Secrets;
use crate::text::{list, printable};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    own: CheckFlags,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    host: HostFlags,
}

// A struct of their own, so that they can be left out of the `ask` command that a miss prints.
#[derive(clap::Args)]
struct CheckFlags {
    /// Each a built-in, a file, a folder, a zip, or a command in quotes
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// Test its moves in these positions, one a line, instead of the protocol; `-` is stdin
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// How many times it must get each position right, with another seed each time
    #[arg(long, value_name = "N", default_value_t = 32, requires = "positions")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    tries: u64,
    /// Let a folder call `choice_of("expert")`, as a league with this flag does
    #[arg(long)]
    allow_expert: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, typed: CommandLine) -> Result<Status> {
    let CheckFlags { bots, positions, tries, allow_expert, json } = &args.own;
    let bots: Vec<&String> = without_leftovers(bots).collect();
    let specs: Vec<BotSpec> = bots.iter().map(|bot| BotSpec::parse(bot)).collect::<Result<_>>()?;
    let listed = positions.as_deref().map(read_positions).transpose()?.unwrap_or_default();
    // That file has the answers, so no bot may read it.
    let secrets = Secrets::of(positions.as_slice());
    let mut hosting = args.host.prepare_for(HandedIn::Folders, args.host.limits(), secrets)?;
    if !allow_expert {
        hosting.without_expert = HandedIn::Folders;
    }
    let specs = with_settings(specs, &args.options.settings, &hosting)?;
    let Some(file) = positions else {
        return check_each(&bots, *json, |index| check_protocol(&specs[index], &hosting, *json));
    };
    let flags = typed.without::<CheckFlags>().without::<OptionFlags>().without_named("--move-time");
    let suite = Suite { file, positions: &listed, tries: *tries, hosting: &hosting, flags, is_quiet: *json };
    let started = start_bots(&specs, &hosting)?;
    check_each(&bots, *json, |index| suite.check(&started[index]))
}

/// `check` takes a bot's place in the list, and returns whether it passed and the fields of its `--json`.
fn check_each(
    bots: &[&String],
    is_json: bool,
    check: impl Fn(usize) -> Result<(bool, Value)>,
) -> Result<Status> {
    let has_headings = bots.len() > 1 && !is_json;
    let mut reports = Vec::new();
    let mut failed = Vec::new();
    for (index, bot) in bots.iter().enumerate() {
        if has_headings {
            output::print(format!("{}== {}\n", if index == 0 { "" } else { "\n" }, printable(bot)))?;
        }
        let (ok, fields) = check(index)?;
        let mut report = json!({"bot": bot, "ok": ok});
        for (key, value) in fields.as_object().into_iter().flatten() {
            report[key] = value.clone();
        }
        reports.push(report);
        if !ok {
            failed.push(printable(bot));
        }
    }
    output::print(match (&reports[..], failed.len()) {
        ([only], _) if is_json => output::json_line(only),
        (all, _) if is_json => output::json_line(&json!({"ok": failed.is_empty(), "bots": all})),
        ([_], _) => String::new(),
        (all, 0) => format!("\nAll {} bots passed.\n", all.len()),
        (all, failures) => format!("\n{failures} of {} bots failed: {}.\n", all.len(), list(&failed, "and")),
    })?;
    Ok(if failed.is_empty() { Status::Success } else { Status::Fault })
}

fn check_protocol(spec: &BotSpec, hosting: &Hosting, is_quiet: bool) -> Result<(bool, Value)> {
    let print = |text: String| if is_quiet { Ok(()) } else { output::print(text) };
    let mut checks: Vec<Check> = Vec::new();
    check_bot(spec, &Hosting { time: hosting.time_of(spec), ..hosting.clone() }, |check| {
        print(describe(&check, &checks))?;
        checks.push(check);
        Ok(())
    })?;
    let failures = checks.iter().filter(|check| !check.passed).count();
    print(match failures {
        0 => format!("\nAll {} checks passed.\n", checks.len()),
        _ => format!("\n{failures} of {} checks failed.\n", checks.len()),
    })?;
    Ok((failures == 0, json!({"checks": checks})))
}

fn describe(check: &Check, earlier: &[Check]) -> String {
    let Some(failing) = &check.failing else {
        let warning = check.warning.as_ref().map(|warning| format!("      note:   {warning}\n"));
        return format!("pass  {}\n{}", check.name, warning.unwrap_or_default());
    };
    let mut text = format!("FAIL  {}: {}\n", check.name, failing.problem);
    // One mistake often fails every check, so its details are shown only once.
    let mut earlier = earlier.iter().filter_map(|check| check.failing.as_ref());
    if earlier.any(|it| it.advice == failing.advice && it.stderr == failing.stderr) {
        return text;
    }
    let reply = failing.reply.as_deref().unwrap_or_default();
    let position = failing.position.as_deref().unwrap_or_default();
    for (title, lines) in [
        ("at", position),
        ("sent", &*failing.sent),
        ("reply", reply),
        ("stderr", &failing.stderr),
        ("fix", &failing.advice),
    ] {
        text.extend(lines.lines().map(|line| format!("      {:<8}{line}\n", format!("{title}:"))));
    }
    text
}
