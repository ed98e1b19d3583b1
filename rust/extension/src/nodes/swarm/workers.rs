//! The threads that all large swarms share. They start when one is first large enough.

use std::cell::RefCell;
use std::rc::Rc;

use arcade_motion_core::swarm::Workers;

/// Beside the main one. Past this, memory is too slow to keep more of them busy.
const MOST_THREADS: usize = 7;

thread_local! {
    /// Only the main thread's is used: swarms move and are drawn there.
    static WORKERS: RefCell<Option<Rc<Workers>>> = const { RefCell::new(None) };
}

/// The threads, if they would be of use for this many members.
pub fn for_members(count: usize) -> Option<Rc<Workers>> {
    let start = || {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Rc::new(Workers::new((cores - 1).min(MOST_THREADS)))
    };
    Workers::are_worth_it(count)
        .then(|| WORKERS.with_borrow_mut(|workers| workers.get_or_insert_with(start).clone()))
}

/// Waits for the threads to end, so that none runs in a library that has been unloaded.
pub fn shut_down() {
    WORKERS.take();
}
