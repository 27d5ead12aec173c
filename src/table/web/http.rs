//! Accepts browsers: it serves the page's files, and hands each WebSocket to a [`Site`].

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{ACCEPT_LANGUAGE, CONNECTION, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::Upgraded;
use hyper::{HeaderMap, Method, Request, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::assets::{Assets, Response};
use super::guard::{client_address, is_for_loopback, is_from_our_page};
use super::name_cookie::{keep_names, kept_names, names_path};
use super::page_socket::PageSocket;
use crate::language::Language;
use crate::sys::net::{LOGIN_TIME, MAX_REQUEST, Socket, WebSocket, listen, web_socket_limits};
use crate::sys::{Result, lock};

const SOCKET_PATH: &str = "/ws";
/// For a request to come, and for its answer to be taken. A connection that is kept alive is closed after as long.
const EXCHANGE_TIME: Duration = Duration::from_secs(20);
const MAX_HEADER_BYTES: usize = 32 << 10;
const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-cache"),
];

pub type BrowserSocket = PageSocket<WebSocket<TokioIo<Upgraded>>>;

/// What the page plays at: a server's lobby, or one offline game.
pub trait Site: Send + Sync {
    /// `None` for an offline game.
    fn server_id(&self) -> Option<&str>;

    /// `None` if the connection is to be dropped with no answer.
    fn ticket_for(&self, address: IpAddr) -> Option<Box<dyn Ticket>>;
}

/// One connection's place at a [`Site`]. It counts until it is dropped.
pub trait Ticket: Send {
    fn room(&self) -> Room;

    /// Starts the task that talks to the page.
    fn spawn(self: Box<Self>, socket: BrowserSocket);
}

/// How much of its limit on connections a client had left when it got a [`Ticket`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// Only such connections are kept alive, so idle ones never take more than a quarter of the limit.
    Plenty,
    Little,
    OverTheLimit,
}

impl Room {
    /// `open` includes the new connection.
    pub fn with(open: u32, limit: u32) -> Self {
        if open <= limit / 4 {
            Self::Plenty
        } else if open <= limit {
            Self::Little
        } else {
            Self::OverTheLimit
        }
    }
}

pub struct WebListener {
    listener: TcpListener,
    gate: Gate,
}

/// How browsers reach us.
struct Gate {
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    proxies: Vec<IpAddr>,
}

/// What all connections share.
struct Web {
    gate: Gate,
    site: Box<dyn Site>,
    assets: Assets,
}

impl WebListener {
    /// It must be called in a runtime. The `proxies` are believed about whom they forward for.
    pub fn open(address: SocketAddr, tls: Option<TlsAcceptor>, proxies: &[IpAddr]) -> Result<Self> {
        let (listener, address) = listen(address)?;
        let proxies = proxies.iter().map(IpAddr::to_canonical).collect();
        Ok(Self { listener, gate: Gate { address, tls, proxies } })
    }

    /// For this machine.
    pub fn url(&self) -> String {
        let address = self.gate.address;
        match address.ip().is_unspecified() {
            true => format!("{}://localhost:{}/", self.gate.scheme(), address.port()),
            false => format!("{}://{address}/", self.gate.scheme()),
        }
    }

    /// `{host}` stands for a name of this machine that we cannot know.
    pub fn url_for_others(&self) -> String {
        let Gate { address, tls, proxies } = &self.gate;
        if !proxies.is_empty() {
            "https://{host}/".to_owned()
        } else if address.ip().is_unspecified() || tls.is_some() {
            format!("{}://{{host}}:{}/", self.gate.scheme(), address.port())
        } else {
            self.url()
        }
    }

    pub async fn run(self, site: Box<dyn Site>) {
        let web = Arc::new(Web { gate: self.gate, assets: Assets::new(site.server_id()), site });
        loop {
            match self.listener.accept().await {
                Ok((stream, peer)) => drop(tokio::spawn(accept(Arc::clone(&web), stream, peer.ip()))),
                // Most likely we are out of file descriptors. Clients that are connected play on.
                Err(_) => sleep(Duration::from_millis(100)).await,
            }
        }
    }
}

