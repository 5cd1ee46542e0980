# shellcheck shell=sh
# Prints a line for each slash command and skill: where it comes from, then its name. The arguments are plugins' folders.

# Takes the origin, a prefix for the names, and a folder.
commands() {
  for file in "$3"/*; do
    name=${file##*/}
    if [ -f "$file" ]; then
      [ "$name" = "${name%.md}" ] || printf '%s %s\n' "$1" "$2${name%.md}"
    elif [ -d "$file" ] && [ ${#2} -lt 200 ]; then
      (commands "$1" "$2$name:" "$file")
    fi
  done
}

# Takes the same, for a folder that holds "commands" and "skills".
list() {
  commands "$1" "$2" "$3/commands"
  for file in "$3"/skills/*/SKILL.md; do
    [ -f "$file" ] || continue
    folder=${file%/SKILL.md}
    printf '%s %s\n' "$1" "$2${folder##*/}"
    name=$(sed -n '2,/^---/s/^name:[ "'\'']*\([[:alnum:]_.-]*\).*/\1/p' "$file")
    [ -z "$name" ] || printf '%s %s\n' "$1" "$2$name"
  done
}

list workspace "" .claude
list user "" "$CLAUDE_CONFIG_DIR"
for plugin in "$@" "$CLAUDE_CONFIG_DIR"/plugins/cache/*/*/*; do
  [ -d "$plugin" ] || continue
  plugin=$(cd "$plugin" && pwd)
  title=$(grep -o '"name" *: *"[^"]*"' "$plugin/.claude-plugin/plugin.json" | sed -n '1s/.*"\(.*\)"/\1/p')
  list plugin "${title:-${plugin##*/}}:" "$plugin"
done
