//! The one pool of worker threads. It hands out jobs, and gives back their results in order.
//!
//! Jobs come in lanes. The results of a lane are delivered in the order of its jobs, whoever did them, and lanes do
//! not wait for each other.

use std::collections::{BTreeMap, VecDeque};
use std::iter::Peekable;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::sys::{Error, Result, lock};

pub struct Lane<'a, J> {
    jobs: Peekable<Box<dyn Iterator<Item = J> + Send + 'a>>,
    /// For a shared lane: about how many jobs it has left.
    shared_jobs: Option<u64>,
}

impl<'a, J> Lane<'a, J> {
    /// Every worker takes from these `count` jobs.
    pub fn shared(count: u64, jobs: impl Iterator<Item = J> + Send + 'a) -> Self {
        Self { shared_jobs: Some(count), ..Self::for_one_worker(jobs) }
    }

    /// The worker that takes the first job does them all.
    pub fn for_one_worker(jobs: impl Iterator<Item = J> + Send + 'a) -> Self {
        let jobs: Box<dyn Iterator<Item = J> + Send> = Box::new(jobs);
        Self { jobs: jobs.peekable(), shared_jobs: None }
    }
}

/// Comes with a job, and goes back with its result.
#[derive(Clone, Copy)]
pub struct Ticket {
    lane: u64,
    place: u64,
}

/// Results that a worker has yet to give back.
pub struct Finished<R>(Vec<Stretch<R>>);

/// The results of jobs that follow each other in a lane. They travel together, since copying each would be slow.
struct Stretch<R> {
    first: Ticket,
    results: Vec<R>,
}

impl<R> Default for Finished<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R> Finished<R> {
    #[inline]
    pub fn push(&mut self, ticket: Ticket, result: R) {
        let is_next = |Stretch { first, results }: &&mut Stretch<R>| {
            (ticket.lane, ticket.place) == (first.lane, first.place + results.len() as u64)
        };
        match self.0.last_mut().filter(is_next) {
            Some(stretch) => stretch.results.push(result),
            None => self.0.push(Stretch { first: ticket, results: vec![result] }),
        }
    }
}

pub struct Pool<'a, J, R> {
    workers: usize,
    /// No job is handed out while the results that are not yet delivered weigh this much. It bounds memory.
    most_weight: usize,
    weigh: fn(&R) -> usize,
    state: Mutex<State<'a, J, R>>,
    wakes_workers: Condvar,
    wakes_caller: Condvar,
}

struct State<'a, J, R> {
    unopened: VecDeque<Lane<'a, J>>,
    open: BTreeMap<u64, OpenLane<'a, J, R>>,
    lanes_opened: u64,
    /// The results whose turn has come.
    ready: Vec<Vec<R>>,
    ready_weight: usize,
    /// That of all the results that it holds.
    weight: usize,
    failure: Option<Error>,
    is_closed: bool,
}

/// A lane that has a job left, or one whose result is not yet ready.
struct OpenLane<'a, J, R> {
    lane: Lane<'a, J>,
    opener: usize,
    /// How many of its jobs have been taken, and how many of their results made ready.
    taken: u64,
    done: u64,
    /// The later results and their weight, by the place of the first.
    waiting: BTreeMap<u64, (Vec<R>, usize)>,
}

