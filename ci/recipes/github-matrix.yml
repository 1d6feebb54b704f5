# Compiles on a GitHub Actions matrix into a team cache, then packs. Copy it to .github/workflows/.
# It needs the repository variables EFFECTC_DEB_URL (your build of the effectc package) and
# EFFECTC_REMOTE_CACHE, and the secret EFFECTC_REMOTE_PASSWORD.
name: shaders
on: [push, pull_request]

permissions:
  contents: read

env:
  EFFECTC_DEB_URL: ${{ vars.EFFECTC_DEB_URL }}
  EFFECTC_REMOTE_CACHE: ${{ vars.EFFECTC_REMOTE_CACHE }}
  EFFECTC_REMOTE_USER: ci

jobs:
  # A pull request is not trusted to write, so it has no shards: `pack` compiles what it changed.
  compile:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Install effectc
        run: |
          curl --fail --location --output "$RUNNER_TEMP/effectc.deb" "$EFFECTC_DEB_URL"
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends "$RUNNER_TEMP/effectc.deb"
      - run: effectc build shaders -o game.shadermap --shard "$SHARD"
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          EFFECTC_REMOTE_PASSWORD: ${{ secrets.EFFECTC_REMOTE_PASSWORD }}

  pack:
    needs: compile
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install effectc
        run: |
          curl --fail --location --output "$RUNNER_TEMP/effectc.deb" "$EFFECTC_DEB_URL"
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends "$RUNNER_TEMP/effectc.deb"
      - run: effectc build shaders -o game.shadermap
        env:
          EFFECTC_REMOTE_READ_ONLY: "1"
      - uses: actions/upload-artifact@v4
        with:
          name: shadermap
          path: game.shadermap
