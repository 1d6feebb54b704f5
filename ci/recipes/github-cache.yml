# One GitHub Actions job that keeps effectc's cache between runs. Copy it to .github/workflows/.
# The repository variable EFFECTC_DEB_URL says where your build of the effectc package is.
name: shaders
on: [push, pull_request]

permissions:
  contents: read

env:
  EFFECTC_CACHE_DIR: ${{ github.workspace }}/.effectc-cache
  EFFECTC_CACHE_SIZE: 500M

jobs:
  shaders:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install effectc
        env:
          URL: ${{ vars.EFFECTC_DEB_URL }}
        run: |
          curl --fail --location --output "$RUNNER_TEMP/effectc.deb" "$URL"
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends "$RUNNER_TEMP/effectc.deb"
      # A saved cache never changes, so each commit saves its own and starts from the latest one.
      - uses: actions/cache@v4
        with:
          path: ${{ env.EFFECTC_CACHE_DIR }}
          key: effectc-${{ github.sha }}
          restore-keys: effectc-
      - run: effectc build shaders -o game.shadermap
      - uses: actions/upload-artifact@v4
        with:
          name: shadermap
          path: game.shadermap
