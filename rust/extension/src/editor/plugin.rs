//! The editor plugin, which the engine loads with the library.

use std::collections::HashSet;

use godot::classes::editor_plugin::AfterGuiInput;
use godot::classes::{Camera3D, Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent};

use super::drag::Handles;
use super::ghosts::GhostLayer;
use super::pattern_export::BulletMLExporter;
use super::predictors::{SelectedPredictor, View3D};
use super::preview_sim::RATE;
use super::previews::ScenePreviews;
use super::settings::PreviewSettings;
use super::{handles, paths};
use crate::runtime::prelude::*;

/// Seconds between looks at the scene, and between pictures of the ghosts.
const INTERVAL: f64 = 1.0 / 30.0;

/// Draws the previews and handles of Arcade Motion's nodes in the editor.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct ArcadeMotionEditor {
    previews: ScenePreviews,
    handles: Handles,
    /// For whichever view of the 3D editor was last drawn or pointed at.
    handles_3d: Handles,
    seen_of_predictors: Vec<Variant>,
    next_predictor_look: f64,
    /// What the 2D editor last said of lines that fade.
    notes: VarArray,
    settings: PreviewSettings,
    /// From the first time that the 2D editor is drawn.
    overlay: Option<(Gd<Control>, GhostLayer)>,
    tree_changed: bool,
    was_edited: bool,
    /// The root of the edited scene, and the seconds since that came up.
    scene: Option<InstanceId>,
    clock: f64,
    next_look: f64,
    drawn_revision: u64,
    exporter: Option<Gd<BulletMLExporter>>,
    base: Base<EditorPlugin>,
}

fn ui_scale() -> f32 {
    EditorInterface::singleton().get_editor_scale()
}

fn selected_nodes() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection.map_or(Vec::new(), |selection| {
        selection.get_selected_nodes().iter_shared().collect()
    })
}

#[godot_api]
impl IEditorPlugin for ArcadeMotionEditor {
    fn enter_tree(&mut self) {
        PreviewSettings::register();
        let exporter = BulletMLExporter::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        self.base_mut().set_force_draw_over_forwarding_enabled();
        self.tree_changed = true;
        // Methods and not closures, which would dangle once the library is reloaded.
        let on_tree_changed = self.base().callable("_on_tree_changed");
        self.base()
            .get_tree()
            .connect("tree_changed", &on_tree_changed);
        if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
            for signal in ["version_changed", "history_changed"] {
                history.connect(signal, &self.base().callable("_on_edited"));
            }
        }
        self.base_mut().call_deferred("_resume", &[]);
        super::pattern_files::after_scan(&self.base().callable("_retype_patterns"));
    }

    // Nothing of this library may stay behind in the engine, as it may be about to be reloaded.
    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
        (self.overlay, self.previews, self.handles, self.handles_3d) = Default::default();
    }

    fn process(&mut self, delta: f64) {
        self.clock += delta;
        self.next_predictor_look -= delta;
        if self.next_predictor_look <= 0.0 {
            self.next_predictor_look = INTERVAL * 0.9;
            self.follow_predictors();
        }
        let is_in_view = self
            .overlay
            .as_ref()
            .is_some_and(|(overlay, _)| overlay.is_visible_in_tree());
        if !is_in_view || self.clock < self.next_look {
            return;
        }
        self.next_look = self.clock + INTERVAL * 0.9;
        self.look();
        if self.previews.revision == self.drawn_revision {
            self.draw_ghosts(false);
        } else {
            self.base().update_overlays();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        // Any Node2D may have a Mover2D child.
        ["Node2D", "Node3D", "MultiNodeEdit"]
            .into_iter()
            .any(|class| object.is_class(class))
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let Some(mut overlay) = overlay else { return };
        self.overlay
            .get_or_insert_with(|| (overlay.clone(), GhostLayer::under(&overlay)));
        if self.tree_changed || self.previews.revision == self.drawn_revision {
            self.look();
        }
        self.drawn_revision = self.previews.revision;
        paths::draw(&mut overlay, &self.previews, ui_scale());
        self.notes.clear();
        for selected in self.selected_predictors::<Node2D>("ShotPredictor") {
            let note = selected.draw_doubt(&mut overlay, ui_scale());
            self.notes.extend(note.map(|note| note.to_variant()));
        }
        self.place_handles();
        self.handles.draw(&mut overlay, ui_scale());
        self.draw_ghosts(true);
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        event.is_some_and(|event| self.pass_input(event, |this| &mut this.handles))
    }

    fn forward_3d_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let Some(mut overlay) = overlay else { return };
        let Some(view) = View3D::under(&overlay) else {
            return;
        };
        for selected in self.selected_predictors("ShotPredictor3D") {
            view.draw_doubt(&selected, &mut overlay, ui_scale());
        }
        self.place_handles_3d(&view);
        self.handles_3d.draw(&mut overlay, ui_scale());
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        let view = View3D::all().find(|view| Some(&view.camera) == camera.as_ref());
        let is_used = view.zip(event).is_some_and(|(view, event)| {
            self.place_handles_3d(&view);
            self.pass_input(event, |this| &mut this.handles_3d)
        });
        match is_used {
            true => AfterGuiInput::STOP.ord(),
            false => AfterGuiInput::PASS.ord(),
        }
    }
}

