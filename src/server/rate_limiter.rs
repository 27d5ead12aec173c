//! What one address may do.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use crate::protocol::lobby::Refusal;

const WINDOW: Duration = Duration::from_secs(3600);
const WRONG_GUESSES_PER_HOUR: u32 = 10;

#[derive(Clone, Copy)]
pub struct Limits {
    pub connections: u32,
    pub accounts_per_hour: u32,
}

pub struct RateLimiter {
    limits: Limits,
    addresses: HashMap<IpAddr, Usage>,
    swept: Instant,
}

struct Usage {
    connections: u32,
    /// When the hour of the other counts began.
    since: Instant,
    accounts: u32,
    wrong_guesses: u32,
}

impl RateLimiter {
    pub fn new(limits: Limits) -> Self {
        Self { limits, addresses: HashMap::new(), swept: Instant::now() }
    }

    /// Counts a connection in, until [`RateLimiter::leave`], and says whether it may stay.
    pub fn enter(&mut self, address: IpAddr) -> Result<(), Refusal> {
        if self.swept.elapsed() > WINDOW / 60 {
            self.addresses.retain(|_, usage| usage.connections > 0 || usage.since.elapsed() < WINDOW);
            self.swept = Instant::now();
        }
        let most = self.limits.connections;
        let usage = self.usage(address);
        usage.connections += 1;
        within(usage.connections, most, "connections")
    }

    /// Whether so many are being turned away that telling them why would be a burden.
    pub fn is_flooded_by(&mut self, address: IpAddr) -> bool {
        self.usage(address).connections > self.limits.connections.saturating_add(8)
    }

    pub fn leave(&mut self, address: IpAddr) {
        self.usage(address).connections -= 1;
    }

    pub fn count_new_account(&mut self, address: IpAddr) -> Result<(), Refusal> {
        let most = self.limits.accounts_per_hour;
        let usage = self.usage(address);
        usage.accounts = usage.accounts.saturating_add(1);
        within(usage.accounts, most, "new accounts an hour")
    }

    pub fn may_guess(&mut self, address: IpAddr) -> Result<(), Refusal> {
        within(
            self.usage(address).wrong_guesses + 1,
            WRONG_GUESSES_PER_HOUR,
            "wrong codes and tokens an hour",
        )
    }

    /// Counts a wrong code or token, and returns what to say of it.
    pub fn count_wrong_guess(&mut self, address: IpAddr, refusal: Refusal) -> Refusal {
        self.may_guess(address).map(|()| self.usage(address).wrong_guesses += 1).err().unwrap_or(refusal)
    }

    fn usage(&mut self, address: IpAddr) -> &mut Usage {
        // Whoever has one IPv6 address has its whole /64.
        let holder = match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let fresh = |connections| Usage { connections, since: Instant::now(), accounts: 0, wrong_guesses: 0 };
        let usage = self.addresses.entry(holder).or_insert_with(|| fresh(0));
        if usage.since.elapsed() > WINDOW {
            *usage = fresh(usage.connections);
        }
        usage
    }
}

fn within(count: u32, most: u32, what: &str) -> Result<(), Refusal> {
    if count <= most {
        Ok(())
    } else {
        Err(Refusal::new(Refusal::LIMIT, format_args!("one address may have at most {most} {what}")))
    }
}