impl Gate {
    fn scheme(&self) -> &str {
        if self.tls.is_some() { "https" } else { "http" }
    }

    fn is_proxy(&self, peer: IpAddr) -> bool {
        self.proxies.contains(&peer.to_canonical())
    }

    /// Whether a page of another site may have made the request.
    fn is_foreign(&self, headers: &HeaderMap) -> bool {
        let is_only_for_this_machine =
            self.address.ip().to_canonical().is_loopback() && self.proxies.is_empty() && self.tls.is_none();
        (is_only_for_this_machine && !is_for_loopback(headers)) || !is_from_our_page(headers)
    }
}

async fn accept(web: Arc<Web>, stream: TcpStream, peer: IpAddr) -> Option<()> {
    let connection = Connection::admit(&web, peer)?;
    stream.set_nodelay(true).ok()?;
    let stream: Box<dyn Socket> = match &web.gate.tls {
        Some(tls) => Box::new(timeout(LOGIN_TIME, tls.accept(stream)).await.ok()?.ok()?),
        None => Box::new(stream),
    };
    connection.run(stream).await;
    Some(())
}

/// One connection, until it closes or becomes a WebSocket.
struct Connection<'a> {
    web: &'a Web,
    peer: IpAddr,
    ticket: Mutex<Option<Box<dyn Ticket>>>,
}

impl<'a> Connection<'a> {
    fn admit(web: &'a Web, peer: IpAddr) -> Option<Self> {
        // Whom a proxy's connection counts against is known only from its request.
        let ticket = if web.gate.is_proxy(peer) { None } else { Some(web.site.ticket_for(peer)?) };
        Some(Self { web, peer, ticket: Mutex::new(ticket) })
    }

    async fn run(&self, stream: Box<dyn Socket>) {
        let request_came = Notify::new();
        let service = service_fn(|request| {
            request_came.notify_one();
            std::future::ready(Ok::<_, Infallible>(self.answer(request)))
        });
        let serving = http1::Builder::new()
            .max_header_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        let mut serving = pin!(serving.with_upgrades());
        loop {
            tokio::select! {
                _ = &mut serving => return,
                () = request_came.notified() => {}
                () = sleep(EXCHANGE_TIME) => return,
            }
        }
    }

    fn answer(&self, request: Request<Incoming>) -> Response {
        let mut response = self.try_to_answer(request).unwrap_or_else(|status| {
            let mut response = Response::new(format!("{status}\n").into());
            *response.status_mut() = status;
            response
        });
        let is_kept_alive = !response.status().is_client_error() && self.may_idle();
        let headers = response.headers_mut();
        for (name, value) in HEADERS {
            headers.entry(name).or_insert(HeaderValue::from_static(value));
        }
        if !is_kept_alive {
            headers.entry(CONNECTION).or_insert(HeaderValue::from_static("close"));
        }
        response
    }

    /// A proxy's next request could be another client's, and the ticket is for this one.
    fn may_idle(&self) -> bool {
        let has_room = lock(&self.ticket).as_ref().is_some_and(|ticket| ticket.room() == Room::Plenty);
        has_room && !self.web.gate.is_proxy(self.peer)
    }

