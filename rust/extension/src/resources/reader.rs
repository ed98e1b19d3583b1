//! Reading a tree of motion resources into core's description of it.

use arcade_motion_core::motion::{Motion, Program};

use super::{MUST_BE_A_MOTION, Source, source_of};
use crate::runtime::convert::id_of;
use crate::runtime::prelude::*;

/// Counting stacks and sequences, and each use of a shared resource.
const MAX_RESOURCES: usize = 256;

/// Reads one motion. What it can't use is left out, and named in `problems`.
#[derive(Default)]
pub struct Reader {
    pub problems: Vec<String>,
    /// Each resource that was read, with its stamp at the time.
    sources: Vec<(Box<dyn Source>, (u64, u32))>,
    ancestors: Vec<InstanceId>,
}

impl Reader {
    /// The program for `resource`. It goes straight if the motion is unusable.
    pub fn compile(&mut self, resource: &Gd<Resource>) -> Program {
        let program = self.read(resource).map(|motion| Program::new(&motion));
        program
            .unwrap_or(Ok(Program::default()))
            .unwrap_or_else(|error| {
                self.report(format!(
                    "The motion is ignored because {error}. Remove some."
                ));
                Program::default()
            })
    }

    /// Whether any resource that was read has been edited since.
    pub fn is_stale(&self) -> bool {
        self.sources
            .iter()
            .any(|(source, stamp)| source.stamp() != *stamp)
    }

    pub(super) fn report(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub(super) fn read(&mut self, resource: &Gd<Resource>) -> Option<Motion> {
        let id = resource.instance_id();
        let problem = match source_of(resource) {
            None => format!(
                "A {} is skipped: it must be {MUST_BE_A_MOTION}.",
                resource.get_class()
            ),
            Some(_) if self.ancestors.contains(&id) => format!(
                "A {} contains itself, and is skipped there. Remove it from its own motions.",
                resource.get_class()
            ),
            Some(_) if self.sources.len() + self.ancestors.len() >= MAX_RESOURCES => {
                format!("The motion nests more than {MAX_RESOURCES} resources. Remove some.")
            }
            Some(source) => {
                self.ancestors.push(id);
                let motion = source.read(id_of(id), self);
                self.ancestors.pop();
                let stamp = source.stamp();
                self.sources.push((source, stamp));
                return Some(motion);
            }
        };
        self.report(problem);
        None
    }
}
