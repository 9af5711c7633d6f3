//! A few background threads, which live only while there is work for them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

pub(crate) struct Workers {
    queue: Arc<Mutex<Queue>>,
    max_threads: usize,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
}

impl Workers {
    pub(crate) fn new(max_threads: usize) -> Self {
        Self { queue: Arc::default(), max_threads }
    }

    /// The job must not panic. Nothing joins the threads: a game that is closing should not wait
    /// for an image.
    pub(crate) fn start(&self, job: impl FnOnce() + Send + 'static) {
        let mut queue = self.queue.lock();
        queue.jobs.push_back(Box::new(job));
        if queue.threads == self.max_threads {
            return;
        }
        queue.threads += 1;
        drop(queue);
        let queue = self.queue.clone();
        if thread::Builder::new().name("assets".into()).spawn(move || work(&queue)).is_err() {
            // Where there are no threads, as in a browser, a hitch is better than no image.
            work(&self.queue);
        }
    }
}

fn work(shared: &Mutex<Queue>) {
    let mut queue = shared.lock();
    while let Some(job) = queue.jobs.pop_front() {
        drop(queue);
        job();
        queue = shared.lock();
    }
    queue.threads -= 1;
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn every_job_runs_once_on_another_thread_while_threads_come_and_go() {
        let workers = Workers::new(3);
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
}
