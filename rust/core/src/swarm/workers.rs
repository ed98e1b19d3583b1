//! Threads that share the work of a large swarm.

/// Fewer members than this are done before a sleeping thread could wake and help.
const FEWEST_SHARED: usize = 30_000;
/// Members that one thread takes at a time: a whole number of batches.
pub(super) const PART: usize = 4096;

/// Threads that help the caller's. The default has none. Dropping it waits until all have ended,
/// so none outlives a library that is being unloaded.
#[derive(Debug, Default)]
pub struct Workers {
    #[cfg(feature = "parallel")]
    pool: Option<rayon_core::ThreadPool>,
    #[cfg(feature = "parallel")]
    threads: Vec<std::thread::JoinHandle<()>>,
}

impl Workers {
    /// Whether threads would be of use for this many members.
    pub fn are_worth_it(members: usize) -> bool {
        cfg!(feature = "parallel") && members >= FEWEST_SHARED
    }
}

#[cfg(feature = "parallel")]
impl Workers {
    /// Starts `count` threads. If the system refuses, the caller does all the work.
    pub fn new(count: usize) -> Self {
        let mut threads = Vec::new();
        let start = || {
            let builder = rayon_core::ThreadPoolBuilder::new().num_threads(count);
            let builder = builder.spawn_handler(|worker| {
                let thread = std::thread::Builder::new().name("swarm worker".into());
                threads.push(thread.spawn(|| worker.run())?);
                Ok(())
            });
            builder.build().ok()
        };
        let pool = (count > 0).then(start).flatten();
        Self { pool, threads }
    }

    /// Does each job once, in no set order, and returns when all are done. The caller does something
    /// else `meanwhile`, before it joins in.
    pub(super) fn for_each<Job>(
        &self,
        jobs: impl Iterator<Item = Job> + Send,
        work: impl Fn(Job) + Sync,
        meanwhile: impl FnOnce(),
    ) {
        let Some(pool) = &self.pool else {
            meanwhile();
            return jobs.for_each(work);
        };
        let jobs = std::sync::Mutex::new(jobs);
        let next = || jobs.lock().ok()?.next();
        let drain = || std::iter::from_fn(next).for_each(&work);
        // A thread that is slow to wake leaves the caller more of the jobs.
        pool.in_place_scope(|scope| {
            for _ in 0..pool.current_num_threads() {
                scope.spawn(|_| drain());
            }
            meanwhile();
            drain();
        });
    }
}

#[cfg(feature = "parallel")]
impl Drop for Workers {
    fn drop(&mut self) {
        self.pool = None;
        for thread in self.threads.drain(..) {
            // A job's panic has already gone to its caller.
            let _ = thread.join();
        }
    }
}

#[cfg(not(feature = "parallel"))]
impl Workers {
    /// Without the `parallel` feature there are no threads.
    pub fn new(_count: usize) -> Self {
        Self {}
    }

    pub(super) fn for_each<Job>(
        &self,
        jobs: impl Iterator<Item = Job>,
        work: impl Fn(Job),
        meanwhile: impl FnOnce(),
    ) {
        meanwhile();
        jobs.for_each(work);
    }
}
