//! The queues for public tables, one per mode.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::game::Mode;
use crate::server::participant::AccountId;
use crate::table::lobby::QueueLength;

pub struct Queues {
    /// Each account with the time that it joined, earliest first.
    waiting: BTreeMap<Mode, Vec<(AccountId, Instant)>>,
    fill_after: Option<Duration>,
}

impl Queues {
    pub fn new(fill_after: Option<Duration>) -> Self {
        Self { waiting: BTreeMap::new(), fill_after }
    }

    /// Returns the queue's new length.
    pub fn add(&mut self, mode: Mode, account: AccountId) -> usize {
        let queue = self.waiting.entry(mode).or_default();
        queue.push((account, Instant::now()));
        queue.len()
    }

    pub fn remove(&mut self, account: AccountId) {
        self.waiting.values_mut().for_each(|queue| queue.retain(|&(queued, _)| queued != account));
    }

    pub fn contains(&self, account: AccountId) -> bool {
        self.waiting.values().flatten().any(|&(queued, _)| queued == account)
    }

    /// Of every mode.
    pub fn lengths(&self) -> Vec<QueueLength> {
        Mode::ALL
            .iter()
            .map(|&mode| QueueLength { mode, waiting: self.waiting.get(&mode).map_or(0, Vec::len) })
            .collect()
    }

    /// Whether the queue fills a table, or has waited long enough for built-ins to take the other seats.
    pub fn is_ready(&self, mode: Mode) -> bool {
        let Some(queue @ [(_, since), ..]) = self.waiting.get(&mode).map(Vec::as_slice) else { return false };
        queue.len() >= mode.seat_count() || self.fill_after.is_some_and(|limit| since.elapsed() >= limit)
    }

    /// Empties the queue.
    pub fn take(&mut self, mode: Mode) -> impl Iterator<Item = AccountId> + use<> {
        self.waiting.remove(&mode).into_iter().flatten().map(|(account, _)| account)
    }
}
