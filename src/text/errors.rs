//! Other libraries' error messages, tidied for users.

use super::shortened;

/// An I/O error without its "(os error 2)".
pub fn io_problem(cause: &std::io::Error) -> String {
    let text = cause.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

/// What serde found wrong with one line of JSON, without its "at line 1".
pub fn json_problem(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
    let problem = shortened(problem, 200);
    if error.is_data() {
        problem
    } else {
        format!("not valid JSON ({problem}, at column {})", error.column())
    }
}
