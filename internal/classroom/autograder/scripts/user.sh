# Shared by setup.sh and run_autograder.

nobody=65534

is_root() { [ "$(id -u)" = 0 ]; }

# unprivileged runs a command as a user other than root.
unprivileged() {
  if is_root; then
    setpriv --reuid=$nobody --regid=$nobody --clear-groups --no-new-privs "$@"
  else
    "$@"
  fi
}
