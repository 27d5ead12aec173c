//! What the workers of a run share.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::Schedule;
use crate::players::{BotSpec, FileRole, Hosting, Identity, KilledAtExit, RefereeOptions};
use crate::records::transcript::{GivenDeals, RunHeader};
use crate::sys::{Error, Result, shown_path};

/// A run that is ready to be played.
pub struct Run {
    pub header: RunHeader,
    /// In the order of the header's names.
    pub entrants: Vec<BotSpec>,
    pub identities: Vec<Identity>,
    pub schedule: Schedule,
    pub deals: Option<GivenDeals>,
    pub hosting: Hosting,
    pub options: RefereeOptions,
    pub concurrency: usize,
    /// Whether each worker keeps to one core.
    pub pins: bool,
    /// Whether the workers must write transcripts.
    pub wants_text: bool,
    /// The places in the list of the bots that were listed but are not playing, from 0.
    pub left_out: Vec<usize>,
    pub killed_at_exit: Mutex<BTreeSet<KilledAtExit>>,
}

impl Run {
    /// Fails if the entrant's program is no longer the one that the run began with.
    pub fn check_unchanged(&self, entrant: usize) -> Result<()> {
        let Some(change) = self.identities[entrant].changed_file(FileRole::Program) else { return Ok(()) };
        Err(Error::Changed(format!(
            "{}, the program of {}, {} during the run, which stops at the last whole game before that. Put it back \
             and use --resume, or start a new run",
            shown_path(&change.path),
            self.header.names[entrant],
            if change.is_gone { "vanished" } else { "changed" }
        )))
    }
}
