//! `dekabes check`.

use super::flags::HostFlags;
use super::output;
use super::status::Status;
use crate::arena::conformance::{Check, check_bot};
use crate::players::BotSpec;
use crate::sys::Result;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in, a file, or a command in quotes
    bot: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    let spec = BotSpec::parse(&args.bot)?;
    let mut checks: Vec<Check> = Vec::new();
    check_bot(&spec, &args.host.prepare(&[])?, |check| {
        if !args.json {
            output::print(describe(&check, &checks))?;
        }
        checks.push(check);
        Ok(())
    })?;
    let failures = checks.iter().filter(|check| !check.passed).count();
    output::print(match failures {
        _ if args.json => {
            output::json_line(&serde_json::json!({"bot": args.bot, "ok": failures == 0, "checks": checks}))
        }
        0 => format!("\nAll {} checks passed.\n", checks.len()),
        _ => format!("\n{failures} of {} checks failed.\n", checks.len()),
    })?;
    Ok(if failures == 0 { Status::Success } else { Status::Fault })
}

fn describe(check: &Check, earlier: &[Check]) -> String {
    let Some(failing) = &check.failing else { return format!("pass  {}\n", check.name) };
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
