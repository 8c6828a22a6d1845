# A tag such as v0.1.0 tests and builds the program on each system, and drafts a release with the results.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs a glibc as new as the one that it was built with. This container has 2.35.
          - { runner: ubuntu-latest, container: "ubuntu:22.04", name: linux-x86_64, program: hindsight }
          - { runner: macos-latest, name: macos-arm64, program: hindsight }
          - { runner: windows-latest, name: windows-x86_64, program: hindsight.exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Install the container's tools
        if: matrix.container
        run: |
          apt-get update
          apt-get install -y build-essential curl git
          curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      # Text files are built into the program, and must be the same on every system.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable && rustup default stable
      - run: cargo test --release --locked
      - run: cargo install --locked --features cli cargo-about@0.9.3
      - name: Pack the program
        env:
          FOLDER: hindsight-${{ github.ref_name }}-${{ matrix.name }}
        run: |
          cargo build --release --locked
          mkdir dist "$FOLDER"
          cp -R "target/release/${{ matrix.program }}" README.md LICENSE docs sample_data "$FOLDER"
          if [ "$RUNNER_OS" != Windows ]; then strip "$FOLDER/${{ matrix.program }}"; fi
          cp assets/fonts/LICENSE.txt "$FOLDER/LICENSE-font.txt"
          packaging/notices "$FOLDER/THIRD-PARTY.html"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$FOLDER.zip" "$FOLDER"; else tar czf "dist/$FOLDER.tar.gz" "$FOLDER"; fi
      - name: Build the Debian package
        if: runner.os == 'Linux'
        run: |
          cargo install --locked cargo-deb@3.8.0
          packaging/deb
          cp target/debian/*.deb dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --repo "$GITHUB_REPOSITORY" --title "Hindsight $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
