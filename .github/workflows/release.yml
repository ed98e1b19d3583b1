name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  libraries:
    strategy:
      matrix:
        # The oldest Ubuntu, so that the libraries load with an old C library.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - name: Link the C runtime in, as players may not have it
        if: runner.os == 'Windows'
        shell: bash
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - run: cargo xtask build --release
      - name: Add Intel code to the macOS libraries
        if: runner.os == 'macOS'
        run: |
          intel=x86_64-apple-darwin
          rustup target add "$intel"
          cargo build --package arcade-motion --target "$intel" --features editor
          cargo build --package arcade-motion --target "$intel" --release
          for pair in editor:debug release:release; do
            library=godot_project/addons/arcade_motion/bin/libarcade_motion.macos.${pair%:*}.dylib
            lipo -create -output "$library" "$library" "target/$intel/${pair#*:}/libarcade_motion.dylib"
            codesign --force --sign - "$library"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.os }}
          path: godot_project/addons/arcade_motion/bin/
          if-no-files-found: error

  package:
    needs: libraries
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v5
        with:
          pattern: libraries-*
          merge-multiple: true
          path: libraries
      - run: cargo xtask package --prebuilt libraries --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: arcade_motion
          path: dist/
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/*.zip --draft --generate-notes
