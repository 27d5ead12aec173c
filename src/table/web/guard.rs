//! Who a request is from, and whether a page of another site could have made it.

use std::net::IpAddr;

use hyper::HeaderMap;
use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;

/// The client's address. Only one of the `proxies` is believed about whom it forwards for, and each adds its own
/// peer at the end of the header, so whatever a client put there before is never reached.
pub fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: &[IpAddr]) -> IpAddr {
    let peer = peer.to_canonical();
    if proxies.contains(&peer) { last_forwarded(headers).unwrap_or(peer) } else { peer }
}

fn last_forwarded(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    list.rsplit(',').next()?.trim().parse().ok()
}

/// Whether the request names this machine. A site can point its own name at 127.0.0.1, and its pages then count as
/// having our origin; their requests still carry that name.
pub fn is_for_loopback(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else {
        return false;
    };
    let name = host.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// A browser always says which site's page opens a WebSocket. A program that is no browser need not.
pub fn is_from_our_page(headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(ORIGIN) else { return true };
    let site = origin.to_str().ok().and_then(|it| it.strip_prefix("https://").or(it.strip_prefix("http://")));
    site.zip(headers.get(HOST))
        .is_some_and(|(site, host)| site.as_bytes().eq_ignore_ascii_case(host.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    #[test]
    fn only_a_named_proxy_is_believed_and_only_about_its_own_peer() {
        let [proxy, other] = ["127.0.0.1", "127.0.0.2"].map(|it| it.parse().unwrap());
        let from = |peer, list: &str| {
            client_address(peer, &headers(&[("x-forwarded-for", list)]), &[proxy]).to_string()
        };
        assert_eq!(from(proxy, "192.0.2.1, 192.0.2.7"), "192.0.2.7");
        assert_eq!(from(proxy, "192.0.2.1, 127.0.0.1"), "127.0.0.1");
        assert_eq!(from(proxy, "192.0.2.1, nonsense"), "127.0.0.1");
        assert_eq!(from(other, "192.0.2.1"), "127.0.0.2");
    }

    #[test]
    fn an_origin_must_be_the_host_with_its_port() {
        let is_ours =
            |origin| is_from_our_page(&headers(&[("host", "club.example:8080"), ("origin", origin)]));
        assert!(is_ours("http://club.example:8080") && is_ours("https://Club.example:8080"));
        for origin in
            ["null", "", "http://club.example", "http://club.example:8080.evil.example", "club.example:8080"]
        {
            assert!(!is_ours(origin), "{origin}");
        }
    }
}
