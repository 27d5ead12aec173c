//! A child process and its descendants.

use rustix::process::{Pid, Signal, kill_process};

use crate::sys::platform;

#[derive(Clone, Copy)]
pub struct ProcessTree(pub(super) Pid);

impl ProcessTree {
    pub fn resident_bytes(self) -> u64 {
        self.members().into_iter().map(platform::resident_bytes).sum()
    }

    pub fn root_resident_bytes(self) -> u64 {
        platform::resident_bytes(self.0)
    }

    pub fn kill(self) {
        for pid in self.members() {
            let _ = kill_process(pid, Signal::KILL);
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