#[godot_api]
impl ArcadeMotionEditor {
    #[func]
    fn _on_tree_changed(&mut self) {
        self.tree_changed = true;
    }

    #[func(gd_self)]
    fn _retype_patterns(_this: Gd<Self>) {
        super::pattern_files::retype();
    }

    #[func]
    fn _on_edited(&mut self) {
        self.was_edited = true;
    }

    /// After a reload, the editor must be told again that this plugin handles the selected node.
    #[func(gd_self)]
    fn _resume(this: Gd<Self>) {
        this.upcast::<EditorPlugin>().update_overlays();
        if let [node] = &selected_nodes()[..] {
            EditorInterface::singleton().edit_node(node);
        }
    }

    /// For tests: the global positions that are drawn for `node`, sixty a second.
    #[func]
    fn _get_path_of(&self, node: Gd<Node>) -> PackedVector2Array {
        self.previews
            .path_of(node.instance_id())
            .into_iter()
            .map(ToEngine::engine)
            .collect()
    }

    /// For tests: the paths that are drawn for the first volley of `emitter`.
    #[func]
    fn _get_trails_of(&self, emitter: Gd<Node2D>) -> Array<PackedVector2Array> {
        let previewed = self
            .previews
            .nodes
            .iter()
            .find(|previewed| previewed.node.instance_id_unchecked() == emitter.instance_id());
        let trails = previewed
            .and_then(|previewed| previewed.preview.as_ref())
            .into_iter()
            .flat_map(|preview| &preview.trails);
        trails
            .map(|trail| {
                trail
                    .iter()
                    .map(|point| point.engine())
                    .collect::<PackedVector2Array>()
            })
            .collect()
    }

    /// For tests: where each handle is on the overlay, by its title; and the overlay, the count of
    /// ghosts, the notes on fading lines and the count of changes to previews.
    #[func]
    fn _get_view(&self) -> VarDictionary {
        let mut view = VarDictionary::new();
        for handle in &self.handles.all {
            view.set(handle.title, handle.position.engine());
        }
        if let Some((overlay, ghosts)) = &self.overlay {
            view.set("overlay", overlay);
            view.set("ghosts", ghosts.count as i64);
        }
        view.set("notes", &self.notes.duplicate_shallow());
        view.set("revision", self.previews.revision as i64);
        view
    }
}

