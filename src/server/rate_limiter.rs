//! Limits on the connections, new accounts and wrong guesses of one IP address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use crate::table::lobby::{Refusal, RefusalCode};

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
    /// When addresses that are no longer in use were last removed.
    pruned_at: Instant,
}

struct Usage {
    connections: u32,
    /// The start of the hour that `accounts` and `wrong_guesses` are counted in.
    since: Instant,
    accounts: u32,
    wrong_guesses: u32,
}

impl RateLimiter {
    pub fn new(limits: Limits) -> Self {
        Self { limits, addresses: HashMap::new(), pruned_at: Instant::now() }
    }

    /// Fails if the address has too many. Either way it counts until [`RateLimiter::remove_connection`].
    pub fn add_connection(&mut self, address: IpAddr) -> Result<(), Refusal> {
        if self.pruned_at.elapsed() > WINDOW / 60 {
            self.addresses.retain(|_, usage| usage.connections > 0 || usage.since.elapsed() < WINDOW);
            self.pruned_at = Instant::now();
        }
        let most = self.limits.connections;
        let usage = self.usage(address);
        usage.connections += 1;
        check_limit(usage.connections, most, "connections")
    }

    /// Whether the address is so far over its limit that its connections should be dropped without an answer.
    pub fn is_flooded_by(&mut self, address: IpAddr) -> bool {
        self.usage(address).connections > self.limits.connections.saturating_add(8)
    }

    pub fn connections_of(&mut self, address: IpAddr) -> u32 {
        self.usage(address).connections
    }

    pub fn remove_connection(&mut self, address: IpAddr) {
        self.usage(address).connections -= 1;
    }

    pub fn count_new_account(&mut self, address: IpAddr) -> Result<(), Refusal> {
        let most = self.limits.accounts_per_hour;
        let usage = self.usage(address);
        usage.accounts = usage.accounts.saturating_add(1);
        check_limit(usage.accounts, most, "new accounts an hour")
    }

    /// Counts a wrong token, or a code for a name. Fails if it is one too many.
    pub fn count_wrong_guess(&mut self, address: IpAddr) -> Result<(), Refusal> {
        let usage = self.usage(address);
        check_limit(usage.wrong_guesses + 1, WRONG_GUESSES_PER_HOUR, "wrong codes and tokens an hour")?;
        usage.wrong_guesses += 1;
        Ok(())
    }

    /// For one that has turned out to be right.
    pub fn take_back_guess(&mut self, address: IpAddr) {
        let usage = self.usage(address);
        usage.wrong_guesses = usage.wrong_guesses.saturating_sub(1);
    }

    fn usage(&mut self, address: IpAddr) -> &mut Usage {
        // Whoever has one IPv6 address has its whole /64.
        let key = match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let fresh = |connections| Usage { connections, since: Instant::now(), accounts: 0, wrong_guesses: 0 };
        let usage = self.addresses.entry(key).or_insert_with(|| fresh(0));
        if usage.since.elapsed() > WINDOW {
            *usage = fresh(usage.connections);
        }
        usage
    }
}

fn check_limit(count: u32, most: u32, what: &str) -> Result<(), Refusal> {
    if count <= most {
        Ok(())
    } else {
        Err(RefusalCode::Limit.because(format_args!("one address may have at most {most} {what}")))
    }
}
