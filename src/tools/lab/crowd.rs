//! A load test: many tables at once on a real server on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use hyper_tungstenite::WebSocketStream;
use hyper_tungstenite::tungstenite::protocol::Role;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout_at};

use crate::sys::net::{LineSocket, MessageSocket, WebSocket, web_socket_limits};
use crate::table::lobby::to_line;

const THINK_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 500)]
    tables: u32,
    #[arg(long, default_value_t = 240)]
    seconds: u64,
    #[arg(long, default_value = "target/release/dekabes")]
    binary: String,
    /// Connect as the page does, over WebSocket, with its sentences and scenes
    #[arg(long)]
    web: bool,
}

#[derive(Default)]
struct Measurements {
    /// From sending a move to receiving its `play` event.
    delays: Vec<Duration>,
    games: u32,
    forfeits: u32,
}

pub fn run(&Args { tables, seconds, ref binary, web }: &Args) {
    crate::sys::raise_file_limit();
    let data = tempfile::tempdir().expect("there is a temporary folder");
    let mut command = Command::new(binary);
    command
        .args("serve --listen 127.0.0.1:0 --web 127.0.0.1:0 --max-connections 99999 --max-new-accounts 99999 --data".split(' '))
        .arg(data.path());
    let mut server = command.stdout(Stdio::piped()).spawn().expect("the binary is built");
    let announced = BufReader::new(server.stdout.take().expect("it is piped")).lines().nth(web.into());
    let address = announced.and_then(Result::ok).expect("the server starts");
    let address =
        address.trim_start_matches("listening on ").trim_start_matches("open http://").trim_end_matches('/');

    let ramp_up = Duration::from_millis(2) * 4 * tables;
    let start = Instant::now() + ramp_up;
    let end = start + Duration::from_secs(seconds);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("it starts");
    let players: Vec<_> = (0..4 * tables)
        .map(|number| runtime.spawn(join(address.to_owned(), web, number, [start, end])))
        .collect();
    let mut all = Measurements::default();
    for player in players {
        let Measurements { delays, games, forfeits } =
            runtime.block_on(player).expect("no player panics").expect("no connection fails");
        all.delays.extend(delays);
        all.games += games;
        all.forfeits += forfeits;
    }
    let peak = crate::sys::peak_memory(server.id()).unwrap_or(0) as f64 / 1e6;
    server.kill().and_then(|()| server.wait()).expect("it is ours to stop");
    all.delays.sort();
    let [median, p99] = [50, 99].map(|percent| all.delays[all.delays.len() * percent / 100]);
    let rate = all.delays.len() as f64 / seconds as f64;
    let games = all.games / 4;
    println!(
        "{tables} tables: {rate:.0} moves a second, delay {median:.2?} (p99 {p99:.2?}), {peak:.0} MB, {games} games, {} forfeits",
        all.forfeits
    );
}

async fn join(
    address: String,
    is_web: bool,
    number: u32,
    period: [Instant; 2],
) -> std::io::Result<Measurements> {
    sleep(Duration::from_millis(2) * number).await;
    let mut stream = TcpStream::connect(&address).await?;
    stream.set_nodelay(true)?;
    if !is_web {
        return play(LineSocket::new(stream, 1 << 24), number, period).await;
    }
    let upgrade =
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: x";
    stream
        .write_all(format!("GET /ws?lang=en HTTP/1.1\r\nHost: {address}\r\n{upgrade}\r\n\r\n").as_bytes())
        .await?;
    let mut answer = Vec::new();
    while !answer.ends_with(b"\r\n\r\n") {
        answer.push(stream.read_u8().await?);
    }
    let socket =
        WebSocketStream::from_raw_socket(stream, Role::Client, Some(web_socket_limits(1 << 24))).await;
    play(WebSocket::from(socket), number, period).await
}

async fn play(
    mut socket: impl MessageSocket,
    number: u32,
    [start, end]: [Instant; 2],
) -> std::io::Result<Measurements> {
    let mut measured = Measurements::default();
    let mut sent = None;
    let queue = to_line(&json!({"type": "queue", "mode": "teams"}));
    socket
        .send(&[to_line(&json!({"type": "ready", "name": format!("p{number}")})), queue.clone()].concat())
        .await?;
    while let Ok(received) = timeout_at(end, socket.receive()).await {
        let message: Value = serde_json::from_slice(&received?)?;
        match message["type"].as_str() {
            Some("turn") => {
                sleep(THINK_TIME).await;
                sent = Some((Instant::now(), message["seat"].clone()));
                socket.send(&to_line(&message["legal"][0])).await?;
            }
            Some("play") => {
                let own = sent.take_if(|(_, seat)| *seat == message["seat"]);
                measured.delays.extend(own.filter(|(at, _)| *at > start).map(|(at, _)| at.elapsed()));
            }
            Some("result") => {
                measured.games += 1;
                socket.send(&queue).await?;
            }
            Some("forfeit" | "error") => measured.forfeits += 1,
            _ => {}
        }
    }
    Ok(measured)
}
