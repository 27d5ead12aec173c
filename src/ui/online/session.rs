//! A logged-in connection that mends itself. It has its own thread, so it does so even while a person is thinking.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::address::{ServerAddress, out_of_turn};
use super::tokens::TokenStore;
use crate::protocol::lobby::{Login, Notice, Place, Refusal, Request, line};
use crate::sys::net::{LineSocket, runtime};
use crate::sys::{Error, Result, interrupt};

/// Three pings missed.
const SILENCE: Duration = Duration::from_secs(45);
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// Long enough for a server to be restarted, however short its grace time.
const LEAST_RETRYING: Duration = Duration::from_secs(30);

pub const CONNECTION_LOST: &str = "The connection is lost; trying again...";

pub enum News {
    Line(Vec<u8>),
    ConnectionLost,
    /// There has been none for a moment.
    None,
}

pub struct Session {
    outgoing: Option<UnboundedSender<Vec<u8>>>,
    incoming: Receiver<Result<News>>,
    thread: Option<JoinHandle<()>>,
    prompt: Arc<Prompt>,
}

/// The state of a person's move prompt, during which nobody reads the news.
#[derive(Default)]
struct Prompt {
    is_open: AtomicBool,
    /// The last turn that came has ended, though the news of that may still be waiting.
    is_too_late: AtomicBool,
}

struct EventSender {
    news: Sender<Result<News>>,
    prompt: Arc<Prompt>,
}

impl EventSender {
    fn post(&self, news: Result<News>) {
        let _ = self.news.send(news);
    }

    fn pass_on(&self, line: Vec<u8>) -> Result<()> {
        let kind =
            line.strip_prefix(br#"{"type":""#).and_then(|rest| rest.split(|&byte| byte == b'"').next());
        match kind.unwrap_or_default() {
            b"error" => match serde_json::from_slice(&line) {
                // A refusal ends the visit, unless we only asked twice for a game, around a reconnection.
                Ok(Notice::Error(refusal)) if refusal.code != Refusal::IN_GAME => {
                    return Err(refusal.into_error());
                }
                _ => {}
            },
            b"turn" => self.prompt.is_too_late.store(false, Ordering::SeqCst),
            // At our prompt it is our turn, so the forfeit is ours.
            b"forfeit" => _ = self.alert("Your time has run out. Press Enter.", true),
            _ => {}
        }
        self.post(Ok(News::Line(line)));
        Ok(())
    }

    /// Breaks in on an open prompt. Returns whether there was one.
    fn alert(&self, text: &str, ends_the_turn: bool) -> bool {
        self.prompt.is_too_late.fetch_or(ends_the_turn, Ordering::SeqCst);
        let is_open = self.prompt.is_open.load(Ordering::SeqCst);
        if is_open {
            let _ = write!(std::io::stdout(), "\r\n{text}\r\n");
        }
        is_open
    }
}

impl Session {
    pub fn open(remote: ServerAddress, login: Login) -> Result<Self> {
        let ((outgoing, mut to_send), (news, incoming)) = (unbounded_channel(), channel());
        let runtime = runtime(tokio::runtime::Builder::new_current_thread())?;
        let prompt = Arc::<Prompt>::default();
        let news = EventSender { news, prompt: Arc::clone(&prompt) };
        let thread = std::thread::Builder::new().spawn(move || {
            if let Err(error) = runtime.block_on(stay_connected(&remote, login, &mut to_send, &news)) {
                news.alert("The visit is over. Press Enter.", true);
                news.post(Err(error));
            }
        });
        Ok(Self {
            outgoing: Some(outgoing),
            incoming,
            prompt,
            thread: Some(thread.map_err(|cause| Error::host("start the network", &cause))?),
        })
    }

    pub fn send(&self, lines: Vec<u8>) {
        // If the thread has gone, `next` says why.
        let _ = self.outgoing.as_ref().map(|outgoing| outgoing.send(lines));
    }

