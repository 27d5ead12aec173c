//! A table's sets in flight, each gathered from its games as they end.

use std::collections::BTreeMap;

use super::flight::Flight;
use super::game::GameObserver;
use crate::arena::Run;
use crate::arena::chunk::{Chunk, Delivery, PlayedGame};
use crate::arena::pool::Pool;
use crate::arena::referee::GameDiagnostics;
use crate::arena::stats::GameRecord;
use crate::game::Event;
use crate::protocol::write_event;
use crate::sys::{Error, Result};

pub struct SetsInFlight<'a> {
    run: &'a Run,
    flight: Flight<'a, Recorder>,
    /// By the set's place in the schedule: each of its games that has ended.
    open: BTreeMap<u64, Vec<Option<(Recorder, GameDiagnostics)>>>,
}

struct Recorder {
    set: u64,
    place_in_set: usize,
    rotation: usize,
    record: GameRecord,
    stderr: Vec<(usize, String)>,
    text: Option<Vec<u8>>,
}

impl GameObserver for Recorder {
    #[inline]
    fn observe(&mut self, event: &Event) {
        self.record.observe(event);
        if let Some(text) = &mut self.text {
            write_event(text, event);
        }
    }

    fn bytes(&self) -> usize {
        self.text.as_ref().map_or(0, Vec::len)
    }
}

impl<'a> SetsInFlight<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, flight: Flight::new(run), open: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.open.len()
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn has_games_in_flight(&self) -> bool {
        self.flight.game_count() > 0
    }

    /// Whether another set would make the batches usefully larger.
    pub fn has_room(&self) -> bool {
        let header = &self.run.header;
        // Without duplicate deals, the same copies play all the games of a set.
        let rotations = if header.duplicate { header.mode.side_count() } else { 1 };
        self.flight.game_count() < self.flight.useful_sets() * rotations
    }

    pub fn begin(&mut self, pool: &mut Pool, nth: u64) -> Result<()> {
        let (run, set) = (self.run, self.run.schedule.set(nth));
        self.open.insert(nth, set.games.clone().map(|_| None).collect());
        for (place_in_set, game) in set.games.clone().enumerate() {
            let (seating, start) = (set.seating(game), run.begin_game(&set, game));
            let (record, rotation, stderr) =
                (GameRecord::new(&start.0, seating), run.rotation(&set, game), Vec::new());
            let recorder = Recorder {
                set: nth,
                place_in_set,
                rotation,
                record,
                stderr,
                text: run.wants_text.then(Vec::new),
            };
            self.flight.begin(pool, start, (seating, rotation), recorder)?;
        }
        Ok(())
    }

    /// Plays every game on by a few moves, and delivers each set that ends.
    pub fn sweep(&mut self, pool: &mut Pool, mut deliver: impl FnMut(Delivery)) -> Result<()> {
        self.flight.sweep(pool)?;
        for (mut recorder, diagnostics) in self.flight.take_finished() {
            recorder.record.present().try_for_each(|entrant| self.run.check_unchanged(entrant))?;
            recorder.stderr = pool.take_stderr(recorder.record.entrants, recorder.rotation);
            let (set, place) = (recorder.set, recorder.place_in_set);
            let games = self.open.get_mut(&set).expect("it was begun");
            games[place] = Some((recorder, diagnostics));
            if games.iter().all(Option::is_some) {
                deliver(self.close(set, Ok(())));
            }
        }
        Ok(())
    }

    /// Gives up. The error takes the place of the earliest game that has not ended.
    pub fn fail(&mut self, error: Error) -> Delivery {
        let earliest = *self.open.keys().next().expect("only a set in flight can fail");
        self.close(earliest, Err(error))
    }

    fn close(&mut self, set: u64, ending: Result<()>) -> Delivery {
        let mut chunk = Chunk::default();
        for (Recorder { record, text, stderr, .. }, diagnostics) in
            self.open.remove(&set).into_iter().flatten().map_while(|it| it)
        {
            chunk.text.extend(text.unwrap_or_default());
            chunk.games.push(PlayedGame { record, diagnostics, stderr, text_end: chunk.text.len() });
        }
        Delivery { sets: set..set + 1, chunk, ending }
    }
}
