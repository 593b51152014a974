name: CI
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  everything:
    runs-on: ubuntu-latest
    # Pinned, since each Rust brings new warnings, and the linters deny them.
    container: rust:1.95.0-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      # That leaves out the Mac's libraries, which can be checked here though not run.
      - run: tests/platforms/run macos-x86_64 macos-aarch64

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          cargo "+$version" build --release --locked

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, macos-15-intel, ubuntu-24.04-arm, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: |
          cmake -S tests/platforms -B build
          cmake --build build --config Release --parallel
          ctest --test-dir build --build-config Release --output-on-failure

  # Users get one jar for every platform, so that is what each JVM tests.
  jar:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /home/runner/.local/bin/micromamba
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install -y doxygen
      - run: bindings/packaging/build
      - uses: actions/upload-artifact@v7
        with:
          name: jar
          path: target/dist/nextev-[0-9]*[0-9].jar

  java:
    needs: jar
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, macos-15-intel, ubuntu-24.04-arm, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v7
        with:
          name: jar
      # The jar's libraries join the classes, in place of the build of a new one.
      - run: |
          mkdir -p bindings/java/target/classes
          cd bindings/java/target/classes
          jar -xf ../../../../nextev-*.jar native
          mvn --batch-mode -f ../.. -Dexec.skip test
