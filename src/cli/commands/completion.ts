import { Argument, type Command } from 'commander';

/** Both ask `wrapsmith __complete` with the words up to the cursor, and complete a file's name where it has no answer. */
const SCRIPTS = {
  bash: `_wrapsmith() {
  local word about
  COMPREPLY=()
  while IFS=$'\\t' read -r word about; do
    COMPREPLY+=("$word")
  done < <(wrapsmith __complete "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _wrapsmith wrapsmith
`,
  zsh: `#compdef wrapsmith
_wrapsmith() {
  local -a choices
  choices=(\${(f)"$(wrapsmith __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compset -P 1 '--*='
  if (( $#choices )); then
    choices=("\${(@)choices/$'\\t'/:}")
    _describe wrapsmith choices
  else
    _files
  fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }
if [[ $funcstack[1] == _wrapsmith ]]; then _wrapsmith; else compdef _wrapsmith wrapsmith; fi
`,
};

export function define(command: Command): void {
  command
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .addHelpText(
      'after',
      '\nExamples:\n  wrapsmith completion bash >> ~/.bashrc\n  wrapsmith completion zsh >> ~/.zshrc    # below compinit',
    )
    .action((shell: keyof typeof SCRIPTS) => void process.stdout.write(SCRIPTS[shell]));
}
