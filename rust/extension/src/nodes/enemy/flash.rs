//! Showing a hit on one enemy. The flash is set on the rendering server, so no property of a node
//! or a material changes, and nothing of it is copied or saved.

use godot::classes::{CollisionPolygon2D, CollisionShape2D, RenderingServer, ShaderMaterial};
use parking_lot::Mutex;

use crate::runtime::prelude::*;

/// A sprite whose own shader has this uniform flashes through it.
const UNIFORM: &str = "flash_active";
const WHITE: &str = "shader_type canvas_item;\nvoid fragment() { COLOR.rgb = vec3(1.0); }";

/// The white shader and its material, made once. They are the server's, so any thread may use them.
static WHITE_MATERIAL: Mutex<Option<[Rid; 2]>> = Mutex::new(None);

pub fn shut_down() {
    for rid in WHITE_MATERIAL.lock().take().into_iter().flatten() {
        RenderingServer::singleton().free_rid(rid);
    }
}

fn white_material() -> Rid {
    let make = || {
        let mut server = RenderingServer::singleton();
        let (shader, material) = (server.shader_create(), server.material_create());
        server.shader_set_code(shader, WHITE);
        server.material_set_shader(material, shader);
        [material, shader]
    };
    WHITE_MATERIAL.lock().get_or_insert_with(make)[0]
}

/// A copy of a material whose shader has the flash uniform, with that on.
struct LitCopy {
    original: Gd<ShaderMaterial>,
    copy: Gd<ShaderMaterial>,
    other_uniforms: Vec<StringName>,
}

impl LitCopy {
    fn of(part: &Node2D) -> Option<Self> {
        let original = part.get_material()?.try_cast::<ShaderMaterial>().ok()?;
        let uniforms = original.get_shader()?.get_shader_uniform_list();
        let named = |uniform: Variant| uniform.try_to::<VarDictionary>().ok()?.get("name");
        let names = uniforms.iter_shared().filter_map(named);
        let mut other_uniforms: Vec<_> = names.map(|name| (&name.to_string()).into()).collect();
        other_uniforms.remove(other_uniforms.iter().position(|name| *name == UNIFORM)?);
        let mut copy = original.duplicate_resource();
        copy.set_shader_parameter(UNIFORM, &true.to_variant());
        Some(Self {
            original,
            copy,
            other_uniforms,
        })
    }

    fn follow_original(&mut self) -> Rid {
        for name in &self.other_uniforms {
            let value = self.original.get_shader_parameter(name);
            if value != self.copy.get_shader_parameter(name) {
                self.copy.set_shader_parameter(name, &value);
            }
        }
        self.copy.get_rid()
    }
}

/// `part` and its descendants, but for those that are things of their own.
fn drawn_parts(part: Gd<Node2D>, parts: &mut Vec<Gd<Node2D>>) {
    for child in part.get_children().iter_shared() {
        let is_apart = child.is_dynamic_class_of::<CollisionShape2D>()
            || child.is_dynamic_class_of::<CollisionPolygon2D>()
            || child.is_class("Swarm2D")
            || super::state_of(&child).is_some();
        if let Some(child) = child.try_cast().ok().filter(|_| !is_apart) {
            drawn_parts(child, parts);
        }
    }
    parts.push(part);
}

/// The parts that are flashing: each through its own shader, or else in white.
pub struct Flash(Vec<(NodeRef<Node2D>, Option<LitCopy>)>);

impl Flash {
    pub fn of(enemy: Gd<Node2D>) -> Self {
        let mut parts = Vec::new();
        drawn_parts(enemy, &mut parts);
        let with_copy = |part: Gd<Node2D>| {
            let lit = LitCopy::of(&part);
            (NodeRef::new(Some(part)), lit)
        };
        let mut flash = Self(parts.into_iter().map(with_copy).collect());
        if flash.0.iter().any(|(_, lit)| lit.is_some()) {
            flash.0.retain(|(_, lit)| lit.is_some());
        }
        flash
    }

    /// Shows the flash, with what scripts have done to the materials since it was last shown.
    pub fn show(&mut self) {
        for (part, lit) in &mut self.0 {
            if let Some(part) = part.get() {
                let material = lit
                    .as_mut()
                    .map_or_else(white_material, LitCopy::follow_original);
                draw_with(part, material);
            }
        }
    }

    pub fn end(self) {
        for part in self.0.iter().filter_map(|(part, _)| part.get()) {
            draw_with(
                part,
                part.get_material()
                    .map_or(Rid::Invalid, |own| own.get_rid()),
            );
        }
    }
}

fn draw_with(part: &Node2D, material: Rid) {
    RenderingServer::singleton().canvas_item_set_material(part.get_canvas_item(), material);
}