/// Applies `work` to each of the jobs, on several threads.
pub fn map_on_workers<J: Send, R: Send>(
    workers: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> R + Sync,
) -> Result<Vec<R>> {
    let pool = Pool::new(workers, usize::MAX, |_| 0);
    let do_jobs = |worker| {
        let mut taken = VecDeque::new();
        while pool.take(worker, Wait::Yes, &mut taken, |_| false) {
            let mut finished = Finished::default();
            taken.drain(..).for_each(|(ticket, job)| finished.push(ticket, work(job)));
            pool.give(finished);
        }
        Ok(())
    };
    pool.run(&do_jobs, || {
        pool.submit([Lane::shared(u64::MAX, jobs)]);
        let mut all = Vec::new();
        while let Some(results) = pool.next()? {
            all.extend(results);
        }
        Ok(all)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Yes,
    No,
}

impl<'a, J: Send, R: Send> Pool<'a, J, R> {
    pub fn new(workers: usize, most_weight: usize, weigh: fn(&R) -> usize) -> Self {
        let state = State {
            unopened: VecDeque::new(),
            open: BTreeMap::new(),
            lanes_opened: 0,
            ready: Vec::new(),
            ready_weight: 0,
            weight: 0,
            failure: None,
            is_closed: false,
        };
        Self {
            workers,
            most_weight,
            weigh,
            state: Mutex::new(state),
            wakes_workers: Condvar::new(),
            wakes_caller: Condvar::new(),
        }
    }

    /// Runs `work` on each worker, given its number, for as long as `lead` takes on this thread.
    pub fn run<T>(
        &self,
        work: &(dyn Fn(usize) -> Result<()> + Sync),
        lead: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        std::thread::scope(|scope| {
            let _closing = CloseOnDrop(self);
            for worker in 0..self.workers {
                let spawned = std::thread::Builder::new().spawn_scoped(scope, move || {
                    // A worker returns early only if it fails or panics.
                    let _closing = CloseOnDrop(self);
                    if let Err(error) = work(worker) {
                        lock(&self.state).failure.get_or_insert(error);
                    }
                });
                spawned.map_err(|cause| Error::host("start a worker (lower --concurrency)", &cause))?;
            }
            lead()
        })
    }

    pub fn submit(&self, lanes: impl IntoIterator<Item = Lane<'a, J>>) {
        lock(&self.state).unopened.extend(lanes);
        self.wakes_workers.notify_all();
    }

    /// Waits for the next results. `None` once all the jobs that were submitted are done.
    pub fn next(&self) -> Result<Option<impl Iterator<Item = R> + use<J, R>>> {
        let is_busy = |state: &State<J, R>| !state.open.is_empty() || !state.unopened.is_empty();
        let must_wait =
            |state: &mut State<J, R>| state.ready.is_empty() && is_busy(state) && !state.is_closed;
        let state = self.wakes_caller.wait_while(lock(&self.state), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        if !state.ready.is_empty() {
            state.weight -= std::mem::take(&mut state.ready_weight);
            self.wakes_workers.notify_all();
            return Ok(Some(std::mem::take(&mut state.ready).into_iter().flatten()));
        }
        if !is_busy(&state) {
            return Ok(None);
        }
        Err(state.failure.take().unwrap_or_else(|| Error::Host("a worker has failed".to_owned())))
    }

    /// Adds a job to `taken`, and those after it in its lane for as long as the worker `wants` them and they are its
    /// fair share. `wants` is shown the first too. Returns whether there was any.
    pub fn take(
        &self,
        worker: usize,
        wait: Wait,
        taken: &mut VecDeque<(Ticket, J)>,
        mut wants: impl FnMut(&J) -> bool,
    ) -> bool {
        let mut state = lock(&self.state);
        while !state.is_closed {
            if state.weight < self.most_weight {
                if let Some((number, open)) = state.lane_for(worker) {
                    open.take(number, self.workers, taken, &mut wants);
                    return true;
                }
                // A lane may turn out to have no job left, and be the last that the caller was waiting for.
                self.wakes_caller.notify_one();
            }
            if wait == Wait::No {
                break;
            }
            state = self.wakes_workers.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        false
    }

    pub fn give(&self, Finished(stretches): Finished<R>) {
        let state = &mut *lock(&self.state);
        for Stretch { first: Ticket { lane, place }, results } in stretches {
            let weight = results.iter().map(self.weigh).sum();
            state.weight += weight;
            let open = state.open.get_mut(&lane).expect("a lane is open until its last result");
            open.waiting.insert(place, (results, weight));
            while let Some((results, weight)) = open.waiting.remove(&open.done) {
                open.done += results.len() as u64;
                state.ready_weight += weight;
                state.ready.push(results);
            }
            if open.is_finished() {
                state.open.remove(&lane);
            }
        }
        if !state.ready.is_empty() {
            self.wakes_caller.notify_one();
        }
    }

    /// Whether nobody wants any more results.
    pub fn is_closed(&self) -> bool {
        lock(&self.state).is_closed
    }
}

impl<'a, J, R> State<'a, J, R> {
    /// The earliest lane that has a job for this worker, with its number.
    fn lane_for(&mut self, worker: usize) -> Option<(u64, &mut OpenLane<'a, J, R>)> {
        let mut found =
            self.open.iter_mut().find_map(|(&number, open)| open.has_job_for(worker).then_some(number));
        while found.is_none() {
            let mut open = OpenLane {
                lane: self.unopened.pop_front()?,
                opener: worker,
                taken: 0,
                done: 0,
                waiting: BTreeMap::new(),
            };
            if open.has_job_for(worker) {
                self.lanes_opened += 1;
                self.open.insert(self.lanes_opened, open);
                found = Some(self.lanes_opened);
            }
        }
        let number = found?;
        Some((number, self.open.get_mut(&number)?))
    }
}

impl<J, R> OpenLane<'_, J, R> {
    fn has_job_for(&mut self, worker: usize) -> bool {
        (self.lane.shared_jobs.is_some() || self.opener == worker) && self.lane.jobs.peek().is_some()
    }

    fn is_finished(&mut self) -> bool {
        self.done == self.taken && self.lane.jobs.peek().is_none()
    }

    fn take(
        &mut self,
        lane: u64,
        workers: usize,
        taken: &mut VecDeque<(Ticket, J)>,
        mut wants: impl FnMut(&J) -> bool,
    ) {
        let share = self.lane.shared_jobs.map_or(u64::MAX, |left| left.div_ceil(workers as u64));
        let mut count = 0;
        while let Some(job) = self.lane.jobs.next_if(|job| (wants(job) && count < share) || count == 0) {
            taken.push_back((Ticket { lane, place: self.taken + count }, job));
            count += 1;
        }
        self.taken += count;
        self.lane.shared_jobs = self.lane.shared_jobs.map(|left| left.saturating_sub(count));
    }
}

/// Closes the pool when dropped, so that nobody waits for what will never come.
struct CloseOnDrop<'p, 'a, J, R>(&'p Pool<'a, J, R>);

impl<J, R> Drop for CloseOnDrop<'_, '_, J, R> {
    fn drop(&mut self) {
        lock(&self.0.state).is_closed = true;
        self.0.wakes_workers.notify_all();
        self.0.wakes_caller.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(pool: &Pool<u32, u32>, worker: usize) -> Vec<(Ticket, u32)> {
        let mut taken = VecDeque::new();
        pool.take(worker, Wait::No, &mut taken, |_| true);
        taken.into()
    }

    /// Each job is its own result.
    fn give(pool: &Pool<u32, u32>, taken: impl IntoIterator<Item = (Ticket, u32)>) {
        let mut finished = Finished::default();
        taken.into_iter().for_each(|(ticket, job)| finished.push(ticket, job));
        pool.give(finished);
    }

    fn next(pool: &Pool<u32, u32>) -> Option<Vec<u32>> {
        pool.next().unwrap().map(Iterator::collect)
    }

    fn jobs(taken: &[(Ticket, u32)]) -> Vec<u32> {
        taken.iter().map(|&(_, job)| job).collect()
    }

    #[test]
    fn a_lane_keeps_its_order_and_waits_for_no_other() {
        let pool = Pool::new(2, usize::MAX, |_| 0);
        pool.submit([Lane::shared(3, 0..3), Lane::for_one_worker(0..0), Lane::for_one_worker(10..13)]);
        let [first, second, third] = [0, 1, 1].map(|worker| take(&pool, worker));
        assert_eq!([jobs(&first), jobs(&second), jobs(&third)], [vec![0, 1], vec![2], vec![10, 11, 12]]);
        give(&pool, second);
        give(&pool, third);
        assert_eq!(next(&pool).unwrap(), [10, 11, 12]);
        give(&pool, first);
        assert_eq!(next(&pool).unwrap(), [0, 1, 2]);
        assert_eq!(next(&pool), None);
    }

    #[test]
    fn results_may_be_finished_in_any_order() {
        let pool = Pool::new(1, usize::MAX, |_| 0);
        pool.submit([Lane::shared(6, 0..6), Lane::shared(4, 10..14)]);
        let (first, second) = (take(&pool, 0), take(&pool, 0));
        give(&pool, [first[3], first[4], first[0], second[1], first[2]]);
        assert_eq!(next(&pool).unwrap(), [0]);
        give(&pool, [first[5], first[1], second[2], second[3], second[0]]);
        assert_eq!(next(&pool).unwrap(), [1, 2, 3, 4, 5, 10, 11, 12, 13]);
        assert_eq!(next(&pool), None);
    }

    #[test]
    fn no_job_is_handed_out_while_too_much_waits() {
        let pool = Pool::new(2, 1, |_| 1);
        pool.submit([Lane::shared(4, 0..4)]);
        give(&pool, take(&pool, 0));
        assert!(take(&pool, 1).is_empty());
        assert_eq!(next(&pool).unwrap(), [0, 1]);
        assert_eq!(jobs(&take(&pool, 1)), [2]);
    }

    #[test]
    fn a_workers_failure_reaches_the_caller() {
        let pool = Pool::<u32, u32>::new(1, 1, |_| 0);
        pool.submit([Lane::shared(1, 0..1)]);
        assert!(matches!(pool.run(&|_| Err(Error::Interrupted), || pool.next()), Err(Error::Interrupted)));
    }

    #[test]
    fn mapping_keeps_the_order() {
        assert!(map_on_workers(3, 0..1000, |job| job * 2).unwrap().into_iter().eq((0..2000).step_by(2)));
    }
}
