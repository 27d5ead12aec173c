//! `play --web`: an offline table that speaks to the page as a server does. Only the latest page has the game.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, interval_at, timeout};

use super::http::{BrowserSocket, Room, Site, Ticket, WebListener};
use super::messages::{LocalNotice, LocalRequest};
use super::page_view::PageView;
use crate::language::{Language, tr};
use crate::protocol::Reply;
use crate::sys::net::{LOGIN_TIME, MessageSocket, PING_EVERY, runtime};
use crate::sys::{Error, Result, interrupt, random_bytes};
use crate::table::client::{Action, Message, Table};
use crate::table::lobby::{Notice, Refusal, RefusalCode, to_line};
use crate::table::offline::OfflineTable;
use crate::table::terminal::Console;
use crate::text::hex;

const POLL_TIME: Duration = Duration::from_millis(50);
/// So that another program cannot use up our file descriptors, which the saves need too.
const MAX_CONNECTIONS: u32 = 64;

/// Runs until interrupted. The `console` gets the page's address, and word of where the game is saved.
pub fn play_in_browser(console: &mut Console, table: OfflineTable, pace: Option<Duration>) -> Result<()> {
    let runtime = runtime(tokio::runtime::Builder::new_current_thread())?;
    let listener =
        runtime.block_on(async { WebListener::open((Ipv4Addr::LOCALHOST, 0).into(), None, &[]) })?;
    let key = hex(&random_bytes::<16>()?);
    let query = match Language::current() {
        Language::English => String::new(),
        language => format!("?lang={language}"),
    };
    // A browser sends nothing after the `#` to anyone, and the page takes it out of the address.
    console.show(&format!("open {}{query}#key={key}", listener.url()));
    let (to_game, from_page) = mpsc::channel();
    std::thread::Builder::new()
        .spawn(move || runtime.block_on(listener.run(Box::new(LocalSite::new(key, to_game)))))
        .map_err(|cause| Error::host("start the network", &cause))?;

    let mut session = LocalSession { console, table, pace, page: None, view: PageView::default() };
    let stopped = session.run(&from_page);
    for message in session.table.act(Action::Leave) {
        if let Message::Note(text) = message {
            session.console.say(&text);
        }
    }
    stopped
}

struct LocalSession<'a> {
    console: &'a mut Console,
    table: OfflineTable,
    pace: Option<Duration>,
    page: Option<Page>,
    view: PageView,
}

impl LocalSession<'_> {
    fn run(&mut self, from_page: &mpsc::Receiver<FromPage>) -> Result<()> {
        loop {
            interrupt::check()?;
            let Ok(heard) = from_page.recv_timeout(POLL_TIME) else { continue };
            match heard {
                FromPage::Opened(page) => {
                    let replaced = RefusalCode::Replaced.because("the game is open in another tab");
                    self.language().use_in(|| self.show(vec![Message::Notice(Notice::Error(replaced))]))?;
                    self.page = Some(page);
                    self.view = PageView::default();
                    self.table.change_screen();
                }
                FromPage::Line(line) => self.language().use_in(|| self.obey(&line))?,
            }
            self.language().use_in(|| self.play_on())?;
        }
    }

    fn language(&self) -> Language {
        self.page.as_ref().map_or(Language::current(), |page| page.language)
    }

    /// Until the table waits for a person. The page sets its own pace.
    fn play_on(&mut self) -> Result<()> {
        loop {
            let messages = self.table.next();
            if messages.is_empty() {
                return Ok(());
            }
            self.show(messages)?;
        }
    }

    fn obey(&mut self, line: &[u8]) -> Result<()> {
        let action = match serde_json::from_slice(line) {
            Ok(LocalRequest::Hint) => {
                if let Some(hint) = self.view.hint() {
                    self.send(to_line(&hint));
                }
                return Ok(());
            }
            Ok(LocalRequest::Review) => {
                let review = self.view.review();
                self.send(to_line(&review));
                return Ok(());
            }
            Ok(LocalRequest::Resign) => Action::Resign,
            Ok(LocalRequest::Undo) => Action::Undo,
            Ok(LocalRequest::TakeSeat) => Action::TakeSeat,
            Ok(LocalRequest::Rematch) => Action::AnotherGame,
            Ok(LocalRequest::Ready { .. }) => return Ok(()),
            // A second tap on a tile has an old `id`, and is ignored.
            Err(_) => match self.view.client.turn().map(|turn| Reply::parse(line, turn)) {
                Some(Ok(decision)) => Action::Play(decision.attempt),
                _ => return Ok(()),
            },
        };
        self.act(action)
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let messages = self.view.client.act(action, &mut self.table);
        self.show(messages)
    }

    fn show(&mut self, messages: Vec<Message>) -> Result<()> {
        let mut lines = Vec::new();
        let mut is_between_rounds = false;
        for message in messages {
            lines.extend(self.view.draw(&message));
            match (message, self.pace) {
                (Message::Notice(Notice::Welcome(_)), Some(pace)) => {
                    lines.extend(to_line(&LocalNotice::Pace { pace_ms: pace.as_millis() as u64 }));
                }
                (Message::BetweenRounds, _) => is_between_rounds = true,
                (Message::Kept(kept), _) => {
                    self.console.say(&tr!("game-is-kept", file = kept.file.display()))
                }
                (Message::Closed(outcome), _) => return outcome,
                _ => {}
            }
        }
        self.send(lines);
        // The page itself holds the next deal back until the person wants it.
        if is_between_rounds { self.act(Action::NextDeal) } else { Ok(()) }
    }

    fn send(&self, lines: Vec<u8>) {
        if let Some(page) = &self.page {
            // A page that has gone gets the whole game again when it returns.
            let _ = page.lines.send(lines);
        }
    }
}

