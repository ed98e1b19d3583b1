//! A node's `motion` property, kept compiled as its resources are edited.

use std::cell::Cell;
use std::sync::Arc;

use arcade_motion_core::motion::Program;

use super::{MUST_BE_A_MOTION, MotionResource, Reader, is_motion};
use crate::runtime::prelude::*;
use crate::runtime::registry::Registry;
use crate::runtime::stored::Stored;

/// One resource's program, shared by all who use it.
#[derive(Default)]
struct Compiled {
    program: Arc<Program>,
    reader: Option<Reader>,
    checked_in_pass: Option<u64>,
}

thread_local! {
    static COMPILED: Registry<InstanceId, Compiled> = Registry::default();
    /// A pass, and the addresses of the motion last checked in it and of its program. Many nodes in
    /// a row share a motion, and this spares all but the first its lock.
    static LAST_CHECKED: Cell<Option<(u64, usize, usize)>> = const { Cell::new(None) };
}

/// What a [`MotionRef::refresh`] found.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    None,
    /// Members keep their state.
    Parameters,
    /// It is another motion. Members need fresh state, of the new size.
    Restart,
}

#[derive(Default)]
pub struct MotionRef {
    resource: Option<Gd<Resource>>,
    compiled: Option<Arc<Lock<Compiled>>>,
    /// `None` until the first refresh.
    program: Option<Arc<Program>>,
}

impl MotionRef {
    /// The program, up to date with any edits, and how it differs from the last one returned.
    /// Resources are checked once for each `pass` (a [`Frame::number`]), or every time for `None`.
    #[inline]
    pub fn refresh(&mut self, pass: Option<u64>) -> (&Arc<Program>, Change) {
        let compiled = self.compiled.get_or_insert_with(|| match &self.resource {
            Some(resource) => COMPILED.with(|all| all.share(resource.instance_id())),
            None => Arc::default(),
        });
        let address = Arc::as_ptr(compiled).addr();
        let key =
            |program: &Arc<Program>| pass.map(|pass| (pass, address, Arc::as_ptr(program).addr()));
        let is_current = |program: &Arc<Program>| {
            self.resource.is_none() || pass.is_some() && key(program) == LAST_CHECKED.get()
        };
        if self.program.as_ref().is_some_and(is_current) {
            return (self.program.get_or_insert_default(), Change::None);
        }
        let mut compiled = compiled.borrow_mut();
        if let Some(resource) = &self.resource
            && (pass.is_none() || std::mem::replace(&mut compiled.checked_in_pass, pass) != pass)
            && compiled.reader.as_ref().is_none_or(Reader::is_stale)
        {
            compiled.recompile(resource);
        }
        LAST_CHECKED.set(key(&compiled.program));
        let change = match &self.program {
            Some(old) if Arc::ptr_eq(old, &compiled.program) => Change::None,
            Some(old) if old.shares_layout_with(&compiled.program) => Change::Parameters,
            _ => Change::Restart,
        };
        self.program.take_if(|_| change != Change::None);
        (
            self.program.get_or_insert_with(|| compiled.program.clone()),
            change,
        )
    }

    /// The program that the last [`refresh`](Self::refresh) returned.
    #[inline]
    pub fn current(&mut self) -> &Arc<Program> {
        self.program.get_or_insert_default()
    }

    /// The program as it is now, and what is wrong with it. For the editor: it logs nothing.
    pub fn inspect(&self) -> (Program, Vec<String>) {
        let mut reader = Reader::default();
        let program = self
            .resource
            .as_ref()
            .map(|resource| reader.compile(resource));
        (program.unwrap_or_default(), reader.problems)
    }
}

impl Compiled {
    #[cold]
    fn recompile(&mut self, resource: &Gd<Resource>) {
        let mut reader = Reader::default();
        self.program = Arc::new(reader.compile(resource));
        let known = self.reader.as_ref().map_or(&[][..], |old| &old.problems);
        for problem in reader
            .problems
            .iter()
            .filter(|problem| !known.contains(problem))
        {
            log_warning!("{problem}");
        }
        self.reader = Some(reader);
    }
}

impl Stored<MotionResource> for MotionRef {
    fn to_property(&self) -> MotionResource {
        MotionResource(self.resource.clone())
    }

    fn from_property(MotionResource(resource): &MotionResource) -> Result<Self, String> {
        if resource
            .as_ref()
            .is_some_and(|resource| !is_motion(resource))
        {
            return Err(MUST_BE_A_MOTION.into());
        }
        Ok(Self {
            resource: resource.clone(),
            ..Self::default()
        })
    }
}
