# Puts a Node that is new enough for the peers first on PATH, and names it in $node.

node=$(command -v "${REINS_BENCH_NODE:-node}" || true)

if [[ -z $node ]] || (($("$node" -p 'parseInt(process.versions.node)') < 24)); then
  echo "The benchmark needs Node 24 or newer, because agent-browser does." >&2
  echo "Install one and name its node program in REINS_BENCH_NODE." >&2
  exit 1
fi
PATH=$(dirname "$node"):$PATH
