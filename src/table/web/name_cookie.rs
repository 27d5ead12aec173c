//! A second home for a browser's names and tokens. Safari deletes what a script has stored after seven days without a
//! visit, but not a cookie that came in a header. The page hands us its names, and we hand them back as a cookie.

use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, COOKIE, ORIGIN, SET_COOKIE};
use hyper::{HeaderMap, StatusCode};

use super::assets::Response;

const COOKIE_START: &str = "dekabes-1-names=";
/// The longest that browsers allow. Each visit starts it again.
const MAX_AGE_SECONDS: u32 = 400 * 24 * 3600;
/// A browser takes 4,096 bytes for a whole cookie.
const MAX_BYTES: usize = 3800;

/// A cookie goes only to the folder that set it. So no other request carries it, nor one to a later server here.
pub fn names_path(server_id: &str) -> String {
    format!("/names/{server_id}/")
}

/// The names come percent-encoded in a header, which proxies do not log.
pub fn keep_names(request: &HeaderMap) -> Result<Response, StatusCode> {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !br#"",;\"#.contains(&byte);
    let names = request.get("x-names").and_then(|names| names.to_str().ok());
    let names = names
        .filter(|it| it.len() <= MAX_BYTES && it.bytes().all(is_plain))
        .ok_or(StatusCode::BAD_REQUEST)?;
    let is_secure = request.get(ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let secure = if is_secure { "; Secure" } else { "" };
    let cookie =
        format!("{COOKIE_START}{names}; Max-Age={MAX_AGE_SECONDS}; HttpOnly; SameSite=Strict{secure}");
    let mut response = private_text("");
    response.headers_mut().insert(SET_COOKIE, cookie.parse().expect("it is plain ASCII"));
    Ok(response)
}

pub fn kept_names(request: &HeaderMap) -> Response {
    let lists = request.get_all(COOKIE).into_iter().filter_map(|list| list.to_str().ok());
    let names = lists.flat_map(|list| list.split(';')).find_map(|it| it.trim().strip_prefix(COOKIE_START));
    private_text(names.unwrap_or_default())
}

fn private_text(text: &str) -> Response {
    let response =
        hyper::Response::builder().header(CONTENT_TYPE, "text/plain").header(CACHE_CONTROL, "no-store");
    response.body(text.to_owned().into()).expect("the headers are valid")
}
