//! Files as people save them, and bad ones.

use arcade_motion_core::bulletml::{Error, MOST_BYTES, Pattern, decode, is_bulletml};

use super::{Scene, document};

const PLAIN: &str = r#"<bulletml type="vertical">
<action label="top">
  <repeat><times>3</times><action>
    <fireRef label="é"><param>40</param></fireRef><wait>2</wait>
  </action></repeat>
</action>
<fire label="é"><direction type="sequence">$1</direction><speed>2</speed><bullet/></fire>
</bulletml>
"#;

fn read(bytes: &[u8]) -> Result<Pattern, Error> {
    Pattern::parse(&decode(bytes)?)
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let declared = |name: &str| format!("<?xml version='1.0' encoding='{name}'?>\n{PLAIN}");
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        let text = format!("\u{feff}{}", declared("UTF-16"));
        text.encode_utf16().flat_map(order).collect()
    };
    let with_label = |text: String, label: &[u8]| {
        let parts: Vec<_> = text.split('é').map(str::as_bytes).collect();
        parts.join(label)
    };
    let texts = [
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', "\r"),
        format!("\u{feff}{PLAIN}"),
        declared("UTF-16"),
        format!("\u{feff}{}", declared("Shift_JIS")),
        format!("\u{feff}{}", declared("utf-8")),
        format!("<!DOCTYPE bulletml SYSTEM 'no/such/bulletml.dtd'>\n{PLAIN}"),
        format!(
            "<!-- <bullet> -->{}",
            PLAIN.replace("40", "4<!-- tens -->0")
        ),
        PLAIN.replace("40", "<![CDATA[ 4]]>&#48;\n"),
        PLAIN.replace("type=\"vertical\"", "xmlns='urn:bulletml'"),
        PLAIN.replace('<', "<b:").replace("<b:/", "</b:"),
        PLAIN.replace("<bullet/>", "<bullet></bullet >"),
    ];
    let encoded = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        with_label(declared("ISO-8859-1"), b"\xe9"),
        // The second byte of this character is a backslash.
        with_label(declared("Shift_JIS"), b"\x95\x5c"),
        with_label(declared("EUC-JP"), b"\xc3\xc6"),
    ];
    let expected = Scene::new(PLAIN).after(20);
    assert_eq!(expected.len(), 3);
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let text = decode(&bytes).unwrap();
        assert!(is_bulletml(&bytes), "{text}");
        assert_eq!(Scene::new(&text).after(20), expected, "{text}");
    }
}

#[test]
fn other_xml_is_told_from_bulletml() {
    assert!(!is_bulletml(b"<?xml version='1.0'?><map><bulletml/></map>"));
    assert!(!is_bulletml(b"<!-- <bulletml> --><map/>"));
    assert!(!is_bulletml(b""));
    assert!(is_bulletml(b"<bulletml><action></bulletml>"));
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    for (from, to, line, cause) in [
        ("</repeat>", "</repaet>", 5, "</repaet>"),
        ("</bulletml>", "", 1, "<bulletml> is never closed"),
        (
            "<wait>2</wait>",
            "<pause/>",
            4,
            "<action> can't hold <pause>",
        ),
        ("<times>3</times>", "", 3, "<repeat> has no <times>"),
        ("<bullet/>", "", 7, "<fire> has no <bullet> or <bulletRef>"),
        ("<bullet/>", "<bullet/><bullet/>", 7, "only one <bullet>"),
        ("<bullet/>", "<bullet>3</bullet>", 7, "can't hold the text"),
        (
            "Ref label=\"é\"",
            "Ref label='x'",
            4,
            "no <fire> has the label \"x\"",
        ),
        ("Ref label=\"é\"", "Ref", 4, "<fireRef> needs a label"),
        ("\"sequence\"", "'sequel'", 7, "the type \"sequel\""),
        ("\"sequence\"", "sequence", 7, "in <direction>"),
        ("<speed>", "<speed type='aim'>", 7, "the type \"aim\""),
        (">40<", ">4,5<", 4, "<param> has \",\""),
        (">40<", "><", 4, "<param> ends where a number"),
        (">40<", ">1/0<", 4, "divides by zero"),
        ("$1", "$speed", 7, "has $speed"),
        ("bulletml", "map", 1, "the root is <map>"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let text = PLAIN.replace(from, to).replace('\n', ending);
            let error = read(text.as_bytes()).unwrap_err();
            assert!(
                error.line == line && error.cause.contains(cause),
                "{to}: {error}"
            );
        }
    }
    assert!(read(b"").unwrap_err().cause.contains("no <bulletml>"));
    let error = read(b"<bulletml>\n\n<!-- \xe9 -->\n</bulletml>").unwrap_err();
    assert!(
        error.line == 3 && error.cause.contains("not valid UTF-8"),
        "{error}"
    );
    let error = read(b"<?xml version='1.0' encoding='runes'?><bulletml/>").unwrap_err();
    assert!(error.cause.contains("\"runes\" is not known"), "{error}");
}

#[test]
fn a_declaration_that_is_not_closed_is_an_error() {
    let text = format!("<?xml version='1.0' encoding='Shift_JIS'>\n{PLAIN}<?later?>");
    assert!(read(text.as_bytes()).is_err());
}

#[test]
fn no_entity_is_read() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let outside = folder.join("bulletml-entity.txt");
    std::fs::write(&outside, "5").unwrap();
    for definition in [format!("SYSTEM '{}'", outside.display()), "'5'".into()] {
        let uses = document("<wait>&n;</wait>", "");
        let text = format!("<!DOCTYPE bulletml [<!ENTITY n {definition}>]>\n{uses}");
        let error = Pattern::parse(&text).unwrap_err();
        assert!(
            error.line == 2 && error.cause.contains("&n; is not read"),
            "{error}"
        );
    }
}

#[test]
fn size_and_nesting_are_limited() {
    let nested = |depth| document(&("<action>".repeat(depth) + &"</action>".repeat(depth)), "");
    assert!(Pattern::parse(&nested(62)).is_ok());
    for depth in [63, 50_000] {
        assert!(
            Pattern::parse(&nested(depth))
                .unwrap_err()
                .cause
                .contains("64 deep")
        );
    }
    let padded = |bytes| PLAIN.to_string() + &" ".repeat(bytes - PLAIN.len());
    assert!(read(padded(MOST_BYTES).as_bytes()).is_ok());
    assert!(
        read(padded(MOST_BYTES + 1).as_bytes())
            .unwrap_err()
            .cause
            .contains("1 MiB")
    );
}
