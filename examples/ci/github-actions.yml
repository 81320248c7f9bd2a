# Copy to .github/workflows/, and put your own folder of lists in place of examples/ci.
name: vblank
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false
      - run: go install github.com/vblank-emu/vblank/cmd/vblank@latest
      - run: vblank roms install bbc # only for Acorn's machines
      - run: vblank test examples/ci --shard ${{ matrix.shard }}/${{ strategy.job-total }} --junit junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: vblank-${{ matrix.shard }}
          path: |
            junit.xml
            vblank-failures/
