# shellcheck shell=bash
# Installs the Python and JavaScript libraries that get faults. Sourced from the root of the tree.

readonly out=build/bench/faults

need_pypi "$out/python" tomli==2.0.1 markdown-it-py==4.4.0 mdurl==0.1.2 jsonpath-rfc9535==1.0.1 \
  iregexp-check==0.1.4 regex==2026.12.32
need_node 20
need_npm "$out" json5@2.2.3 expr-eval@2.0.2 acorn@8.19.2
