//! A real server on loopback, and ways to reach it.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::Child;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Desk, PATIENT, Ran, signal, wait_for};

pub struct Server {
    pub process: Child,
    pub address: String,
    /// That of `--web`, as HOST:PORT.
    pub web: String,
}

impl Server {
    pub fn start(desk: &Desk, flags: &str) -> Self {
        let mut process = desk.start(&format!("serve --listen 127.0.0.1:0 --data db {flags}"));
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let address = lines.next().unwrap().strip_prefix("listening on ").unwrap().to_owned();
        let link = flags.contains("--web").then(|| lines.next().unwrap());
        Self {
            process,
            address,
            web: link.map_or(String::new(), |it| it.split('/').nth(2).unwrap().to_owned()),
        }
    }

    /// Stops it with this signal, and starts another on its data, at a new address.
    pub fn restart(&mut self, desk: &Desk, with: &str, flags: &str) {
        signal(&self.process, with);
        self.process.wait().unwrap();
        *self = Self::start(desk, flags);
    }

    pub fn join(&self, desk: &Desk, flags: &str) -> Child {
        desk.start(&format!("join {} {PATIENT} {flags}", self.address))
    }

    pub fn standings(&self, desk: &Desk) -> Vec<Value> {
        desk.run(&format!("ladder {} --json", self.address)).json()["standings"].as_array().unwrap().clone()
    }

    pub fn connect(&self) -> Peer {
        Peer::over(TcpStream::connect(&self.address).unwrap())
    }

    pub fn log_in(&self, fields: Value) -> (Peer, Value) {
        let mut client = self.connect();
        client.send("ready", fields);
        let answer = client.until(&["welcome", "error"]);
        (client, answer)
    }

    /// Returns what logs them in again, too.
    pub fn person(&self, name: &str) -> (Peer, Value) {
        let (client, welcome) = self.log_in(json!({"name": name, "person": true}));
        (client, json!({"name": name, "person": true, "token": welcome["token"]}))
    }

    /// Two clients at the start of a public game of block14, the one whose turn it is first, and that turn.
    pub fn pair(&self, person: bool) -> ([(Peer, Value); 2], Value) {
        let mut clients = ["ana", "jo"].map(|name| self.log_in(json!({"name": name, "person": person})));
        clients.iter_mut().for_each(|(client, _)| client.send("queue", json!({"mode": "block14"})));
        let seat = clients[0].0.until(&["game_start"])["seat"].clone();
        if clients[0].0.until(&["round_start"])["opener"] != seat {
            clients.reverse();
        }
        let turn = clients[0].0.until(&["turn"]);
        (clients, turn)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// One end of a connection, on which the test itself speaks the protocol.
pub struct Peer {
    pub lines: BufReader<TcpStream>,
    pub seen: Vec<Value>,
}

impl Peer {
    pub fn over(socket: TcpStream) -> Self {
        socket.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        socket.set_nodelay(true).unwrap();
        Self { lines: BufReader::new(socket), seen: Vec::new() }
    }

    pub fn write(&mut self, text: impl std::fmt::Display) {
        self.lines.get_mut().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    pub fn send(&mut self, kind: &str, mut fields: Value) {
        fields["type"] = kind.into();
        self.write(fields);
    }

    pub fn receive(&mut self) -> Value {
        self.try_to_receive().expect("the connection was closed")
    }

    /// `None` once the connection is closed, even in the middle of a line.
    pub fn try_to_receive(&mut self) -> Option<Value> {
        let line = (&mut self.lines).lines().map_while(Result::ok).find(|line| !line.is_empty())?;
        let message: Value = serde_json::from_str(&line).ok()?;
        self.seen.push(message.clone());
        Some(message)
    }

    /// Sends a request to the lobby, and returns the table as it then is, or the error.
    pub fn ask(&mut self, kind: &str, fields: Value) -> Value {
        self.catch_up();
        self.send(kind, fields);
        self.until(&["table", "error"])
    }

    /// Reads all that the server has had for us so far.
    pub fn catch_up(&mut self) {
        self.send("who", json!({}));
        self.until(&["who"]);
    }

    pub fn until(&mut self, kinds: &[&str]) -> Value {
        loop {
            let message = self.receive();
            if kinds.iter().any(|&kind| message["type"] == kind) {
                return message;
            }
        }
    }

    /// Plays the first legal move until the game is over, and returns the result.
    pub fn play_out(&mut self) -> Value {
        loop {
            match self.until(&["turn", "result"]) {
                result if result["type"] == "result" => return result,
                turn => self.write(&turn["legal"][0]),
            }
        }
    }
}

pub fn finish(client: Child) -> String {
    Ran::from(client.wait_with_output().unwrap()).ok()
}

/// Forwards connections to a server, and can cut them.
pub struct Proxy {
    pub address: String,
    target: Arc<Mutex<String>>,
    links: Arc<Mutex<Vec<TcpStream>>>,
}

impl Proxy {
    pub fn to(server: &Server) -> Self {
        let (listener, target) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(server.address.clone())));
        let address = listener.local_addr().unwrap().to_string();
        let proxy = Self { address, target: Arc::clone(&target), links: Arc::default() };
        let links = Arc::clone(&proxy.links);
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(&*target.lock().unwrap()) else { continue };
                let copy = |stream: &TcpStream| stream.try_clone().unwrap();
                links.lock().unwrap().extend([copy(&near), copy(&far)]);
                for (mut from, mut to) in [(copy(&near), copy(&far)), (far, near)] {
                    to.set_nodelay(true).unwrap();
                    std::thread::spawn(move || std::io::copy(&mut from, &mut to));
                }
            }
        });
        proxy
    }

    pub fn turn_to(&self, server: &Server) {
        self.target.lock().unwrap().clone_from(&server.address);
        self.cut();
    }

    pub fn cut(&self) {
        self.keep_out_until(|| true);
    }

    /// Cuts every link, and holds new ones back until something has happened.
    pub fn keep_out_until(&self, has_happened: impl FnMut() -> bool) {
        let mut links = self.links.lock().unwrap();
        links.drain(..).for_each(|link| _ = link.shutdown(Shutdown::Both));
        wait_for(has_happened);
    }
}
