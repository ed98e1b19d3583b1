//! A MultiMesh, and the buffer that fills it.

use arcade_motion_core::swarm::InstanceLayout;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::prelude::*;

use super::EVERYWHERE;

pub struct Instances {
    pub multimesh: Rid,
    server: Gd<RenderingServer>,
    layout: InstanceLayout,
    buffer: PackedFloat32Array,
}

impl Instances {
    pub fn new() -> Self {
        let mut server = RenderingServer::singleton();
        let multimesh = server.multimesh_create();
        server.multimesh_set_custom_aabb(multimesh, EVERYWHERE);
        Self {
            multimesh,
            server,
            layout: InstanceLayout::default(),
            buffer: PackedFloat32Array::new(),
        }
    }

    pub fn has_been_drawn(&self) -> bool {
        !self.buffer.is_empty()
    }

    /// Wakes an engine in low-processor mode, which draws only after a change in the server.
    pub fn request_redraw(&mut self) {
        self.server
            .multimesh_set_custom_aabb(self.multimesh, EVERYWHERE);
    }

    pub fn set_mesh(&mut self, mesh: Rid) {
        self.server.multimesh_set_mesh(self.multimesh, mesh);
    }

    /// Shows the `count` instances that `write` puts at the start of the buffer.
    pub fn upload(&mut self, count: usize, layout: InstanceLayout, write: impl FnOnce(&mut [f32])) {
        // The whole buffer is uploaded, so it is kept close to the count.
        let capacity = self.buffer.len() / self.layout.stride();
        if layout != self.layout || count > capacity || count + count / 2 + 256 < capacity {
            self.allocate(count + count / 16 + 64, layout);
        }
        if count > 0 {
            write(self.buffer.as_mut_slice());
            self.server
                .multimesh_set_buffer(self.multimesh, &self.buffer);
        }
        self.server
            .multimesh_set_visible_instances(self.multimesh, count as i32);
    }

    fn allocate(&mut self, capacity: usize, layout: InstanceLayout) {
        self.layout = layout;
        self.buffer.resize(capacity * layout.stride());
        self.server
            .multimesh_set_visible_instances(self.multimesh, 0);
        let format = MultimeshTransformFormat::TRANSFORM_2D;
        self.server
            .multimesh_allocate_data_ex(self.multimesh, capacity as i32, format)
            .color_format(layout.colors)
            .custom_data_format(layout.frames)
            .done();
    }
}

impl Drop for Instances {
    fn drop(&mut self) {
        self.server.free_rid(self.multimesh);
    }
}
