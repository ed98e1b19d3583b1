//! A `RefCell` that any thread may borrow, and logging that waits until nothing is borrowed.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use godot::global::{godot_error, godot_warn};
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

/// Within one thread it is a `RefCell`. Other threads wait until all its borrows have ended, so
/// drop each before a call that can run a script.
#[derive(Default)]
pub struct Lock<T> {
    mutex: ReentrantMutex<()>,
    cell: RefCell<T>,
}

/// The fields are dropped in this order.
pub struct Guard<'a, Borrow> {
    borrow: Borrow,
    _locked: ReentrantMutexGuard<'a, ()>,
    _counted: Counted,
}

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self {
            mutex: ReentrantMutex::new(()),
            cell: RefCell::new(value),
        }
    }

    #[inline]
    pub fn borrow(&self) -> Guard<'_, Ref<'_, T>> {
        self.guard(RefCell::borrow)
    }

    #[inline]
    pub fn borrow_mut(&self) -> Guard<'_, RefMut<'_, T>> {
        self.guard(RefCell::borrow_mut)
    }

    #[inline]
    fn guard<'a, Borrow>(&'a self, borrow: fn(&'a RefCell<T>) -> Borrow) -> Guard<'a, Borrow> {
        let locked = self.mutex.lock();
        Guard {
            borrow: borrow(&self.cell),
            _locked: locked,
            _counted: Counted::new(),
        }
    }
}

impl<Borrow: Deref> Deref for Guard<'_, Borrow> {
    type Target = Borrow::Target;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.borrow
    }
}

impl<Borrow: DerefMut> DerefMut for Guard<'_, Borrow> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.borrow
    }
}

#[derive(Clone, Copy)]
pub enum Level {
    Warning,
    Error,
}

thread_local! {
    /// How many borrows this thread holds, and whether any message is waiting.
    static BORROWS: Cell<(u32, bool)> = const { Cell::new((0, false)) };
    static WAITING: RefCell<Vec<(Level, String)>> = const { RefCell::new(Vec::new()) };
}

struct Counted;

impl Counted {
    #[inline]
    fn new() -> Self {
        BORROWS.with(|borrows| borrows.update(|(count, waits)| (count + 1, waits)));
        Self
    }
}

impl Drop for Counted {
    #[inline]
    fn drop(&mut self) {
        let (count, waits) = BORROWS.get();
        BORROWS.set((count - 1, waits && count > 1));
        if waits && count == 1 {
            flush();
        }
    }
}

#[cold]
fn flush() {
    for (level, message) in WAITING.take() {
        log(level, message);
    }
}

/// Logs as soon as nothing is borrowed. A script's `Logger` runs at once, and may read any node.
#[cold]
pub fn log(level: Level, message: String) {
    match (BORROWS.get().0, level) {
        (0, Level::Warning) => {
            godot_warn!("{message}");
        }
        (0, Level::Error) => {
            godot_error!("{message}");
        }
        (count, _) => {
            BORROWS.set((count, true));
            WAITING.with_borrow_mut(|waiting| waiting.push((level, message)));
        }
    }
}

macro_rules! log_error {
    ($($text:tt)*) => {
        $crate::runtime::lock::log($crate::runtime::lock::Level::Error, format!($($text)*))
    };
}

macro_rules! log_warning {
    ($($text:tt)*) => {
        $crate::runtime::lock::log($crate::runtime::lock::Level::Warning, format!($($text)*))
    };
}
pub(crate) use {log_error, log_warning};
