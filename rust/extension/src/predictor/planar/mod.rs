//! `ShotPredictor` and `ShotPath`.

mod character;
mod drawing;
mod forecast;
mod identity;
mod node;
mod parameters;
mod plane;
mod reader;
mod survey;
mod tiles;
