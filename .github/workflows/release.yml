# Builds every platform's packages, installs and runs each, and for a tag drafts a release.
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

env:
  UV_PYTHON: "3.12"
  TRY: uv run tests/run.py tests/packaging/test_installed.py

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that Qt runs on, since a package needs its builder's C library or newer.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          version: "0.14.0"

      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "__version__ = \"${GITHUB_REF_NAME#v}\"" editor/__init__.py

      - name: Install Qt's system libraries, and test
        if: runner.os == 'Linux'
        # The shared art is not in the repository.
        run: uv run tests/run.py -m "not corpus"

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress

      - name: Build
        run: uv run packaging/build.py

      - name: Run the .deb and the archive
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          RIMLINE_COMMAND=/usr/bin/rimline $TRY
          mkdir build/portable
          tar --extract --file dist/*.tar.gz --directory build/portable --strip-components 1
          RIMLINE_COMMAND="$PWD/build/portable/rimline" $TRY

      # The Windows and macOS runners have no OpenGL 3.3 to count on.
      - name: Run the installer and the zip
        if: runner.os == 'Windows'
        run: |
          "$(echo dist/*-setup.exe)" //S
          unzip -q dist/*.zip -d build/portable
          for folder in "$LOCALAPPDATA/Programs/Rimline" build/portable/*; do
            folder=$(cygpath --mixed --absolute "$folder")
            RIMLINE_COMMAND="'$folder/rimline-cli.exe'" RIMLINE_WINDOW="'$folder/Rimline.exe'" \
              $TRY -k "not model"
          done

      - name: Run the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint /Volumes/Rimline
          RIMLINE_COMMAND=/Volumes/Rimline/Rimline.app/Contents/MacOS/rimline $TRY -k "not model"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
