//! Checks that a library can load on its platform, without running it.

use crate::platform::Platform;
use crate::toolchain::{ANDROID_PAGE, GLIBC};
use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{Architecture, Endianness, File, Object, ObjectSegment, macho};
use regex::bytes::Regex;
use std::io::Write;

const ENTRY_POINT: &[u8] = b"gdext_rust_init";
/// Bytes that a player downloads.
const LARGEST_WEB_LIBRARY: usize = 1_000_000;
/// How the names of the libraries that every Windows or macOS has begin.
const SYSTEM_LIBRARIES: [&str; 9] = [
    "api-ms-win-",
    "advapi32.",
    "bcryptprimitives.",
    "kernel32.",
    "ntdll.",
    "userenv.",
    "ws2_32.",
    "msvcrt.",
    "/usr/lib/",
];

/// Fails, with the reason, if `library` would not do for `platform`.
pub fn check(library: &[u8], platform: Platform) -> Result<()> {
    match platform {
        Platform::Web => check_web(library),
        Platform::Macos => {
            let slices = MachOFatFile32::parse(library)?;
            for architecture in [Architecture::X86_64, Architecture::Aarch64] {
                let slice = slices
                    .arches()
                    .iter()
                    .find(|slice| slice.architecture() == architecture);
                let slice = slice
                    .ok_or(anyhow::anyhow!("it has no {architecture:?} code"))?
                    .data(library)?;
                check_native(slice, platform, architecture)?;
                ensure!(is_signed(slice)?, "its {architecture:?} code is not signed");
            }
            Ok(())
        }
        Platform::Linux | Platform::Windows => {
            check_native(library, platform, Architecture::X86_64)
        }
        _ => check_native(library, platform, Architecture::Aarch64),
    }
}

fn check_web(library: &[u8]) -> Result<()> {
    ensure!(
        library
            .windows(ENTRY_POINT.len())
            .any(|name| name == ENTRY_POINT),
        "it has no entry point"
    );
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(library)?;
    let size = gzip.finish()?.len();
    ensure!(
        size <= LARGEST_WEB_LIBRARY,
        "it is {size} bytes gzipped, of {LARGEST_WEB_LIBRARY} allowed"
    );
    Ok(())
}

fn check_native(library: &[u8], platform: Platform, architecture: Architecture) -> Result<()> {
    let file = File::parse(library)?;
    ensure!(
        file.architecture() == architecture,
        "it is for {:?}",
        file.architecture()
    );
    let is_entry_point = |export: object::Export| {
        export
            .name()
            .name()
            .is_some_and(|name| name.ends_with(ENTRY_POINT))
    };
    ensure!(
        file.exports()?.flatten().any(is_entry_point),
        "it has no entry point"
    );
    match platform.system() {
        "linux" => {
            for found in Regex::new(r"GLIBC_(\d+)\.(\d+)")?.captures_iter(library) {
                let [major, minor] =
                    [1, 2].map(|part| String::from_utf8_lossy(&found[part]).parse());
                let version: [u32; 2] = [major?, minor?];
                ensure!(
                    version <= GLIBC,
                    "it needs glibc {}.{}",
                    version[0],
                    version[1]
                );
            }
        }
        "android" => ensure!(
            file.segments()
                .all(|segment| segment.align() >= ANDROID_PAGE),
            "it is not aligned to pages of {ANDROID_PAGE} bytes"
        ),
        _ => {
            for import in file.imports()? {
                let name = String::from_utf8_lossy(import?.library()).to_lowercase();
                let is_system = SYSTEM_LIBRARIES.iter().any(|start| name.starts_with(start));
                ensure!(is_system, "it needs `{name}`, which players may not have");
            }
        }
    }
    Ok(())
}

fn is_signed(slice: &[u8]) -> Result<bool> {
    let mut commands = MachOFile64::<Endianness>::parse(slice)?.macho_load_commands()?;
    while let Some(command) = commands.next()? {
        if command.cmd() == macho::LC_CODE_SIGNATURE {
            return Ok(true);
        }
    }
    Ok(false)
}
