//! Coming to a private table and leaving it, and what its host can do. Each change is stored before it is announced.

use super::private_table::{Absence, PrivateTable, TableOptions};
use super::state::Lobby;
use crate::game::Seat;
use crate::server::codes::CodeKey;
use crate::server::participant::AccountId;
use crate::server::storage::Change;
use crate::table::lobby::{Notice, Refusal, RefusalCode};

/// Of the tables that one name has opened. Those that someone sits at are kept besides, since a name has only one seat.
const MOST_EMPTY_TABLES: usize = 10;

impl Lobby {
    /// A wrong code is not counted as a guess. Codes have 80 bits, so only a stale link or a slip can give one.
    fn find_table(&self, code: &str) -> Result<&PrivateTable, Refusal> {
        let unknown = || RefusalCode::WrongCode.because("there is no table with that code");
        self.tables.get(&CodeKey::of(code)).ok_or_else(unknown)
    }

    pub fn peek(&self, code: &str) -> Result<Notice, Refusal> {
        let state = self.find_table(code)?.state();
        Ok(Notice::Peek { has_room: state.has_room(), mode: state.mode, code: state.code })
    }

    pub(super) fn host(
        &mut self,
        account: AccountId,
        options: TableOptions,
        seat: Option<Seat>,
    ) -> Result<(), Refusal> {
        let table = PrivateTable::new(account, options)?;
        let seat = table.seat_for(&self.members[&account].profile, seat, None)?;
        let key = table.key();
        self.tables.insert(key.clone(), table);
        self.sit(account, &key, seat)
    }

    pub(super) fn join(
        &mut self,
        account: AccountId,
        code: &str,
        seat: Option<Seat>,
        partner: Option<&str>,
    ) -> Result<(), Refusal> {
        let table = self.find_table(code)?;
        let seat = table.seat_for(&self.members[&account].profile, seat, partner)?;
        self.sit(account, &table.key(), seat)
    }

    fn sit(&mut self, account: AccountId, key: &CodeKey, seat: usize) -> Result<(), Refusal> {
        let profile = self.members[&account].profile.clone();
        let is_newcomer = self.move_to(account, key);
        self.tables.get_mut(key).expect("it was just seen").sit(profile, seat);
        self.store_and_announce(key);
        if is_newcomer {
            self.send_past_chat(account);
        }
        self.limit_tables_of(account);
        self.start_if_due(key)
    }

    pub(super) fn watch(&mut self, account: AccountId, code: &str) -> Result<(), Refusal> {
        let table = self.find_table(code)?;
        table.check_room_to_watch()?;
        let key = table.key();
        let profile = self.members[&account].profile.clone();
        let is_newcomer = self.move_to(account, &key);
        self.tables.get_mut(&key).expect("it was just seen").watch(profile);
        self.store_and_announce(&key);
        if let Some((game, outbox)) = self.tables[&key].game.as_ref().zip(self.outbox_of(account)) {
            game.add_watcher(outbox.clone());
        }
        if is_newcomer {
            self.send_past_chat(account);
        }
        Ok(())
    }

    /// Returns whether the account was elsewhere.
    fn move_to(&mut self, account: AccountId, key: &CodeKey) -> bool {
        let is_newcomer = self.members[&account].table.as_ref() != Some(key);
        if is_newcomer {
            self.leave(account);
        } else {
            self.stop_watching_game(account, key);
        }
        self.members.entry(account).and_modify(|member| member.table = Some(key.clone()));
        is_newcomer
    }

    fn stop_watching_game(&self, account: AccountId, key: &CodeKey) {
        if let Some((game, outbox)) = self.tables[key].game.as_ref().zip(self.outbox_of(account)) {
            game.remove_watcher(outbox);
        }
    }

    pub(super) fn send_past_chat(&self, account: AccountId) {
        let member = &self.members[&account];
        if let Some((key, outbox)) = member.table.as_ref().zip(member.outbox.as_ref())
            && member.profile.wants_chat
        {
            outbox.send(self.tables[key].chat.past_lines());
        }
    }

