//! A few background threads, which live only while there is work for them.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

#[derive(Clone)]
pub(crate) struct Workers {
    queue: Arc<Mutex<Queue>>,
    max_threads: usize,
    /// Whether a thread gives up its place while it is [`aside`].
    makes_way: bool,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
}

thread_local! {
    /// The pool that this thread works for, if it is one that makes way.
    static POOL: RefCell<Option<Workers>> = const { RefCell::new(None) };
}

impl Workers {
    pub(crate) fn new(max_threads: usize, makes_way: bool) -> Self {
        Self { queue: Arc::default(), max_threads, makes_way }
    }

    /// The job must not panic. Nothing joins the threads: a game that is closing should not wait
    /// for an image.
    pub(crate) fn start(&self, job: impl FnOnce() + Send + 'static) {
        self.queue.lock().jobs.push_back(Box::new(job));
        self.hire();
    }

    fn hire(&self) {
        let mut queue = self.queue.lock();
        if queue.jobs.is_empty() || queue.threads >= self.max_threads {
            return;
        }
        queue.threads += 1;
        drop(queue);
        let pool = self.clone();
        let work = move || {
            POOL.set(pool.makes_way.then(|| pool.clone()));
            pool.work();
        };
        if thread::Builder::new().name("assets".into()).spawn(work).is_err() {
            // Where there are no threads, as in a browser, a hitch is better than no image.
            self.work();
        }
    }

    fn work(&self) {
        let mut queue = self.queue.lock();
        while queue.threads <= self.max_threads
            && let Some(job) = queue.jobs.pop_front()
        {
            drop(queue);
            job();
            queue = self.queue.lock();
        }
        queue.threads -= 1;
    }
}

/// Runs a long wait, during which another thread takes this one's place in its pool. A local file
/// may refer to one under a mount, and other local files should not wait for that download.
pub(crate) fn aside<T>(wait: impl FnOnce() -> T) -> T {
    struct Away(Workers);

    impl Drop for Away {
        fn drop(&mut self) {
            self.0.queue.lock().threads += 1;
        }
    }

    let _away = POOL.with_borrow(Clone::clone).map(|pool| {
        pool.queue.lock().threads -= 1;
        pool.hire();
        Away(pool)
    });
    wait()
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn every_job_runs_once_on_another_thread_while_threads_come_and_go() {
        let workers = Workers::new(3, false);
        for burst in 1..60 {
            let (done, results) = mpsc::channel();
            for (job, done) in std::iter::repeat_n(done, burst).enumerate() {
                workers.start(move || done.send((job, thread::current().id())).unwrap());
            }
            assert!(workers.queue.lock().threads <= 3);
            let (mut jobs, threads): (Vec<_>, Vec<_>) = results.iter().unzip();
            jobs.sort();
            assert_eq!(jobs, Vec::from_iter(0..burst));
            assert!(!threads.contains(&thread::current().id()));
        }
    }

    #[test]
    fn a_job_that_waits_aside_does_not_hold_up_the_next() {
        let workers = Workers::new(1, true);
        let ((open, gate), (done, result)) = (mpsc::channel(), mpsc::channel());
        let patience = std::time::Duration::from_secs(60);
        workers.start(move || done.send(aside(|| gate.recv_timeout(patience))).unwrap());
        workers.start(move || _ = open.send(()));
        assert_eq!(result.recv(), Ok(Ok(())));
    }
}