    fn try_to_answer(&self, request: Request<Incoming>) -> Result<Response, StatusCode> {
        let Web { gate, site, assets } = self.web;
        let headers = request.headers();
        if gate.is_foreign(headers) {
            return Err(StatusCode::FORBIDDEN);
        }
        let is_for_names = site.server_id().is_some_and(|id| request.uri().path() == names_path(id));
        let is_keeping_names = is_for_names && request.method() == Method::POST;
        if ![Method::GET, Method::HEAD].contains(request.method()) && !is_keeping_names {
            return Err(StatusCode::METHOD_NOT_ALLOWED);
        }
        let mut ticket = lock(&self.ticket);
        if ticket.is_none() {
            *ticket = site.ticket_for(client_address(self.peer, headers, &gate.proxies));
        }
        if request.uri().path() == SOCKET_PATH && hyper_tungstenite::is_upgrade_request(&request) {
            // One that is over the limit is told so in the lobby's own words.
            return upgrade(request, ticket.take().ok_or(StatusCode::TOO_MANY_REQUESTS)?);
        }
        if ticket.as_ref().is_none_or(|ticket| ticket.room() == Room::OverTheLimit) {
            return Err(StatusCode::TOO_MANY_REQUESTS);
        }
        if is_for_names {
            return if is_keeping_names { keep_names(headers) } else { Ok(kept_names(headers)) };
        }
        let language = language_asked_for(request.uri()).unwrap_or_else(|| browsers_language(headers));
        let file = assets.find(request.uri().path(), language).ok_or(StatusCode::NOT_FOUND)?;
        Ok(file.response_to(headers))
    }
}

fn upgrade(mut request: Request<Incoming>, ticket: Box<dyn Ticket>) -> Result<Response, StatusCode> {
    let language = language_asked_for(request.uri());
    let (response, upgraded) = hyper_tungstenite::upgrade(&mut request, Some(web_socket_limits(MAX_REQUEST)))
        .map_err(|_| StatusCode::BAD_REQUEST)?;
    tokio::spawn(async move {
        if let Ok(stream) = upgraded.await {
            ticket.spawn(PageSocket::new(WebSocket::from(stream), language));
        }
    });
    Ok(response)
}

fn language_asked_for(uri: &Uri) -> Option<Language> {
    uri.query()?.split('&').find_map(|pair| pair.strip_prefix("lang=")?.parse().ok())
}

/// The first that we have of those that it lists, which browsers do in order of preference.
fn browsers_language(headers: &HeaderMap) -> Language {
    let listed = headers.get(ACCEPT_LANGUAGE).and_then(|it| it.to_str().ok()).unwrap_or_default();
    listed.split(',').find_map(|tag| tag.split(['-', ';']).next()?.parse().ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt, duplex};
    use tokio::time::Instant;

    use super::*;

    struct Empty;

    impl Site for Empty {
        fn server_id(&self) -> Option<&str> {
            None
        }

        fn ticket_for(&self, _: IpAddr) -> Option<Box<dyn Ticket>> {
            Some(Box::new(Self))
        }
    }

    impl Ticket for Empty {
        fn room(&self) -> Room {
            Room::Plenty
        }

        fn spawn(self: Box<Self>, _: BrowserSocket) {}
    }

    /// Sends each text after its pause. Returns how many answers came, and the second at which we closed.
    async fn converse(texts: &[(u64, &str)]) -> (usize, u64) {
        let address = "127.0.0.1:80".parse().unwrap();
        let gate = Gate { address, tls: None, proxies: Vec::new() };
        let web = Web { gate, site: Box::new(Empty), assets: Assets::new(None) };
        let (ours, mut browser) = duplex(1 << 20);
        let start = Instant::now();
        let browse = async {
            for &(seconds, text) in texts {
                sleep(Duration::from_secs(seconds)).await;
                browser.write_all(text.as_bytes()).await.unwrap();
            }
            let mut answers = String::new();
            browser.read_to_string(&mut answers).await.unwrap();
            (answers.matches("HTTP/1.1 200").count(), start.elapsed().as_secs())
        };
        let connection = Connection::admit(&web, address.ip()).unwrap();
        tokio::join!(browse, connection.run(Box::new(ours))).0
    }

    #[tokio::test(start_paused = true)]
    async fn a_connection_is_closed_when_no_whole_request_has_come_for_twenty_seconds() {
        let request = "HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n";
        assert_eq!(converse(&[]).await, (0, 20));
        assert_eq!(converse(&[(0, request), (19, request)]).await, (2, 39));
        assert_eq!(converse(&[(0, request), (9, "HEAD /"), (9, " HTTP/1.1")]).await, (1, 20));
    }
}
