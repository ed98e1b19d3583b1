//! `BulletML`, and loading it from a file.

mod loader;

use std::sync::Arc;

use arcade_motion_core::bulletml::{Error, Pattern};
use godot::global::Error as Status;
use godot::init::is_editor_hint;
use godot::register::info::PropertyUsageFlags;
pub use loader::{add_loader, remove_loader};
#[cfg(feature = "editor")]
pub use loader::{is_pattern, read_as_utf8};

use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

#[derive(Default)]
pub struct Document {
    text: GString,
    /// Empty if the text is wrong.
    pattern: Arc<Pattern>,
    /// Of the last attempt to read a text.
    error: Option<Error>,
}

impl Document {
    /// `name` is what errors call it, or empty.
    fn read(text: GString, name: &str) -> Self {
        let (pattern, error) = match Pattern::parse(&text.to_string()) {
            Ok(pattern) => (pattern.named(name), None),
            Err(error) => (Pattern::default(), Some(error)),
        };
        let pattern = Arc::new(pattern);
        Self {
            text,
            pattern,
            error,
        }
    }
}

class! {
    /// A bullet pattern in BulletML, the XML format that many shoot 'em ups share.
    ///
    /// Put a BulletML file in the project, with the extension [code].xml[/code] or
    /// [code].bulletml[/code], and drag it to an emitter's [member SwarmEmitter2D.pattern]. It is
    /// exported with the game like any resource. A file may be up to 1 MiB, and nest 64 elements deep.
    pub struct BulletML(Resource) { state: Document }
    properties {}
    computed {
        /// The document. In the editor it may be wrong while you type, and the emitter then shows
        /// why. In the game, setting it is like [method parse]. Edit a file's text in the file.
        #[export(multiline)]
        #[var(get, set)]
        text: GString;
    }
    api {
        /// Replaces the pattern with the one in `text`. If that is wrong, it logs the line and the
        /// cause, keeps the old pattern and returns [constant @GlobalScope.ERR_PARSE_ERROR].
        #[func(gd_self)]
        fn parse(this: Gd<Self>, text: GString) -> Status {
            Self::take_text(this, text, "parse", false)
        }

        #[func]
        fn get_text(&self) -> GString {
            self.state.borrow().text.clone()
        }

        #[func]
        fn set_text(&mut self, value: GString) {
            let this = self.to_gd();
            let _released = self.base_mut();
            // The inspector sets it at every key. A new resource's copy is given no text at all.
            let keeps_wrong_text = is_editor_hint() || value.is_empty();
            Self::take_text(this, value, "text", keeps_wrong_text);
        }

        /// The line on which the last text that it was given went wrong, from 1; or 0 if none did.
        #[func]
        fn get_error_line(&self) -> i64 {
            let state = self.state.borrow();
            state.error.as_ref().map_or(0, |error| error.line.into())
        }

        /// What was wrong with the last text that it was given, or an empty string.
        #[func]
        fn get_error_message(&self) -> GString {
            let state = self.state.borrow();
            state.error.as_ref().map_or("", |error| &error.cause).into()
        }
    }
}

#[godot_api]
impl IResource for BulletML {
    fn init(base: Base<Resource>) -> Self {
        Self::with_state(base, Document::default())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "text" && loader::has_extension(&self.base().get_path()) {
            property.usage |= PropertyUsageFlags::READ_ONLY;
        }
    }
}

impl BulletML {
    /// Takes `text`, or if it is wrong logs why. `subject` is the method or the property.
    fn take_text(this: Gd<Self>, text: GString, subject: &str, keeps_wrong_text: bool) -> Status {
        let state = Self::state_of(&this);
        let mut resource = this.upcast::<Resource>();
        let document = Document::read(text, &resource.get_path().to_string());
        if let Some(error) = document.error.as_ref().filter(|_| !keeps_wrong_text) {
            state.borrow_mut().error = Some(error.clone());
            log_error!("BulletML.{subject}: {error}. Nothing was changed.");
            return Status::ERR_PARSE_ERROR;
        }
        *state.borrow_mut() = document;
        resource.emit_changed();
        Status::OK
    }
}

/// An emitter's `pattern`, which it reads with no bind.
#[derive(Default)]
pub struct PatternRef(Option<(Gd<BulletML>, Shared<Document>)>);

impl PatternRef {
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// It is another one after each edit.
    pub fn current(&self) -> Option<Arc<Pattern>> {
        Some(self.0.as_ref()?.1.borrow().pattern.clone())
    }

    /// Whether it is a right document that fires nothing, which no error has told of.
    pub fn lacks_top_action(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, document)| {
            let document = document.borrow();
            document.error.is_none() && !document.pattern.has_top_action()
        })
    }

    /// Why it fires nothing, if it can't.
    pub fn problem(&self) -> Option<String> {
        let document = self.0.as_ref()?.1.borrow();
        (!document.pattern.has_top_action()).then(|| match &document.error {
            Some(error) => format!("The pattern fires nothing: on {error}."),
            None => "The pattern fires nothing: no <action> has a label that starts with \"top\"."
                .into(),
        })
    }
}

impl Stored<Option<Gd<BulletML>>> for PatternRef {
    fn to_property(&self) -> Option<Gd<BulletML>> {
        self.0.as_ref().map(|(resource, _)| resource.clone())
    }

    fn from_property(value: &Option<Gd<BulletML>>) -> Result<Self, String> {
        let with_state = |resource: &Gd<BulletML>| (resource.clone(), BulletML::state_of(resource));
        Ok(Self(value.as_ref().map(with_state)))
    }
}
