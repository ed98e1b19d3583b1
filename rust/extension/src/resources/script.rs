//! `MotionScript`.

use arcade_motion_core::motion::{
    Agent, Motion, MotionKind, Program, Script, ScriptInput, ScriptSlot,
};
use glam::Vec2;

use super::motion_class;
use crate::runtime::prelude::*;

motion_class! {
    /// A motion of your own: extend this class with a script, and define [method _move].
    ///
    /// A swarm calls it once a frame for all the members that have the motion, and each mover calls
    /// it for itself. It steers, so it combines with other motions in a [MotionStack] or a
    /// [MotionSequence]. Make the script a [code]@tool[/code] to see it in the editor's previews.
    pub struct MotionScript { parameters: Scripted }
    properties {}
}

#[godot_api(secondary)]
impl MotionScript {
    /// Return the global velocity that each thing is to have for the next `delta` seconds. The
    /// arrays have one entry for each thing, and you may change and return `velocities` itself.
    ///
    /// `headings` have length 1 and point the way that each is going, or at rest would set off.
    /// `ages` are the seconds for which this motion has been moving each. `targets` are their
    /// targets' positions, or their own if they have none. `seeds` are numbers that stay with
    /// each thing, to tell them apart by.
    #[func(virtual, rename = _move)]
    #[allow(
        clippy::too_many_arguments,
        dead_code,
        unused_variables,
        reason = "it declares the method for scripts and the help"
    )]
    fn velocities_for(
        &self,
        positions: PackedVector2Array,
        velocities: PackedVector2Array,
        headings: PackedVector2Array,
        ages: PackedFloat32Array,
        targets: PackedVector2Array,
        seeds: PackedInt64Array,
        delta: f64,
    ) -> PackedVector2Array {
        velocities
    }
}

#[derive(Default)]
pub struct Scripted {
    /// A fault is logged once, not in every frame.
    has_failed: bool,
}

impl super::Describe for Scripted {
    fn describe(&self, identity: u64, _: &mut super::Reader) -> MotionKind {
        Motion::from(Script { identity }).kind
    }
}

/// The velocities that a script gives, one for each member. Nothing may be borrowed.
pub fn ask_script(slot: ScriptSlot, input: &ScriptInput, delta: f64) -> Option<Vec<Vec2>> {
    let id = InstanceId::from_i64(slot.identity as i64);
    let mut motion = Gd::<Resource>::try_from_instance_id(id).ok()?;
    let script = motion.call("get_script", &[]).try_to::<Gd<Resource>>().ok();
    if godot::init::is_editor_hint() && !script.clone()?.call("is_tool", &[]).booleanize() {
        return None;
    }
    let answer = if motion.has_method("_move") {
        let vectors = |all: &[Vec2]| {
            all.iter()
                .map(|vector| vector.engine())
                .collect::<PackedVector2Array>()
        };
        let seeds: PackedInt64Array = input.seeds.iter().map(|&seed| i64::from(seed)).collect();
        let ages = PackedFloat32Array::from(&input.ages[..]);
        let arguments = vslice![
            vectors(&input.positions),
            vectors(&input.velocities),
            vectors(&input.headings),
            ages,
            vectors(&input.targets),
            seeds,
            delta
        ];
        match motion.try_call("_move", arguments) {
            Ok(answer) => read_answer(&answer, input.positions.len()),
            Err(_) => Err(
                "its _move must take positions, velocities, headings, ages, targets, seeds and delta".into(),
            ),
        }
    } else {
        Err("it needs a script that extends MotionScript and defines _move".into())
    };
    answer
        .inspect_err(|fault| {
            let state = MotionScript::state_of(&motion.clone().cast());
            let has_failed = std::mem::replace(&mut state.borrow_mut().parameters.has_failed, true);
            if !has_failed {
                let path = script
                    .map(|script| script.get_path())
                    .filter(|path| !path.is_empty());
                let name = path.map_or_default(|path| format!(" ({path})"));
                log_error!("A MotionScript{name} is skipped: {fault}.");
            }
        })
        .ok()
}

fn read_answer(answer: &Variant, count: usize) -> Result<Vec<Vec2>, String> {
    let Ok(velocities) = answer.try_to::<PackedVector2Array>() else {
        return Err("its _move must return a PackedVector2Array".into());
    };
    if velocities.len() != count {
        return Err(format!(
            "its _move must return {count} velocities, and returned {}",
            velocities.len()
        ));
    }
    let checked = velocities.as_slice().iter().map(|velocity| {
        match limits::check(velocity, limits::SIGNED) {
            Ok(()) => Ok(velocity.glam()),
            Err(rule) => Err(format!(
                "its _move returned the velocity {velocity}, which must be {rule}"
            )),
        }
    });
    checked.collect()
}

/// What each of an agent's running scripts is to be told.
pub fn script_inputs(agent: &Agent, program: &Program) -> Vec<(ScriptSlot, ScriptInput)> {
    let inputs = program
        .scripts()
        .map(|slot| Some((slot, agent.script_input(program, slot)?)));
    inputs.flatten().collect()
}

/// Asks those scripts, and gives each one's velocity. Nothing may be borrowed.
pub fn ask_scripts(inputs: Vec<(ScriptSlot, ScriptInput)>, delta: f64) -> Vec<(ScriptSlot, Vec2)> {
    let ask = |(slot, input)| Some((slot, *ask_script(slot, &input, delta)?.first()?));
    inputs.into_iter().filter_map(ask).collect()
}
