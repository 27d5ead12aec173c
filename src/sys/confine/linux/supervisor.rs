//! A thread for each confined process, which answers the calls that its filter holds up.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process, test_kill_process_group};

use super::caller::Caller;
use super::calls::{Call, Target};
use super::excess::excess;
use super::files::Files;
use super::kernel::{Lifeline, Listener, Reply, Request, drop_capabilities};
use super::place::Place;
use super::ruleset::Granted;
use crate::sys::ProcessTree;
use crate::sys::confine::{Denial, Restrictions, Trail};
use crate::sys::lock;

const INSPECT_EVERY: Duration = Duration::from_millis(200);
/// A slow inspection is followed by a pause this many times as long, so that it takes little from the process.
const PAUSE_PER_INSPECTION: u32 = 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// Each takes two of our file descriptors.
const MOST_GROUPS: usize = 32;

pub struct Supervisor {
    listener: Listener,
    files: Files,
    /// For the child's process group, and each that its descendants have made.
    lifelines: Mutex<BTreeMap<i32, Lifeline>>,
}

impl Supervisor {
    /// Serves the child that sends its listener to `socket`, until it and all its descendants have ended.
    pub fn start(
        socket: UnixStream,
        restrictions: Restrictions,
        granted: Granted,
        trail: Trail,
    ) -> io::Result<()> {
        let lifeline = Lifeline::new()?;
        let keeps_rights = restrictions.walls.is_none();
        let supervise = move || {
            let Some((listener, root)) = Listener::receive(&socket) else { return };
            drop(socket);
            listener.wake_at_once();
            // Should memory run out, the kernel ends this process and not us.
            let _ = std::fs::write(format!("/proc/{}/oom_score_adj", root.as_raw_nonzero()), "1000");
            // We act for the process, so we must have no right that it lacks.
            if lifeline.tie(root).and_then(|()| drop_capabilities(keeps_rights)).is_ok() {
                let files = Files { restrictions, granted, trail, tree: ProcessTree(root) };
                let lifelines = BTreeMap::from([(root.as_raw_nonzero().get(), lifeline)]).into();
                Arc::new(Self { listener, files, lifelines }).serve();
            }
        };
        spawn(supervise)
    }

    fn serve(self: Arc<Self>) {
        // The process can keep this thread waiting, as on a socket, so another one holds it to its limits.
        let (_is_serving, has_ended) = mpsc::channel();
        let this = Arc::clone(&self);
        if self.files.walls().is_some() && spawn(move || this.inspect(&has_ended)).is_err() {
            return;
        }
        loop {
            let mut polled = [PollFd::new(&self.listener.0, PollFlags::IN)];
            let events = poll(&mut polled, None).map_or(PollFlags::empty(), |_| polled[0].revents());
            if events.contains(PollFlags::HUP) {
                return;
            }
            if events.contains(PollFlags::IN)
                && let Some(request) = self.listener.next()
                && let Some(reply) = self.answer(&request)
            {
                self.listener.reply(request.id, reply);
            }
        }
    }

