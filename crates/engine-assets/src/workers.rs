//! A few background threads, which live only while there is work for them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread;

use parking_lot::{Condvar, Mutex};

/// More would gain little, and each may hold a whole image while it works.
const MAX_THREADS: usize = 4;

pub(crate) struct Workers<T> {
    shared: Arc<Shared<T>>,
    max_threads: usize,
    /// Jobs whose results have yet to be handed out.
    owed: usize,
}

struct Shared<T> {
    queues: Mutex<Queues<T>>,
    finished: Condvar,
}

struct Queues<T> {
    jobs: VecDeque<Box<dyn FnOnce() -> T + Send>>,
    results: VecDeque<T>,
    threads: usize,
}

impl<T: Send + 'static> Workers<T> {
    pub(crate) fn new() -> Self {
        let queues = Queues { jobs: VecDeque::new(), results: VecDeque::new(), threads: 0 };
        let shared = Arc::new(Shared { queues: Mutex::new(queues), finished: Condvar::new() });
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self { shared, max_threads: cores.min(MAX_THREADS), owed: 0 }
    }

    /// The job must not panic, or its result would be waited for without end.
    pub(crate) fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        self.owed += 1;
        let mut queues = self.shared.queues.lock();
        queues.jobs.push_back(Box::new(job));
        if queues.threads == self.max_threads {
            return;
        }
        queues.threads += 1;
        drop(queues);
        let shared = self.shared.clone();
        if thread::Builder::new().name("assets".into()).spawn(move || shared.work()).is_err() {
            // Where there are no threads, as in a browser, a hitch is better than no image.
            self.shared.work();
        }
    }

    /// A result, in the order of finishing. `wait` blocks for one as long as any is owed.
    pub(crate) fn next(&mut self, wait: bool) -> Option<T> {
        if self.owed == 0 {
            return None;
        }
        let mut queues = self.shared.queues.lock();
        self.shared.finished.wait_while(&mut queues, |queues| wait && queues.results.is_empty());
        queues.results.pop_front().inspect(|_| self.owed -= 1)
    }
}

impl<T> Shared<T> {
    fn work(&self) {
        let mut queues = self.queues.lock();
        while let Some(job) = queues.jobs.pop_front() {
            drop(queues);
            let result = job();
            queues = self.queues.lock();
            queues.results.push_back(result);
            self.finished.notify_one();
        }
        queues.threads -= 1;
    }
}

impl<T> Drop for Workers<T> {
    /// Does not join: a game that is closing should not wait for an image.
    fn drop(&mut self) {
        self.shared.queues.lock().jobs.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_slow_job_runs_on_another_thread_and_blocks_only_those_who_wait() {
        let (release, gate) = mpsc::channel();
        let mut workers = Workers::new();
        workers.start(move || gate.recv().map(|()| thread::current().id()));
        assert_eq!(workers.next(false), None);
        release.send(()).unwrap();
        assert_ne!(workers.next(true).unwrap().unwrap(), thread::current().id());
        assert_eq!(workers.next(true), None);
    }

    #[test]
    fn every_job_is_answered_once_while_threads_come_and_go() {
        let mut workers = Workers::new();
        for burst in 1..60 {
            (0..burst).for_each(|job| workers.start(move || job));
            assert!(workers.shared.queues.lock().threads <= MAX_THREADS);
            let mut results: Vec<_> = std::iter::from_fn(|| workers.next(true)).collect();
            results.sort();
            assert_eq!(results, Vec::from_iter(0..burst));
        }
    }
}
