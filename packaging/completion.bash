# shellcheck shell=bash
# Completes a Lookout program's commands and options from its own --help, and anything else as a file name.

_lookout() {
  local -r word=$2 previous=$3
  local command=("$1") help typed commands
  help=$("$1" --help 2>/dev/null)
  for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ''; do
    commands=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z][^ ]*\).*/\1/p' <<<"$help")
    if [[ $typed ]] && grep -qxF -- "$typed" <<<"$commands"; then
      command+=("$typed")
      help=$("${command[@]}" --help 2>/dev/null)
    fi
  done

  local choices=
  if [[ $word == -* ]]; then
    choices=$(sed -n 's/^  \(-.,\)\?\(--[a-z0-9-]*\).*/\2/p' <<<"$help")
  elif [[ $previous != -* ]]; then
    choices=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# It is installed under the name of each program.
complete -o default -F _lookout "${BASH_SOURCE[0]##*/}"