impl ArcadeMotionEditor {
    /// Brings the previews up to date with the scene.
    fn look(&mut self) {
        let settings = PreviewSettings::read().unwrap_or_default();
        self.previews.revision +=
            u64::from(std::mem::replace(&mut self.settings, settings) != settings);
        if std::mem::take(&mut self.tree_changed) {
            let root = EditorInterface::singleton().get_edited_scene_root();
            let scene = root.as_ref().map(Gd::instance_id);
            // So that a scene's ghosts set out from its nodes, and not from midway.
            if std::mem::replace(&mut self.scene, scene) != scene {
                (self.clock, self.next_look) = (0.0, 0.0);
            }
            self.previews.survey(root);
        }
        if std::mem::take(&mut self.was_edited) {
            self.previews.note_edit();
        }
        let selection: HashSet<_> = selected_nodes().iter().map(Gd::instance_id).collect();
        self.previews.refresh(settings, &selection);
    }

    fn place_handles(&mut self) {
        let all = &mut self.handles.all;
        all.clear();
        for previewed in self
            .previews
            .nodes
            .iter()
            .filter(|previewed| previewed.is_selected && previewed.is_shown)
        {
            handles::of_actor(previewed, ui_scale(), all);
        }
        for selected in self.selected_predictors("ShotPredictor") {
            handles::of_predictor(&selected, ui_scale(), &mut self.handles.all);
        }
    }

    fn place_handles_3d(&mut self, view: &View3D) {
        let selected = self.selected_predictors("ShotPredictor3D");
        let handles = selected
            .iter()
            .filter_map(|selected| view.launch_handle(selected));
        self.handles_3d.all = handles.collect();
    }

    fn selected_predictors<T: Inherits<Node>>(&self, class: &str) -> Vec<SelectedPredictor<T>> {
        let is_on = |_: &Gd<Node>| PreviewSettings::read().unwrap_or_default().shows_selected;
        let nodes = selected_nodes().into_iter().filter(is_on);
        nodes
            .filter_map(|node| SelectedPredictor::of(&node, class))
            .filter(|selected| {
                selected
                    .predictor
                    .clone()
                    .call("is_visible_in_tree", &[])
                    .booleanize()
            })
            .collect()
    }

    /// Draws the overlays again if what they show of predictors has changed.
    fn follow_predictors(&mut self) {
        let mut seen = Vec::new();
        let mut see = |doubt: Option<(GString, Variant)>| {
            seen.extend(
                doubt
                    .into_iter()
                    .flat_map(|(text, place)| [text.to_variant(), place]),
            );
        };
        for selected in self.selected_predictors::<Node2D>("ShotPredictor") {
            see(selected.doubt());
        }
        let selected = self.selected_predictors::<Node3D>("ShotPredictor3D");
        selected.iter().for_each(|selected| see(selected.doubt()));
        for view in View3D::all() {
            let handles = selected
                .iter()
                .filter_map(|selected| view.launch_handle(selected));
            let ends = handles.flat_map(|handle| [handle.anchor, handle.position]);
            seen.extend(ends.map(|end| end.engine().to_variant()));
        }
        if std::mem::replace(&mut self.seen_of_predictors, seen) != self.seen_of_predictors {
            self.base().update_overlays();
        }
    }

    /// Returns whether the event was used up.
    fn pass_input(&mut self, event: Gd<InputEvent>, which: fn(&mut Self) -> &mut Handles) -> bool {
        let mut handles = std::mem::take(which(self));
        handles
            .all
            .retain(|handle| handle.object.is_instance_valid());
        // Setting a property, or committing that, may call the plugin back.
        let guard = self.base_mut();
        let (is_used, has_changed) = handles.take_input(event, ui_scale());
        if has_changed {
            guard.update_overlays();
        }
        drop(guard);
        *which(self) = handles;
        is_used
    }

    /// Ghosts that stand still are drawn only with a changed view, so that the editor can idle.
    fn draw_ghosts(&mut self, view_changed: bool) {
        let PreviewSettings {
            has_ghosts, steps, ..
        } = self.settings;
        let is_due = view_changed || has_ghosts && self.previews.is_lively();
        if let Some((overlay, ghosts)) = self.overlay.as_mut().filter(|_| is_due) {
            let step = if has_ghosts {
                (self.clock * RATE) as usize % (steps + 1)
            } else {
                0
            };
            ghosts.draw(
                &mut self.previews,
                step,
                overlay.get_size().glam(),
                ui_scale(),
            );
        }
    }
}
