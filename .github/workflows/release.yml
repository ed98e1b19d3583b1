name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      publish_game:
        description: Publish the sample game to GitHub Pages
        type: boolean

permissions:
  contents: read

jobs:
  libraries:
    strategy:
      fail-fast: false
      matrix:
        # Zig links against an old C library, so the runners need not be old.
        include:
          - { platform: linux, os: ubuntu-latest, test: true }
          - { platform: linux-arm64, os: ubuntu-latest }
          - { platform: windows, os: windows-latest, test: true }
          - { platform: windows-arm64, os: windows-latest }
          - { platform: macos, os: macos-latest, test: true }
          - { platform: web, os: ubuntu-latest, test: true }
          - { platform: android, os: ubuntu-latest }
          - { platform: ios, os: macos-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - if: matrix.platform == 'web'
        uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.11
      - run: cargo xtask build --platform ${{ matrix.platform }}
      # Before the tests, which also build this machine's own library.
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.platform }}
          path: godot_project/addons/arcade_motion/bin/
          if-no-files-found: error
      - if: matrix.test
        run: cargo xtask test --platform ${{ matrix.platform }}
      - if: matrix.platform == 'web' && inputs.publish_game
        run: cargo xtask export --platform web --out site
      - if: matrix.platform == 'web' && inputs.publish_game
        uses: actions/upload-pages-artifact@v4
        with:
          path: site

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

  pages:
    if: inputs.publish_game
    needs: libraries
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