    /// Takes the account out of its queue, or away from its table.
    pub(super) fn leave(&mut self, account: AccountId) {
        self.queues.remove(account);
        let Some(member) = self.members.get_mut(&account) else { return };
        member.public_table = None;
        member.last_game = None;
        let Some(key) = member.table.take() else { return };
        self.stop_watching_game(account, &key);
        self.tables.get_mut(&key).expect("a table closes only once it is empty").leave(account);
        self.store_and_announce(&key);
    }

    pub(super) fn change_table(
        &mut self,
        account: AccountId,
        change: impl FnOnce(&mut PrivateTable) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let table = self.table_of(account)?;
        change(table)?;
        let key = table.key();
        self.store_and_announce(&key);
        self.start_if_due(&key)
    }

    pub(super) fn free(&mut self, host: AccountId, seat: Seat) -> Result<(), Refusal> {
        let table = self.table_of(host)?;
        let key = table.key();
        match table.free(host, seat)? {
            Some(account) => self.send_away(account, "the host has freed your seat"),
            None => self.store_and_announce(&key),
        }
        Ok(())
    }

    fn send_away(&mut self, account: AccountId, why: &str) {
        self.members.entry(account).and_modify(|member| member.seat = None);
        self.leave(account);
        self.notify_all(&[account], &Notice::Error(RefusalCode::Unseated.because(why)));
    }

    pub(super) fn start(&mut self, host: AccountId) -> Result<(), Refusal> {
        let table = self.table_of(host)?;
        table.check_start(host)?;
        let key = table.key();
        self.start_private_game(&key)
    }

    fn start_if_due(&mut self, key: &CodeKey) -> Result<(), Refusal> {
        if self.tables[key].starts_by_itself() { self.start_private_game(key) } else { Ok(()) }
    }

    fn store_and_announce(&mut self, key: &CodeKey) {
        let table = self.tables.get_mut(key).expect("it was just seen");
        self.journal.add(&[table.stored_as_used()]);
        self.announce_table(key);
    }

    /// Tells the account's table of any change, unless the account is in a game, which has its own `presence`.
    pub(super) fn set_absence(&mut self, account: AccountId, absence: Option<Absence>) {
        let is_playing = self.members.get(&account).is_some_and(|member| member.seat.is_some());
        let Ok(table) = self.table_of(account) else { return };
        let before = table.state();
        table.set_absence(account, absence);
        let after = table.state();
        let key = table.key();
        if absence != Some(Absence::Long) {
            let stored = table.stored_as_used();
            self.journal.add(&[stored]);
        }
        if !is_playing && (before.gone != after.gone || before.host != after.host) {
            self.announce_table(&key);
        }
    }

    /// Closes the tables that have gone unused, and starts those whose last player has come back.
    pub(super) fn tend_tables(&mut self) {
        let keys_where = |is_wanted: fn(&PrivateTable) -> bool| -> Vec<CodeKey> {
            self.tables.values().filter(|table| is_wanted(table)).map(PrivateTable::key).collect()
        };
        let expired = keys_where(PrivateTable::has_expired);
        for key in keys_where(PrivateTable::starts_by_itself) {
            // After a failure the next tick tries again.
            let _ = self.start_private_game(&key);
        }
        expired.iter().for_each(|key| self.close_table(key));
    }

    fn limit_tables_of(&mut self, owner: AccountId) {
        let mut empty: Vec<&PrivateTable> =
            self.tables.values().filter(|table| table.owner() == owner && table.is_empty()).collect();
        empty.sort_unstable_by_key(|table| std::cmp::Reverse(table.worth()));
        let excess: Vec<CodeKey> = empty.iter().skip(MOST_EMPTY_TABLES).map(|table| table.key()).collect();
        excess.iter().for_each(|key| self.close_table(key));
    }

    fn close_table(&mut self, key: &CodeKey) {
        for account in self.tables[key].everyone() {
            self.send_away(account, "the table has closed");
        }
        if let Some(game) = self.tables.remove(key).and_then(|table| table.game) {
            game.close_table();
        }
        self.journal.add(&[Change::TableClosed { code: key.0.clone() }]);
    }
}