    pub fn next(&self) -> Result<News> {
        interrupt::check()?;
        match self.incoming.recv_timeout(Duration::from_millis(50)) {
            Ok(news) => news,
            Err(RecvTimeoutError::Timeout) => Ok(News::None),
            Err(RecvTimeoutError::Disconnected) => Err(Error::Host("the connection has ended".to_owned())),
        }
    }

    /// Runs a person's move prompt, unless the turn is over. It is given a way to tell if that happens meanwhile.
    pub fn prompting<T>(&self, prompt: impl FnOnce(&dyn Fn() -> bool) -> T) -> Option<T> {
        let is_too_late = || self.prompt.is_too_late.load(Ordering::SeqCst);
        self.prompt.is_open.store(true, Ordering::SeqCst);
        let answer = (!is_too_late()).then(|| prompt(&is_too_late));
        self.prompt.is_open.store(false, Ordering::SeqCst);
        answer
    }

    /// Waits until what was sent has gone out.
    pub fn close(mut self) {
        self.outgoing = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

async fn stay_connected(
    remote: &ServerAddress,
    mut login: Login,
    to_send: &mut UnboundedReceiver<Vec<u8>>,
    news: &EventSender,
) -> Result<()> {
    let mut give_up_at = None;
    while !to_send.is_closed() {
        let (mut wire, welcome, grace) = match log_in(remote, &mut login).await {
            Ok(logged_in) => logged_in,
            Err(Error::Host(_)) if give_up_at.is_some_and(|moment| Instant::now() < moment) => {
                tokio::time::sleep(RETRY_EVERY).await;
                continue;
            }
            Err(error) => return Err(error),
        };
        // What was meant for the old connection may no longer apply. The server says again what it needs.
        while to_send.try_recv().is_ok() {}
        let has_seat = matches!(welcome, Notice::Welcome { place: Place::Game, .. });
        let was_told =
            news.alert(if has_seat { "You are back." } else { "That game is over. Press Enter." }, !has_seat);
        if !(was_told && has_seat) {
            news.post(Ok(News::Line(line(&welcome))));
        }
        if relay(&mut wire, to_send, news).await?.is_some() {
            wire.close().await;
            break;
        }
        if !news.alert(CONNECTION_LOST, false) {
            news.post(Ok(News::ConnectionLost));
        }
        give_up_at = Some(Instant::now() + grace.max(LEAST_RETRYING));
    }
    Ok(())
}

async fn log_in(remote: &ServerAddress, login: &mut Login) -> Result<(LineSocket, Notice, Duration)> {
    let (mut wire, server) = remote.connect().await?;
    let tokens = remote.tokens(&server, &login.name)?;
    login.token = tokens.token()?;
    if login.token.is_none() {
        // A name is ours only if its token can be kept, so that is tried before the name is asked for.
        TokenStore::check_writable()?;
    }
    let welcome = remote.ask(&mut wire, &Request::Ready(login.clone())).await.map_err(|error| {
        match (error, tokens.other_host()) {
            (Error::Input(refusal), Some(host)) => {
                Error::Input(format!("{refusal}. You have its token for the address {host}"))
            }
            (error, _) => error,
        }
    })?;
    let Notice::Welcome { ref token, grace_ms, .. } = welcome else { return Err(out_of_turn()) };
    token.clone().map_or(Ok(()), |token| tokens.keep(token))?;
    Ok((wire, welcome, Duration::from_millis(grace_ms.min(u32::MAX.into()))))
}

/// Returns `Some` once we have no more to say, and `None` if the connection is lost.
async fn relay(
    wire: &mut LineSocket,
    to_send: &mut UnboundedReceiver<Vec<u8>>,
    news: &EventSender,
) -> Result<Option<()>> {
    loop {
        tokio::select! {
            lines = to_send.recv() => match lines {
                None => return Ok(Some(())),
                Some(lines) if wire.send(&lines).await.is_err() => return Ok(None),
                Some(_) => {}
            },
            received = tokio::time::timeout(SILENCE, wire.receive()) => {
                let Ok(Ok(received)) = received else { return Ok(None) };
                news.pass_on(received)?;
            }
        }
    }
}
