//! `scripts/llm.py`, against a mock of a chat endpoint.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::assert_has;
use crate::docs::examples;
use crate::support::{Desk, PATIENT, Ran, lines_of_type};

const POSITION: &str = "'teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass'";

struct Mock {
    url: String,
    /// The headers and the body of each.
    requests: Receiver<(String, Value)>,
}

impl Mock {
    /// `respond` gives the status and the body for a request's body.
    fn start(mut respond: impl FnMut(&Value) -> (u32, Value) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1/chat/completions", listener.local_addr().unwrap());
        let (sender, requests) = channel();
        std::thread::spawn(move || {
            for mut socket in listener.incoming().map(Result::unwrap) {
                let request = read_request(&socket);
                let (status, body) = respond(&request.1);
                sender.send(request).unwrap();
                // With no status, it hangs up.
                if status > 0 {
                    write!(socket, "HTTP/1.0 {status} Mock\r\n\r\n{body}").unwrap();
                }
            }
        });
        Self { url, requests }
    }

    fn saying(answers: &'static [&'static str]) -> Self {
        let mut answers = answers.iter();
        Self::start(move |_| completion(answers.next().unwrap()))
    }

    fn run(&self, desk: &Desk, commands: &str) -> Ran {
        desk.shell(commands).env("LLM_URL", &self.url).env("LLM_KEY", "sesame").output().unwrap().into()
    }

    fn ask(&self, flags: &str) -> Value {
        let command = format!("dekabes ask scripts/llm.py {POSITION} --effort 10 --json {PATIENT} {flags}");
        serde_json::from_str::<Value>(&self.run(&Desk::new(), &command).stdout).unwrap()["bots"][0].take()
    }
}

fn read_request(socket: &TcpStream) -> (String, Value) {
    let mut reader = BufReader::new(socket);
    let mut headers = String::new();
    while reader.read_line(&mut headers).unwrap() > "\r\n".len() {}
    let length = headers.lines().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
    let body = serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap();
    (headers, body)
}

fn completion(text: &str) -> (u32, Value) {
    (200, json!({"choices": [{"message": {"role": "assistant", "content": text}}]}))
}

#[test]
#[ignore = "needs python3"]
fn the_manuals_match_keeps_the_models_reasoning() {
    let mock = Mock::start(|request| {
        let question = request["messages"][1]["content"].as_str().unwrap();
        completion(&format!("The last looks best.\nMOVE: {}", question.rsplit([',', ':']).next().unwrap()))
    });
    let desk = Desk::new();
    let commands = examples("protocol.md#a-language-model", "sh").concat();
    let commands = commands.replace("--games 2", "--games 2 --seed 1 --rule max_rounds=2 --start-time 60s");
    assert_has!(
        mock.run(&desk, &format!("set -e\n{commands}")).ok(),
        "\n  > The last looks best.\n  > MOVE: "
    );
    let log = desk.read("games.jsonl");
    assert_eq!(lines_of_type(&log, "forfeit").len(), 0);
    assert_eq!(log.matches("The last looks best.").count(), mock.requests.try_iter().count());
    assert!(!log.contains("no legal move") && !log.contains("sesame") && !log.contains("127.0.0.1"));
}

#[test]
#[ignore = "needs python3"]
fn it_puts_the_turn_in_words_and_asks_again_after_an_illegal_answer() {
    const LAST: &str = "Not MOVE: 2-0, after all.\n**Move:** [2|3] on the Left";
    let mock = Mock::saying(&["MOVE: 6-3 left", "I pass.", LAST]);
    let bot = mock.ask("--set MODEL=tiny");
    assert_eq!((&bot["move"], &bot["note"]), (&json!({"tile": [3, 2], "end": "left"}), &json!(LAST)));
    let (headers, request) = mock.requests.try_iter().last().unwrap();
    assert_has!(headers, "Authorization: Bearer sesame");
    assert_eq!(request["model"], "tiny");
    let said =
        |it: &Value| format!("[{}]\n{}\n", it["role"].as_str().unwrap(), it["content"].as_str().unwrap());
    insta::assert_snapshot!(request["messages"].as_array().unwrap().iter().map(said).collect::<String>());
}

#[test]
#[ignore = "needs python3"]
fn a_model_that_names_no_legal_move_plays_the_first_and_says_so() {
    let bot = Mock::saying(&["MOVE: 5-5", "MOVE: 4-4"]).ask("--set TRIES=2");
    assert_eq!(bot["move"], json!({"tile": [6, 3], "end": "right"}));
    assert_eq!(bot["note"], "The model named no legal move, so this is the first. It last said:\nMOVE: 4-4");
}

#[test]
#[ignore = "needs python3"]
fn a_server_that_fails_is_named_as_the_cause() {
    for (status, detail, printed) in [
        (404, "the server answered 404 for llama3.2", "pull it first"),
        (200, "LLM_URL is not an OpenAI-style chat endpoint", "choices"),
        (0, "no server answered; start one, or set LLM_URL", "http://127.0.0.1:"),
    ] {
        let bot = Mock::start(move |_| (status, json!({"error": "pull it first"}))).ask("");
        assert_eq!(bot["forfeit"]["detail"], detail);
        assert_has!(bot["prints"], printed);
    }
}
