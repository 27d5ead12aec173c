//! Everything that a browser fetches. It is all in the binary, and is compressed once.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::Compression;
use flate2::read::GzEncoder;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, ETAG, HeaderName, IF_NONE_MATCH, VARY};
use hyper::{HeaderMap, StatusCode};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::html::{script_json, with_words};
use crate::language::Language;
use crate::table::{drawing, replay};
use crate::text::hex;

const HTML: &str = "text/html; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";

const SCRIPT: &str = concat!(
    include_str!("page/screen.js"),
    include_str!("page/connection.js"),
    include_str!("page/hand.js"),
    include_str!("page/game.js"),
    include_str!("page/coach.js"),
    include_str!("page/chat.js"),
    include_str!("page/records.js"),
    include_str!("page/names.js"),
    include_str!("page/home.js"),
    include_str!("page/invitation.js"),
    include_str!("page/room.js"),
    include_str!("page/visit.js"),
);

pub type Response = hyper::Response<Full<Bytes>>;

/// The files of each language, by their paths.
pub struct Assets(BTreeMap<Language, BTreeMap<&'static str, File>>);

#[derive(Clone)]
pub struct File {
    media_type: &'static str,
    plain: Bytes,
    gzipped: Bytes,
    /// A hash of the text, in quotes.
    tag: String,
}

impl Assets {
    pub fn new(is_offline: bool) -> Self {
        let wordless = BTreeMap::from([
            ("/live.js", File::new(JAVASCRIPT, [drawing::SCRIPT, SCRIPT].concat())),
            ("/live.css", File::new(CSS, [drawing::STYLE, include_str!("page/page.css")].concat())),
            ("/replay.js", File::new(JAVASCRIPT, [drawing::SCRIPT, replay::SCRIPT].concat())),
            ("/replay.css", File::new(CSS, [drawing::STYLE, replay::STYLE].concat())),
        ]);
        let files = || {
            let mut files = wordless.clone();
            files.insert("/", File::new(HTML, live_page(is_offline)));
            files.insert("/replay", File::new(HTML, replay::served_page()));
            files
        };
        Self(Language::ALL.iter().map(|&language| (language, language.use_in(files))).collect())
    }

    pub fn find(&self, path: &str, language: Language) -> Option<&File> {
        self.0.get(&language)?.get(path)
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
        let (response, body) = if is_cached {
            (response.status(StatusCode::NOT_MODIFIED), Bytes::new())
        } else if listed(request, ACCEPT_ENCODING).any(accepts_gzip) {
            (
                response.header(CONTENT_TYPE, self.media_type).header(CONTENT_ENCODING, "gzip"),
                self.gzipped.clone(),
            )
        } else {
            (response.header(CONTENT_TYPE, self.media_type), self.plain.clone())
        };
        response.body(body.into()).expect("the headers are valid")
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

fn live_page(is_offline: bool) -> String {
    let words = Language::current().templates("page-");
    let data = script_json(&json!({"words": words, "offline": is_offline}));
    with_words(include_str!("page/page.html"), &words).replacen("/*DATA*/", &data, 1)
}
