//! MultiMeshes, and the buffers that fill them.

use std::ops::Range;

use arcade_motion_core::swarm::InstanceLayout;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::prelude::*;

use super::EVERYWHERE;

/// The most instances in one MultiMesh. A large swarm has several, so that each buffer is uploaded
/// while it is in cache, and while other threads fill the next.
const PAGE: usize = 1 << 15;

/// Fills the start of a buffer with a range of the instances, and calls its last argument once.
pub type Write<'a> = dyn Fn(Range<usize>, &mut [f32], &mut dyn FnMut()) + 'a;

struct Page {
    multimesh: Rid,
    capacity: usize,
    count: usize,
}

pub struct Instances {
    server: Gd<RenderingServer>,
    mesh: Rid,
    layout: InstanceLayout,
    pages: Vec<Page>,
    /// Pages of the full size take the first two by turns. The last is for a smaller one.
    buffers: [PackedFloat32Array; 3],
}

impl Instances {
    pub fn new() -> Self {
        Self {
            server: RenderingServer::singleton(),
            mesh: Rid::Invalid,
            layout: InstanceLayout::default(),
            pages: Vec::new(),
            buffers: Default::default(),
        }
    }

    /// In the order in which they are to be drawn. They come and go only at the end.
    pub fn multimeshes(&self) -> impl ExactSizeIterator<Item = Rid> {
        self.pages.iter().map(|page| page.multimesh)
    }

    /// Wakes an engine in low-processor mode, which draws only after a change in the server.
    pub fn request_redraw(&mut self) {
        if self.pages.is_empty() {
            self.add_page();
        }
        let multimesh = self.pages[0].multimesh;
        self.server.multimesh_set_custom_aabb(multimesh, EVERYWHERE);
    }

    pub fn set_mesh(&mut self, mesh: Rid) {
        self.mesh = mesh;
        for page in &self.pages {
            self.server.multimesh_set_mesh(page.multimesh, mesh);
        }
    }

    /// Shows `count` instances.
    pub fn upload(&mut self, count: usize, layout: InstanceLayout, write: &Write) {
        self.allocate(count, layout);
        let (server, buffers) = (&mut self.server, &mut self.buffers);
        // The page that was written last, and the number of its buffer.
        let mut written: Option<(Rid, usize)> = None;
        for (number, page) in self.pages.iter().enumerate().take(count.div_ceil(PAGE)) {
            let own = if page.capacity == PAGE { number % 2 } else { 2 };
            let other = written.map_or((own + 1) % 3, |(_, buffer)| buffer);
            let [buffer, other] = (buffers.get_disjoint_mut([own, other]))
                .expect("neighbouring pages have different buffers");
            if buffer.len() != page.capacity * layout.stride() {
                buffer.resize(page.capacity * layout.stride());
            }
            let range = number * PAGE..number * PAGE + page.count;
            write(range, buffer.as_mut_slice(), &mut || {
                if let Some((multimesh, _)) = written {
                    server.multimesh_set_buffer(multimesh, other);
                }
            });
            written = Some((page.multimesh, own));
        }
        if let Some((multimesh, buffer)) = written {
            server.multimesh_set_buffer(multimesh, &buffers[buffer]);
        }
        for page in &self.pages {
            server.multimesh_set_visible_instances(page.multimesh, page.count as i32);
        }
    }

    fn allocate(&mut self, count: usize, layout: InstanceLayout) {
        let needed = count.div_ceil(PAGE);
        while self.pages.len() < needed {
            self.add_page();
        }
        // One more is kept, for a count that goes up and down.
        self.free_pages_from(needed + 1);
        let is_new_layout = std::mem::replace(&mut self.layout, layout) != layout;
        for (number, page) in self.pages.iter_mut().enumerate() {
            let count = count.saturating_sub(number * PAGE).min(PAGE);
            page.count = count;
            // The whole buffer is uploaded, so it is kept close to the count.
            if is_new_layout || count > page.capacity || count + count / 2 + 256 < page.capacity {
                page.capacity = (count + count / 16 + 64).min(PAGE);
                (self.server).multimesh_set_visible_instances(page.multimesh, 0);
                let format = MultimeshTransformFormat::TRANSFORM_2D;
                self.server
                    .multimesh_allocate_data_ex(page.multimesh, page.capacity as i32, format)
                    .color_format(layout.colors)
                    .custom_data_format(layout.frames)
                    .done();
            }
        }
    }

    fn add_page(&mut self) {
        let multimesh = self.server.multimesh_create();
        self.server.multimesh_set_custom_aabb(multimesh, EVERYWHERE);
        self.server.multimesh_set_mesh(multimesh, self.mesh);
        self.pages.push(Page {
            multimesh,
            capacity: 0,
            count: 0,
        });
    }

    fn free_pages_from(&mut self, first: usize) {
        for page in self.pages.drain(first.min(self.pages.len())..) {
            self.server.free_rid(page.multimesh);
        }
    }
}

impl Drop for Instances {
    fn drop(&mut self) {
        self.free_pages_from(0);
    }
}