    fn inspect(&self, has_ended: &mpsc::Receiver<()>) {
        let Files { tree, trail, .. } = &self.files;
        let mut pause = INSPECT_EVERY;
        while has_ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let start = Instant::now();
            if let Some(denial) = self.files.walls().and_then(|walls| excess(*tree, walls)) {
                trail.add_denial(denial);
                // That kills every group.
                lock(&self.lifelines).clear();
            }
            pause = (start.elapsed() * PAUSE_PER_INSPECTION).clamp(INSPECT_EVERY, LONGEST_PAUSE);
        }
    }

    /// `None` if another thread will answer.
    fn answer(self: &Arc<Self>, request: &Request) -> Option<Reply> {
        let files = &self.files;
        let caller = Caller { thread: request.thread };
        let place = |argument| files.place(caller, argument).ok();
        let reply = match Call::decode(request.number, request.arguments) {
            None => Some(Reply::Fail(Errno::NOSYS)),
            Some(Call::Open { file, flags, mode }) => match place(file) {
                Some(new) if flags.contains(OFlags::CREATE) && new.found.is_none() => {
                    Some(files.open(&new, flags, caller.masked(mode)))
                }
                Some(pipe) if self.could_block(&pipe) => {
                    return self.open_aside(request.id, pipe, flags, mode);
                }
                place => place.map(|place| files.open(&place, flags, mode)),
            },
            Some(Call::Execute(file)) => place(file).map(|place| files.execute(place)),
            Some(Call::Remove(file)) => place(file).map(|place| files.remove(&place)),
            Some(Call::Rename { from, to, flags }) => {
                place(from).zip(place(to)).map(|(from, to)| files.rename(&from, &to, flags))
            }
            Some(Call::Link { from, to }) => {
                place(from).zip(place(to)).map(|(from, to)| files.link(&from, &to))
            }
            Some(Call::Change(file, change)) => Some(files.change(caller, file, change)),
            Some(Call::Reach(target)) => Some(self.reach(target)),
            Some(Call::NewGroup(id)) => Some(self.new_group(caller, id)),
            Some(Call::Socket { family, kind }) => Some(self.socket(family, kind)),
            Some(Call::Connect { socket, address, length }) => {
                Some(files.connect(caller, socket, address, length))
            }
        };
        // We could not tell which file is meant, and Landlock covers these calls.
        Some(reply.unwrap_or(Reply::Proceed))
    }

    /// Opening a named pipe waits for its other end, which may be the next call that we are asked about.
    fn could_block(&self, place: &Place) -> bool {
        self.files.walls().is_none() && place.found.as_ref().is_some_and(|file| file.file_type().is_fifo())
    }

    fn open_aside(self: &Arc<Self>, id: u64, place: Place, flags: OFlags, mode: Mode) -> Option<Reply> {
        let this = Arc::clone(self);
        let open = move || this.listener.reply(id, this.files.open(&place, flags, mode));
        spawn(open).err().map(|_| Reply::Fail(Errno::NOMEM))
    }

    fn reach(&self, target: Target) -> Reply {
        let tree = self.files.tree;
        let positive = |id: i32| Pid::from_raw(id.max(0));
        let exists = match target {
            Target::Harmless => return Reply::Proceed,
            Target::Everyone => true,
            Target::Process(id) => match positive(id) {
                Some(process) if tree.has(process) => return Reply::Proceed,
                other => other.is_some_and(|process| test_kill_process(process) != Err(Errno::SRCH)),
            },
            Target::Group(id) => match positive(id) {
                Some(group) if tree.has_group(group) => return Reply::Proceed,
                other => other.is_some_and(|group| test_kill_process_group(group) != Err(Errno::SRCH)),
            },
        };
        if !exists {
            return Reply::Fail(Errno::SRCH);
        }
        self.files.trail.add_denial(Denial::OtherProcess);
        Reply::Fail(Errno::PERM)
    }

    /// Sees to it that the new group dies with us too.
    fn new_group(&self, caller: Caller, id: i32) -> Reply {
        let leader = if id == 0 { caller.process().ok() } else { Pid::from_raw(id.max(0)) };
        // Any other group exists already, or the kernel will refuse it.
        let Some(leader) = leader.filter(|&leader| self.files.tree.has(leader)) else {
            return Reply::Proceed;
        };
        let is_in_use = |id: Pid| test_kill_process_group(id).is_ok() || test_kill_process(id).is_ok();
        let mut lifelines = lock(&self.lifelines);
        lifelines.retain(|&id, _| Pid::from_raw(id).is_some_and(is_in_use));
        let is_full = lifelines.len() == MOST_GROUPS;
        let Entry::Vacant(entry) = lifelines.entry(leader.as_raw_nonzero().get()) else {
            return Reply::Proceed;
        };
        match Lifeline::new().ok().filter(|lifeline| !is_full && lifeline.tie(leader).is_ok()) {
            Some(lifeline) => _ = entry.insert(lifeline),
            None if self.files.walls().is_some() => return Reply::Fail(Errno::PERM),
            None => {}
        }
        Reply::Proceed
    }

    /// A local stream can only be connected, and we are asked about that too.
    fn socket(&self, family: i32, kind: i32) -> Reply {
        match (family, kind) {
            (libc::AF_UNIX, libc::SOCK_STREAM | libc::SOCK_SEQPACKET) => Reply::Proceed,
            (libc::AF_INET | libc::AF_INET6, _) => self.files.deny(Denial::Network),
            _ => Reply::Fail(Errno::ACCESS),
        }
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).map(drop)
}
