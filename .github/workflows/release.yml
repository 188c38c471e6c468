# For a tag such as v0.3.0: builds a wheel and a bare command for each platform, tries them, and drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-latest, platform: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, platform: linux-aarch64 }
          - { runner: macos-15-intel, platform: macos-x86_64 }
          - { runner: macos-latest, platform: macos-arm64 }
          - { runner: windows-latest, platform: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out released
          manylinux: auto
          rust-toolchain: "1.96.0"
      - name: Install the wheel, and run the main job
        run: |
          python -m pip install released/*.whl
          indelscope infer www/examples/zipf.fasta www/examples/zipf.nwk --out "$RUNNER_TEMP/results" | grep '^Verdict: zipf'
      - name: Take the command out of the wheel
        run: |
          python -m zipfile --extract released/*.whl unpacked
          chmod +x unpacked/*.data/scripts/*
          cp LICENSE unpacked/*.data/scripts/
          tar -czf "released/indelscope-${{ matrix.platform }}.tar.gz" -C unpacked/*.data/scripts .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: released

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: released
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" released/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