/// What the game's thread is told.
enum FromPage {
    /// Dropping the page closes its connection.
    Opened(Page),
    Line(Vec<u8>),
}

struct Page {
    lines: UnboundedSender<Vec<u8>>,
    language: Language,
}

/// Only a page that has the key reaches the game.
#[derive(Clone)]
struct LocalSite {
    key: String,
    to_game: mpsc::Sender<FromPage>,
    connections: Arc<Semaphore>,
}

struct LocalTicket {
    site: LocalSite,
    room: Room,
    _permit: OwnedSemaphorePermit,
}

impl Site for LocalSite {
    fn server_id(&self) -> Option<&str> {
        None
    }

    fn ticket_for(&self, _: IpAddr) -> Option<Box<dyn Ticket>> {
        let permit = Arc::clone(&self.connections).try_acquire_owned().ok()?;
        let open = MAX_CONNECTIONS - self.connections.available_permits() as u32;
        let room = Room::with(open, MAX_CONNECTIONS);
        Some(Box::new(LocalTicket { site: self.clone(), room, _permit: permit }))
    }
}

impl Ticket for LocalTicket {
    fn room(&self) -> Room {
        self.room
    }

    fn spawn(self: Box<Self>, socket: BrowserSocket) {
        tokio::spawn(self.serve(socket));
    }
}

impl LocalTicket {
    async fn serve(self, mut socket: BrowserSocket) {
        if let Some(reason) = self.site.relay(&mut socket).await
            && socket.send(&to_line(&Notice::Error(reason))).await.is_ok()
        {
            socket.close().await;
        }
    }
}

impl LocalSite {
    fn new(key: String, to_game: mpsc::Sender<FromPage>) -> Self {
        Self { key, to_game, connections: Arc::new(Semaphore::new(MAX_CONNECTIONS as usize)) }
    }

    /// Returns why we close the connection, or `None` if it broke.
    async fn relay(&self, socket: &mut BrowserSocket) -> Option<Refusal> {
        let hello = Notice::hello(String::new(), 0, None);
        socket.send(&to_line(&hello)).await.ok()?;
        let first = timeout(LOGIN_TIME, socket.receive()).await.ok()?.ok()?;
        // Hashes are compared, so that the time that it takes tells nothing of the key.
        let is_key = |token: &str| Sha256::digest(token) == Sha256::digest(&self.key);
        let language = match serde_json::from_slice(&first) {
            Ok(LocalRequest::Ready { token, lang }) if is_key(&token) => lang,
            _ => return Some(RefusalCode::WrongCode.because("this is not the key of this game")),
        };
        socket.stop_drawing();
        let (lines, mut to_page) = unbounded_channel();
        self.to_game.send(FromPage::Opened(Page { lines, language })).ok()?;
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        loop {
            tokio::select! {
                biased;
                lines = to_page.recv() => socket.send(&lines?).await.ok()?,
                _ = pings.tick() => socket.send(&to_line(&Notice::Ping)).await.ok()?,
                line = socket.receive() => {
                    self.to_game.send(FromPage::Line(line.ok()?)).ok()?;
                }
            }
        }
    }
}
