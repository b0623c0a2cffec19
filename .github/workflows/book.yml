name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, python: "3.11"}
          - {os: ubuntu-latest, python: "3.13"}
          - {os: windows-latest, python: "3.12"}
          - {os: macos-latest, python: "3.12"}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Install what the tests of the PDF and of the LaTeX tables need
        if: matrix.python == '3.11'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends poppler-utils lmodern texlive-{latex-recommended,xetex,lang-chinese}
      - run: python run.py book --quick
      - run: python run.py test

  oldest-dependencies:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with: {python-version: "3.11", activate-environment: true}
      - run: uv pip install --resolution lowest-direct --torch-backend cpu --editable .
      - run: uv pip install hypothesis playwright pytest xlwt
      - run: pytest tests/readers tests/station --ignore tests/station/test_scripts.py
      - run: turnout build --quick

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11", cache: pip, cache-dependency-path: requirements.lock}
      - run: python run.py book
      - uses: actions/upload-pages-artifact@v3
        with: {path: _build/html}

  publish:
    if: github.event_name == 'push'
    needs: [test, site]
    runs-on: ubuntu-latest
    permissions: {pages: write, id-token: write}
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
