# Builds the app for phones, tries it, and publishes it on GitHub Pages. It is started by hand, since publishing passes
# the models on: see their licence in models/README.md.
name: Publish the app

on: workflow_dispatch

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:bookworm
    env:
      SHEETREADER_PHONE_CACHE: /opt/phone-cache
    steps:
      - name: Install the system's packages
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends bzip2 ca-certificates curl git python3-venv zstd
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: /opt/phone-cache
          key: phone-${{ hashFiles('phone/*.py') }}
          restore-keys: phone-
      - run: .ci/phone
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/phone

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
