# Pushing a tag such as v0.2.0 drafts a release with wheels, binaries and the source distribution.
# Started by hand, the workflow only builds them. It uploads nothing to a package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, platform: linux-x86_64 }
          - { os: ubuntu-24.04-arm, platform: linux-aarch64 }
          - { os: macos-15-intel, platform: macos-x86_64 }
          - { os: macos-latest, platform: macos-aarch64 }
          - { os: windows-latest, platform: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # pyproject.toml has the settings of cibuildwheel.
      - name: Build the wheel, and try it
        run: |
          python -m pip install cibuildwheel==4.4.0
          python -m cibuildwheel --output-dir dist
      # The wheel's binary needs no Python, and is already built to run on older systems.
      - name: Pack the binary
        env:
          NAME: gridwright-${{ matrix.platform }}
        run: |
          python -m zipfile --extract dist/*.whl unpacked
          mkdir "$NAME"
          cp unpacked/*.data/scripts/gridwright* README.md LICENSE-* "$NAME"
          chmod +x "$NAME"/gridwright*
          "$NAME/gridwright" --version
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist

  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test -f "dist/gridwright-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v6
        with:
          name: source
          path: dist

  release:
    if: github.event_name == 'push'
    needs: [wheel, source]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
