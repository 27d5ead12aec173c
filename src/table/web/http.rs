//! Accepts browsers: it serves the page's files, and hands each WebSocket to a [`Site`].

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{ACCEPT_LANGUAGE, CONNECTION, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::assets::asset;
use super::guard::{client_address, is_for_loopback, is_from_our_page};
use super::page_socket::PageSocket;
use crate::language::Language;
use crate::server::{Admission, LOGIN_TIME, MAX_LINE, Server};
use crate::sys::net::{MessageSocket, WebSocket, listen, web_socket_limits};
use crate::sys::{Result, lock};

/// For one request and its answer. Each has a connection of its own.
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

type Response = hyper::Response<Full<Bytes>>;

/// What the page plays at: a server's lobby, or one offline game.
pub trait Site: Send + Sync + 'static {
    const IS_OFFLINE: bool;
    /// Held for as long as a connection is open.
    type Ticket: Send + Sync;

    /// `None` if the connection is to be dropped with no answer.
    fn admit(&self, address: IpAddr) -> Option<Self::Ticket>;

    fn is_over_the_limit(ticket: &Self::Ticket) -> bool;

    fn serve(&self, ticket: Self::Ticket, socket: impl MessageSocket) -> impl Future<Output = ()> + Send;
}

impl Site for Server {
    const IS_OFFLINE: bool = false;
    type Ticket = Admission;

    fn admit(&self, address: IpAddr) -> Option<Admission> {
        Server::admit(self, address)
    }

    fn is_over_the_limit(admission: &Admission) -> bool {
        admission.is_over_the_limit()
    }

    async fn serve(&self, admission: Admission, socket: impl MessageSocket) {
        admission.serve(socket).await;
    }
}

pub struct WebListener {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    proxies: Vec<IpAddr>,
}

impl WebListener {
    /// It must be called in a runtime. The `proxies` are believed about whom they forward for.
    pub fn open(address: SocketAddr, tls: Option<TlsAcceptor>, proxies: &[IpAddr]) -> Result<Self> {
        let (listener, address) = listen(address)?;
        Ok(Self { listener, address, tls, proxies: proxies.iter().map(IpAddr::to_canonical).collect() })
    }

    pub fn url(&self) -> String {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        match self.address.ip().is_unspecified() {
            true => format!("{scheme}://localhost:{}/", self.address.port()),
            false => format!("{scheme}://{}/", self.address),
        }
    }

    pub async fn run(self, site: impl Site) {
        let (web, site) = (Arc::new(self), Arc::new(site));
        loop {
            match web.listener.accept().await {
                Ok((stream, peer)) => {
                    drop(tokio::spawn(Arc::clone(&web).greet(Arc::clone(&site), stream, peer.ip())))
                }
                // Most likely we are out of file descriptors. Clients that are connected play on.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    }

    async fn greet<S: Site>(self: Arc<Self>, site: Arc<S>, stream: TcpStream, peer: IpAddr) -> Option<()> {
        // Whom a proxy's connection counts against is known only from its request.
        let ticket = if self.proxies.contains(&peer.to_canonical()) { None } else { Some(site.admit(peer)?) };
        let exchange = Exchange { web: Arc::clone(&self), site, peer, ticket: Mutex::new(ticket) };
        stream.set_nodelay(true).ok()?;
        match &self.tls {
            Some(tls) => exchange.run(timeout(LOGIN_TIME, tls.accept(stream)).await.ok()?.ok()?).await,
            None => exchange.run(stream).await,
        }
    }
}

/// One connection, up to the answer to its request.
struct Exchange<S: Site> {
    web: Arc<WebListener>,
    site: Arc<S>,
    peer: IpAddr,
    ticket: Mutex<Option<S::Ticket>>,
}

impl<S: Site> Exchange<S> {
    async fn run(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Option<()> {
        let service = service_fn(|request| std::future::ready(Ok::<_, Infallible>(self.answer(request))));
        let connection = http1::Builder::new()
            .max_header_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        timeout(EXCHANGE_TIME, connection.with_upgrades()).await.ok()?.ok()
    }

    fn answer(&self, request: Request<Incoming>) -> Response {
        let mut response = self.route(request).unwrap_or_else(|status| {
            let mut response = Response::new(format!("{status}\n").into());
            *response.status_mut() = status;
            response
        });
        for (name, value) in HEADERS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response.headers_mut().entry(CONNECTION).or_insert(HeaderValue::from_static("close"));
        response
    }

    fn route(&self, mut request: Request<Incoming>) -> Result<Response, StatusCode> {
        let (WebListener { address, proxies, .. }, headers) = (&*self.web, request.headers());
        let is_only_for_this_machine = address.ip().to_canonical().is_loopback() && proxies.is_empty();
        if (is_only_for_this_machine && self.web.tls.is_none() && !is_for_loopback(headers))
            || !is_from_our_page(headers)
        {
            return Err(StatusCode::FORBIDDEN);
        }
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            return Err(StatusCode::METHOD_NOT_ALLOWED);
        }
        let mut ticket = lock(&self.ticket);
        *ticket = ticket.take().or_else(|| self.site.admit(client_address(self.peer, headers, proxies)));
        let asked_for = request
            .uri()
            .query()
            .and_then(|query| query.split('&').find_map(|it| it.strip_prefix("lang=")?.parse().ok()));
        if request.uri().path() == "/ws" && hyper_tungstenite::is_upgrade_request(&request) {
            let (ticket, site) =
                (ticket.take().ok_or(StatusCode::TOO_MANY_REQUESTS)?, Arc::clone(&self.site));
            let upgrade = hyper_tungstenite::upgrade(&mut request, Some(web_socket_limits(MAX_LINE)));
            let (response, upgraded) = upgrade.map_err(|_| StatusCode::BAD_REQUEST)?;
            tokio::spawn(async move {
                if let Ok(stream) = upgraded.await {
                    site.serve(ticket, PageSocket::new(WebSocket(stream), asked_for)).await;
                }
            });
            return Ok(response);
        }
        if ticket.as_ref().is_none_or(S::is_over_the_limit) {
            return Err(StatusCode::TOO_MANY_REQUESTS);
        }
        let language = asked_for.unwrap_or_else(|| browsers_language(headers.get(ACCEPT_LANGUAGE)));
        let (kind, text) =
            asset(request.uri().path(), language, S::IS_OFFLINE).ok_or(StatusCode::NOT_FOUND)?;
        let mut response = Response::new(text.into());
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
        Ok(response)
    }
}

/// The first that we have of those that it lists, which browsers do in order of preference.
fn browsers_language(header: Option<&HeaderValue>) -> Language {
    let listed = header.and_then(|it| it.to_str().ok()).unwrap_or_default().split(',');
    listed.filter_map(|tag| tag.split(['-', ';']).next()?.parse().ok()).next().unwrap_or_default()
}
