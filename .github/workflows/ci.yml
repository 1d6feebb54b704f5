name: ci
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: tests, script: ci/test }
          - { name: sanitizers, script: ci/setup test && ci/sanitize }
          - { name: package, script: ci/setup build && packaging/build-deb }
    runs-on: ubuntu-24.04
    # --init reaps the processes that the tests kill.
    container: { image: "debian:12", options: --init }
    timeout-minutes: 60
    steps:
      # Without git, the checkout would not be a repository, and the install tests clone it.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates dpkg-dev git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: ${{ matrix.script }}
      - if: matrix.name == 'package'
        uses: actions/upload-artifact@v4
        with:
          name: effectc-debian-12
          path: build/effectc_*.deb
