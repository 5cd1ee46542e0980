# shellcheck shell=sh disable=SC2154
# Finds out, before any request is paid for, whether the CLI could work. Exit code 74 means a full disk, and 75 an MCP
# server that does not connect. The sidecar sets claude, servers (a file, if any server has a URL), managed
# (a file, if the organisation has settings) and home above.

# On a claim the conversation is inside the workspace, where the agent must not commit it.
if mkdir -p "$CLAUDE_CONFIG_DIR" && [ -w "$CLAUDE_CONFIG_DIR" ]; then
  echo '*' >"$CLAUDE_CONFIG_DIR/.gitignore" && printf '%262144s' '' >"$CLAUDE_CONFIG_DIR/.room"
  written=$?
  rm -f "$CLAUDE_CONFIG_DIR/.room"
  [ $written = 0 ] || exit 74
  [ ! -f "$managed" ] || cat "$managed" >"$CLAUDE_CONFIG_DIR/remote-settings.json" || exit 74
fi

# The CLI itself would go on without the server. Its "mcp list" reads servers only from a configuration folder.
if [ -f "$servers" ] && mkdir -p "$home/.mcp-check" && cat "$servers" >"$home/.mcp-check/.claude.json"; then
  # With credentials it would first call the API, which may be down too.
  down=$(cd "$home/.mcp-check" && unset ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN &&
    CLAUDE_CONFIG_DIR=$PWD "$claude" mcp list 2>/dev/null | while read -r line; do
    case $line in
      "claude.ai "* | *") - "*" Connected"*) ;;
      *": "*") - "*) printf '%s\n' "$line" ;;
    esac
  done)
  [ -z "$down" ] || { printf '%s\n' "$down" >&2 && exit 75; }
fi
