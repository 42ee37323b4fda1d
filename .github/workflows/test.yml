# Runs the tests on Linux, macOS and Windows. See docs/contributing/testing.md.
name: Test

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2022]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: scripts/test --quick

  # CLASSWEAVE_CENTRAL_ONLY is not set, so the Android plugin comes from Google's repository, as it does for users.
  full:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            chrome: /usr/bin/google-chrome
          - runner: macos-15
            chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          - runner: windows-2022
            chrome: C:\Program Files\Google\Chrome\Application\chrome.exe
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      CLASSWEAVE_CHROMIUM: ${{ matrix.chrome }}
    steps:
      - uses: actions/checkout@v5
      # Temurin has no JDK 8 for Apple's processors.
      - uses: actions/setup-java@v5
        with:
          distribution: zulu
          java-version: |
            8
            25
            17
      - name: Tell scripts/tool where the JDKs are
        run: |
          for major in 8 17 25; do
            home=JAVA_HOME_${major}_$RUNNER_ARCH
            echo "CLASSWEAVE_JDK_$major=${!home}" >>"$GITHUB_ENV"
          done
      # scripts/tool fetches Gradle and Kotlin with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: scripts/test
