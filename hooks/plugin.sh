# The plugin's way in, sourced with the arguments SCRIPT [PART COUNT].
root=$CLAUDE_PROJECT_DIR
until [ -f "$root/.claude/ctx.json" ]; do
  case $root in *[/\\]*) root=${root%[/\\]*} ;; *) exit 0 ;; esac
done
# A project that has hooks of its own runs those, so that nothing fires twice.
[ -f "$root/.claude/bin/ctx-hook" ] && exit 0
if [ -f "$root/.claude/bin/find-runtime" ]; then
  . "$CLAUDE_PLUGIN_ROOT/ctxlib/templates/bin/ctx-hook"
elif [ "$1 $2" = "session_start 1" ]; then
  echo '{"systemMessage": "ctx is not set up in this project. Run /ctx:setup."}'
fi
