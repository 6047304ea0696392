# Prepares a terminal for the examples in the docs. Load it into bash or zsh with: . examples/shell.sh

signalbox_folder=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")/.." && pwd)
export SIGNALBOX_URL=${SIGNALBOX_URL:-http://127.0.0.1:3000}

signalbox() { node "$signalbox_folder/bin/signalbox.js" "$@"; }

# Calls the REST API: api METHOD PATH [JSON [OPTIONS FOR CURL]]
api() {
  local method=$1 route=$2
  shift 2
  [ $# -eq 0 ] || set -- -H 'Content-Type: application/json' --data-binary "$@"
  curl -sS -X "$method" "$SIGNALBOX_URL$route" -H "Authorization: Bearer $SIGNALBOX_TOKEN" -w '\n' "$@"
}

# Prints one field of the JSON on standard input. If it has none, as an error does not, it shows the whole input.
field() {
  node -e '
    const input = fs.readFileSync(0, "utf8");
    const value = input && JSON.parse(input)[process.argv[1]];
    if (value) console.log(String(value));
    else {
      process.stderr.write(input);
      process.exitCode = 1;
    }' "$1"
}

# Makes an empty tenant, and points this terminal at it.
new_tenant() {
  local name=sandbox-$RANDOM token
  token=$(signalbox admin create-tenant "$name" --json "$@" | field token) || return
  export SIGNALBOX_TOKEN=$token
  echo "This terminal now uses the new tenant $name."
}

[ -n "${SIGNALBOX_TOKEN:-}" ] || new_tenant
