//! Everything that a browser fetches. It is all in the binary, and is compressed once.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::Compression;
use flate2::read::GzEncoder;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, ETAG, HeaderName, IF_NONE_MATCH, VARY};
use hyper::{HeaderMap, StatusCode};
use sha2::{Digest, Sha256};

use super::markup;
use crate::language::Language;
use crate::table::replay;
use crate::text::hex;

const HTML: &str = "text/html; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";

pub type Response = hyper::Response<Full<Bytes>>;

pub struct Assets {
    live: Page,
    replay: Page,
}

struct Page {
    html: BTreeMap<Language, File>,
    script: File,
    style_sheet: File,
}

pub struct File {
    media_type: &'static str,
    plain: Bytes,
    gzipped: Bytes,
    /// A hash of the text, in quotes.
    tag: String,
}

impl Assets {
    /// There is no `server_id` for an offline game.
    pub fn new(server_id: Option<&str>) -> Self {
        Self {
            live: Page::new(|| markup::page(server_id), markup::script(), markup::style_sheet()),
            replay: Page::new(replay::served_page, replay::script(), replay::style_sheet()),
        }
    }

    pub fn find(&self, path: &str, language: Language) -> Option<&File> {
        match path {
            "/" => self.live.html.get(&language),
            "/live.js" => Some(&self.live.script),
            "/live.css" => Some(&self.live.style_sheet),
            "/replay" => self.replay.html.get(&language),
            "/replay.js" => Some(&self.replay.script),
            "/replay.css" => Some(&self.replay.style_sheet),
            _ => None,
        }
    }
}

impl Page {
    fn new(html: impl Fn() -> String, script: String, style_sheet: String) -> Self {
        let translated = |&language: &Language| (language, File::new(HTML, language.use_in(&html)));
        Self {
            html: Language::ALL.iter().map(translated).collect(),
            script: File::new(JAVASCRIPT, script),
            style_sheet: File::new(CSS, style_sheet),
        }
    }
}

impl File {
    fn new(media_type: &'static str, text: String) -> Self {
        let mut gzipped = Vec::new();
        let mut encoder = GzEncoder::new(text.as_bytes(), Compression::default());
        encoder.read_to_end(&mut gzipped).expect("memory can be read");
        let tag = format!("\"{}\"", hex(&Sha256::digest(&text)[..12]));
        Self { media_type, plain: text.into(), gzipped: gzipped.into(), tag }
    }

    pub fn response_to(&self, request: &HeaderMap) -> Response {
        // The tag is weak because both encodings have it.
        let response = hyper::Response::builder()
            .header(ETAG, format!("W/{}", self.tag))
            .header(VARY, "accept-encoding, accept-language");
        let is_cached = listed(request, IF_NONE_MATCH).any(|tag| tag.trim_start_matches("W/") == self.tag);
        let response = if is_cached {
            response.status(StatusCode::NOT_MODIFIED).body(Full::default())
        } else if listed(request, ACCEPT_ENCODING).any(accepts_gzip) {
            let response = response.header(CONTENT_TYPE, self.media_type).header(CONTENT_ENCODING, "gzip");
            response.body(self.gzipped.clone().into())
        } else {
            response.header(CONTENT_TYPE, self.media_type).body(self.plain.clone().into())
        };
        response.expect("the headers are valid")
    }
}

/// The items of a header that is a list.
fn listed(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lists = headers.get_all(name).into_iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).map(str::trim)
}

/// `offer` is like `gzip` or `gzip;q=0.5`. A weight of 0 refuses it.
fn accepts_gzip(offer: &str) -> bool {
    let (coding, weight) = offer.split_once(';').unwrap_or((offer, ""));
    let is_refused = weight.trim().strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0));
    coding.trim().eq_ignore_ascii_case("gzip") && !is_refused
}
