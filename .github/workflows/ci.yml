name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.9
            3.10
            3.11
            3.13
            3.14
            3.15
            3.12
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # As root, so that the real client's tests can set up their namespaces.
      - run: sudo env "PATH=$PATH" .ci/run
