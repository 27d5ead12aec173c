//! A child process and its descendants.

use rustix::process::{Pid, Signal, kill_process};

use super::platform;

#[derive(Clone, Copy)]
pub struct ProcessTree(pub(in crate::sys) Pid);

impl ProcessTree {
    /// Whether it holds more than `limit` bytes of memory, counting once the pages that its members share.
    pub fn uses_more_than(self, limit: u64) -> bool {
        let resident: Vec<u64> = self.members().into_iter().map(platform::resident_bytes).collect();
        // The true figure lies between the largest member and the sum, which are quick to get.
        if resident.iter().sum::<u64>() <= limit {
            return false;
        }
        let is_over = || self.members().into_iter().map(platform::proportional_bytes).sum::<u64>() > limit;
        // A member that exits during a count leaves its share to be counted again, so one count is no proof.
        resident.iter().any(|&bytes| bytes > limit) || (0..2).all(|_| is_over())
    }

    pub fn root_resident_bytes(self) -> u64 {
        platform::resident_bytes(self.0)
    }

    pub fn written_bytes(self) -> u64 {
        self.members().into_iter().map(platform::written_bytes).sum()
    }

    pub fn kill(self) {
        for pid in self.members() {
            let _ = kill_process(pid, Signal::KILL);
        }
    }

    /// Sends SIGURG, which does nothing to a process that has not asked for it.
    pub fn say_time_is_up(self) {
        for pid in self.members() {
            let _ = kill_process(pid, Signal::URG);
        }
    }

    fn members(self) -> Vec<Pid> {
        let mut members = vec![self.0];
        let mut visited = 0;
        while let Some(&parent) = members.get(visited) {
            members.extend(platform::children(parent));
            visited += 1;
        }
        members
    }
}

#[cfg(target_os = "linux")]
impl ProcessTree {
    /// For each member.
    pub(in crate::sys) fn thread_counts(self) -> Vec<usize> {
        self.members().into_iter().map(platform::thread_count).collect()
    }

    /// Whether this process or thread is a member.
    pub(in crate::sys) fn has(self, id: Pid) -> bool {
        let parent = |&process: &Pid| platform::parent_of(process);
        std::iter::successors(platform::process_of(id), parent).any(|process| process == self.0)
    }

    /// A group lies within one session, and no stranger is in a member's session. So one member in it is proof.
    pub(in crate::sys) fn has_group(self, group: Pid) -> bool {
        self.members().into_iter().any(|member| rustix::process::getpgid(Some(member)) == Ok(group))
    }
}
