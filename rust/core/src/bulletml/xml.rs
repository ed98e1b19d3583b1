//! From bytes to text, and from text to a tree of elements.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Error;

/// The size of the largest document.
pub const MOST_BYTES: usize = 1 << 20;
/// A file that starts with this is UTF-8, whatever it declares.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";
/// How deep elements may nest.
pub const MOST_LEVELS: usize = 64;

const TYPED: [&str; 4] = ["direction", "speed", "horizontal", "vertical"];

#[derive(Default)]
pub(super) struct Element {
    /// Without a namespace prefix.
    pub name: String,
    pub line: u32,
    pub label: Option<String>,
    /// Its `type` attribute.
    pub kind: Option<String>,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(self.line, cause)
    }
}

/// A file's text, by its byte-order mark or its declared encoding. The web build reads only UTF-8,
/// since the other encodings' tables would add 150 KB to its download.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    check_size(bytes.len())?;
    let unmarked = bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes());
    #[cfg(not(target_family = "wasm"))]
    if unmarked.is_none() {
        return transcode(bytes);
    }
    let bytes = unmarked.unwrap_or(bytes);
    String::from_utf8(bytes.into())
        .map_err(|_| undecodable(&String::from_utf8_lossy(bytes), "UTF-8"))
}

#[cfg(not(target_family = "wasm"))]
fn transcode(bytes: &[u8]) -> Result<String, Error> {
    use std::io::Read;

    use quick_xml::encoding::DecodingReader;

    let mut reader = Reader::from_reader(DecodingReader::new(bytes));
    let mut text = Vec::new();
    if let Ok(Event::Decl(declaration)) = reader.read_event_into(&mut Vec::new())
        // One whose own end is missing has been read too far for the encoding to change.
        && !declaration.contains('>')
        && let Some(Ok(name)) = declaration.encoding()
    {
        let unknown = || Error::new(1, format!("the encoding \"{name}\" is not known"));
        let encoding = declaration.encoder().ok_or_else(unknown)?;
        // The reader knows UTF-16 by its bytes. Text that only claims to be was saved as UTF-8.
        reader.get_mut().set_encoding(encoding.output_encoding());
        text.extend(format!("<?{}?>", &*declaration).bytes());
    } else {
        reader = Reader::from_reader(DecodingReader::new(bytes));
    }
    let mut decoder = reader.into_inner();
    if decoder.read_to_end(&mut text).is_ok() {
        return Ok(String::from_utf8_lossy(&text).into_owned());
    }
    let encoding = decoder.encoding();
    Err(undecodable(&encoding.decode(bytes).0, encoding.name()))
}

/// `marked` is the text with a replacement character for each fault.
fn undecodable(marked: &str, encoding: &str) -> Error {
    let place = marked.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let advice = "save it as UTF-8, or declare the encoding that it has";
    let cause = format!("the text is not valid {encoding}: {advice}");
    Error::new(Lines::new(marked).at(place as u64), cause)
}

/// Whether the start of an XML file is meant as BulletML, whatever is wrong with it: it has that
/// root, or else a top action and a bullet.
pub fn is_bulletml(start: &[u8]) -> bool {
    // Only ASCII matters here, which UTF-16 writes with a zero beside each character.
    let text = String::from_utf8_lossy(start).replace('\0', "");
    let has = |start: &str| text.contains(start);
    let has_pattern =
        || has("<bullet") && (has("<action label=\"top") || has("<action label='top"));
    let mut reader = Reader::from_str(&text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return tag.local_name().as_ref() == "bulletml" || has_pattern();
            }
            // A slip in the root's own tag, or before it, still gets its error.
            Err(_) => return has("<bulletml") || has_pattern(),
            Ok(Event::Eof) => return false,
            Ok(_) => {}
        }
    }
}

/// The root element.
pub(super) fn read(text: &str) -> Result<Element, Error> {
    check_size(text.len())?;
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    let (mut reader, mut lines) = (Reader::from_str(text), Lines::new(text));
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    loop {
        let start = reader.buffer_position();
        let event = reader.read_event().map_err(|error| {
            let line = lines.at(reader.error_position());
            Error::new(line, cause_of(&error))
        })?;
        let mut fail = |cause: String| Err(Error::new(lines.at(start), cause));
        let content = match event {
            Event::Start(_) if open.len() == MOST_LEVELS => {
                return fail(format!("elements nest more than {MOST_LEVELS} deep"));
            }
            Event::Start(_) if root.is_some() => {
                return fail("there is a second root element".into());
            }
            Event::Start(tag) => {
                open.push(element(&tag, lines.at(start))?);
                continue;
            }
            Event::End(_) => {
                match (open.pop(), open.last_mut()) {
                    (Some(closed), Some(parent)) => parent.children.push(closed),
                    (closed, _) => root = closed,
                }
                continue;
            }
            Event::Eof => {
                return match (open.last(), root) {
                    (Some(last), _) => Err(last.error(format!("<{}> is never closed", last.name))),
                    (None, Some(root)) => Ok(root),
                    (None, None) => fail("there is no <bulletml> element".into()),
                };
            }
            Event::Text(content) => content.into_inner(),
            Event::CData(content) => content.into_inner(),
            Event::GeneralRef(name) => match name.resolve_char_ref() {
                Ok(Some(character)) => character.to_string().into(),
                _ => return fail(format!("the entity &{}; is not read: write it out", &*name)),
            },
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text.push_str(&content);
        }
    }
}

fn element(tag: &BytesStart, line: u32) -> Result<Element, Error> {
    let mut element = Element {
        name: tag.local_name().as_ref().into(),
        line,
        ..Element::default()
    };
    let fail = |error: quick_xml::Error| {
        Error::new(
            line,
            format!("in <{}>, {}", tag.local_name().as_ref(), cause_of(&error)),
        )
    };
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| fail(error.into()))?;
        let field = match attribute.key.as_ref() {
            "label" => &mut element.label,
            "type" => &mut element.kind,
            // A misspelt `type` would change what these mean. Others may have a tool's attributes.
            key if TYPED.contains(&&*element.name) && !key.contains(':') && key != "xmlns" => {
                let cause = format!("<{}> can't have \"{key:.40}\", only \"type\"", element.name);
                return Err(Error::new(line, cause));
            }
            _ => continue,
        };
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        *field = Some(value.map_err(fail)?.trim().into());
    }
    Ok(element)
}

/// The error itself only says what kind it is.
fn cause_of(error: &quick_xml::Error) -> String {
    std::error::Error::source(error).map_or_else(|| error.to_string(), ToString::to_string)
}

fn check_size(bytes: usize) -> Result<(), Error> {
    match bytes <= MOST_BYTES {
        true => Ok(()),
        false => Err(Error::new(1, "the pattern is larger than 1 MiB")),
    }
}

/// Counts lines, up to places that only move forward.
struct Lines<'a> {
    text: &'a [u8],
    place: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text: text.as_bytes(),
            place: 0,
            line: 1,
        }
    }

    fn at(&mut self, place: u64) -> u32 {
        while self.place < self.text.len().min(place as usize) {
            let (byte, next) = (self.text[self.place], self.text.get(self.place + 1));
            self.line += u32::from(byte == b'\n' || byte == b'\r' && next != Some(&b'\n'));
            self.place += 1;
        }
        self.line
    }
}
