# A tag such as v0.1.0 drafts a release. A run by hand only builds its files. See docs/contributing/releasing.md.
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
  binary:
    strategy:
      matrix:
        # `platform` is the classifier that the Gradle plugin asks for.
        include:
          - { platform: linux-x86_64, runner: ubuntu-22.04 }
          - { platform: linux-aarch_64, runner: ubuntu-22.04-arm }
          - { platform: osx-x86_64, runner: macos-15-intel }
          - { platform: osx-aarch_64, runner: macos-15 }
          # A static C runtime spares users the Visual C++ redistributable.
          - { platform: windows-x86_64, runner: windows-2022, suffix: .exe, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: rustup toolchain install stable --profile minimal --component llvm-tools --no-self-update
      - run: cp "$(scripts/build-guided)" .
      - run: scripts/test-binary ./classweave${{ matrix.suffix }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: classweave${{ matrix.suffix }}
          if-no-files-found: error

  package:
    needs: binary
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: binaries
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: gradle/actions/setup-gradle@v5
        with:
          gradle-version: 9.3.1
      - run: scripts/package binaries release
      - uses: actions/upload-artifact@v5
        with:
          name: release
          path: release
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Check that the tag names the version that was built
        run: test -f "classweave-${GITHUB_REF_NAME#v}-maven.zip"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
