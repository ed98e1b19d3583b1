//! `ShotPredictor` and `ShotPath`.

mod character;
mod drawing;
mod forecast;
mod identity;
mod node;
mod parameters;
mod plane;
mod query;
mod reader;
mod seen;
mod survey;
mod tiles;
mod visit;
